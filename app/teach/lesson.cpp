#include "app/teach/lesson.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "app/teach/lesson_chart.hpp"
#include "assets/embedded.hpp"
#include "sim/core/registry.hpp"
#include "sim/core/text.hpp"
#include "sim/device/kernel_file.hpp"
#include "sim/io/files.hpp"
#include "sim/scene/tables.hpp"

namespace laplace::app {
namespace {

namespace fs = std::filesystem;
using io::TableReader;

constexpr std::size_t largest_file = std::size_t{1} << 20U;
constexpr std::size_t most_slides = 99;

// "04-coalescing.toml" is the lesson "coalescing": the number only sets the order.
std::string lesson_name(const fs::path& file) {
  const std::string stem = file.stem();
  const std::size_t dash = stem.find_first_not_of("0123456789");
  const bool is_numbered = dash > 0 && dash < stem.size() - 1 && stem[dash] == '-';
  return is_numbered ? stem.substr(dash + 1) : stem;
}

void flatten(const TableReader& table, const std::string& prefix, io::Overrides& overrides) {
  for (const std::string& key : table.keys()) {
    if (table.find(key)->is_table()) {
      flatten(table.table(key), prefix + key + ".", overrides);
    } else {
      overrides.push_back({prefix + key, io::to_toml(*table.find(key))});
    }
  }
}

io::Source read_source(const TableReader& root, const LessonFolder& folder,
                       const io::Overrides& later) {
  const std::string scene = required_text(root, "scene");
  io::Overrides overrides;
  flatten(root.table("set"), "", overrides);
  for (const io::Override& change : overrides) {
    // An override's path would be relative to the user, and not to the lesson.
    if (change.key.ends_with(".file") || change.key == "heat.initial_file") {
      root.fail("set", change.key + " belongs in a scene file of its own");
    }
  }
  overrides.insert(overrides.end(), later.begin(), later.end());
  io::Source source = root.about("scene", [&] {
    return io::open_source(io::is_built_in(scene) ? scene : (folder.value_or("") / scene).string(),
                           overrides);
  });
  const std::string kernel = root.table("set").table("compute").text("kernel").value_or("");
  if (names_kernel_file(kernel) &&
      std::ranges::count(later, "compute.kernel", &io::Override::key) == 0) {
    source.scene.compute.kernel =
        root.about("set", [&] { return offer_kernel_file(open_lesson_source(kernel, folder)); });
  }
  source.scene.permissions.unstable_dt = root.flag("may_blow_up").value_or(false);
  return source;
}

void read_slides(const TableReader& root, std::string_view key, const LessonFolder& folder,
                 Lesson& lesson) {
  for (const TableReader& table : root.tables(key, most_slides)) {
    table.allow_only({"title", "text", "source", "lines", "between", "check", "beside"});
    lesson.pages.emplace_back(read_slide(table, folder, lesson.title));
  }
}

void read_scene_page(const TableReader& root, const LessonFolder& folder,
                     const io::Overrides& overrides, Lesson& lesson) {
  if (root.has("check")) root.fail("check", "it belongs on a slide, which has no scene");
  lesson.source = read_source(root, folder, overrides);
  lesson.excerpt = read_excerpt(root, folder);
  const std::string show = root.text("show").value_or(lesson.excerpt ? "source" : "picture");
  lesson.shown_view =
      root.about("show", [&] { return find_row(views(), "view", show).shown_view; });
  read_chart(root, folder, lesson);
  lesson.pages.emplace_back();
}

void read_text_page(const TableReader& root, const LessonFolder& folder, Lesson& lesson) {
  for (const char* key : {"compare", "set", "show", "size", "chart", "occupancy", "may_blow_up"}) {
    if (root.has(key)) root.fail("scene", fmt::format("missing: a lesson with `{}` needs it", key));
  }
  // The window always has a scene. Nobody sees this one, so it is small.
  lesson.source = io::open_source("heat", {{"heat.cells", "128x96"}});
  lesson.pages.emplace_back(read_slide(root, folder, lesson.title));
}

Lesson read_lesson(const TableReader& root, const fs::path& file, const LessonFolder& folder,
                   const io::Overrides& overrides) {
  root.allow_only({"title", "text", "scene", "set", "show", "size", "chart", "occupancy",
                   "may_blow_up", "compare", "source", "lines", "between", "check", "slide_before",
                   "slide_after"});
  Lesson lesson{lesson_name(file), required_text(root, "title"), root.text("text").value_or("")};
  read_slides(root, "slide_before", folder, lesson);
  lesson.own_page = static_cast<int>(lesson.pages.size());
  if (root.has("scene")) {
    read_scene_page(root, folder, overrides, lesson);
  } else {
    read_text_page(root, folder, lesson);
  }
  read_slides(root, "slide_after", folder, lesson);
  return lesson;
}

Lesson parse_lesson(std::string_view text, const fs::path& file, const LessonFolder& folder,
                    const io::Overrides& overrides) {
  const toml::table document = io::parse_toml(text, file.string());
  try {
    return read_lesson({&document, ""}, file, folder, overrides);
  } catch (const InputError& error) {
    // A key that is missing has no line to name.
    if (std::string_view(error.what()).starts_with(file.native())) throw;
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

bool is_toml(const fs::path& file) {
  return lower_case(file.extension().string()) == ".toml";
}

std::vector<fs::path> lesson_files(const fs::path& place) {
  if (!fs::is_directory(place)) return {place};
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(place)) {
    // Hidden files are editors' and macOS's, and scenes may lie among their lessons.
    if (entry.path().filename().native().starts_with('.')) continue;
    if (is_lesson_file(entry.path())) files.push_back(entry.path());
  }
  if (files.empty()) throw InputError(fmt::format("{} has no lessons in it", place.string()));
  std::ranges::sort(files, {}, [](const fs::path& file) {
    const std::string name = file.filename();
    return std::pair(parse_integer(name.substr(0, name.find('-'))).value_or(INT64_MAX), name);
  });
  return files;
}

}  // namespace

int Lesson::row_count() const {
  const std::vector<Trial>& trials = comparison.trials;
  return static_cast<int>(std::ranges::count_if(trials, [&](const Trial& trial) {
    return !trial.keeps_size || trial.size == trials.front().size;
  }));
}

std::vector<int> Course::asked_for() const {
  if (only_first_was_named) return {first};
  std::vector<int> places(lessons.size());
  std::iota(places.begin(), places.end(), 0);
  return places;
}

std::vector<std::string> built_in_lessons() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_lessons()) {
    if (is_toml(file.name)) names.push_back(lesson_name(file.name));
  }
  return names;
}

