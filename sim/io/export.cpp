#include "sim/io/export.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/core/messages.hpp"
#include "sim/gravity/elements.hpp"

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

std::string heading_with_unit(std::string_view name, std::string_view unit) {
  return unit.empty() ? std::string(name) : fmt::format("{}[{}]", name, unit);
}

// `values` gives those of a body in the measured columns.
void write_body_rows(OutputStream& out, const gravity::Bodies& bodies,
                     std::vector<std::string> header,
                     const std::function<std::array<double, 6>(int)>& values,
                     std::string_view length_unit, std::string_view separator) {
  header.insert(header.begin(), "id");
  if (!bodies.type.empty()) header.emplace_back("type");
  if (!bodies.name.empty()) header.emplace_back("name");
  if (!bodies.radius.empty()) header.push_back(heading_with_unit("radius", length_unit));
  out.write(fmt::format("{}\n", fmt::join(header, separator)));
  for (int i = 0; i < bodies.size(); ++i) {
    std::string row = fmt::format("{1}{0}{2:.17g}{0}{3:.17g}", separator, bodies.id[i],
                                  bodies.mass[i], fmt::join(values(i), separator));
    if (!bodies.type.empty()) row += fmt::format("{}{}", separator, bodies.type[i]);
    if (!bodies.name.empty()) row += fmt::format("{}{}", separator, quoted_name(bodies.name[i]));
    if (!bodies.radius.empty()) row += fmt::format("{}{:.17g}", separator, bodies.radius[i]);
    out.write(row + '\n');
  }
}

void write_bodies(OutputStream& out, const gravity::Bodies& bodies,
                  const gravity::UnitSystem& units, std::string_view separator) {
  std::vector header{heading_with_unit("m", units.mass_name)};
  for (const std::string_view name : {"x", "y", "z", "vx", "vy", "vz"})
    header.push_back(
        heading_with_unit(name, name[0] == 'v' ? units.velocity_name : units.length_name));
  const auto values = [&](int i) {
    const Vec3 at = bodies.position[i];
    const Vec3 moving = bodies.velocity[i];
    return std::array{at.x, at.y, at.z, moving.x, moving.y, moving.z};
  };
  write_body_rows(out, bodies, header, values, units.length_name, separator);
}

void write_field(OutputStream& out, const heat::Field& field, int which,
                 std::string_view separator) {
  std::vector<double> row(field.nx);
  for (int y = 0; y < field.ny * field.nz; ++y) {
    for (int x = 0; x < field.nx; ++x) row[x] = field.at(x, y, which * field.nz);
    // Always with a point, so that "1,5" cannot be taken for one number with a decimal comma.
    out.write(fmt::format("{:.16e}\n", fmt::join(row, separator)));
  }
}

}  // namespace

void write_elements(OutputStream& out, const gravity::Settings& settings,
                    const gravity::Bodies& bodies, char separator) {
  const std::vector<gravity::Elements> orbits = elements_about_first(bodies, settings.g());
  std::vector header{heading_with_unit("m", settings.units.mass_name),
                     heading_with_unit("a", settings.units.length_name), std::string("e")};
  for (const std::string_view angle : std::span(gravity::element_names).subspan(2))
    header.push_back(heading_with_unit(angle, "deg"));
  write_body_rows(out, bodies, header, [&](int i) { return orbits[i].as_row(); },
                  settings.units.length_name, {&separator, 1});
  out.flush();
}

void write_as_text(OutputStream& out, const Scene& scene, const State& state, char separator) {
  if (const auto* bodies = std::get_if<gravity::Bodies>(&state.matter)) {
    write_bodies(out, *bodies, scene.gravity()->units, {&separator, 1});
  } else {
    write_field(out, std::get<heat::Field>(state.matter), scene.view.field, {&separator, 1});
    if (scene.heat()->fields.size() > 1) {
      note(fmt::format("a table holds one field, and this is {}. For another, set view.field",
                       scene.heat()->fields[scene.view.field].name));
    }
  }
  out.flush();
}

}  // namespace laplace::io
