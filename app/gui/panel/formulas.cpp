// A scene's parameters and formulas, which change while it runs.
#include <fmt/format.h>

#include "app/gui/panel/panel.hpp"

namespace laplace::app {
namespace {

// From 0 to twice what the scene was opened with.
void draw_parameter(Model& model, const std::string& name) {
  const double value = model.status.scene.heat()->parameters.at(name);
  const double first = model.status.first_knobs.parameters.at(name);
  const RangeOf<double> range =
      first == 0 ? RangeOf<double>{-1, 1}
                 : RangeOf<double>{std::min(0.0, 2 * first), std::max(0.0, 2 * first)};
  begin_row(fitted(name, 5 * em()));
  const std::string id = "parameter " + name;
  if (const auto moved = slide(id.c_str(), value, range, fmt::format("{:.4g}", value)))
    model.worker.send(live::SetParameter{name, *moved});
}

// Not at each key, since half a formula could ruin the state. One that is refused stays to be
// mended.
void draw_formula(Model& model, const Editable::Text& formula) {
  constexpr std::size_t room_to_grow = 1024;
  Tools::Draft& draft = model.tools.drafts[formula.key];
  if (draft.running != formula.formula) draft = {formula.formula, formula.formula};
  const bool is_running = draft.text == draft.running;
  show_text(formula.label + (is_running ? "" : ", not in use yet"),
            is_running ? palette().dim : palette().bad);
  std::string typed = draft.text;
  typed.resize(typed.size() + room_to_grow);
  ImGui::SetNextItemWidth(-1);
  ImGui::InputText(("##" + formula.key).c_str(), typed.data(), typed.size());
  draft.text = typed.substr(0, typed.find('\0'));
  if (ImGui::IsItemDeactivated() && draft.text != draft.running)
    model.worker.send(live::SetFormula{formula.key, draft.text});
  show_tooltip("Enter puts it to work, and keeps the state.");
}

}  // namespace

void draw_formula_section(Model& model) {
  for (const std::string& name : model.status.editable.parameters) draw_parameter(model, name);
  for (const Editable::Text& formula : model.status.editable.formulas) draw_formula(model, formula);
  if (model.status.scene.takes_single_heat()) draw_precision_row(model);
}

}  // namespace laplace::app
