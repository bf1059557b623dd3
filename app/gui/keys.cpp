#include <algorithm>

#include "app/gui/actions.hpp"
#include "app/gui/kernel_files.hpp"
#include "app/gui/kit/widgets.hpp"
#include "app/gui/screen.hpp"
#include "sim/core/text.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {
namespace {

struct Binding {
  std::string_view label;
  std::string_view help;
  std::vector<std::string_view> keys;  // none for a row about the mouse
  // Takes the key's place among `keys`.
  void (*act)(Model& model, int which) = nullptr;
};

struct Group {
  std::string_view title;
  std::vector<Binding> bindings;
};

template <void (*action)(Model&)>
void any_key(Model& model, int /*which*/) {
  action(model);
}

template <bool Model::* flag>
void flip(Model& model, int /*which*/) {
  model.*flag = !(model.*flag);
}

template <View shown_view>
void toggle_view(Model& model, int /*which*/) {
  model.shown_view = model.shown_view == shown_view ? View::picture : shown_view;
}

// The first of a pair of keys goes back, and the others on.
int direction(int which) {
  return which == 0 ? -1 : 1;
}

void next_scene(Model& model, int /*which*/) {
  const std::vector<std::string> names = io::built_in_scenes();
  const auto next = std::ranges::upper_bound(names, model.status.scene.name);
  open_by_name(model, next == names.end() ? names.front() : *next);
}

void numbered_kernel(Model& model, int which) {
  const std::vector<KernelInfo> kernels = kernels_for(model.status.scene);
  if (which < std::ssize(kernels) && kernels[which].file == nullptr)
    choose_kernel(model, kernels[which]);
}

// The nearest choice above or below `now`, if there is one.
template <class Choice, class Measure>
std::optional<Choice> neighbour(std::vector<Choice> choices, int now, bool above, Measure measure) {
  if (!above) std::ranges::reverse(choices);
  for (const Choice& choice : choices) {
    const int value = std::invoke(measure, choice);
    if (above ? value > now : value < now) return choice;
  }
  return std::nullopt;
}

void neighbouring_block(Model& model, int which) {
  const Placement& subject = model.status.subject;
  const auto block = neighbour(block_choices(subject.kernel, subject.device),
                               subject.block.threads(), which > 0, &Block::threads);
  if (block) choose_block(model, *block);
}

void neighbouring_size(Model& model, int which) {
  const Scene& scene = model.status.scene;
  const auto size = neighbour(size_choices(scene), size_of(scene), which > 0, std::identity{});
  if (size) choose_size(model, *size);
}

void other_precision(Model& model, int /*which*/) {
  const bool is_single = model.status.placement.precision == Precision::float32;
  choose_precision(model, is_single ? Precision::float64 : Precision::float32);
}

void other_colouring(Model& model, int /*which*/) {
  ViewSettings& view = model.stage.view();
  bool& other = model.status.is_gravity() ? view.by_speed : view.follows_range;
  other = !other;
}

void toggle_contours(Model& model, int /*which*/) {
  ViewSettings& view = model.stage.view();
  if (model.status.is_gravity()) {
    show_well(model, !view.well);
  } else {
    view.isotherms = !view.isotherms;
  }
}

void toggle_cells(Model& model, int /*which*/) {
  if (model.status.placement.kernel.is_tree) {
    show_cells(model, !model.stage.view().cells);
  } else {
    model.say({"only the kernels tree and cpu-tree have cells to show"});
  }
}

void toggle_owners(Model& model, int /*which*/) {
  model.stage.view().owners = !model.stage.view().owners && !model.status.replay;
}

void neighbouring_view(Model& model, int which) {
  const int count = static_cast<int>(views().size());
  model.shown_view =
      static_cast<View>((static_cast<int>(model.shown_view) + direction(which) + count) % count);
}

void neighbouring_lesson(Model& model, int which) {
  turn_page(model, direction(which));
}

void neighbouring_row(Model& model, int which) {
  if (model.shown_slide() != nullptr) return;
  const auto row = chosen_row(model);
  choose_row(model, row ? *row + direction(which) : 0);
}

void neighbouring_snapshot(Model& model, int which) {
  if (model.status.replay && model.shown_view == View::picture) {
    seek(model, model.status.replay->index + direction(which));
  } else if (model.status.scene.is_volume() && model.shown_view == View::picture) {
    double& at = model.stage.view().slice_at;
    at = std::clamp(at + 0.02 * direction(which), 0.0, 1.0);
  } else {
    model.pages_to_scroll += direction(which);
  }
}

void other_colouring_or_field(Model& model, int which) {
  if (which == 0) return other_colouring(model, which);
  const Scene& scene = model.status.scene;
  if (scene.heat() != nullptr)
    model.worker.send(live::ShowField{(scene.view.field + 1) % scene.heat()->field_count()});
}

void rescale(Model& model, int which) {
  constexpr float step = 1.1F;
  float& scale = model.ui_style.scale;
  scale = std::clamp(which == 0 ? scale / step : scale * step, 0.6F, 2.0F);
}

// One button of a clicker sends F5 and Escape in turn, so F5 only ever enters.
void toggle_fullscreen(Model& model, int which) {
  const bool is_f5 = which == 2;
  attempt(model, [&] { model.window->set_fullscreen(is_f5 || !model.window->is_fullscreen()); });
}

// It ends the innermost thing that is open, and so quits only if nothing is. Clickers send it to
// end a slide show, so the full screen counts as open too.
void escape(Model& model, int which) {
  if (std::exchange(model.shows_keys, false)) return;
  if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) || ImGui::IsAnyItemActive() ||
      ImGui::IsAnyMouseDown()) {
    ImGui::SetWindowFocus(nullptr);  // which closes menus, and lets go of a control
  } else if (model.window->is_fullscreen()) {
    toggle_fullscreen(model, which);
  } else {
    model.window->close();
  }
}

