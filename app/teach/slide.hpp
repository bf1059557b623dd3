// The pages of a lesson that have no scene, and the files that a lesson shows.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/teach/line_diff.hpp"

namespace laplace::io {
class TableReader;
}

namespace laplace::app {

// Some lines of a source file.
struct Excerpt {
  std::filesystem::path file;
  std::string text;  // all of it, as UTF-8
  bool is_built_in = false;
  int first_line = 1;
  int last_line = 1;

  std::vector<Line> lines() const;
};

struct Slide {
  std::string title;
  std::string text;
  std::optional<Excerpt> source;
  std::string exercise;           // if the slide shows what `laplace check` says of its source
  std::optional<Excerpt> beside;  // a second source, to compare with the first
};

// Where a lesson's files are looked for first. A built-in lesson has no such folder.
using LessonFolder = std::optional<std::filesystem::path>;

// The file beside the lesson, or else one of Laplace's own by its path from the project's root.
// Throws InputError.
Excerpt open_lesson_source(const std::string& name, const LessonFolder& folder);

// What to call that file in Compute::kernel.
std::string offer_kernel_file(const Excerpt& source);

// These read `source`, `lines` and `between`; the second also `title`, `text`, `check` and
// `beside`.
std::optional<Excerpt> read_excerpt(const io::TableReader& table, const LessonFolder& folder);
Slide read_slide(const io::TableReader& table, const LessonFolder& folder,
                 const std::string& lesson_title);

}  // namespace laplace::app
