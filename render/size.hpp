#pragma once

namespace laplace::render {

struct Size {
  int width = 0;
  int height = 0;

  constexpr bool operator==(const Size&) const = default;
  constexpr float aspect() const { return static_cast<float>(width) / static_cast<float>(height); }
};

// Of a picture, and of the window on a screen of up to 1920 by 1080.
inline constexpr Size usual_size{1280, 720};

}  // namespace laplace::render