const std::vector<Group>& groups() {
  static const std::vector<Group> all{
      {"Run",
       {{"Space", "play or pause", {" "}, any_key<toggle_pause>},
        {"Full stop", "one step", {"."}, any_key<step_once>},
        {"R", "reset", {"r"}, any_key<reset>},
        {"N", "next scene", {"n"}, next_scene},
        {"-  +", "smaller or larger problem", {"-", "+", "="}, neighbouring_size},
        {"1 to 0", "kernel", {"1", "2", "3", "4", "5", "6", "7", "8", "9", "0"}, numbered_kernel},
        {"U", "your own kernel file", {"u"}, any_key<choose_next_kernel_file>},
        {"[  ]", "smaller or larger block", {"[", "]"}, neighbouring_block},
        {"P", "single or double precision", {"p"}, other_precision},
        {"Left  Right", "move a replay, slice or code", {"left", "right"}, neighbouring_snapshot},
        {"S", "save a snapshot", {"s"}, any_key<save_snapshot>},
        {"E", "save the set-up as a scene", {"e"}, any_key<save_scene>}}},
      {"Teach",
       {{"PgUp  PgDn",
         "a lesson's pages, then the next",
         {"pageup", "pagedown"},
         neighbouring_lesson},
        {"Up  Down", "the lesson's rows", {"up", "down"}, neighbouring_row},
        {"L", "lesson or controls", {"l"}, flip<&Model::shows_lesson>},
        {"Tab", "next view; with Shift, previous", {"shift+tab", "tab"}, neighbouring_view},
        {"K", "the kernel's source", {"k"}, toggle_view<View::source>},
        {"D", "its difference from another", {"d"}, toggle_view<View::difference>},
        {"A", "race all kernels", {"a"}, toggle_view<View::race>},
        {"B", "sweep the block sizes", {"b"}, toggle_view<View::blocks>},
        {"O", "who owns each cell or body", {"o"}, toggle_owners},
        {"W or I", "potential well, isotherms", {"w", "i"}, toggle_contours},
        {"G", "the cells of the tree", {"g"}, toggle_cells},
        {"C  V", "other colouring, next field", {"c", "v"}, other_colouring_or_field}}},
      {"Present",
       {{"F", "full screen", {"f", "f11", "f5"}, toggle_fullscreen},
        {"H", "hide or show the panel", {"h"}, flip<&Model::shows_panel>},
        {"Ctrl -  Ctrl +", "smaller or larger text", {"ctrl+-", "ctrl++", "ctrl+="}, rescale},
        {"T",
         "light or dark theme",
         {"t"},
         [](Model& model, int) { model.ui_style.is_light = !model.ui_style.is_light; }},
        {"F12", "screenshot", {"f12"}, flip<&Model::wants_screenshot>},
        {"?", "this list", {"?", "f1"}, flip<&Model::shows_keys>},
        {"Esc", "leave a menu or full screen; quit", {"escape"}, escape}}},
      {"Mouse",
       {{"Drag", "orbit the bodies; paint heat"},
        {"Right drag", "throw a mass; paint cold"},
        {"Shift drag", "the same"},
        {"Ctrl drag", "move across a grid"},
        {"Wheel", "zoom"},
        {"Home",
         "back to the first view",
         {"home"},
         [](Model& model, int) { model.stage.reset_camera(); }},
        {"Drop a file", "open it"}}}};
  return all;
}

