#include <array>
#include <fstream>

#include <zlib.h>

#include "sim/io/bodies/body_file.hpp"
#include "sim/io/snapshot/snapshot.hpp"

namespace laplace::io {
namespace {

class Crc {
 public:
  template <class Values>
  void add(const Values& values) {
    // A null pointer would make zlib start again.
    if (values.empty()) return;
    sum_ = crc32_z(sum_, reinterpret_cast<const Bytef*>(values.data()),
                   values.size() * sizeof(values[0]));
  }
  // Each rank's values in turn.
  template <class Values>
  void add_slabs(const Values& values, const Ranks& ranks) {
    Crc own;
    own.add(values);
    const std::array<uLong, 2> part{own.sum_, values.size() * sizeof(values[0])};
    for (const auto& [sum, bytes] : ranks.gather(part))
      sum_ = crc32_combine(sum_, sum, static_cast<z_off_t>(bytes));
  }
  std::uint32_t sum() const { return sum_; }

 private:
  uLong sum_ = 0;
};

}  // namespace

std::optional<std::uint32_t> file_checksum(const std::filesystem::path& file) {
  if (!std::filesystem::is_regular_file(file)) return std::nullopt;
  Crc crc;
  std::array<char, 65536> block{};
  for (const std::filesystem::path& part : files_read_with(file)) {
    std::ifstream in(part, std::ios::binary);
    while (in.read(block.data(), block.size()) || in.gcount() > 0)
      crc.add(std::string_view(block.data(), in.gcount()));
    if (!in.eof()) return std::nullopt;
  }
  return crc.sum();
}

// The order here is part of format 1.
std::uint32_t state_checksum(const State& state, std::string_view scene_text, const Ranks& ranks) {
  Crc crc;
  crc.add(scene_text);
  crc.add(std::array{state.clock.step, state.clock.origin.step});
  crc.add(std::array{state.clock.time, state.clock.origin.time, state.initial_energy.value_or(0)});
  if (const auto* bodies = std::get_if<gravity::Bodies>(&state.matter)) {
    const Ranks& holders = state.bodies_elsewhere > 0 ? ranks : Ranks::alone();
    crc.add_slabs(bodies->position, holders);
    crc.add_slabs(bodies->velocity, holders);
    crc.add_slabs(bodies->mass, holders);
    crc.add_slabs(bodies->id, holders);
    crc.add_slabs(bodies->potential, holders);
    crc.add_slabs(bodies->type, holders);
    crc.add_slabs(bodies->radius, holders);
    // HDF5 ends a text at its first zero byte.
    std::string names;
    for (const std::string& name : bodies->name) names += name.c_str();
    crc.add_slabs(names, holders);
  } else {
    const auto& field = std::get<heat::Field>(state.matter);
    for (int k = 0; k < field.field_count(); ++k)
      field.visit_field(k, [&](auto cells) { crc.add_slabs(cells, ranks); });
    crc.add_slabs(field.regions, ranks);
    crc.add_slabs(field.liquid, ranks);
    crc.add_slabs(field.peak, ranks);
    crc.add_slabs(field.solid, ranks);
    for (const auto& [place, triangles] : field.meshes) crc.add(*triangles);
  }
  for (const auto& [name, values] : state.integrator_memory) {
    crc.add(std::string_view(name));
    crc.add(values);
  }
  if (state.initial_energy && state.own_energy) crc.add(std::array{*state.own_energy});
  for (const gravity::BodyEvent& event : state.events) {
    crc.add(std::array{event.id, event.other, static_cast<std::uint64_t>(event.step),
                       static_cast<std::uint64_t>(event.kind)});
    crc.add(std::array{event.position, event.velocity, Vec3{event.time, event.mass, event.energy}});
  }
  return crc.sum();
}

}  // namespace laplace::io
