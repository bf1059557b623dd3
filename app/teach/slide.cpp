#include "app/teach/slide.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "app/teach/code_layout.hpp"
#include "assets/embedded.hpp"
#include "sim/check/exercise.hpp"
#include "sim/check/exercises/built_in.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/io/files.hpp"
#include "sim/io/text/encoding.hpp"
#include "sim/run/own/kernel_files.hpp"
#include "sim/scene/table_reader.hpp"

namespace laplace::app {
namespace {

// A built-in lesson's neighbours go by their bare names, and the rest by their paths.
std::optional<std::string_view> built_in_source(std::string_view name, const LessonFolder& folder) {
  for (const auto& [prefix, files] :
       {std::pair(folder ? "assets/lessons/" : "", embedded_lessons()),
        {"assets/exercises/", embedded_exercises()},
        {"", embedded_sources()}}) {
    for (const EmbeddedFile& file : files) {
      if (prefix + std::string(file.name) == name) return file.content;
    }
  }
  return std::nullopt;
}

std::string read_source_file(const std::filesystem::path& file) {
  constexpr std::size_t largest_source = std::size_t{1} << 20U;
  std::string text =
      io::decode_text({.name = file.string(), .bytes = io::read_file(file, largest_source)});
  if (text.find('\0') != not_found) throw InputError(file.string() + " is not a text file");
  if (text.find('\n') == not_found) std::ranges::replace(text, '\r', '\n');
  return with_plain_spacing(text);
}

void keep_numbered_lines(const io::TableReader& table, Excerpt& excerpt) {
  const std::vector<std::int64_t> ends = table.integers("lines", 1, excerpt.last_line);
  if (ends.size() != 2 || ends[0] > ends[1])
    table.fail("lines", "give the first and the last, as in [10, 25]");
  excerpt.first_line = static_cast<int>(ends[0]);
  excerpt.last_line = static_cast<int>(ends[1]);
}

void keep_lines_between(const io::TableReader& table, Excerpt& excerpt) {
  const toml::array* marks = table.find("between")->as_array();
  if (marks == nullptr || marks->size() != 2 || !marks->is_homogeneous(toml::node_type::string))
    table.fail("between", R"(give text from two lines, as in ["kernel begins", "kernel ends"])");
  const std::vector<Line> lines = excerpt.lines();
  const auto find_mark = [&](std::size_t which, std::vector<Line>::const_iterator from) {
    const std::string& mark = marks->get(which)->as_string()->get();
    const auto found = std::find_if(
        from, lines.end(), [&](const Line& line) { return line.text.find(mark) != not_found; });
    if (found == lines.end()) {
      table.fail("between", fmt::format("{} has no line with '{}'{}", excerpt.file.string(), mark,
                                        which == 1 ? " after the first" : ""));
    }
    return found;
  };
  auto first = find_mark(0, lines.begin()) + 1;
  auto end = find_mark(1, first);
  while (first != end && trim(first->text).empty()) ++first;
  while (first != end && trim((end - 1)->text).empty()) --end;
  if (first == end) table.fail("between", "there is nothing between those lines");
  excerpt.first_line = first->number;
  excerpt.last_line = (end - 1)->number;
}

}  // namespace

std::vector<Line> Excerpt::lines() const {
  std::vector<Line> kept = number_lines(text);
  std::erase_if(
      kept, [&](const Line& line) { return line.number < first_line || line.number > last_line; });
  return kept;
}

Excerpt open_lesson_source(const std::string& name, const LessonFolder& folder) {
  Excerpt whole{.file = folder.value_or("") / name};
  const auto own = built_in_source(name, folder);
  if (own && !(folder && std::filesystem::exists(whole.file))) {
    whole = {.file = name, .text = std::string(*own), .is_built_in = true};
  } else {
    whole.text = read_source_file(whole.file);
  }
  if (trim(whole.text).empty()) throw InputError(name + " is empty");
  whole.last_line = number_lines(whole.text).back().number;
  return whole;
}

std::string offer_kernel_file(const Excerpt& source) {
  if (!source.is_built_in) return std::filesystem::absolute(source.file);
  provide_kernel_text(source.file.filename(), source.text);
  return source.file.filename();
}

std::optional<Excerpt> read_excerpt(const io::TableReader& table, const LessonFolder& folder) {
  const auto name = table.text("source");
  if (!name) {
    for (const char* key : {"lines", "between", "check"}) {
      if (table.has(key)) table.fail(key, "it needs a `source`");
    }
    return std::nullopt;
  }
  Excerpt excerpt = table.about("source", [&] { return open_lesson_source(*name, folder); });
  table.forbid_both("lines", "between");
  if (table.has("lines")) keep_numbered_lines(table, excerpt);
  if (table.has("between")) keep_lines_between(table, excerpt);
  return excerpt;
}

Slide read_slide(const io::TableReader& table, const LessonFolder& folder,
                 const std::string& lesson_title) {
  Slide slide{table.text("title").value_or(lesson_title), table.text("text").value_or(""),
              read_excerpt(table, folder), table.text("check").value_or("")};
  if (lower_case(slide.exercise).ends_with(".toml")) {
    // Opening it runs its reference kernel, so that waits until the slide is shown.
    slide.exercise = folder.value_or("") / slide.exercise;
    table.about("check", [&] { io::require_readable(slide.exercise); });
  } else if (table.has("check")) {
    table.about("check", [&] { check::find_exercise(slide.exercise); });
  }
  if (!table.has("beside")) return slide;
  if (!slide.source) table.fail("beside", "it needs a `source`");
  const io::TableReader second = table.table("beside");
  second.allow_only({"source", "lines", "between"});
  if (!second.has("source")) table.fail("beside", R"(write beside = { source = "other.cl" })");
  slide.beside = read_excerpt(second, folder);
  return slide;
}

}  // namespace laplace::app