void draw_group(const Group& group, Box box, float line) {
  ImDrawList& top = *ImGui::GetForegroundDrawList();
  const Face face = line < 1.1F * em() || box.width() < 21 * em() ? Face::small : Face::text;
  write(top, {box.left, box.cut_top(1.3F * line).centre().y}, group.title, palette().text,
        Face::strong);
  for (const Binding& binding : group.bindings) {
    const float y = box.cut_top(line).centre().y;
    const float indent = 6.8F * height_of(face);
    write(top, {box.left, y}, binding.label, palette().accent, face);
    write(top, {box.left + indent, y}, fitted(binding.help, box.width() - indent, face),
          palette().text, face);
  }
}

}  // namespace

void press_key(Model& model, const std::string& key) {
  // A text field takes every key, and Escape leaves it.
  if (ImGui::GetIO().WantTextInput) return;
  const std::string name = lower_case(key);
  for (const Group& group : groups()) {
    for (const Binding& binding : group.bindings) {
      const auto found = std::ranges::find(binding.keys, name);
      if (found != binding.keys.end())
        binding.act(model, static_cast<int>(found - binding.keys.begin()));
    }
  }
}

void draw_key_list(Model& model) {
  if (!model.shows_keys) return;
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) model.shows_keys = false;
  constexpr float lines = 24;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const Box whole{0, 0, screen.x, screen.y};
  const float line = std::min(1.4F * em(), (screen.y - 2 * em()) / lines);
  const Box sheet =
      whole.inset(std::max(0.0F, screen.x / 2 - 24 * em()), (screen.y - lines * line) / 2 - em());
  ImDrawList& top = *ImGui::GetForegroundDrawList();
  top.AddRectFilled(whole.low(), whole.high(), faded(palette().stage, 0.7F));
  top.AddRectFilled(sheet.low(), sheet.high(), palette().panel, 0.5F * em());
  top.AddRect(sheet.low(), sheet.high(), palette().line, 0.5F * em());

  Box lower = sheet.inset(std::min(2 * em(), sheet.width() / 30), 1.3F * em());
  Box upper = lower.cut_top(14.6F * line);
  draw_group(groups()[0], upper.cut_left(upper.width() / 2), line);
  draw_group(groups()[1], upper, line);
  draw_group(groups()[2], lower.cut_left(lower.width() / 2), line);
  draw_group(groups()[3], lower, line);
}

}  // namespace laplace::app
