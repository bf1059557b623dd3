#include "sim/io/text/column_names.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "sim/core/text.hpp"

namespace laplace::io {
namespace {

// In the order of Quantity, in lower case and without punctuation. * stands for the axis.
constexpr std::string_view position =
    "* pos* *pos position* *position r* coord* *coord *0 positions* coords* coordinates*";
constexpr std::string_view velocity_names =
    "v* vel* *vel velocity* *velocity *dot v*0 v0* velocities*";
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

Heading make_heading(std::string_view text, std::string_view unit) {
  static const auto index = index_spellings();
  std::string word = lower_case(text);
  std::erase_if(word, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '.'; });
  const auto found = index.find(word);
  return {found != index.end() ? std::optional(found->second) : std::nullopt, std::string(unit),
          word};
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

bool Heading::is_gm() const {
  // With any other unit, mu is a molecular weight or a proper motion.
  return word == "gm" || word == "g*m" ||
         (word == "mu" && parse_unit(unit).value_or(Unit{}).dimension == Dimension::gm);
}

Heading parse_heading(std::string_view text) {
  constexpr std::size_t longest = 80;
  text = trim(text);
  if (text.size() > longest) return {};
  if (const std::size_t open = text.find_first_of("(["); open != not_found) {
    if (!text.ends_with(')') && !text.ends_with(']')) return {};
    return make_heading(text.substr(0, open), trim(text.substr(open + 1, text.size() - open - 2)));
  }
  Heading whole = make_heading(text, "");
  if (whole.quantity) return whole;
  // With no brackets only a known unit counts as one, for x_err is not x.
  for (auto cut = text.find_first_of(" _/"); cut != not_found;
       cut = text.find_first_of(" _/", cut + 1)) {
    const std::string_view unit = text.substr(cut + 1);
    const auto parsed = parse_unit(unit);
    if (!parsed || parsed->dimension == Dimension::none) continue;
    return make_heading(text.substr(0, cut), unit);
  }
  return whole;
}

bool names_time(std::string_view word) {
  return is_among(word,
                  "t time times epoch jd mjd jdtdb date datetime timestamp simtime step snap "
                  "snapshot frame iter iteration");
}

bool may_name_time(std::string_view word) {
  const auto holds = [&](std::string_view part) { return word.find(part) != not_found; };
  return names_time(word) || holds("time") || holds("step") || holds("snap") ||
         is_among(word,
                  "tout tsim tau output sec seconds hour hours day days yr year years myr gyr");
}

std::optional<std::pair<std::string, std::string>> find_epoch(std::string_view comment) {
  std::string text = lower_case(comment);
  std::ranges::replace_if(text, [](char c) { return c == '=' || c == ':' || c == '\t'; }, ' ');
  std::vector<std::string_view> words = split(text, ' ');
  std::erase(words, "");
  const auto found =
      std::ranges::adjacent_find(words, [](std::string_view word, std::string_view value) {
        const std::size_t digit = value.find_first_of("0123456789");
        return digit != not_found && digit == value.find_first_not_of("+-.") && names_time(word);
      });
  // "Step 2: add the disc" is prose.
  const bool is_prose = words.end() - found > 3 && comment.find('=') == not_found;
  if (found == words.end() || is_prose) return std::nullopt;
  return std::pair<std::string, std::string>(found[0], found[1]);
}

}  // namespace laplace::io
