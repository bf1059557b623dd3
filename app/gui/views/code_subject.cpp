#include "app/gui/views/code_subject.hpp"

#include <fmt/format.h>

#include "app/gui/actions.hpp"
#include "app/gui/views/views.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {
namespace {

std::optional<CodeSubject> subject_of_kernel(const Model& model, const std::string& name,
                                             bool by_opencl) {
  if (const auto own = model.user_code.find(name); own != model.user_code.end())
    return CodeSubject{name, own->second.path, own->second.text, &own->second};
  const std::vector<KernelInfo> kernels = kernels_for(model.status.scene);
  const auto kernel = std::ranges::find(kernels, name, &KernelInfo::name);
  if (kernel == kernels.end()) return std::nullopt;
  // A kernel that cannot run this scene has no file for it but its usual one.
  const Scene& scene = model.status.scene;
  const std::string path = why_unsuited(name, scene).empty()
                               ? source_path(scene, *kernel)
                               : source_path(model.status.is_gravity(), *kernel);
  if (!has_source(path)) return std::nullopt;
  if (const std::string twin = path.substr(0, path.rfind('.')) + ".cl";
      by_opencl && path.ends_with(".cu") && has_source(twin))
    return CodeSubject{name, twin, source_text(twin)};
  return CodeSubject{name, path, source_text(path)};
}

// In the language that runs here.
std::optional<CodeSubject> subject_of_kernel(const Model& model, const std::string& name) {
  return subject_of_kernel(
      model, name,
      model.status.machine.opencl_device() != nullptr && model.shown_view != View::ptx);
}

std::optional<CodeSubject> subject_of_row(const Model& model, const Trial& row) {
  std::optional<CodeSubject> subject;
  if (row.experiment == nullptr) {
    subject = subject_of_kernel(model, kernel_name(row));
    if (!subject) subject = subject_of_kernel(model, row.compute.kernel.value_or(""));
    if (subject) subject->precision = row.compute.precision;
  } else if (const std::string path = source_path(*row.experiment); has_source(path)) {
    subject = {std::string(row.experiment->name), path, source_text(path)};
    subject->passage = passage_of(subject->name, subject->text);
    if (subject->name.ends_with("double")) subject->precision = Precision::float64;
  }
  if (subject) subject->label = row.label;
  return subject;
}

bool is_same_code(const CodeSubject& one, const CodeSubject& other) {
  return one.path == other.path &&
         std::ranges::equal(one.passage, other.passage, {}, &Range::begin, &Range::begin);
}

}  // namespace

std::optional<CodeSubject> follow_subject(Model& model) {
  const Placement& in_question = model.status.subject;
  const auto row = chosen_row(model);
  std::optional<CodeSubject> subject;
  if (row) subject = subject_of_row(model, model.lecture.lesson()->comparison.trials[*row]);
  if (!subject) {
    subject = subject_of_kernel(model, std::string(in_question.kernel.name));
    if (subject) subject->precision = in_question.precision;
  }
  if (!subject) {
    begin_heading(std::string(in_question.kernel.name), 0);
    show_text("The source of this kernel is not in the program.", palette().dim);
    return std::nullopt;
  }

  Reader& reader = model.reader;
  const std::string about = fmt::format("{} {} {} {}", row.value_or(-1), subject->name,
                                        subject->path, name_of(subject->precision));
  if (reader.path != subject->path) reader = {.path = subject->path};
  if (std::exchange(reader.about, about) != about) reader.picks = {};
  if (subject->user_code != nullptr && *subject->user_code != reader.user_code) {
    reader.user_code = *subject->user_code;
    reader.entries.reset();
    reader.picks = {.compared_with = reader.picks.compared_with};
  }
  return subject;
}

std::vector<CodeSubject> rivals_of(const Model& model, const CodeSubject& subject) {
  std::vector<CodeSubject> rivals;
  const auto add = [&](const std::optional<CodeSubject>& other) {
    const auto is_same = [&](const CodeSubject& known) { return is_same_code(known, *other); };
    if (other && !is_same(subject) && std::ranges::none_of(rivals, is_same))
      rivals.push_back(*other);
  };
  if (const auto row = chosen_row(model)) {
    const std::vector<Trial>& trials = model.lecture.lesson()->comparison.trials;
    for (int k = *row - 1; k >= 0; --k) add(subject_of_row(model, trials[k]));
    for (int k = *row + 1; k < std::ssize(trials); ++k) add(subject_of_row(model, trials[k]));
  }
  add(subject_of_kernel(model, model.history.previous_kernel));
  add(subject_of_kernel(model, "direct"));
  for (const KernelInfo& kernel : kernels_for(model.status.scene))
    add(subject_of_kernel(model, std::string(kernel.name)));
  if (auto twin = subject_of_kernel(model, subject.name, !subject.path.ends_with(".cl"))) {
    twin->name += ", in the other language";
    add(twin);
  }
  return rivals;
}

std::optional<Range> lines_to_reveal(const CodeSubject& subject) {
  if (!subject.marks().empty()) {
    const int line = subject.marks().front().line;
    const bool is_in_file = line >= 1 && line <= std::ssize(number_lines(subject.text));
    return is_in_file ? Range{line - 1, line} : Range{0, 1};
  }
  if (subject.passage.empty()) return std::nullopt;
  return Range{subject.passage.front().begin - 1, subject.passage.front().end - 1};
}

}  // namespace laplace::app
