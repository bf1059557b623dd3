#include "sim/io/input/column_names.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "sim/core/text.hpp"

namespace laplace::io {
namespace {

// In the order of Quantity, in lower case and without punctuation. * stands for the axis.
constexpr std::string_view position = "* pos* *pos position* *position r* coord* *coord *0";
constexpr std::string_view velocity_names = "v* vel* *vel velocity* *velocity *dot v*0 v0*";
constexpr std::array<std::string_view, quantity_count> spellings{
    "m mass masses",
    position,
    position,
    position,
    velocity_names,
    velocity_names,
    velocity_names,
    "id ids pid particleid particleids bodyid iord",
    "type ptype parttype particletype",
    "name names label body bodyname object planet"};

std::map<std::string, Quantity> index_spellings() {
  std::map<std::string, Quantity> index;
  for (std::size_t k = 0; k < spellings.size(); ++k) {
    const auto quantity = static_cast<Quantity>(k);
    std::string words(spellings.at(k));
    std::ranges::replace(words, '*', name_of(quantity).back());
    for (const std::string_view word : split(words, ' ')) index.emplace(word, quantity);
  }
  return index;
}

std::optional<Quantity> find_quantity(std::string_view text) {
  static const auto index = index_spellings();
  std::string word = lower_case(text);
  std::erase_if(word, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '.'; });
  const auto found = index.find(word);
  return found != index.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace

std::string_view name_of(Quantity quantity) {
  constexpr std::array<std::string_view, quantity_count> names{"m",  "x",  "y",  "z",    "vx",
                                                               "vy", "vz", "id", "type", "name"};
  return names.at(static_cast<std::size_t>(quantity));
}

Dimension dimension_of(Quantity quantity) {
  if (quantity == Quantity::m) return Dimension::mass;
  if (quantity <= Quantity::z) return Dimension::length;
  return quantity <= Quantity::vz ? Dimension::velocity : Dimension::none;
}

Heading parse_heading(std::string_view text) {
  constexpr std::size_t longest = 80;
  text = trim(text);
  if (text.size() > longest) return {};
  if (const std::size_t open = text.find_first_of("(["); open != not_found) {
    if (!text.ends_with(')') && !text.ends_with(']')) return {};
    return {find_quantity(text.substr(0, open)),
            std::string(trim(text.substr(open + 1, text.size() - open - 2)))};
  }
  if (const auto quantity = find_quantity(text)) return {quantity};
  // With no brackets only a known unit counts as one, for x_err is not x.
  for (auto cut = text.find_first_of(" _/"); cut != not_found;
       cut = text.find_first_of(" _/", cut + 1)) {
    const std::string_view unit = text.substr(cut + 1);
    const auto parsed = parse_unit(unit);
    if (!parsed || parsed->dimension == Dimension::none) continue;
    return {find_quantity(text.substr(0, cut)), std::string(unit)};
  }
  return {};
}

}  // namespace laplace::io
