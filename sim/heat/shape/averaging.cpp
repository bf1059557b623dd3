// A factor that depends only on the place is integrated once, and looked up by the cell's number.
// What does not split into such products is sampled at Gauss's points whenever it is evaluated.
#include "sim/heat/shape/averaging.hpp"

#include <numbers>
#include <numeric>

#include "sim/core/expr/interval.hpp"
#include "sim/core/expr/table.hpp"
#include "sim/heat/general/terms.hpp"
#include "sim/heat/sampling/cubature.hpp"

namespace laplace::heat {
namespace {

// Gauss's two, as shares of a length.
constexpr std::array gauss_points{0.5 - std::numbers::inv_sqrt3 / 2,
                                  0.5 + std::numbers::inv_sqrt3 / 2};

Op coordinate(int axis) {
  return std::array{Op::x, Op::y, Op::z}.at(axis);
}

std::vector<double> count_up_to(std::size_t count) {
  std::vector<double> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

Term look_up(std::vector<double> x, std::vector<double> y, const Term& argument) {
  return {Op::table, 0, {argument}, std::make_shared<Table>(Table{std::move(x), std::move(y)})};
}

Term substitute(Term term, Op variable, const Term& value) {
  if (term.op == variable) return value;
  for (Term& operand : term.operands) operand = substitute(std::move(operand), variable, value);
  return term;
}

class CellMeans {
 public:
  CellMeans(const Term& term, const Settings& settings, int wall)
      : term_(term), settings_(settings) {
    for (int axis = 0; axis < settings.dimensions(); ++axis) {
      if (wall >= 0 && axis == wall / 2) {
        const Axis& along = settings.axes[axis];
        const double at = along.edge(wall % 2 * along.cells);
        first_box_.at(axis) = {at, at};
      } else if (term.uses(coordinate(axis))) {
        axes_.push_back(axis);
      }
    }
  }

  Term tabulate() const {
    if (axes_.empty()) return term_;
    Term index = number(0);
    int count = 1;
    for (const int axis : axes_) {
      index = index + number(count) * cell_along(axis);
      count *= settings_.axes[axis].cells;
    }
    std::vector<double> sums(count);
    std::vector<double> weights(count);
    for (const Part& part : divide(count)) {
      for (unsigned corner = 0; corner < 1U << axes_.size(); ++corner) {
        const Event at = gauss_point(part.box, corner);
        const double value = evaluate(term_, at);
        // A formula need not hold in the part of a cell that is another region's.
        if (std::isnan(value)) continue;
        const double weight = extent_of(part.box) * std::pow(at.place[0], radial_power());
        sums[part.cell] += weight * value;
        weights[part.cell] += weight;
      }
    }
    // A table would pass NaN on to its neighbours, so that is put back after it.
    constexpr double no_value = -1e300;
    for (int cell = 0; cell < count; ++cell)
      sums[cell] =
          std::isfinite(sums[cell] / weights[cell]) ? sums[cell] / weights[cell] : no_value;
    const Term mean = look_up(count_up_to(count), std::move(sums), index);
    return if_less(number(no_value), mean, mean, number(NAN));
  }

  Term sample() const {
    Term sum = term_;
    const int pieces = axes_.size() == 1 ? 4 : (axes_.size() == 2 ? 2 : 1);
    for (const int axis : axes_) {
      const std::vector<double> edges = settings_.axes[axis].all_edges();
      const Term first = look_up(count_up_to(edges.size()), edges, cell_along(axis));
      const Term width =
          look_up(count_up_to(edges.size()), edges, cell_along(axis) + number(1)) - first;
      Term values = number(0);
      Term weights = number(0);
      for (int k = 0; k < 2 * pieces; ++k) {
        const Term at =
            first + width * number((std::floor(k / 2.0) + gauss_points.at(k % 2)) / pieces);
        const Term weight = axis == 0 && radial_power() > 0
                                ? Term{Op::power, 0, {at, number(radial_power())}}
                                : number(1);
        values = values + weight * substitute(sum, coordinate(axis), at);
        weights = weights + weight;
      }
      sum = values / weights;
    }
    return sum;
  }

 private:
  struct Part {
    EventBox box;
    int cell;
    double share = 1;        // of the cell
    double uncertainty = 0;  // of its integral, at most
  };

  int radial_power() const {
    if (axes_.empty() || axes_[0] != 0 || settings_.symmetry == Symmetry::cartesian) return 0;
    return settings_.symmetry == Symmetry::spherical ? 2 : 1;
  }

  Term cell_along(int axis) const {
    const Axis& along = settings_.axes[axis];
    const Term cells = look_up(along.all_edges(), count_up_to(along.cells + 1), {coordinate(axis)});
    return {Op::min, 0, {{Op::floor, 0, {cells}}, number(along.cells - 1)}};
  }

  Event gauss_point(const EventBox& box, unsigned corner) const {
    Event at{{box[0].low, box[1].low, box[2].low}};
    for (std::size_t k = 0; k < axes_.size(); ++k)
      at.place.at(axes_[k]) += gauss_points.at(corner >> k & 1U) * box.at(axes_[k]).width();
    return at;
  }

  Part weigh(const EventBox& box, int cell, double share) const {
    constexpr double widest = 1e100;  // so that parts without bounds still compare by size
    const double width = share < 1e-12 ? 0 : enclose(term_, box).width();
    return {box, cell, share, (width < widest ? width : widest) * extent_of(box)};
  }

  // Along the axis that gains most; where none gains much, along the one that is least divided.
  std::array<Part, 2> split(const Part& part) const {
    std::array<Part, 2> best{};
    std::pair<double, double> best_rank{HUGE_VAL, 0};
    for (const int axis : axes_) {
      const Interval& side = part.box.at(axis);
      std::array boxes{part.box, part.box};
      boxes[0].at(axis).high = boxes[1].at(axis).low = side.middle();
      const std::array halves{weigh(boxes[0], part.cell, part.share / 2),
                              weigh(boxes[1], part.cell, part.share / 2)};
      const double left = (halves[0].uncertainty + halves[1].uncertainty) / part.uncertainty;
      const std::pair rank{std::min(left, 0.9), -side.width() / settings_.axes[axis].spacing()};
      if (rank >= best_rank) continue;
      best = halves;
      best_rank = rank;
    }
    return best;
  }

  // The cells, split where the formula's bounds are widest, so that no feature is too small to
  // find.
  std::vector<Part> divide(int count) const {
    std::vector<Part> heap;
    for (int cell = 0; cell < count; ++cell) {
      EventBox box = first_box_;
      int rest = cell;
      for (const int axis : axes_) {
        const Axis& along = settings_.axes[axis];
        box.at(axis) = {along.edge(rest % along.cells), along.edge(rest % along.cells + 1)};
        rest /= along.cells;
      }
      heap.push_back(weigh(box, cell, 1));
    }
    std::ranges::make_heap(heap, {}, &Part::uncertainty);
    const int splits = 1000 << (3 * (axes_.size() - 1) + 1);
    for (int done = 0; done < splits && heap.front().uncertainty > 0; ++done) {
      std::ranges::pop_heap(heap, {}, &Part::uncertainty);
      const auto halves = split(heap.back());
      heap.pop_back();
      for (const Part& half : halves) {
        heap.push_back(half);
        std::ranges::push_heap(heap, {}, &Part::uncertainty);
      }
    }
    return heap;
  }

  const Term& term_;
  const Settings& settings_;
  std::vector<int> axes_;  // that the mean is taken along
  EventBox first_box_{};
};

}  // namespace

Term average_over_cells(const Term& term, const Settings& settings, int wall) {
  if (!settings.averages || !term.uses_space()) return term;
  const auto average_operands = [&] {
    Term sum{term.op};
    for (const Term& operand : term.operands)
      sum.operands.push_back(average_over_cells(operand, settings, wall));
    return sum;
  };
  if (term.op == Op::add || term.op == Op::subtract || term.op == Op::negate)
    return average_operands();
  // Each cell is meant to have a random number of its own.
  if (term.uses(Op::random)) return term;
  const std::vector<Product> products = as_products(term);
  if (products.empty()) return CellMeans(term, settings, wall).sample();
  Term sum = number(0);
  for (const auto& [of_place, of_state] : products)
    sum = sum + CellMeans(of_place, settings, wall).tabulate() * of_state;
  return sum;
}

}  // namespace laplace::heat
