// What a controlling page sends.
#pragma once

#include <optional>
#include <string>
#include <variant>

namespace laplace::app::web {

struct Modifiers {
  bool shift = false;
  bool control = false;
};

// The place is in shares of the picture, from its top left.
struct PointerInput {
  std::optional<std::pair<float, float>> place;  // none if it has left
  unsigned buttons = 0;                          // 1 left, 2 right, 4 middle
  float wheel = 0;                               // in notches, upwards
  Modifiers modifiers;
};

struct KeyInput {
  std::string name;  // as in a browser's KeyboardEvent.key
  bool is_repeat = false;
  Modifiers modifiers;
};

// Pasted.
struct TextInput {
  std::string text;
};

struct SizeInput {
  float width = 0;  // in points
  float height = 0;
  float pixels_per_point = 1;
};

struct FullscreenInput {
  bool is_on = false;
};

using Input = std::variant<PointerInput, KeyInput, TextInput, SizeInput, FullscreenInput>;

// Nothing if it is malformed. Numbers are brought within limits.
std::optional<Input> parse_input(std::string_view message);

}  // namespace laplace::app::web
