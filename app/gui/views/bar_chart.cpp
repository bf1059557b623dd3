#include "app/gui/views/bar_chart.hpp"

#include <fmt/format.h>

#include "app/gui/kit/widgets.hpp"
#include "app/teach/bars.hpp"
#include "sim/core/text.hpp"

namespace laplace::app {
namespace {

struct Row {
  std::string label;
  std::string absence;  // why there are no figures
  std::string value;
  std::string gain;  // over the first row that has figures
  std::string error;
  std::string occupancy;
  float length = 0;  // of the bar, from 0 to 1
  ImU32 colour = 0;
  bool is_wrong = false;
  std::string outcome;  // in place of figures and a bar
};

Row describe(const Result& result, const BarStyle& style, const Result& first, double length) {
  Row row{.label = result.label, .absence = result.skipped, .is_wrong = result.is_wrong};
  if (!result.skipped.empty()) return row;
  if (!result.outcome.empty()) return {.label = result.label, .outcome = result.outcome};
  if (result.error) row.error = *result.error == 0 ? "0" : fmt::format("{:.1e}", *result.error);
  if (result.launch && result.launch->has_occupancy())
    row.occupancy = fmt::format("{:.0f}%", 100 * result.launch->occupancy());
  row.value = style.chart == Chart::time ? format_duration(result.seconds) : describe_speed(result);
  if (style.chart == Chart::error) row.value = "error " + std::exchange(row.error, "");
  if (style.chart == Chart::rate && result.unit == first.unit)
    row.gain = format_gain(result.rate / first.rate);
  row.length = static_cast<float>(length);
  const bool is_bad = result.is_wrong || (style.chart == Chart::error && result.error > 0.01);
  row.colour = is_bad ? palette().bad : (result.on_gpu ? palette().gpu : palette().cpu);
  return row;
}

std::vector<Row> rows_of(const Findings& findings, const BarStyle& style) {
  const auto first = std::ranges::find_if(findings.results, &std::string::empty, &Result::skipped);
  const std::vector<double> lengths = bar_lengths(findings.results, style.chart);
  std::vector<Row> rows;
  for (const Result& result : findings.results) {
    rows.push_back(describe(result, style, first != findings.results.end() ? *first : result,
                            lengths[rows.size()]));
  }
  for (const std::string& label : findings.awaited) {
    rows.push_back({label, rows.size() == findings.results.size() ? "measuring..." : "waiting"});
  }
  return rows;
}

// Makes the next item a row that lights up, and returns the box inside its margins.
Box take_row(const Row& row, int index, float height, const BarStyle& style,
             std::optional<int>& clicked) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const Box box{at.x, at.y, at.x + std::max(ImGui::GetContentRegionAvail().x, 1.0F),
                at.y + std::round(height)};
  ImGui::PushID(index);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  if (ImGui::InvisibleButton("row", {box.width(), box.height()})) clicked = index;
  ImGui::PopStyleVar();
  ImGui::PopID();
  const Box lit = box.inset(-0.4F * em(), 0);
  if (index == style.chosen || ImGui::IsItemHovered()) {
    canvas().AddRectFilled(lit.low(), lit.high(),
                           faded(palette().raised, index == style.chosen ? 1 : 0.5F), 0.25F * em());
  }
  if (width_of(row.absence) > box.width() / 2) show_tooltip(row.absence);
  return box;
}

void draw_bar(const Box& track, const Row& row) {
  const float right = track.left + std::max(row.length * track.width(), em() / 8);
  canvas().AddRectFilled(track.low(), {right, track.bottom}, row.colour, em() / 9);
}

void show_bar_key(const Findings& findings, Chart chart) {
  const auto has_bar = [](const Result& result) {
    return result.skipped.empty() && result.outcome.empty();
  };
  if (std::ranges::none_of(findings.results, has_bar)) return;
  std::string key =
      chart == Chart::error ? "A longer bar has more correct digits." : "A longer bar is faster.";
  if (chart == Chart::rate && std::ranges::any_of(findings.results, is_of_tree))
    key += " A tree skips most pairs, so its figure counts bodies; its bar compares a step's time.";
  show_hint(key);
}

}  // namespace

