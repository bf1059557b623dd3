// Which code the Source, Difference and PTX views are about.
#pragma once

#include "app/gui/model.hpp"
#include "app/gui/views/listing_pane.hpp"
#include "app/teach/passage.hpp"

namespace laplace::app {

// Good until the end of the frame.
struct CodeSubject {
  std::string name;  // of the kernel or the experiment
  std::string path;
  std::string_view text;
  const Code* user_code = nullptr;  // if it is not in the binary
  Passage passage;                  // of an experiment
  std::string label;                // of the lesson's row, if it is one
  Precision precision = Precision::float32;

  std::span<const MarkedLine> marks() const {
    return user_code != nullptr ? user_code->marks : std::span<const MarkedLine>();
  }
  std::string file_name() const { return std::filesystem::path(path).filename(); }
};

// The lesson's chosen row, or else the kernel in question. When that has changed, what the user had
// picked in the views lapses. If it has no source, this says so in the view and returns nothing.
std::optional<CodeSubject> follow_subject(Model& model);

// What to compare it with, the likeliest first: the lesson's row above, its other rows, the kernel
// that ran before, the rest, and its twin in CUDA or OpenCL.
std::vector<CodeSubject> rivals_of(const Model& model, const CodeSubject& subject);

// The lines to scroll to in its whole text: its first message's, or else its passage.
std::optional<Range> lines_to_reveal(const CodeSubject& subject);

}  // namespace laplace::app
