#include "sim/run/batch/run_plan.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/text.hpp"
#include "sim/io/files.hpp"
#include "sim/io/series/history.hpp"
#include "sim/io/series/run_folder.hpp"
#include "sim/io/snapshot/snapshot.hpp"
#include "sim/run/own/kernel_files.hpp"
#include "sim/run/planning.hpp"

namespace laplace {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

// The scene of the run in a folder, as it was last asked for.
io::Source recall_source(const fs::path& folder, const RunRecord& record,
                         const io::Overrides& overrides) {
  // Read twice, so that the command line replaces recorded settings as it would a scene file's.
  const std::string text = io::with_overrides(record.scene, record.request);
  io::Source source{io::parse_scene(text, (folder / io::summary_name).string(), overrides)};
  source.scene.name = record.name;
  return source;
}

void warn_of_changed_compute(const std::string& stored_text, const Placement& placement) {
  const Compute stored = io::parse_scene(stored_text, "the stored run").compute;
  if (const KernelFile* file = placement.kernel.file; file != nullptr && stored.kernel_sha256) {
    if (stored.kernel_sha256 == file->sha256) return;
    if (stored.kernel == fs::path(file->path).filename()) {
      return warn(fmt::format(
          "{} has changed since the run so far, which goes on with the new version", file->path));
    }
  }
  if (stored.kernel == placement.kernel.name && stored.precision == placement.precision) return;
  warn(fmt::format("the run so far used kernel {} in {} precision, and goes on with {} in {}",
                   stored.kernel.value_or("auto"), name_of(stored.precision), placement.kernel.name,
                   name_of(placement.precision)));
}

void refuse_missing_kernel_file(const Scene& scene) {
  const fs::path file = scene.compute.kernel.value_or("");
  if (!file.is_absolute() || fs::exists(file)) return;
  throw InputError(fmt::format(
      "cannot resume: the kernel file {} is gone. Put it back, or name another with --kernel",
      file.string()));
}

bool has_reached_end(const RunRecord& record, const Scene& scene) {
  const double time = record.summary.value("time", 0.0);
  const auto steps = record.summary.value<std::int64_t>("steps", 0);
  const double slack = 1e-9 * record.summary.value("dt", 0.0);
  if (scene.time.steps) return *scene.time.steps <= steps;
  return !scene.time.until ||
         scene.direction() * *scene.time.until <= scene.direction() * time + slack;
}

std::vector<fs::path> inputs_of(const io::Source& source) {
  const fs::path file = io::input_file(source);
  return file.empty() ? io::component_files(source) : std::vector{file};
}

bool is_partial(const fs::path& file) {
  return file.extension() == io::PendingFile::suffix;
}

bool is_partly_overwritten(const fs::path& folder) {
  return fs::exists(folder / io::overwrite_mark_name);
}

// They may have been moved away on purpose, so the run is still finished.
void warn_of_missing_files(const fs::path& folder, const RunRecord& record) {
  const std::vector<fs::path> snapshots = io::list_snapshots(folder);
  if (record.has_snapshots &&
      (snapshots.empty() || io::snapshot_index(snapshots.back()) >= std::ssize(snapshots))) {
    warn(fmt::format("{} lacks snapshots that its run wrote", folder.string()));
  }
  if (!fs::exists(folder / io::diagnostics_name))
    warn(fmt::format("{} lacks its {}", folder.string(), io::diagnostics_name));
}

// As the file has it, where bytes that are not UTF-8 are replaced.
bool has_name(const RunRecord& record, const std::string& name) {
  return json_text(record.name) == json_text(name);
}

// Many files get one warning between them.
void set_all_aside(io::LockedFolder& folder, std::span<const fs::path> files, std::string reason) {
  constexpr std::size_t most_named = 3;
  if (files.size() > most_named) {
    const MessageScope unsaid({});
    for (const fs::path& file : files.first(files.size() - 1))
      folder.set_aside(file.filename(), reason);
    reason += fmt::format(". So are {} other files", format_count(std::ssize(files) - 1));
    files = files.last(1);
  }
  for (const fs::path& file : files) folder.set_aside(file.filename(), reason);
}

}  // namespace

RunPlan::RunPlan(const RunRequest& request, const io::Source* opened,
                 std::optional<std::uint32_t> checksum_of_arrays)
    : request_(request),
      ranks_(*request.ranks),
      writes_snapshots_(!request.no_snapshots),
      folder_(request.out),
      checksum_of_arrays_(checksum_of_arrays) {
  if (request.resume && request.overwrite) {
    throw InputError("--resume keeps a run and --overwrite removes it: choose one");
  }
  if (request.resume && request.no_snapshots && request.out.empty()) {
    throw InputError("--resume with --no-snapshots needs --out, for the checkpoint");
  }
  if (opened != nullptr) {
    source_ = *opened;
    if (!is_same_file(source_.run_folder, folder_)) inputs_ = inputs_of(source_);
  } else {
    open_source();
  }
  if (!writes()) return;
  if (fs::exists(folder_) && !fs::is_directory(folder_)) {
    throw InputError(fmt::format("--out {} is a file, not a folder", folder_.string()));
  }
  if (ranks_.leads() && fs::exists(folder_)) lock_.emplace(folder_);
  if (request.resume) {
    require_shared_folder();
    look_for_earlier_run();
  } else if (ranks_.leads()) {
    refuse_to_lose_files(request.overwrite);
  }
}

