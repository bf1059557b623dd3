// Each kernel under the two ceilings of its processor: memory, and arithmetic.
#include "app/teach/roofline.hpp"

#include <fmt/format.h>

#include "app/gui/views/bar_chart.hpp"
#include "app/gui/views/views.hpp"
#include "sim/core/text.hpp"

namespace laplace::app {
namespace {

struct Point {
  std::string name;
  double intensity;  // operations a byte
  double flops_per_second;
};

// Both axes are logarithmic. The ranges are of powers of ten.
struct Axes {
  Box box;
  RangeOf<double> across;
  RangeOf<double> up;

  ImVec2 place(double intensity, double flops_per_second) const {
    const auto share = [](double value, RangeOf<double> range) {
      return static_cast<float>((std::log10(value) - range.begin) / range.size());
    };
    return {std::lerp(box.left, box.right, share(intensity, across)),
            std::lerp(box.bottom, box.top, share(flops_per_second, up))};
  }
};

Axes fit_axes(const Box& box, const Roofs& roofs, const std::vector<Point>& points) {
  RangeOf<double> across{roofs.ridge() / 10, roofs.ridge() * 4};
  RangeOf<double> up{roofs.flops_per_second / 8, roofs.flops_per_second};
  for (const Point& point : points) {
    across = {std::min(across.begin, point.intensity / 1.6),
              std::max(across.end, point.intensity * 3.5)};
    up = {std::min(up.begin, point.flops_per_second / 1.8),
          std::max(up.end, point.flops_per_second)};
  }
  return {box,
          {std::log10(across.begin), std::log10(across.end)},
          {std::log10(std::min(up.begin, roofs.at(across.begin))), std::log10(1.7 * up.end)}};
}

// Powers of ten, and on a short axis their doubles and halves too.
std::vector<double> ticks_of(RangeOf<double> powers) {
  std::vector<double> ticks;
  for (int power = static_cast<int>(std::floor(powers.begin)); power < powers.end; ++power) {
    for (const double factor : {1, 2, 5}) {
      const double tick = factor * std::pow(10, power);
      if (powers.contains(std::log10(tick)) && (factor == 1 || powers.size() < 3))
        ticks.push_back(tick);
    }
  }
  return ticks;
}

std::string tick_text(double value) {
  return value >= 1 && value < 1e15 ? format_count(std::llround(value))
                                    : fmt::format("{:g}", value);
}

void draw_axes(const Axes& axes) {
  const Box& box = axes.box;
  for (const double tick : ticks_of(axes.across)) {
    const float x = std::round(axes.place(tick, 1).x);
    canvas().AddLine({x, box.top}, {x, box.bottom}, faded(palette().line, 0.6F));
    write(canvas(), {x, box.bottom + 0.75F * em()}, tick_text(tick), palette().dim, Face::small,
          Align::centre);
  }
  for (const double tick : ticks_of(axes.up)) {
    const float y = std::round(axes.place(1, tick).y);
    canvas().AddLine({box.left, y}, {box.right, y}, faded(palette().line, 0.6F));
    write(canvas(), {box.left - 0.4F * em(), y}, tick_text(1e-9 * tick), palette().dim, Face::small,
          Align::right);
  }
  canvas().AddRect(box.low(), box.high(), palette().line);
  write(canvas(), {box.centre().x, box.bottom + 1.9F * em()},
        "FLOP for each byte of memory traffic (modelled)", palette().text, Face::text,
        Align::centre);
  write(canvas(), {box.left - 3.2F * em(), box.top - 0.9F * em()},
        "GFLOP/s: the measured rate times the modelled FLOP", palette().text);
}

// Returns the boxes that its labels take.
std::vector<Box> draw_roofs(const Axes& axes, const Roofs& roofs) {
  const Box& box = axes.box;
  const double lowest = std::pow(10, axes.across.begin);
  const ImVec2 ridge = axes.place(roofs.ridge(), roofs.flops_per_second);
  const std::array<ImVec2, 5> outline{{axes.place(lowest, roofs.at(lowest)),
                                       ridge,
                                       {box.right, ridge.y},
                                       box.high(),
                                       {box.left, box.bottom}}};
  canvas().AddConvexPolyFilled(outline.data(), outline.size(), faded(palette().gpu, 0.09F));
  canvas().AddPolyline(outline.data(), 3, palette().gpu, 0, em() / 7);

  const std::string arithmetic = "FMA loop: " + format_rate(roofs.flops_per_second, "FLOP");
  const std::string memory = format_rate(roofs.bytes_per_second, "B");
  const ImVec2 above{box.right - 0.5F * em(), ridge.y - 0.9F * em()};
  const ImVec2 beside{
      std::max(std::lerp(outline[0].x, ridge.x, 0.7F) - 1.6F * em(), box.left + 5.6F * em()),
      std::lerp(outline[0].y, ridge.y, 0.7F) - 0.8F * em()};
  write(canvas(), above, arithmetic, palette().gpu, Face::strong, Align::right);
  write(canvas(), {beside.x, beside.y - 1.1F * em()}, "Vector add:", palette().gpu, Face::strong,
        Align::right);
  write(canvas(), beside, memory, palette().gpu, Face::strong, Align::right);
  return {{above.x - width_of(arithmetic, Face::strong), above.y - em() / 2, above.x, ridge.y},
          {beside.x - 5.5F * em(), beside.y - 1.7F * em(), beside.x, beside.y + em() / 2}};
}

// The nearest place around a point that is inside the axes and clear of what is there already.
Box place_label(const Axes& axes, ImVec2 at, float width, const std::vector<Box>& taken) {
  Box label;
  for (const float down : {0.0F, 1.1F, 2.3F, -1.1F, 3.5F, 4.7F}) {
    for (const float left : {at.x + 0.7F * em(), at.x - 0.7F * em() - width}) {
      label = {left, at.y + (down - 0.55F) * em(), left + width, at.y + (down + 0.55F) * em()};
      const Box room = axes.box.inset(em() / 2, 0);
      const bool is_inside = room.contains(label.low()) && room.contains(label.high());
      if (is_inside &&
          std::ranges::none_of(taken, [&](const Box& other) { return other.overlaps(label); }))
        return label;
    }
  }
  return label;
}

void draw_points(const Axes& axes, const Roofs& roofs, const std::vector<Point>& points,
                 std::string_view subject, std::vector<Box> taken) {
  for (const Point& point : points) {
    const ImVec2 at = axes.place(point.intensity, point.flops_per_second);
    taken.push_back(Box{at.x, at.y, at.x, at.y}.inset(-0.4F * em(), -0.4F * em()));
  }
  // Dots along the slope keep labels off it.
  for (double power = axes.across.begin; power < axes.across.end;
       power += axes.across.size() / 120) {
    const ImVec2 at = axes.place(std::pow(10, power), roofs.at(std::pow(10, power)));
    taken.push_back(Box{at.x, at.y, at.x, at.y}.inset(-1, -1));
  }
  for (const Point& point : points) {
    const ImVec2 at = axes.place(point.intensity, point.flops_per_second);
    const ImU32 colour = point.name == subject ? palette().accent : palette().text;
    const std::string text = fmt::format("{}  {:.0f}%", point.name,
                                         100 * point.flops_per_second / roofs.at(point.intensity));
    // The share is of the roof straight above.
    canvas().AddLine(at, axes.place(point.intensity, roofs.at(point.intensity)),
                     faded(colour, 0.45F), em() / 12);
    const Box label = taken.emplace_back(place_label(axes, at, width_of(text), taken));
    const ImVec2 end{label.left > at.x ? label.left - 0.15F * em() : label.right + 0.15F * em(),
                     label.centre().y};
    if (std::abs(end.y - at.y) > em() / 2) canvas().AddLine(at, end, palette().dim, em() / 18);
    canvas().AddCircleFilled(at, 0.3F * em(), colour);
    write(canvas(), {label.left, end.y}, text, colour);
  }
}

Processor processor_in_question(const Model& model) {
  const auto& recording = model.measurements.recording();
  if (recording && model.measurements.shows_recording && !is_own_problem(model.status.scene)) {
    if (recording->gpu.empty()) return Processor::cpu;
    return recording->results.contains("ceilings/opencl/single") ? Processor::opencl
                                                                 : Processor::cuda;
  }
  return model.status.placement.device.processor;
}

}  // namespace

void draw_roofline_view(Model& model) {
  const Placement& subject = model.status.subject;
  const Processor processor = processor_in_question(model);
  begin_heading(
      fmt::format("Roofline of the {}, in {} precision",
                  processor == Processor::cpu ? "CPU" : "GPU", name_of(subject.precision)),
      0);
  if (!model.status.is_gravity() && !model.status.scene.has_stability_limit()) {
    show_text("This scene is solved by many different loops, and no one point stands for them.",
              palette().dim);
    return;
  }
  // The roofs must be those of the machine that the kernels are measured on.
  Comparison roof_trials = ceilings(processor, subject.precision);
  if (is_own_problem(model.status.scene)) roof_trials.name += "/here";
  const Findings ceiling = model.measurements.look_at(roof_trials);
  Findings kernels = model.measurements.look_at(
      on_shown_scene(model, race(size_to_compare(model), subject.precision)));

  std::vector<Result> plotted;
  std::vector<Point> points;
  for (const Result& result : kernels.results) {
    if (!result.skipped.empty() || result.kernel.empty() ||
        result.on_gpu == (processor == Processor::cpu))
      continue;
    plotted.push_back(result);
    points.push_back({result.kernel, intensity_of(result), flops_per_second_of(result)});
  }
  kernels.results = plotted;
  draw_provenance(model, kernels);

  const auto failed = std::ranges::find_if(
      ceiling.results, [](const Result& result) { return !result.skipped.empty(); });
  std::optional<Roofs> roofs;
  if (failed == ceiling.results.end() && ceiling.results.size() >= 2)
    roofs = {ceiling.results[0].rate, ceiling.results[1].rate};
  const std::string caption =
      "A percentage is a share of the kernel's own roof, and not of the best speed. " +
      (roofs ? explain_shares(plotted, *roofs, subject.kernel.name) : "");
  const float caption_height =
      ImGui::CalcTextSize(caption.c_str(), nullptr, false, ImGui::GetContentRegionAvail().x).y;

  Box box = take_box(std::max(height_left() - caption_height - 3.4F * em(), 12 * em()));
  box = {box.left + 3.2F * em(), box.top + 1.8F * em(), box.right, box.bottom - 2.7F * em()};
  if (!roofs) {
    write(canvas(), box.centre(),
          failed != ceiling.results.end() ? failed->skipped : "measuring the ceilings...",
          palette().dim, Face::text, Align::centre);
  } else if (!box.is_empty()) {
    const Axes axes = fit_axes(box, *roofs, points);
    draw_axes(axes);
    draw_points(axes, *roofs, points, subject.kernel.name, draw_roofs(axes, *roofs));
  }
  show_text(caption);
  show_hint(
      "Roofs and rates are measured; FLOP and bytes are modelled. What fits in the cache can pass "
      "the slope.");
  draw_measuring_buttons(model, kernels, "");
}

}  // namespace laplace::app
