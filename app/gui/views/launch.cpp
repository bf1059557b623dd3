// The shape of a launch, and how full it makes a multiprocessor.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/gui/actions.hpp"
#include "app/gui/views/bar_chart.hpp"
#include "app/gui/views/views.hpp"
#include "sim/core/text.hpp"

namespace laplace::app {
namespace {

std::string counted(std::int64_t count, std::string_view thing) {
  return fmt::format("{} {}{}", format_count(count), thing, count == 1 ? "" : "s");
}

std::string shape_of(int x, int y) {
  return y == 1 ? format_count(x) : fmt::format("{} × {}", format_count(x), format_count(y));
}

std::int64_t blocks_of(const LaunchFacts& launch) {
  return std::int64_t{launch.grid_x} * launch.grid_y;
}

void draw_tiles(const LaunchFacts& launch) {
  const std::array<std::array<std::string, 3>, 4> tiles{
      {{"Grid", shape_of(launch.grid_x, launch.grid_y), counted(blocks_of(launch), "block")},
       {"Block", shape_of(launch.block.x, launch.block.y),
        counted(launch.block.threads(), "thread") +
            (launch.has_occupancy() ? ", " + counted(launch.warps_per_block(), "warp") : "")},
       {"Registers", launch.has_occupancy() ? std::to_string(launch.registers) : "unknown",
        launch.local_bytes == 0 ? "a thread"
                                : fmt::format("and {} B of local memory", launch.local_bytes)},
       {"Shared memory", launch.shared_bytes == 0 ? "none" : format_bytes(launch.shared_bytes),
        "a block"}}};
  const float gap = 0.6F * em();
  const float room = ImGui::GetContentRegionAvail().x + gap;
  const float width = std::floor(room / (room < 41 * em() ? 2.0F : 4.0F) - gap) - 1;
  Box row;
  for (const auto& [title, figure, remark] : tiles) {
    if (row.width() < width) row = take_box(5.2F * em());
    const Box tile = row.cut_left(width);
    row.cut_left(gap);
    canvas().AddRectFilled(tile.low(), tile.high(), palette().panel, 0.35F * em());
    const Box inside = tile.inset(0.7F * em(), 0);
    write(canvas(), {inside.left, tile.top + 1.05F * em()}, fitted(title, inside.width()),
          palette().dim);
    write(canvas(), {inside.left, tile.top + 2.6F * em()},
          fitted(figure, inside.width(), Face::heading), palette().text, Face::heading);
    write(canvas(), {inside.left, tile.top + 4.15F * em()},
          fitted(remark, inside.width(), Face::small), palette().dim, Face::small);
  }
}

void draw_warp_slots(const LaunchFacts& launch) {
  constexpr int across = 32;
  const float pitch = std::floor(ImGui::GetContentRegionAvail().x / across);
  const float height = std::round(1.9F * em());
  const Box box = take_box(height * static_cast<float>(divide_up(launch.warp_slots, across)));
  for (int slot = 0; slot < launch.warp_slots; ++slot) {
    const int row = slot / across;
    const int block = slot / launch.warps_per_block();
    const ImVec2 corner{box.left + pitch * static_cast<float>(slot % across),
                        box.top + height * static_cast<float>(row)};
    const glm::vec3 rgb = render::distinct_colour(block);
    canvas().AddRectFilled(
        corner, {corner.x + pitch - 0.17F * em(), corner.y + height - 0.17F * em()},
        block < launch.resident_blocks ? ImGui::GetColorU32({rgb.r, rgb.g, rgb.b, 1})
                                       : palette().raised,
        0.17F * em());
  }
}

struct Limit {
  std::string_view name;
  int blocks;
};

std::vector<Limit> limits_of(const LaunchFacts& launch) {
  const BlockLimits& limits = launch.limits;
  if (limits.warps == 0) return {};
  return {{"warp slots", limits.warps},
          {"block slots", limits.block_slots},
          {"registers", limits.registers},
          {"shared memory", limits.shared_memory}};
}

void draw_limits(const LaunchFacts& launch) {
  const auto longest =
      static_cast<float>(std::max({launch.limits.warps, launch.limits.block_slots, 1}));
  for (const Limit& limit : limits_of(launch)) {
    Box row = take_box(1.6F * em());
    const float y = row.centre().y;
    const bool is_binding = limit.blocks == launch.resident_blocks;
    write(canvas(), {row.left, y}, limit.name, is_binding ? palette().accent : palette().text);
    row.cut_left(8 * em());
    row.cut_right(6.5F * em());
    const float right =
        row.left + row.width() * std::min(1.0F, static_cast<float>(limit.blocks) / longest);
    canvas().AddRectFilled({row.left, y - 0.45F * em()}, {right, y + 0.45F * em()},
                           is_binding ? palette().accent : palette().hovered, em() / 9);
    write(canvas(), {right + 0.5F * em(), y},
          limit.blocks > 9999 ? "any number" : counted(limit.blocks, "block"),
          is_binding ? palette().accent : palette().dim);
  }
}

void show_subheading(const std::string& text) {
  ImGui::Dummy({0, 0.7F * em()});
  show_text(text, palette().text, Face::strong);
}

void draw_facts(const LaunchFacts& launch) {
  draw_tiles(launch);
  if (!launch.has_occupancy()) {
    show_subheading(fmt::format("{} share the device's {}",
                                counted(blocks_of(launch), "work-group"),
                                counted(launch.multiprocessors, "compute unit")));
    show_text(
        "OpenCL calls a block a work-group, and shared memory local. It does not tell a kernel's "
        "registers or its occupancy.",
        palette().dim);
    return;
  }
  std::vector<std::string_view> binding;
  for (const Limit& limit : limits_of(launch)) {
    if (limit.blocks == launch.resident_blocks) binding.push_back(limit.name);
  }
  show_subheading(fmt::format(
      "Occupancy {:.0f}%{}", 100 * launch.occupancy(),
      binding.empty() ? "" : fmt::format(", limited by {}", fmt::join(binding, " and "))));
  show_text(fmt::format("One multiprocessor has {} warp slots. It holds {} at once, a colour each.",
                        launch.warp_slots, counted(launch.resident_blocks, "block")),
            palette().dim);
  draw_warp_slots(launch);
  if (!limits_of(launch).empty()) show_subheading("What each of its resources has room for");
  draw_limits(launch);

  const double waves = static_cast<double>(blocks_of(launch)) / launch.multiprocessors /
                       std::max(launch.resident_blocks, 1);
  show_subheading(
      waves < 1
          ? fmt::format("The grid fills only {:.0f}% of that room on the GPU's {} multiprocessors",
                        100 * waves, launch.multiprocessors)
          : fmt::format("The grid fills the GPU's {} multiprocessors {:.1f} times over",
                        launch.multiprocessors, waves));
}

// Returns whether the lesson's chosen row is an experiment, which then is the launch in question.
bool draw_experiment(Model& model) {
  const auto row = chosen_row(model);
  if (!row) return false;
  const Comparison& comparison = model.lecture.lesson()->comparison;
  if (comparison.trials[*row].experiment == nullptr) return false;
  Findings findings = model.measurements.look_at(comparison);
  const bool is_measured = *row < std::ssize(findings.results);
  if (is_measured && findings.results[*row].launch) {
    findings.results = findings.results.subspan(*row, 1);
    const LaunchFacts& launch = *findings.results.front().launch;
    begin_heading(
        "The launch of " + (launch.function.empty() ? findings.results.front().label
                                                    : short_function_name(launch.function)),
        0);
    draw_provenance(model, findings);
    ImGui::Spacing();
    draw_facts(launch);
    return true;
  }
  begin_heading(comparison.trials[*row].label, 0);
  const bool lacks_gpu = is_measured && !findings.results[*row].skipped.empty();
  show_text(lacks_gpu ? "There is no GPU here to ask."
                      : (is_measured ? "This experiment does not describe its launches."
                                     : "measuring..."),
            palette().dim);
  if (lacks_gpu) offer_recording(model);
  return true;
}

}  // namespace

void draw_launch_view(Model& model) {
  if (draw_experiment(model)) return;
  const Status& status = model.status;
  const auto launch = model.measurements.launch_of(status);
  const bool is_named = launch && !launch->function.empty();
  begin_heading("The launch of " + (is_named ? short_function_name(launch->function)
                                             : std::string(status.subject.kernel.name)),
                0);
  if (const Result* recorded = model.measurements.recorded_launch_of(status)) {
    show_text(fmt::format("Recorded on {} with {}", model.measurements.recording()->device(),
                          recorded->size),
              palette().accent, Face::small);
  } else if (launch) {
    show_hint(fmt::format("As the {} runtime reports it on {}. Nothing here needs a profiler.",
                          status.placement.device.is_opencl() ? "OpenCL" : "CUDA",
                          status.placement.device.name));
  }
  ImGui::Spacing();
  if (launch) {
    draw_facts(*launch);
  } else if (!status.placement.device.is_cpu()) {
    show_text(status.reading("iterations")
                  ? "A solve is hundreds of small launches, and no one of them stands for it."
                  : "The driver would not describe this launch.",
              palette().dim);
  } else if (!status.has_stand_in()) {
    const int threads = status.placement.kernel.threaded ? status.placement.threads : 1;
    show_text(
        fmt::format(
            "A CPU kernel has no grid and no blocks: this one runs on {}. Choose a GPU kernel.",
            counted(threads, "thread")),
        palette().dim);
  } else if (model.measurements.recording()) {
    show_text(
        "There is no GPU here to ask, and the recording has no launch for this kind of scene, "
        "block and precision.",
        palette().dim);
  } else {
    show_text("There is no GPU here to ask.", palette().dim);
    offer_recording(model);
  }
}

}  // namespace laplace::app
