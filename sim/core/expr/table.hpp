// A user's function of one value, linear between its points.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sim/core/expr/functions.hpp"

namespace laplace {

struct Table {
  static constexpr std::size_t most_points = 200'000;

  std::vector<double> x;  // rising; empty while the file is yet to be read
  std::vector<double> y;
  double period = 0;  // without one, it is constant past its ends
  std::filesystem::path file;
  std::string x_column;
  std::string y_column;

  TableView view() const { return {x.data(), y.data(), static_cast<int>(x.size()), period}; }
  TableView::Piece at(double argument) const {
    return x.empty() ? TableView::Piece{NAN, NAN, INFINITY} : view().at(argument);
  }

  // Throws InputError if its points make no function.
  void check() const;
};

using Tables = std::map<std::string, std::shared_ptr<const Table>>;
inline constexpr std::size_t most_tables = 64;

}  // namespace laplace
