// HDF5 snapshots, in the layout of docs/formats.md.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "sim/run/scene.hpp"
#include "sim/run/state.hpp"

namespace laplace::io {

inline constexpr int format_version = 1;

struct SnapshotExtras {
  std::span<const Vec3> accelerations;
};

// The file appears whole or not at all. Throws RunError.
void write_snapshot(const std::filesystem::path& file, const Scene& scene, const State& state,
                    const SnapshotExtras& extras = {});

// Whether Laplace wrote this HDF5 file. Throws InputError if it cannot be opened.
bool is_snapshot(const std::filesystem::path& file);

struct SnapshotHeader {
  std::string scene;  // as TOML
  Clock clock;
};

// These throw InputError.
SnapshotHeader read_snapshot_header(const std::filesystem::path& file);
State read_snapshot(const std::filesystem::path& file);

}  // namespace laplace::io