bool is_lesson_file(const fs::path& file) {
  if (!is_toml(file) || !fs::is_regular_file(file)) return false;
  const toml::table document = io::parse_toml(io::read_file(file, largest_file), file.string());
  return std::ranges::any_of(
      std::array{"scene", "compare", "text", "source", "slide_before", "slide_after"},
      [&](const char* key) { return document.contains(key); });
}

Course open_course(const std::string& name, const io::Overrides& overrides) {
  const std::vector<std::string> names = built_in_lessons();
  const auto built_in = name.empty() ? names.begin() : std::ranges::find(names, name);
  Course course;
  const auto add = [&](std::string_view text, const fs::path& file, const LessonFolder& folder) {
    const bool is_first = std::ssize(course.lessons) == course.first;
    course.lessons.push_back(
        parse_lesson(text, file, folder, is_first ? overrides : io::Overrides{}));
  };
  if (built_in != names.end()) {
    course.first = static_cast<int>(built_in - names.begin());
    for (const EmbeddedFile& file : embedded_lessons()) {
      if (is_toml(file.name)) add(file.content, file.name, std::nullopt);
    }
    course.only_first_was_named = !name.empty();
    return course;
  }
  if (!fs::exists(name) && !is_toml(name)) {
    throw InputError(unknown_name_message("lesson", name, names) + ", or give a file or a folder");
  }
  for (const fs::path& file : lesson_files(name))
    add(io::read_file(file, largest_file), file, file.parent_path());
  return course;
}

}  // namespace laplace::app
