#pragma once

namespace laplace::render {

struct Size {
  int width = 0;
  int height = 0;

  constexpr bool operator==(const Size&) const = default;
  constexpr float aspect() const { return static_cast<float>(width) / static_cast<float>(height); }
};

}  // namespace laplace::render
