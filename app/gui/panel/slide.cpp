// A page of a lesson that has no scene: text, and perhaps a source beside it.
#include <algorithm>

#include "app/gui/panel/panel.hpp"
#include "app/gui/views/listing_pane.hpp"
#include "app/gui/views/views.hpp"
#include "sim/core/error.hpp"

namespace laplace::app {
namespace {

struct SlideCheck {
  std::span<const MarkedLine> marks;
  std::string summary;
  ImU32 colour = 0;
};

SlideCheck check_so_far(const Lecture& lecture) {
  if (!lecture.findings.valid()) return {};
  if (lecture.findings.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return {{}, "laplace check is running...", palette().dim};
  try {
    const std::vector<MarkedLine>& marks = lecture.findings.get();
    if (marks.empty()) return {{}, "laplace check: passed", palette().good};
    return {marks, "laplace check: failed", palette().bad};
  } catch (const std::exception&) {
    return {{}, "It could not be checked: " + describe_current_error(), palette().accent};
  }
}

// Each page has a pane of its own, so that it starts at its top.
std::string pane_of_page(const Lecture& lecture, std::string_view part) {
  return std::string(part) + std::to_string(lecture.place) + "." + std::to_string(lecture.page);
}

// These return whether it is too long for its box.
bool draw_slide_text(const Model& model, const Slide& slide, const Box& box) {
  const ImVec2 margins = slide.source ? ImVec2(std::round(1.1F * em()), std::round(0.9F * em()))
                                      : ImVec2(std::round(3 * em()), std::round(1.6F * em()));
  const Pane pane(pane_of_page(model.lecture, "text").c_str(), box, palette().panel, margins);
  show_text(slide.title, palette().text, Face::heading);
  take_box(0.3F * em());
  show_prose(slide.text);
  if (!slide.source && model.pages_to_scroll != 0) {
    ImGui::SetScrollY(ImGui::GetScrollY() +
                      static_cast<float>(model.pages_to_scroll) * box.height() / 3);
  }
  return ImGui::GetScrollMaxY() > 0;
}

bool draw_slide_source(const Model& model, const Excerpt& source, const Box& box,
                       bool is_second = false) {
  const Pane pane(pane_of_page(model.lecture, is_second ? "beside" : "source").c_str(), box,
                  palette().view_background, {std::round(1.3F * em()), std::round(0.9F * em())});
  begin_heading(source.file.filename(), 0);
  const SlideCheck found = is_second ? SlideCheck{} : check_so_far(model.lecture);
  if (!found.summary.empty()) show_text(found.summary, found.colour, Face::strong);
  Listing listing{.id = "listing", .lines = source.lines(), .marks = found.marks};
  listing.pages_to_scroll = model.pages_to_scroll;
  const ImVec2 room = ImGui::GetContentRegionAvail();
  if (natural_width(listing) > room.x && model.ui_style.scale < 1.05F)
    listing.face = Face::small_code;
  return draw_listing(listing, room).in_view.size() < std::ssize(listing.lines);
}

// The text goes under the two sources, which need the whole width.
void draw_two_sources(Model& model, const Slide& slide, const Excerpt& first, const Excerpt& second,
                      Box screen) {
  bool overflows = false;
  if (model.shows_panel) {
    Box text = screen;
    text.top = screen.bottom = screen.bottom - std::round(8.2F * em());
    backdrop().AddRectFilled(text.low(), text.high(), palette().panel);
    Box buttons = text.cut_left(std::round(lesson_card_width()));
    draw_lesson_buttons(model, buttons);
    overflows = draw_slide_text(model, slide, text);
  }
  overflows |= draw_slide_source(model, first, screen.cut_left(std::floor(screen.width() / 2)));
  overflows |= draw_slide_source(model, second, screen, true);
  model.lecture.overflows = overflows;
}

}  // namespace

void draw_slide(Model& model, const Slide& slide, Box screen) {
  if (slide.source && slide.beside)
    return draw_two_sources(model, slide, *slide.source, *slide.beside, screen);
  const bool has_text = model.shows_panel || !slide.source;
  Box text = screen.cut_left(slide.source ? (has_text ? lesson_card_width() : 0) : screen.width());
  backdrop().AddRectFilled(text.low(), text.high(), palette().panel);
  Box buttons = text;
  buttons.right = std::min(text.right, std::round(lesson_card_width()));
  bool overflows = slide.source && draw_slide_source(model, *slide.source, screen);
  if (model.shows_panel) draw_lesson_buttons(model, buttons);
  text.bottom = buttons.bottom;
  if (has_text) overflows |= draw_slide_text(model, slide, text);
  model.lecture.overflows = overflows;
}

}  // namespace laplace::app
