// What an earlier run left in a folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sim/io/series/xdmf.hpp"
#include "sim/io/snapshot/snapshot.hpp"
#include "sim/scene/scene.hpp"

namespace laplace::io {

struct History {
  // The snapshots that stay, and where the series goes on.
  std::vector<SeriesEntry> snapshots;
  std::int64_t next_index = 0;
  std::int64_t last_snapshot_step = -1;
  // The step that the run goes on from; -1 for a new one.
  std::int64_t step = -1;
};

struct ResumePoint {
  std::filesystem::path file;
  std::string scene;  // as stored
  State state;
  History history;
  // Files that the run would replace or remove, though it cannot repeat them for certain.
  std::vector<std::filesystem::path> files_in_the_way;
};

// The newest whole checkpoint or snapshot, if there is one. Warns of each damaged file that it
// passes over, and changes nothing.
std::optional<ResumePoint> find_resume_point(const std::filesystem::path& folder,
                                             const Ranks& ranks, bool divides_bodies);

// The scene with which a stored run goes on: its own, with the end, [output] and [compute] of
// `requested`. Throws an InputError that names every other setting in which the two differ.
Scene continue_scene(const Scene& requested, const std::string& stored_text);

}  // namespace laplace::io
