#include "app/gui/views/listing_pane.hpp"

#include "app/teach/code_layout.hpp"
#include "sim/core/text.hpp"

namespace laplace::app {
namespace {

// One row of the screen: a line or a part of one, or a part of a message about it.
struct ListingRow {
  WrappedRow part;
  int line = 0;
  bool starts_line = false;
  bool is_message = false;
};

struct ListingMetrics {
  float column;
  float height;
  float gutter;

  explicit ListingMetrics(const Listing& listing)
      : column(width_of(" ", listing.face)), height(std::round(1.03F * height_of(listing.face))) {
    int highest = 10;
    for (const Line& line : listing.lines) highest = std::max(highest, line.number);
    gutter =
        width_of(std::string(std::to_string(highest).size(), '0'), Face::small) + 2.5F * column;
  }
};

bool is_marked_by(const Line& line, const MarkedLine& mark) {
  return line.change != Change::removed && line.number == mark.line;
}

std::vector<ListingRow> lay_out_listing(const Listing& listing, int columns) {
  std::vector<ListingRow> rows;
  const auto add_message = [&](const MarkedLine& mark, int line) {
    for (const std::string_view text : split(trim(mark.message), '\n')) {
      for (const WrappedRow& part : wrap_line(text, columns))
        rows.push_back({.part = part, .line = line, .is_message = true});
    }
  };
  for (const MarkedLine& mark : listing.marks) {
    const auto is_marked = [&](const Line& line) { return is_marked_by(line, mark); };
    if (std::ranges::none_of(listing.lines, is_marked)) add_message(mark, 0);
  }
  for (int k = 0; k < std::ssize(listing.lines); ++k) {
    const std::size_t first = rows.size();
    for (const WrappedRow& part : wrap_line(listing.lines[k].text, columns))
      rows.push_back({part, k, rows.size() == first});
    for (const MarkedLine& mark : listing.marks) {
      if (is_marked_by(listing.lines[k], mark)) add_message(mark, k);
    }
  }
  return rows;
}

// A letter from the spare font has a width of its own, and must not shift the rest.
void write_in_columns(ImVec2 at, std::string_view text, ImU32 colour, Face face, float column) {
  if (columns_of(text) == std::ssize(text)) return write(canvas(), at, text, colour, face);
  for (; !text.empty(); at.x += column) {
    const std::size_t bytes = bytes_in_columns(text, 1);
    write(canvas(), {at.x + column / 2, at.y}, text.substr(0, bytes), colour, face, Align::centre);
    text.remove_prefix(bytes);
  }
}

void draw_row_background(const Listing& listing, const ListingRow& row, Box box) {
  const Line& line = listing.lines[row.line];
  LineTint tint = listing.tint ? listing.tint(row.line) : LineTint{};
  if (line.change != Change::none)
    tint = {line.change == Change::added ? palette().added : palette().removed};
  const auto is_about_line = [&](const MarkedLine& mark) { return is_marked_by(line, mark); };
  if (row.is_message) {
    tint = {faded(palette().bad, 0.07F), palette().bad};
  } else if (std::ranges::any_of(listing.marks, is_about_line)) {
    tint = {palette().removed, palette().bad};
  }
  canvas().AddRectFilled(box.low(), box.high(), tint.fill);
  const Box stripe = box.cut_left(em() / 6);
  canvas().AddRectFilled(stripe.low(), stripe.high(), tint.stripe);
}

void draw_gutter(const Listing& listing, const ListingRow& row, ImVec2 end, float column) {
  const Line& line = listing.lines[row.line];
  if (line.change != Change::none) {
    const bool is_added = line.change == Change::added;
    write(canvas(), {end.x - 1.5F * column, end.y}, is_added ? "+" : "-",
          is_added ? palette().good : palette().bad, listing.face);
  }
  write(canvas(), {end.x - 1.8F * column, end.y}, std::to_string(line.number),
        faded(palette().dim, 0.7F), Face::small, Align::right);
}

void draw_listing_row(const Listing& listing, const ListingMetrics& metrics, const ListingRow& row,
                      const Box& box, bool starts_in_comment) {
  draw_row_background(listing, row, box);
  ImVec2 at{box.left + metrics.gutter, box.centre().y};
  if (row.starts_line) draw_gutter(listing, row, at, metrics.column);
  at.x += metrics.column * static_cast<float>(row.part.indent);
  const std::string_view part = row.part.text;
  if (row.is_message)
    return write_in_columns(at, part, palette().bad, listing.face, metrics.column);
  for (const Token& token :
       colour_line(listing.lines[row.line].text, listing.language, starts_in_comment)) {
    const char* begin = std::max(token.text.data(), part.data());
    const char* end = std::min(token.text.data() + token.text.size(), part.data() + part.size());
    if (begin >= end) continue;
    write_in_columns(at, {begin, end},
                     palette().token_colours.at(static_cast<std::size_t>(token.kind)), listing.face,
                     metrics.column);
    at.x += metrics.column * static_cast<float>(columns_of({begin, end}));
  }
}

// Where the box should be scrolled to. All is in rows.
float first_row_to_show(const Listing& listing, const std::vector<ListingRow>& rows, float first,
                        float fitting) {
  first += std::round(static_cast<float>(listing.pages_to_scroll) * fitting / 3);
  if (const auto lines = listing.to_reveal) {
    const auto row_of = [&](int line) {
      return static_cast<float>(std::ranges::lower_bound(rows, line, {}, &ListingRow::line) -
                                rows.begin());
    };
    const float top = row_of(lines->begin);
    const float bottom = row_of(lines->end);
    if (top < first || bottom > first + fitting)
      first = top - std::floor(std::max(fitting - (bottom - top), 0.0F) / 3);
  }
  return std::max(0.0F, std::min(first, static_cast<float>(rows.size()) - fitting));
}

}  // namespace

float natural_width(const Listing& listing) {
  const ListingMetrics metrics(listing);
  int widest = 0;
  for (const Line& line : listing.lines) widest = std::max(widest, columns_of(line.text));
  return std::ceil(metrics.gutter + metrics.column * static_cast<float>(widest) +
                   ImGui::GetStyle().ScrollbarSize + 1);
}

ListingReport draw_listing(const Listing& listing, ImVec2 size) {
  if (listing.lines.empty()) return {};
  // All at once, so that scrolling never has to wait for new letters.
  for (const Line& line : listing.lines) ask_for_letters(line.text);
  const ListingMetrics metrics(listing);
  const float height = metrics.height;
  size = {std::max(std::floor(size.x), 1.0F), std::max(std::floor(size.y), 2 * height)};
  const float width = size.x - ImGui::GetStyle().ScrollbarSize;
  const std::vector<ListingRow> rows =
      lay_out_listing(listing, static_cast<int>((width - metrics.gutter) / metrics.column));

  ImGui::SetNextWindowContentSize({0, height * static_cast<float>(rows.size())});
  ImGui::BeginChild(listing.id.c_str(), size);
  float first = ImGui::GetScrollY() / height;
  // ImGui scrolls in the next frame, and this one should show the new place already.
  if (listing.pages_to_scroll != 0 || listing.to_reveal) {
    first = first_row_to_show(listing, rows, first, size.y / height);
    ImGui::SetScrollY(std::round(first * height));
  }
  const ImVec2 corner = ImGui::GetWindowPos();
  const int end =
      std::min(static_cast<int>(rows.size()), static_cast<int>(std::ceil(first + size.y / height)));
  const int begin = std::min(static_cast<int>(first), end - 1);

  ListingReport report{.in_view = {rows[begin].line, rows[end - 1].line + 1}};
  bool is_in_comment = false;
  int lines_read = 0;
  for (int k = begin; k < end; ++k) {
    const ListingRow& row = rows[k];
    for (; listing.language == Language::cpp && lines_read < row.line; ++lines_read)
      is_in_comment = ends_in_comment(listing.lines[lines_read].text, is_in_comment);
    const float top = std::round(corner.y + height * (static_cast<float>(k) - first));
    const Box box{corner.x, top, corner.x + width, top + height};
    draw_listing_row(listing, metrics, row, box, is_in_comment);
    if (ImGui::IsWindowHovered() && box.contains(ImGui::GetIO().MousePos))
      report.hovered = row.line;
  }
  report.is_clicked = report.hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  ImGui::EndChild();
  return report;
}

}  // namespace laplace::app