void RunPlan::open_source() {
  const bool is_built_in = io::is_built_in(request_.source);
  const bool is_folder = !is_built_in && fs::is_directory(request_.source);
  const std::string name = io::source_name(request_.source);
  if (folder_.empty() && request_.resume && is_folder) folder_ = request_.source;
  if (folder_.empty() && !request_.no_snapshots) folder_ = fs::path("out") / name;

  const bool may_recall = request_.resume && !is_partly_overwritten(folder_);
  if (request_.resume && !may_recall && is_same_file(request_.source, folder_)) {
    throw InputError(fmt::format(
        "an --overwrite of {} was killed part way: give that command again", folder_.string()));
  }
  const auto record = may_recall ? read_run_record(folder_) : std::nullopt;
  const bool is_gone =
      record && has_name(*record, name) && !is_built_in && !fs::exists(request_.source);
  if (record && (is_gone || (is_folder && is_same_file(request_.source, folder_)))) {
    if (is_gone)
      note(fmt::format("{} is gone, so the run's own settings are used", request_.source));
    source_ = recall_source(folder_, *record, request_.overrides);
    writes_snapshots_ = writes_snapshots_ && record->has_snapshots;
  } else {
    source_ = io::open_source(request_.source, request_.overrides);
    if (!is_same_file(request_.source, folder_)) inputs_ = inputs_of(source_);
  }
}

void RunPlan::refuse_to_lose_files(bool may_replace) const {
  const std::vector<fs::path> earlier = io::list_run_files(folder_);
  if (!may_replace && !std::ranges::all_of(earlier, is_partial)) {
    throw InputError(fmt::format(
        "{} already holds {}--overwrite, or choose another --out", folder_.string(),
        request_.resume ? "files of a run that cannot be resumed: replace --resume with "
                        : "a run: pass --resume or "));
  }
  for (const fs::path& file : earlier) io::refuse_to_replace_input(source_, file);
}

void RunPlan::require_shared_folder() const {
  if (!ranks_.are_several()) return;
  std::string names;
  for (const fs::path& file : io::list_run_files(folder_)) names += file.string() + '\n';
  ranks_.require_same(names, "to resume, all ranks must see the same folder");
}

void RunPlan::look_for_earlier_run() {
  if (is_partly_overwritten(folder_)) return start_after_killed_overwrite();
  const std::optional<RunRecord> record = read_run_record(folder_);
  record_is_in_the_way_ = record ? record->was_saved_again : fs::exists(folder_ / io::summary_name);
  std::optional<io::ResumePoint> point =
      io::find_resume_point(folder_, ranks_, source_.scene.compute.divides);
  if (!point && !record) return refuse_to_lose_files(false);

  Scene scene = io::continue_scene(source_.scene, point ? point->scene : record->scene);
  if (record) refuse_changed_input(*record);
  if (record && record->is_finished()) {
    // A damaged last snapshot undoes the finish. Snapshots that were moved away do not.
    const bool has_no_states = !point && io::list_snapshots(folder_).empty();
    const bool is_whole =
        has_no_states || (point && record->summary.value("steps", Json()) == point->history.step);
    if (is_whole && has_reached_end(*record, scene)) {
      warn_of_missing_files(folder_, *record);
      finished_summary_ = record->summary;
      return;
    }
    if (has_no_states) {
      throw InputError(
          fmt::format("the finished run in {} has no snapshot to extend it from: put its last one "
                      "back, or start again with --overwrite",
                      folder_.string()));
    }
  }
  if (!point) return start_again(*record);
  refuse_missing_kernel_file(scene);
  read_kernel_file(scene);
  note(fmt::format("resuming from {}, at step {}", point->file.string(), point->history.step));
  history_ = std::move(point->history);
  files_in_the_way_ = std::move(point->files_in_the_way);
  resumed_start_ = io::start_from(scene, std::move(point->state), point->file, ranks_);
  warn_of_changed_compute(point->scene, resumed_start_->placement);
}

