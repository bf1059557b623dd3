// How it is computed.
#include <fmt/format.h>

#include "app/gui/actions.hpp"
#include "app/gui/kernel_files.hpp"
#include "app/gui/panel/panel.hpp"
#include "sim/core/text.hpp"
#include "sim/run/opencl_planning.hpp"

namespace laplace::app {
namespace {

enum class KernelGroup { gpu, cpu, own };

KernelGroup group_of(const KernelInfo& kernel) {
  if (kernel.file != nullptr) return KernelGroup::own;
  return kernel.processor() == Processor::cuda ? KernelGroup::gpu : KernelGroup::cpu;
}

// `number` is its place in the table, and so its key. A group's first row has its `heading`.
void draw_kernel_row(Model& model, const KernelInfo& kernel, int number, std::string_view heading) {
  const Status& status = model.status;
  const bool is_subject = kernel.name == status.subject.kernel.name;
  const bool is_by_opencl =
      group_of(kernel) == KernelGroup::gpu && status.machine.opencl_device() != nullptr;
  const bool needs_cuda = is_by_opencl && !kernel.runs_on(Processor::opencl);
  const std::string unsuited =
      (is_by_opencl ? why_unsuited_on_opencl : why_unsuited)(kernel.name, status.scene);
  std::string reason = unsuited.empty() && !is_by_opencl ? why_unavailable(kernel) : unsuited;
  if (reason.empty() && kernel.processor() == Processor::cuda) reason = status.machine.gpu_fault();
  const ImVec2 at = ImGui::GetCursorScreenPos();
  write(canvas(), {at.x, at.y + 0.55F * em()}, heading, palette().dim, Face::small);
  const float indent = std::round(2.3F * em());
  ImGui::SetCursorScreenPos({at.x + indent, at.y});
  const Box row{at.x + indent, at.y,
                at.x + indent + std::max(ImGui::GetContentRegionAvail().x, 1.0F),
                at.y + std::round(1.1F * em())};
  ImGui::PushID(number);
  if (ImGui::InvisibleButton("kernel", {row.width(), row.height()})) choose_kernel(model, kernel);
  ImGui::PopID();
  if (is_subject || ImGui::IsItemHovered()) {
    canvas().AddRectFilled(row.low(), row.high(), is_subject ? palette().chosen : palette().raised,
                           ImGui::GetStyle().FrameRounding);
  }
  show_tooltip(
      fmt::format("{}{}", kernel.idea, reason.empty() ? "" : "\nIt cannot run here: " + reason));

  const Box inside = row.inset(0.45F * em(), 0);
  const float y = row.centre().y;
  const ImU32 quiet = is_subject ? palette().text : palette().dim;
  write(canvas(), {inside.left, y}, kernel.file != nullptr ? "U" : std::to_string(number % 10),
        quiet, Face::small);
  const std::string_view fault = kernel.is_wrong ? "wrong" : state_of_kernel_file(status, kernel);
  const Face face = is_subject ? Face::strong : Face::text;
  const float room = inside.width() - 5.5F * em() - width_of(fault, Face::small);
  const std::string name = fitted(kernel.name, std::max(room, 5 * em()), face);
  write(canvas(), {inside.left + 1.2F * em(), y}, name, reason.empty() ? palette().text : quiet,
        face);
  write(canvas(), {inside.left + 1.7F * em() + width_of(name, face), y}, fault, palette().bad,
        Face::small);
  const auto seconds = model.history.step_seconds(kernel);
  if (seconds) {
    write(canvas(), {inside.right, y}, format_duration(*seconds), quiet, Face::text, Align::right);
  } else if (!reason.empty()) {
    write(canvas(), {inside.right, y},
          needs_cuda ? "needs CUDA" : (unsuited.empty() ? "needs a GPU" : "not this scene"), quiet,
          Face::small, Align::right);
  }
}

void draw_block_choice(Model& model) {
  const Placement& subject = model.status.subject;
  begin_row("Block");
  if (!subject.kernel.takes_block()) {
    show_text(
        subject.kernel.processor() == Processor::cpu ? "none, on the CPU" : "the library's choice",
        palette().dim);
    return;
  }
  const std::vector<Block> blocks = block_choices(subject.kernel, subject.device);
  std::vector<std::string> labels;
  for (const Block block : blocks) labels.push_back(block.text());
  const auto chosen = static_cast<int>(std::ranges::find(blocks, subject.block) - blocks.begin());
  if (const auto k =
          choose_from_menu("##block", subject.block.text() + " threads", labels, chosen)) {
    choose_block(model, blocks[*k]);
  }
}

}  // namespace

std::string describe_stand_in(const Status& status) {
  return fmt::format("{}: {}{} stands in for {}.",
                     status.machine.opencl_device() != nullptr ? "Not by OpenCL" : "No GPU here",
                     status.placement.kernel.name,
                     status.subject.kernel.is_wrong ? ", which is correct," : "",
                     status.subject.kernel.name);
}

void draw_precision_row(Model& model) {
  begin_row("Precision");
  if (const auto k = choose_segment("precision", {"single", "double"},
                                    static_cast<int>(model.status.placement.precision))) {
    choose_precision(model, static_cast<Precision>(*k));
  }
}

void draw_kernel_section(Model& model) {
  const Status& status = model.status;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  const std::vector<KernelInfo> kernels = listed_kernels(status);
  for (auto [group, heading] : {std::pair{KernelGroup::gpu, "GPU"},
                                {KernelGroup::cpu, "CPU"},
                                {KernelGroup::own, "File"}}) {
    for (int k = 0; k < std::ssize(kernels); ++k) {
      if (group_of(kernels[k]) != group) continue;
      if (group != KernelGroup::gpu && *heading != '\0') ImGui::Dummy({0, 0.25F * em()});
      draw_kernel_row(model, kernels[k], k + 1, std::exchange(heading, ""));
    }
  }
  ImGui::PopStyleVar();

  // Two lines for every kernel, so that nothing below moves when it changes.
  ImGui::Spacing();
  const float below = ImGui::GetCursorPosY() + 2 * em() + ImGui::GetStyle().ItemSpacing.y;
  show_text(
      status.has_stand_in() ? describe_stand_in(status) : std::string(status.subject.kernel.idea),
      palette().accent);
  ImGui::SetCursorPosY(std::max(below, ImGui::GetCursorPosY()));

  draw_block_choice(model);
  draw_precision_row(model);
}

}  // namespace laplace::app
