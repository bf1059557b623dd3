// A brush stroke, for the host and the device.
#pragma once

#include <algorithm>

#include "sim/heat/settings.hpp"
#include "sim/heat/stroke.hpp"
#include "sim/heat/sweep.hpp"

namespace laplace::heat {

// Call for each index below cells(): those of the box around the stroke.
template <class Real>
class PaintCell {
 public:
  PaintCell(const Stroke& stroke, const Settings& settings, Real* field, std::ptrdiff_t pitch)
      : stroke_(stroke),
        aspect_(settings.axes[0].size / settings.axes[1].size),
        nx_(settings.nx()),
        ny_(settings.ny()),
        field_(field),
        pitch_(pitch) {
    // On a coarse grid a thin brush would pass between the cells' centres.
    stroke_.radius = std::max({stroke.radius, aspect_ / nx_, 1.0 / ny_});
    columns_ = around(stroke.from_x, stroke.to_x, stroke_.radius / aspect_, nx_);
    rows_ = around(stroke.from_y, stroke.to_y, stroke_.radius, ny_);
  }

  std::int64_t cells() const { return std::int64_t{columns_.size()} * rows_.size(); }

  LAPLACE_PORTABLE void operator()(std::int64_t index) const {
    const int x = columns_.begin + static_cast<int>(index % columns_.size());
    const int y = rows_.begin + static_cast<int>(index / columns_.size());
    // Full strength out to half the radius, and then a smooth fall to nothing.
    const double edge = std::clamp(2 - 2 * distance(x, y) / stroke_.radius, 0.0, 1.0);
    const double cover = edge * edge * (3 - 2 * edge);
    Real& cell = field_[y * pitch_ + x];
    cell = static_cast<Real>((1 - cover) * cell + cover * stroke_.temperature);
  }

 private:
  static Range around(double from, double to, double reach, int cells) {
    const auto cell = [&](double share) {
      return static_cast<int>(std::clamp<double>(std::round(share * cells), 0, cells));
    };
    return {cell(std::min(from, to) - reach), cell(std::max(from, to) + reach)};
  }

  LAPLACE_PORTABLE double distance(int x, int y) const {
    const double along_x = aspect_ * (stroke_.to_x - stroke_.from_x);
    const double along_y = stroke_.to_y - stroke_.from_y;
    const double off_x = aspect_ * ((x + 0.5) / nx_ - stroke_.from_x);
    const double off_y = (y + 0.5) / ny_ - stroke_.from_y;
    const double squared = along_x * along_x + along_y * along_y;
    const double nearest =
        squared > 0 ? std::clamp((off_x * along_x + off_y * along_y) / squared, 0.0, 1.0) : 0;
    return std::hypot(off_x - nearest * along_x, off_y - nearest * along_y);
  }

  Stroke stroke_;
  double aspect_;
  int nx_, ny_;
  Real* field_;
  std::ptrdiff_t pitch_;
  Range columns_, rows_;
};

}  // namespace laplace::heat
