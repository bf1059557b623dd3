#pragma once

#include <array>
#include <span>
#include <string_view>

namespace laplace::app {

// What the window shows beside its panel.
enum class Sheet { picture, source, difference, ptx, launch, roofline, race, blocks, profile };

struct SheetName {
  Sheet sheet;
  std::string_view name;  // in lessons and on the command line
  std::string_view title;
};

inline std::span<const SheetName> sheets() {
  static constexpr auto all =
      std::to_array<SheetName>({{Sheet::picture, "picture", "Picture"},
                                {Sheet::source, "source", "Source"},
                                {Sheet::difference, "difference", "Difference"},
                                {Sheet::ptx, "ptx", "PTX"},
                                {Sheet::launch, "launch", "Launch"},
                                {Sheet::roofline, "roofline", "Roofline"},
                                {Sheet::race, "race", "Race"},
                                {Sheet::blocks, "blocks", "Blocks"},
                                {Sheet::profile, "profile", "Profile"}});
  return all;
}

}  // namespace laplace::app
