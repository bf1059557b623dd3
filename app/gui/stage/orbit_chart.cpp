// Eccentricity against semi-major axis, where resonances show that a picture of the places hides.
#include <fmt/format.h>

#include "app/gui/kit/plot.hpp"
#include "app/gui/kit/widgets.hpp"
#include "app/gui/stage/legend.hpp"

namespace laplace::app {

void draw_orbit_chart(Box room, const OrbitChart& chart) {
  backdrop().AddRectFilled(room.low(), room.high(), palette().stage);
  room.cut_left(3 * em());
  room.cut_right(em());
  room.cut_top(1.4F * em());
  room.cut_bottom(2.6F * em());
  if (room.is_empty() || !(chart.axes.size() > 0)) return;
  const auto point = [&](double a, double e) {
    return ImVec2{std::lerp(room.left, room.right,
                            static_cast<float>((a - chart.axes.begin) / chart.axes.size())),
                  std::lerp(room.bottom, room.top, static_cast<float>(e / chart.largest_e))};
  };

  const double across = round_spacing(chart.axes.size() * 4 * em() / room.width());
  for (double k = std::ceil(chart.axes.begin / across); k * across <= chart.axes.end; ++k) {
    const float x = point(k * across, 0).x;
    backdrop().AddLine({x, room.top}, {x, room.bottom}, palette().line);
    write(backdrop(), {x, room.bottom + 0.7F * em()}, fmt::format("{:g}", k * across),
          palette().text, Face::small, Align::centre);
  }
  for (const double share : {0.0, 0.5, 1.0}) {
    const float y = point(0, share * chart.largest_e).y;
    backdrop().AddLine({room.left, y}, {room.right, y}, palette().line);
    write(backdrop(), {room.left - 0.4F * em(), y}, fmt::format("{:g}", share * chart.largest_e),
          palette().text, Face::small, Align::right);
  }
  write(backdrop(), {room.centre().x, room.bottom + 1.7F * em()}, "semi-major axis", palette().text,
        Face::small, Align::centre);
  write(backdrop(), {room.left, room.top - 0.8F * em()}, "eccentricity", palette().text,
        Face::small);

  double heaviest = 1e-300;
  for (const OrbitChart::Orbit& orbit : chart.orbits) heaviest = std::max(heaviest, orbit.mass);
  const auto count = static_cast<float>(chart.orbits.size());
  const float largest = em() * std::min(0.3F, 3 / std::sqrt(count));
  for (const auto& [a, e, mass] : chart.orbits) {
    const ImVec2 at = point(a, e);
    const float half =
        std::max(largest * static_cast<float>(std::cbrt(mass / heaviest)), em() / 14);
    if (room.inset(-1, -1).contains(at))
      backdrop().AddRectFilled({at.x - half, at.y - half}, {at.x + half, at.y + half},
                               mass > 0 ? palette().good : faded(palette().accent, 0.8F));
  }
}

}  // namespace laplace::app
