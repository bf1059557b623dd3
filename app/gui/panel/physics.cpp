// The numbers that can be turned while it runs, and what they do to the answer.
#include <fmt/format.h>

#include "app/gui/actions.hpp"
#include "app/gui/panel/panel.hpp"
#include "sim/run/live/edits.hpp"

namespace laplace::app {
namespace {

void draw_knob(Model& model, const char* label, Knob knob, const std::string& text,
               ImU32 fill = palette().chosen) {
  const Status& status = model.status;
  begin_row(label);
  const auto value = slide_in_ratio(label, value_of(knob, status.scene),
                                    range_of(knob, status.scene, status.first_knobs), text, fill);
  if (value) turn_knob(model, knob, *value);
}

void draw_brush_row(Model& model) {
  std::vector<std::string> choices = paintable_materials(*model.status.scene.heat());
  if (!model.status.scene.is_steady()) choices.insert(choices.begin(), "heat");
  if (!model.status.scene.heat()->fields.empty()) choices = {model.status.shown_name()};
  const std::string material = brush_material(model);
  const auto chosen =
      material.empty() ? 0
                       : static_cast<int>(std::ranges::find(choices, material) - choices.begin());
  begin_row("Brush");
  ImGui::SetNextItemWidth(7 * em());
  if (const auto k = choose_from_menu("##paint", choices[chosen], choices, chosen)) {
    model.tools.material = *k == 0 && !model.status.scene.is_steady() ? "" : choices[*k];
  }
  show_tooltip(
      "Drag on the picture to paint it. The right button or Shift paints cold, or rubs a material "
      "out.");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  double& radius = model.tools.brush_radius;
  radius = slide_in_ratio("brush", radius, {0.01, 0.25}, fmt::format("{:.0f}% wide", 200 * radius))
               .value_or(radius);
}

std::string digits_of(Knob knob, const Model& model) {
  return fmt::format("{:.3g}", value_of(knob, model.status.scene));
}

}  // namespace

void draw_dt_row(Model& model) {
  const double share = share_of_limit(model.status.scene);
  std::string text = digits_of(Knob::dt, model);
  if (share > 0) text += fmt::format(", {:.4g}% of the limit", std::round(1000 * share) / 10);
  draw_knob(model, "Step, dt", Knob::dt, text,
            share > 1.0005 ? faded(palette().bad, 0.55F) : palette().chosen);
}

void draw_reading_plot(const Model& model, float height) {
  if (const auto& probes = model.history.probes; !probes.empty()) {
    std::vector<Curve> curves;
    for (const Trace& trace : probes)
      curves.push_back({trace.samples(), series_colour(static_cast<int>(curves.size()))});
    draw_plot(take_box(height), curves, Scale::linear,
              fmt::format("probes, up to t = {:.3g}", model.status.now.time));
    return;
  }
  const bool is_gravity = model.status.is_gravity();
  const std::vector<Trace::Sample>& samples = model.history.reading.samples();
  draw_plot(
      take_box(height), {{samples, palette().accent}},
      is_gravity ? Scale::logarithmic : Scale::linear,
      fmt::format("{}, t = {:.3g} to {:.3g}", is_gravity ? "energy error" : "mean",
                  samples.empty() ? 0 : model.status.scene.direction() * samples.front().time + 0,
                  model.status.now.time));
}

void draw_physics_section(Model& model) {
  const Scene& scene = model.status.scene;
  if (!scene.is_steady() && !scene.is_adaptive()) draw_dt_row(model);
  if (model.status.is_gravity()) {
    if (scene.gravity()->integrator->takes_softening)
      draw_knob(model, "Softening", Knob::softening, digits_of(Knob::softening, model));
    if (model.status.placement.kernel.is_tree && scene.gravity()->force_error > 0) {
      draw_knob(model, "Error goal", Knob::force_error, digits_of(Knob::force_error, model));
      show_tooltip("The median error that the forces may have. A larger one is faster.");
    } else if (model.status.placement.kernel.is_tree) {
      draw_knob(model, "Theta", Knob::theta, digits_of(Knob::theta, model));
      show_tooltip("A wider angle lets nearer cells pull as one: faster, and less exact.");
    }
    begin_row("Thrown mass");
    double& share = model.tools.thrown_mass;
    share =
        slide_in_ratio("mass", share, {0.005, 2}, fmt::format("{:.3g}% of the rest", 100 * share))
            .value_or(share);
    show_tooltip("Drag on the picture with the right button, or with Shift, to throw it.");
  } else {
    if (!scene.is_beyond_linear()) {
      draw_knob(model, "Diffusivity", Knob::diffusivity, digits_of(Knob::diffusivity, model));
      show_tooltip("A higher one lowers the stability limit, and the step comes down with that.");
    }
    if (!scene.is_volume()) draw_brush_row(model);
  }
  if (scene.is_steady()) return;
  draw_reading_plot(model, std::clamp(height_left(), 3.5F * em(), 9 * em()));
}

}  // namespace laplace::app
