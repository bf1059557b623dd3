// HDF5 snapshots, in the layout of docs/formats.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "sim/run/state.hpp"
#include "sim/scene/scene.hpp"
#include "sim/scene/scene_file.hpp"

namespace laplace::io {

// Each array of an integrator's memory is a dataset of /Run, with this before its name.
inline constexpr std::string_view integrator_memory_prefix = "IntegratorMemory";

// In /Heat.
inline std::string flux_name(std::size_t axis) {
  return std::string("Flux") + "XYZ"[axis];
}

class PendingFile;

inline constexpr int format_version = 1;

struct SnapshotExtras {
  std::span<const Vec3> accelerations;
  std::optional<std::int64_t> snapshots_before;  // a checkpoint's place in the series
};

// The file appears whole or not at all. Throws RunError. Ranks that each hold a slab must all
// call this, and the first one writes.
void write_snapshot(const std::filesystem::path& file, const Scene& scene, const State& state,
                    const SnapshotExtras& extras = {}, const Ranks& ranks = Ranks::alone());
// The same, for a first rank that commits the file itself.
void write_snapshot(const PendingFile& file, const Scene& scene, const State& state,
                    const SnapshotExtras& extras = {}, const Ranks& ranks = Ranks::alone());

// Whether Laplace wrote this HDF5 file. Throws InputError if it cannot be opened.
bool is_snapshot(const std::filesystem::path& file);

struct SnapshotHeader {
  std::string scene;  // as TOML
  Clock clock;
  std::optional<std::int64_t> snapshots_before;
  std::optional<double> checksum;
  std::optional<int> bodies;  // if some may have left, so that the scene does not tell
};

// Users may edit a snapshot to start from, so only resuming insists on the checksum.
enum class Verify { values, whole };

// These throw InputError. Of a grid, a rank reads only its slab, and of bodies too if it is told
// to.
SnapshotHeader read_snapshot_header(const std::filesystem::path& file);
State read_snapshot(const std::filesystem::path& file, Verify verify = Verify::values,
                    const Ranks& ranks = Ranks::alone(), bool divides_bodies = false);

// CRC-32 of all that a resumed run reads. HDF5 checks its own structure, but not the values.
// Ranks that each hold a slab all get that of the whole.
std::uint32_t state_checksum(const State& state, std::string_view scene_text, const Ranks& ranks);

// Of all parts, if it is one of a snapshot's several files. Nothing unless it is a plain file that
// can be read.
std::optional<std::uint32_t> file_checksum(const std::filesystem::path& file);

// Starting a new run from a snapshot, perhaps under other settings.

// The snapshot's scene with the overrides. Throws InputError for one that shapes only the first
// state, since the snapshot's own takes the place of that.
Scene read_snapshot_scene(const std::filesystem::path& snapshot, const Overrides& overrides);

// The same for a run that has its state in memory.
Scene change_scene(const Scene& before, const Overrides& overrides);
// scene_text(), with the GPU's number and the threads too.
std::string whole_scene_text(const Scene& scene);

// Whether the same bodies have the same energy in both.
bool have_same_energy(const Scene& a, const Scene& b);

// Drops the initial energy and the integrator's memory from a state read from `snapshot`, if the
// file has been edited or `scene` has other forces. A new dt drops only the memory.
void forget_outdated_history(State& state, const Scene& scene,
                             const std::filesystem::path& snapshot, const Ranks& ranks);

}  // namespace laplace::io
