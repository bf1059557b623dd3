#include "sim/heat/general/stencil_solver.hpp"

#include <utility>

namespace laplace::heat {

StencilMatrix::StencilMatrix(const AnyBackend& backend, const Lattice& of)
    : lattice(of), diagonal(backend, of.count()) {
  std::fill_n(coupling.begin(), 2 * of.dimensions, diagonal);
  if (of.fields > 1) std::fill_n(reaction.begin(), of.fields, diagonal);
}

MatrixView StencilMatrix::view() const {
  MatrixView own{lattice, diagonal.data()};
  std::ranges::transform(coupling, own.coupling.begin(), &CellValues::data);
  std::ranges::transform(reaction, own.reaction.begin(), &CellValues::data);
  return own;
}

std::vector<CellValues*> StencilMatrix::arrays() {
  std::vector all{&diagonal};
  for (CellValues& values : coupling) all.push_back(&values);
  for (CellValues& values : reaction) all.push_back(&values);
  std::erase_if(all, [](const CellValues* values) { return values->empty(); });
  return all;
}

void StencilMatrix::multiply(const CellValues& x, CellValues& result, const double* right) const {
  x.backend().for_each_cell(x.size(), lattice.cells,
                            MultiplyRow{view(), x.data(), right, result.data()});
}

StencilSolver::StencilSolver(const AnyBackend& backend, const Lattice& lattice, int most_iterations,
                             std::function<void()> pause, const Slab* slab)
    : backend_(backend),
      ranks_(slab != nullptr ? slab->ranks() : Ranks::alone()),
      most_iterations_(most_iterations),
      pause_(std::move(pause)) {
  residual_ = direction_ = image_ = smoothed_ = second_image_ =
      CellValues(backend, lattice.count());
  add_level(lattice);
  if (ranks_.are_several()) cuts_ = std::make_unique<MatrixCuts>(backend, *slab, lattice);
}

void StencilSolver::add_level(const Lattice& lattice) {
  const std::size_t count = lattice.count();
  const std::size_t own = levels_.empty() ? 0 : count;
  levels_.push_back({{backend_, lattice},
                     {backend_, count * lattice.fields},
                     {backend_, own},
                     {backend_, own},
                     {backend_, count}});
}

// A smoother leaves errors smooth only along the axes that conduct best, so only those merge.
std::vector<Lattice> StencilSolver::plan_levels() const {
  const StencilMatrix& top = levels_[0].matrix;
  std::vector<Lattice> plan{top.lattice};
  // The factors of a line are exact.
  if (top.lattice.dimensions == 1) return plan;
  std::array<double, 3> strengths{};
  for (int wall = 0; wall < 2 * top.lattice.dimensions; ++wall)
    strengths.at(wall / 2) += extent_of(top.coupling.at(wall), top.diagonal.all()).total_size;
  ranks_.add_up(strengths);
  const int cut_axis = cuts_ ? top.lattice.dimensions - 1 : -1;
  while (cuts_ || plan.back().size() > 2) {
    Lattice next = plan.back();
    double strongest = 0;
    for (int axis = 0; axis < 3; ++axis)
      strongest =
          std::max(strongest, next.cells[axis] > 1 || axis == cut_axis ? strengths.at(axis) : 0);
    if (cuts_ && !(strengths.at(cut_axis) < strongest / 8) && ranks_.any(next.cells[cut_axis] == 1))
      break;
    for (int axis = 0; axis < 3; ++axis) {
      if (strengths.at(axis) < strongest / 8) continue;
      next.cells[axis] = divide_up(next.cells[axis], 2);
      strengths.at(axis) /= 4;
    }
    plan.push_back(next);
  }
  return plan;
}

TileFactors StencilSolver::factors_of(const Level& level) const {
  const Lattice& lattice = level.matrix.lattice;
  Cell tile = lattice.cells;
  if (backend_.is_gpu() && lattice.dimensions > 1)
    tile = lattice.dimensions == 2 ? Cell{4, 4, 1} : Cell{4, 2, 2};
  return {level.matrix.view(), tile, level.inverse_pivots.data()};
}

void StencilSolver::prepare(bool uses_aggregates) {
  aggregation_.reset();
  if (uses_aggregates) aggregation_.emplace(backend_.launch()).build(matrix().view());
  if (uses_aggregates && correction_.empty()) correction_ = residual_;
  const std::vector<Lattice> plan = uses_aggregates ? std::vector{matrix().lattice} : plan_levels();
  depth_ = plan.size();
  for (std::size_t depth = 0; depth < depth_; ++depth) {
    while (depth < levels_.size() && levels_[depth].matrix.lattice.cells != plan[depth].cells)
      levels_.pop_back();
    if (depth == levels_.size()) add_level(plan[depth]);
    const StencilMatrix& own = levels_[depth].matrix;
    if (depth > 0)
      backend_.for_each_cell(own.lattice.count(), own.lattice.cells,
                             CoarsenRow{levels_[depth - 1].matrix.view(), own.view()});
    if (depth > 0 && cuts_) cuts_->coarsen(levels_[depth - 1].matrix.view(), own.view());
    const TileFactors factors = factors_of(levels_[depth]);
    backend_.for_each(factors.tiles(), FactoriseTile{factors});
  }
  if (cuts_) prepare_whole();
}

void StencilSolver::prepare_whole() {
  StencilMatrix& own = levels_[depth_ - 1].matrix;
  const Lattice lattice = cuts_->join(own.lattice);
  if (!whole_ || whole_->matrix().lattice.cells != lattice.cells)
    whole_ = std::make_unique<StencilSolver>(backend_, lattice, 0, nullptr);
  const std::vector<CellValues*> parts = own.arrays();
  for (std::size_t k = 0; k < parts.size(); ++k)
    cuts_->gather(*parts[k], lattice.fields, *whole_->matrix().arrays()[k]);
  whole_->prepare(false);
}

void StencilSolver::multiply(const StencilMatrix& matrix, const CellValues& x, CellValues& result,
                             const double* right) {
  matrix.multiply(x, result, right);
  if (cuts_) cuts_->add_halos(matrix.view(), x, right != nullptr ? 1 : -1, result);
}

void StencilSolver::cycle(std::size_t depth, const CellValues& right, CellValues& x) {
  Level& level = levels_[depth];
  if (whole_ && depth + 1 == depth_) {
    const int fields = level.matrix.lattice.fields;
    cuts_->gather(right, fields, whole_->residual_);
    whole_->cycle(0, whole_->residual_, whole_->smoothed_);
    return cuts_->take_own_part(whole_->smoothed_, fields, x);
  }
  const TileFactors factors = factors_of(level);
  backend_.for_each(factors.tiles(), SolveTile{factors, right.data(), x.data()});
  if (depth + 1 == depth_ && !aggregation_) return;
  double* const residual = level.residual.data();
  multiply(level.matrix, x, level.residual, right.data());
  if (aggregation_) {
    correction_.clear();
    aggregation_->correct(level.matrix.view(), residual, correction_.data());
    combine(x, {1, x}, {1, correction_});
  } else {
    Level& next = levels_[depth + 1];
    const Coarsening pair{level.matrix.lattice, next.matrix.lattice};
    backend_.for_each_cell(pair.coarse.count(), pair.coarse.cells,
                           RestrictCell{pair, residual, next.right.data()});
    cycle(depth + 1, next.right, next.x);
    backend_.for_each_cell(pair.fine.count(), pair.fine.cells,
                           ProlongCell{pair, next.x.data(), x.data()});
  }
  multiply(level.matrix, x, level.residual, right.data());
  backend_.for_each(factors.tiles(), SolveTile{factors, residual, residual});
  combine(x, {1, x}, {1, level.residual});
}

bool StencilSolver::solve(const CellValues& right, CellValues& x, double share) {
  if (is_direct()) return cycle(0, right, x), true;
  for (CellValues* values : {&x, &direction_, &image_}) values->clear();
  residual_ = right;
  const auto dot = [&](const CellValues& a, const CellValues& b) {
    return ranks_.total(inner_product(a, b, a.all()));
  };
  const double goal = share * share * dot(right, right);
  const auto is_done = [&] { return dot(residual_, residual_) <= goal; };
  double rho = 1;
  double alpha = 1;
  double omega = 1;
  for (int iteration = 0; iteration < most_iterations_ && std::isfinite(omega) && !is_done();
       ++iteration) {
    pause_();
    const double next = dot(right, residual_);
    const double beta = next / std::exchange(rho, next) * alpha / omega;
    combine(direction_, {beta, direction_}, {-beta * omega, image_}, {1, residual_});
    cycle(0, direction_, smoothed_);
    multiply(matrix(), smoothed_, image_);
    alpha = rho / dot(right, image_);
    combine(x, {1, x}, {alpha, smoothed_});
    combine(residual_, {1, residual_}, {-alpha, image_});
    if (is_done()) return true;
    cycle(0, residual_, smoothed_);
    multiply(matrix(), smoothed_, second_image_);
    omega = dot(second_image_, residual_) / dot(second_image_, second_image_);
    combine(x, {1, x}, {omega, smoothed_});
    combine(residual_, {1, residual_}, {-omega, second_image_});
  }
  return is_done();
}

}  // namespace laplace::heat
