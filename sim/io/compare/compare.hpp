// Compares the time and state of two results, never their settings.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "sim/io/compare/tally.hpp"

namespace laplace::io {

struct CompareOptions {
  Tolerance tolerance;
  std::map<std::string, Tolerance> by_dataset;

  Tolerance tolerance_for(const std::string& name) const {
    const auto own = by_dataset.find(name);
    return own != by_dataset.end() ? own->second : tolerance;
  }
};

// Each side is a snapshot or a run's folder. Throws InputError if either cannot be read.
std::vector<Difference> compare(const std::filesystem::path& found,
                                const std::filesystem::path& reference,
                                const CompareOptions& options);

}  // namespace laplace::io
