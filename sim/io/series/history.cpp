#include "sim/io/series/history.hpp"

#include <fmt/format.h>

#include "sim/core/messages.hpp"
#include "sim/io/hdf5_input.hpp"
#include "sim/io/series/run_folder.hpp"

namespace laplace::io {
namespace {

struct Whole {
  SnapshotHeader header;
  State state;
};

// Only damage is passed over. A file that this machine or this version cannot read may be sound,
// and going on without it would overwrite it.
std::optional<Whole> read_if_whole(const path& file, const Ranks& ranks, bool divides_bodies) {
  try {
    return Whole{read_snapshot_header(file),
                 read_snapshot(file, Verify::whole, ranks, divides_bodies)};
  } catch (const MalformedFile& error) {
    warn(fmt::format("{} is damaged or edited, so the run goes back to before it: {}",
                     file.filename().string(), error.what()));
    return std::nullopt;
  }
}

std::vector<SeriesEntry> list_series(const std::vector<path>& files) {
  std::vector<SeriesEntry> entries;
  for (const path& file : files) {
    try {
      const SnapshotHeader header = read_snapshot_header(file);
      entries.push_back({snapshot_index(file), header.clock.time, header.bodies});
    } catch (const InputError& error) {
      warn(fmt::format("{} is left out of {}: {}", file.filename().string(), xdmf_name,
                       error.what()));
    }
  }
  return entries;
}

std::optional<ResumePoint> find_newest_state(const path& folder, const Ranks& ranks,
                                             bool divides_bodies) {
  std::vector<path> files = list_snapshots(folder);
  std::optional<std::int64_t> first_damaged;
  std::optional<ResumePoint> point;
  while (!files.empty() && !point) {
    const std::int64_t index = snapshot_index(files.back());
    if (auto whole = read_if_whole(files.back(), ranks, divides_bodies)) {
      const std::int64_t step = whole->state.clock.step;
      point = {files.back(),
               whole->header.scene,
               std::move(whole->state),
               {list_series(files), index + 1, step, step}};
    } else {
      first_damaged = index;
      files.pop_back();
    }
  }

  const path file = folder / checkpoint_name;
  if (!std::filesystem::exists(file)) return point;
  auto checkpoint = read_if_whole(file, ranks, divides_bodies);
  const auto without_checkpoint = [&] {
    if (point) point->files_in_the_way.push_back(file);
    return std::move(point);
  };
  if (!checkpoint) return without_checkpoint();
  const std::int64_t snapshots_before = checkpoint->header.snapshots_before.value_or(0);
  const std::int64_t step = checkpoint->state.clock.step;
  // From beyond a damaged snapshot, the run would leave it in the series for good.
  const bool skips_damage = first_damaged && *first_damaged < snapshots_before;
  if (point && skips_damage) return without_checkpoint();
  if (point && step <= point->history.step)
    return checkpoint->header.scene == point->scene ? std::move(point) : without_checkpoint();
  History history = point ? point->history : History{};
  history.next_index = std::max(history.next_index, snapshots_before);
  history.step = step;
  return ResumePoint{file, checkpoint->header.scene, std::move(checkpoint->state), history};
}

}  // namespace

std::optional<ResumePoint> find_resume_point(const path& folder, const Ranks& ranks,
                                             bool divides_bodies) {
  std::optional<ResumePoint> point = find_newest_state(folder, ranks, divides_bodies);
  if (!point) return point;
  for (const path& file : list_snapshots(folder)) {
    if (snapshot_index(file) >= point->history.next_index) point->files_in_the_way.push_back(file);
  }
  return point;
}

}  // namespace laplace::io