std::optional<int> draw_bar_table(const Findings& findings, const BarStyle& style) {
  if (ImGui::GetContentRegionAvail().x < 40 * em()) return draw_stacked_bars(findings, style);
  struct Column {
    std::string_view title;
    std::string Row::* text;
    float ems;
  };
  std::vector<Column> columns{
      {"error", &Row::error, 4.4F}, {"gain", &Row::gain, 4.2F}, {"speed", &Row::value, 11}};
  if (style.shows_occupancy) columns.insert(columns.begin(), {"occupancy", &Row::occupancy, 5});
  const std::vector<Row> rows = rows_of(findings, style);

  Box heading = take_box(1.3F * em());
  for (const Column& column : columns) {
    write(canvas(), {heading.right, heading.centre().y}, column.title, palette().dim, Face::small,
          Align::right);
    heading.cut_right(column.ems * em());
  }
  const float height = std::clamp(
      (height_left() - 6 * em()) / static_cast<float>(std::max<std::size_t>(rows.size(), 1)),
      1.4F * em(), 3.2F * em());
  std::optional<int> clicked;
  for (int k = 0; k < std::ssize(rows); ++k) {
    const Row& row = rows[k];
    Box box = take_row(row, k, height, style, clicked);
    const float y = box.centre().y;
    write(canvas(), {box.left, y}, fitted(row.label, 5.7F * em(), Face::strong), palette().text,
          Face::strong);
    box.cut_left(6 * em());
    if (!row.absence.empty()) {
      write(canvas(), {box.left, y}, fitted(row.absence, box.width()), palette().dim);
      continue;
    }
    for (const Column& column : columns) {
      write(canvas(), {box.right, y}, row.*column.text,
            column.text == &Row::value ? palette().text : palette().dim, Face::text, Align::right);
      box.cut_right(column.ems * em());
    }
    draw_bar(box.inset(0, 0.24F * height), row);
  }
  ImGui::Spacing();
  show_bar_key(findings, style.chart);
  return clicked;
}

std::optional<int> draw_stacked_bars(const Findings& findings, const BarStyle& style) {
  const std::vector<Row> rows = rows_of(findings, style);
  std::optional<int> clicked;
  for (int k = 0; k < std::ssize(rows); ++k) {
    const Row& row = rows[k];
    Box box = take_row(row, k, (rows.size() > 4 ? 2.35F : 2.6F) * em(), style, clicked)
                  .inset(0, (rows.size() > 4 ? 0.1F : 0.2F) * em());
    const Box upper = box.cut_top(1.25F * em());
    const std::string value =
        row.absence.empty() ? row.value : fitted(row.absence, upper.width() / 2);
    write(canvas(), {upper.right, upper.centre().y}, value,
          row.absence.empty() ? palette().text : palette().dim,
          row.absence.empty() ? Face::strong : Face::text, Align::right);
    write(canvas(), {upper.left, upper.centre().y},
          fitted(row.label, upper.width() - width_of(value, Face::strong) - em() / 2),
          row.is_wrong ? palette().bad : palette().text);
    write(canvas(), {box.left + em(), box.centre().y}, row.outcome,
          row.outcome == "cudaSuccess" ? palette().good : palette().bad, Face::code);
    if (!row.absence.empty() || !row.outcome.empty()) continue;

    std::string remark = row.is_wrong ? "wrong" : "";
    if (!row.error.empty())
      remark = (row.gain.empty() ? "" : row.gain + ",  ") + "error " + row.error;
    if (style.shows_occupancy && !row.occupancy.empty()) remark = row.occupancy + " occupancy";
    write(canvas(), {box.right, box.centre().y}, remark, palette().dim, Face::small, Align::right);
    box.cut_right(style.chart == Chart::rate ? 8.8F * em() : 7 * em());
    draw_bar(box.inset(0, 0.17F * em()), row);
  }
  ImGui::Spacing();
  show_bar_key(findings, style.chart);
  return clicked;
}

}  // namespace laplace::app
