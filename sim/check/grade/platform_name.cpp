#include "sim/check/grade/platform_name.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "sim/check/grade/entry.hpp"
#include "sim/core/text.hpp"

namespace laplace::check::grading {
namespace {

bool is_number(std::string_view text) {
  return !text.empty() && text.size() <= 18 && std::ranges::all_of(text, is_digit);
}

// What follows `part`, which is a view into `whole`, and so many more letters.
std::string text_after(std::string_view whole, std::string_view part, std::size_t skipped) {
  const std::size_t start = part.data() - whole.data() + part.size() + skipped;
  return std::string(whole.substr(std::min(start, whole.size())));
}

// Full Name_123_assignsubmission_file_ is a folder, unless a file's name follows.
std::optional<PlatformName> moodle_name(std::string_view name) {
  constexpr std::string_view mark = "_assignsubmission_";
  const std::size_t at = name.find(mark);
  if (at == not_found) return std::nullopt;
  const std::string_view who = name.substr(0, at);
  const std::size_t cut = who.rfind('_');
  const bool has_id = cut != not_found && is_number(who.substr(cut + 1));
  const std::string_view rest = name.substr(at + mark.size());
  const std::size_t plugin_end = rest.find_first_of("_.");
  PlatformName parsed{Platform::moodle, std::string(who),
                      std::string(has_id ? who.substr(0, cut) : who),
                      std::string(has_id ? who.substr(cut + 1) : "")};
  if (plugin_end != not_found) parsed.own_name = rest.substr(plugin_end + 1);
  if (plugin_end != not_found && rest[plugin_end] == '.') parsed.own_name = rest;
  if (parsed.own_name.starts_with('.')) parsed.own_name.insert(0, "file");
  return parsed;
}

// Assignment_user_attempt_2031-01-31-02-51-33_name.cu, where "attempt" may be translated. The
// receipt ends in .txt after the date.
std::optional<PlatformName> blackboard_name(std::string_view name) {
  constexpr std::string_view pattern = "_0000-00-00-00-00-00";
  const auto found = std::ranges::search(name, pattern, [](char letter, char wanted) {
    return wanted == '0' ? is_digit(letter) : letter == wanted;
  });
  if (found.empty()) return std::nullopt;
  const std::string_view date(found.begin(), found.end());
  const std::string_view who(name.begin(), found.begin());
  const std::vector<std::string_view> parts = split(who, '_');
  if (parts.size() < 3) return std::nullopt;
  PlatformName parsed{Platform::blackboard, std::string(who), std::string(parts[parts.size() - 2])};
  parsed.id = parsed.student;
  for (const char letter : date) {
    if (is_digit(letter)) parsed.attempt = 10 * parsed.attempt + (letter - '0');
  }
  const std::string rest = text_after(name, date, 0);
  if (rest.starts_with('_')) {
    parsed.own_name = rest.substr(1);
  } else if (rest != ".txt") {
    if (parts.back() != "attempt") return std::nullopt;  // just a name that ends in a date
    if (!rest.empty()) parsed.own_name = "file" + rest;
  }
  return parsed;
}

// "Oct 5, 2031 1130 PM" or "5 October 2031 2330". Zero if it is no such date.
std::int64_t brightspace_date(std::string_view text) {
  constexpr std::array months{"jan", "feb", "mar", "apr", "may", "jun",
                              "jul", "aug", "sep", "oct", "nov", "dec"};
  const std::string lower = lower_case(text);
  const auto month =
      std::ranges::find_if(months, [&](const char* word) { return lower.find(word) != not_found; });
  std::string digits = lower;
  std::ranges::replace_if(digits, [](char letter) { return !is_digit(letter); }, ' ');
  std::vector<std::int64_t> numbers;
  for (const std::string_view word : split(digits, ' ')) {
    if (!word.empty() && word.size() <= 4) numbers.push_back(*parse_integer(word));
  }
  if (month == months.end() || numbers.size() < 3 || numbers[0] > 31) return 0;
  std::int64_t time = numbers.size() > 3 ? 100 * numbers[2] + numbers[3] : numbers[2];
  if (lower.ends_with("am") || lower.ends_with("pm"))
    time = time % 1200 + (lower.ends_with("pm") ? 1200 : 0);
  const std::int64_t day = (100 * numbers[1] + (month - months.begin() + 1)) * 100 + numbers[0];
  return (day * 10'000 + time) * 100;
}

// 123-456 - Full Name - Oct 5, 2031 1130 PM is a folder, unless " - " and a file's name follow.
std::optional<PlatformName> brightspace_name(std::string_view name) {
  constexpr std::string_view gap = " - ";
  const std::size_t ids_end = name.find(gap);
  if (ids_end == not_found) return std::nullopt;
  const std::vector<std::string_view> ids = split(name.substr(0, ids_end), '-');
  const std::size_t student_start = ids_end + gap.size();
  const std::size_t student_end = name.find(gap, student_start);
  if (ids.size() != 2 || !std::ranges::all_of(ids, is_number) || student_end == not_found)
    return std::nullopt;
  std::string_view date = name.substr(student_end + gap.size());
  date = date.substr(0, date.find(gap));
  if (std::ranges::count_if(date, is_digit) < 5) return std::nullopt;
  PlatformName parsed{Platform::brightspace,
                      std::string(name.substr(0, student_end)),
                      std::string(name.substr(student_start, student_end - student_start)),
                      std::string(ids[0]),
                      text_after(name, date, gap.size()),
                      brightspace_date(date)};
  return parsed;
}

// lastfirst_123_456_name.cu, or lastfirst_LATE_123_456_name.cu: the user's id, then the file's.
std::optional<PlatformName> canvas_name(std::string_view name) {
  const std::vector<std::string_view> parts = split(name, '_');
  const auto is_id = [](std::string_view part) { return is_number(part) && part[0] != '0'; };
  for (std::size_t at = 1; at + 1 < parts.size(); ++at) {
    const bool is_typed_in = parts[at + 1] == "text.html" || parts[at + 1] == "link.html";
    const bool has_file = at + 2 < parts.size() && is_id(parts[at + 1]) && parts[at + 1].size() > 2;
    if (!is_id(parts[at]) || !(is_typed_in || has_file)) continue;
    PlatformName parsed{Platform::canvas};
    parsed.is_late = at > 1 && lower_case(parts[at - 1]) == "late";
    parsed.student = name.substr(0, parts[at - (parsed.is_late ? 1 : 0)].data() - 1 - name.data());
    parsed.id = parts[at];
    parsed.key = parsed.student + '_' + parsed.id;
    parsed.own_name = text_after(name, parts[has_file ? at + 1 : at], 1);
    parsed.upload = has_file ? *parse_integer(parts[at + 1]) : 0;
    return parsed;
  }
  return std::nullopt;
}

}  // namespace

std::optional<PlatformName> parse_platform_name(std::string_view name) {
  // A student may hand in a file that another export named. The outer name is the shorter key.
  std::optional<PlatformName> best;
  for (const auto parse : {moodle_name, brightspace_name, blackboard_name}) {
    const std::optional<PlatformName> parsed = parse(name);
    if (parsed && (!best || parsed->key.size() < best->key.size())) best = parsed;
  }
  return best ? best : canvas_name(name);
}

std::string without_upload_count(std::string_view name) {
  const std::string_view stem = stem_of(name);
  const std::size_t dash = stem.rfind('-');
  if (dash == not_found || !is_number(stem.substr(dash + 1))) return std::string(name);
  return std::string(stem.substr(0, dash)).append(name.substr(stem.size()));
}

}  // namespace laplace::check::grading
