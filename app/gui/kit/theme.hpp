// The colours and typefaces of everything that Dear ImGui draws.
#pragma once

#include <array>
#include <string_view>

#include <imgui.h>

namespace laplace::app {

struct Palette {
  bool is_light = false;
  ImU32 text, dim, line;
  ImU32 stage, panel, view_background;  // backgrounds
  ImU32 raised, hovered, chosen;        // controls
  ImU32 accent, gpu, cpu, good, bad;
  ImU32 added, removed;                // behind lines of code
  std::array<ImU32, 7> token_colours;  // by TokenKind
};

enum class Face { text, prose, small, strong, heading, code, small_code };

// Between frames only. `em` is the height of a line of text, in points.
void load_faces(float em, float pixels_per_point);
// The faces hold only the letters that have been asked for, since all that the fonts have would
// take a hundred megabytes on a large screen. New ones come with the next load_faces.
void ask_for_letters(std::string_view text);
bool lacks_letters();
void set_style(float em, bool is_light);

const Palette& palette();
ImFont* font_of(Face face);
float height_of(Face face);
// Every length is in these, so that the window looks the same at any size.
float em();

// Of one among several curves, trails or probes.
ImU32 series_colour(int index);
ImU32 faded(ImU32 colour, float opacity);

}  // namespace laplace::app