void RunPlan::start_again(const RunRecord& record) {
  // The record alone does not lead to the input, and of a snapshot it has the scene that made it.
  inputs_ = inputs_of(source_);
  if (record.input_checksum && present_checksum() != record.input_checksum) {
    throw InputError(
        fmt::format("{} has no state to resume from, and the file that it began with is not here: "
                    "give the first command again, with --resume",
                    folder_.string()));
  }
  note(fmt::format("{} has no state to resume from, so the run starts again", folder_.string()));
  refuse_to_lose_files(true);
  files_in_the_way_ = io::list_snapshots(folder_);
  if (fs::exists(folder_ / io::checkpoint_name))
    files_in_the_way_.push_back(folder_ / io::checkpoint_name);
}

void RunPlan::start_after_killed_overwrite() {
  note(fmt::format("an --overwrite of {} was killed part way, so the run starts again",
                   folder_.string()));
  refuse_to_lose_files(true);
}

// The input is not read again, so a correction to it would otherwise be ignored without a word.
void RunPlan::refuse_changed_input(const RunRecord& record) {
  recorded_checksum_ = record.input_checksum;
  if (!recorded_checksum_) return;
  const auto now = present_checksum();
  if (!now || now == recorded_checksum_) return;
  if (checksum_of_arrays_)
    throw InputError("cannot resume: the run began with other arrays. Choose another --out");
  throw InputError(
      fmt::format("cannot resume: {} has changed since the run began. Choose another --out, or "
                  "name the run's folder in place of the scene",
                  (inputs_.size() == 1 ? inputs_[0].string() : "the file of a component")));
}

std::optional<std::uint32_t> RunPlan::input_checksum() const {
  return is_resumed() ? recorded_checksum_ : present_checksum();
}

std::optional<std::uint32_t> RunPlan::present_checksum() const {
  if (checksum_of_arrays_) return checksum_of_arrays_;
  std::optional<std::uint32_t> all;
  for (const fs::path& file : inputs_) {
    const auto own = io::file_checksum(file);
    if (!own) return std::nullopt;
    all = 31 * all.value_or(0) + *own;
  }
  return all;
}

io::Start RunPlan::take_start() {
  if (!resumed_start_) read_kernel_file(source_.scene);
  io::Start start = resumed_start_ ? *std::move(resumed_start_) : io::load_start(source_, ranks_);
  if (ranks_.are_several()) require_same_input(start);
  return start;
}

// One machine may have a stale copy of a file.
void RunPlan::require_same_input(const io::Start& start) const {
  constexpr std::uintmax_t largest_compared = 100'000'000;
  std::string facts = io::stored_scene_text(start.scene);
  if (start.scene.gravity() != nullptr && !start.placement.divides_bodies) {
    facts += fmt::format("\nbodies with checksum {}",
                         io::state_checksum(start.state, "", Ranks::alone()));
  } else if (!is_resumed() && !inputs_.empty()) {
    // Only an HDF5 file can be larger, and each rank would have to read all of it.
    const std::uintmax_t size = fs::file_size(inputs_[0]);
    facts += fmt::format("\na file of {} bytes with checksum {}", size,
                         size > largest_compared ? 0 : present_checksum().value_or(0));
  }
  ranks_.require_same(facts, "the ranks have read different input");
}

io::LockedFolder& RunPlan::claim_folder(const RunRecord& record) {
  if (!lock_) {
    lock_.emplace(folder_);
    if (!io::list_run_files(lock_->checked_path()).empty()) {
      throw InputError(fmt::format("another run has just written to {}", folder_.string()));
    }
  }
  for (const fs::path& file : io::list_run_files(lock_->checked_path())) {
    if (is_partial(file)) fs::remove(file);
  }
  if (request_.overwrite || is_partly_overwritten(lock_->checked_path())) remove_earlier_run();
  if (record_is_in_the_way_) lock_->set_aside(io::summary_name, "it is damaged or edited");
  // This comes first, or a kill could leave a run that is finished and lacks files.
  write_run_record(*lock_, record);
  set_all_aside(*lock_, files_in_the_way_, "the run goes on from before it");
  return *lock_;
}

void RunPlan::remove_earlier_run() {
  const fs::path folder = lock_->checked_path();
  // It is empty, so that even a full disk has room for it.
  io::OutputStream(folder / io::overwrite_mark_name, io::OutputStream::Mode::append).flush();
  io::sync_to_disk(folder);
  // The record goes first, so that no reader finds "finished" beside missing files.
  std::vector<fs::path> earlier = io::list_run_files(folder);
  std::ranges::partition(earlier,
                         [](const fs::path& file) { return file.filename() == io::summary_name; });
  if (request_.overwrite) {
    for (const fs::path& file : earlier) fs::remove(lock_->checked_path() / file.filename());
  } else {
    set_all_aside(*lock_, earlier, "it is what --overwrite left of an earlier run");
  }
  io::sync_to_disk(folder);
  fs::remove(folder / io::overwrite_mark_name);
}

std::string RunPlan::with_location(std::string message) const {
  return lock_ ? lock_->with_location(std::move(message)) : message;
}

}  // namespace laplace
