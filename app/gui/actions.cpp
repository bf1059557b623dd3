#include "app/gui/actions.hpp"

#include <algorithm>
#include <array>

#include "sim/core/text.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {
namespace {

template <class Change>
void post_change(Model& model, Change change) {
  model.message.reset();
  model.worker.post_urgent([change](Session& session) {
    change(session);
    return "";
  });
}

// Edits what is running when the command's turn comes, which may be newer than the model.
template <class Edit>
void change_compute(Model& model, Edit edit) {
  post_change(model, [edit](Session& session) {
    Compute compute = session.status().scene.compute;
    edit(compute);
    session.set_compute(compute);
  });
}

void next_scene(Model& model, char /*key*/) {
  const std::vector<std::string> names = io::built_in_scenes();
  const auto next = std::ranges::upper_bound(names, model.status.scene.name);
  choose_scene(model, next == names.end() ? names.front() : *next);
}

void numbered_kernel(Model& model, char key) {
  const std::vector<KernelInfo> kernels = kernels_for(model.status.scene);
  if (key - '1' < std::ssize(kernels)) choose_kernel(model, kernels[key - '1']);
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

void neighbouring_block(Model& model, char key) {
  const Placement& placement = model.status.placement;
  const auto block = neighbour(block_choices(placement.kernel), placement.block.threads(),
                               key == ']', &Block::threads);
  if (block) choose_block(model, *block);
}

void neighbouring_size(Model& model, char key) {
  const Scene& scene = model.status.scene;
  const auto size = neighbour(size_choices(scene), size_of(scene), key != '-', std::identity{});
  if (size && model.status.can_resize) choose_size(model, *size);
}

void other_precision(Model& model, char /*key*/) {
  const bool is_single = model.status.placement.precision == Precision::float32;
  choose_precision(model, is_single ? Precision::float64 : Precision::float32);
}

void other_colouring(Model& model, char /*key*/) {
  if (model.status.scene.gravity() != nullptr) {
    model.look.colours_by_speed = !model.look.colours_by_speed;
  } else {
    model.follows_range = !model.follows_range;
  }
}

template <void (*action)(Model&)>
void ignoring_key(Model& model, char /*key*/) {
  action(model);
}

}  // namespace

void toggle_pause(Model& model) {
  model.worker.set_paused(!model.worker.is_paused());
}

void step_once(Model& model) {
  model.worker.set_paused(true);
  model.worker.post([](Session& session) { return session.step(), ""; });
}

void reset(Model& model) {
  post_change(model, [](Session& session) { session.reset(); });
}

void save_snapshot(Model& model) {
  model.message = {"saving when this step ends..."};
  model.worker.post([folder = model.snapshot_folder](Session& session) {
    return "saved " + session.save_snapshot(folder).string();
  });
}

void choose_scene(Model& model, const std::string& name) {
  post_change(model, [name](Session& session) { session.switch_scene(name); });
}

void choose_size(Model& model, int size) {
  post_change(model, [size](Session& session) { session.set_size(size); });
}

void choose_kernel(Model& model, const KernelInfo& kernel) {
  change_compute(model, [kernel](Compute& compute) {
    compute.kernel = kernel.name;
    compute.block.reset();
    if (compute.device && compute.device->processor != kernel.processor()) compute.device.reset();
  });
}

void choose_block(Model& model, Block block) {
  change_compute(model, [block](Compute& compute) { compute.block = block; });
}

void choose_precision(Model& model, Precision precision) {
  change_compute(model, [precision](Compute& compute) { compute.precision = precision; });
}

void choose_steps_per_frame(Model& model, std::int64_t steps) {
  model.status.steps_per_frame = steps;
  model.worker.post([steps](Session& session) { return session.set_steps_per_frame(steps), ""; });
}

int size_of(const Scene& scene) {
  return scene.gravity() != nullptr ? scene.gravity()->n : scene.heat()->nx();
}

std::vector<int> size_choices(const Scene& scene) {
  const Range powers = scene.gravity() != nullptr ? Range{8, 23} : Range{5, 15};
  std::vector<int> sizes;
  for (int power = powers.begin; power < powers.end; ++power) sizes.push_back(1 << power);
  return sizes;
}

std::vector<Block> block_choices(const KernelInfo& kernel) {
  if (kernel.shape == BlockShape::none) return {};
  if (kernel.shape == BlockShape::plane) {
    return {{4, 4}, {8, 4}, {8, 8}, {32, 4}, {32, 8}, {16, 16}, {8, 32}, {32, 16}, {32, 32}};
  }
  std::vector<Block> blocks;
  const int smallest = kernel.shape == BlockShape::warps ? warp_size : 8;
  for (int threads = smallest; threads <= max_block_threads; threads *= 2)
    blocks.push_back({threads});
  return blocks;
}

std::span<const KeyBinding> key_bindings() {
  static constexpr std::array bindings{
      KeyBinding{" ", "Space", "play or pause", ignoring_key<toggle_pause>},
      KeyBinding{".", ".", "one step", ignoring_key<step_once>},
      KeyBinding{"rR", "R", "reset", ignoring_key<reset>},
      KeyBinding{"sS", "S", "save a snapshot", ignoring_key<save_snapshot>},
      KeyBinding{"nN", "N", "next scene", next_scene},
      KeyBinding{"+=-", "+  -", "larger or smaller problem", neighbouring_size},
      KeyBinding{"123456789", "1 to 6", "kernel", numbered_kernel},
      KeyBinding{"[]", "[  ]", "smaller or larger block", neighbouring_block},
      KeyBinding{"pP", "P", "single or double precision", other_precision},
      KeyBinding{"cC", "C", "other colouring", other_colouring},
  };
  return bindings;
}

}  // namespace laplace::app
