#include "sim/io/export.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace laplace::io {
namespace {

// A spreadsheet would run a name that starts like a formula; a leading apostrophe makes it text.
std::string quoted_name(std::string_view name) {
  std::string text = "\"";
  if (name.find_first_of("=+-@\t\r'") == 0) text += '\'';
  for (const char letter : name) {
    if (letter == '"') text += '"';
    text += letter == '\n' || letter == '\r' ? ' ' : letter;
  }
  return text + '"';
}

void write_bodies(OutputStream& out, const gravity::Bodies& bodies,
                  const gravity::UnitSystem& units, std::string_view separator) {
  std::vector<std::string> header{"id"};
  for (const std::string_view name : {"m", "x", "y", "z", "vx", "vy", "vz"}) {
    const std::string_view unit =
        name == "m" ? units.mass_name : (name[0] == 'v' ? units.velocity_name : units.length_name);
    header.push_back(unit.empty() ? std::string(name) : fmt::format("{}[{}]", name, unit));
  }
  if (!bodies.type.empty()) header.emplace_back("type");
  if (!bodies.name.empty()) header.emplace_back("name");
  out.write(fmt::format("{}\n", fmt::join(header, separator)));
  for (int i = 0; i < bodies.size(); ++i) {
    const Vec3 at = bodies.position[i];
    const Vec3 moving = bodies.velocity[i];
    const std::array values{bodies.mass[i], at.x, at.y, at.z, moving.x, moving.y, moving.z};
    std::string row =
        fmt::format("{}{}{:.17g}", bodies.id[i], separator, fmt::join(values, separator));
    if (!bodies.type.empty()) row += fmt::format("{}{}", separator, bodies.type[i]);
    if (!bodies.name.empty()) row += fmt::format("{}{}", separator, quoted_name(bodies.name[i]));
    out.write(row + '\n');
  }
}

void write_field(OutputStream& out, const heat::Field& field, std::string_view separator) {
  std::vector<double> row(field.nx);
  for (int y = 0; y < field.ny * field.nz; ++y) {
    for (int x = 0; x < field.nx; ++x) row[x] = field.at(x, y);
    // Always with a point, so that "1,5" cannot be taken for one number with a decimal comma.
    out.write(fmt::format("{:.16e}\n", fmt::join(row, separator)));
  }
}

}  // namespace

void write_as_text(OutputStream& out, const Scene& scene, const State& state, char separator) {
  if (const auto* bodies = std::get_if<gravity::Bodies>(&state.matter)) {
    write_bodies(out, *bodies, scene.gravity()->units, {&separator, 1});
  } else {
    write_field(out, std::get<heat::Field>(state.matter), {&separator, 1});
  }
  out.flush();
}

}  // namespace laplace::io
