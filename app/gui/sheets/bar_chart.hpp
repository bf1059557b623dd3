// A comparison as labelled bars, with each row's error beside its speed.
#pragma once

#include "app/gui/model.hpp"

namespace laplace::app {

struct BarStyle {
  Measure measure = Measure::rate;
  bool shows_occupancy = false;
  std::optional<int> chosen;  // the row to highlight
};

// These return the row that was clicked. The first is a table for a wide sheet, and the second
// takes two lines a row in a narrow one.
std::optional<int> draw_bar_table(const Findings& findings, const BarStyle& style);
std::optional<int> draw_stacked_bars(const Findings& findings, const BarStyle& style);

// Where and at what size the figures were measured, with the ways to get others. Measuring again
// forgets the comparisons whose names begin with `names`.
void draw_provenance(Model& model, const Findings& findings, std::string_view names);

// A button for the built-in recording, unless one is loaded.
void offer_recording(Model& model);

}  // namespace laplace::app
