// What a column's heading means.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "sim/io/text/unit_names.hpp"

namespace laplace::io {

// Those up to vz are measured; the rest are labels.
enum class Quantity { m, x, y, z, vx, vy, vz, id, type, name };

inline constexpr std::size_t quantity_count = 10;

// As --columns spells it: "m", "vx".
std::string_view name_of(Quantity quantity);
Dimension dimension_of(Quantity quantity);

struct Heading {
  std::optional<Quantity> quantity;
  std::string unit;  // as written; empty if none is named
  std::string word;  // the rest, in lower case and without spaces, _, - or .

  // G times the mass. It has no quantity until a reader takes it for the mass.
  bool is_gm() const;
  // It has no quantity, since only a scene with collisions reads it.
  bool is_radius() const { return word == "radius"; }
};

// "Mass", "x (AU)", "v_x [km/s]", "mass_kg".
Heading parse_heading(std::string_view text);

// Of a Heading::word: "time" or "step" does, and "year" or "tout" may.
bool names_time(std::string_view word);
bool may_name_time(std::string_view word);

// The word and the value of a comment like "t = 0.5 Myr" or "step 20".
std::optional<std::pair<std::string, std::string>> find_epoch(std::string_view comment);

}  // namespace laplace::io
