#include "app/gui/kit/plot.hpp"

#include <fmt/format.h>

#include "app/gui/kit/widgets.hpp"

namespace laplace::app {
namespace {

RangeOf<double> choose_range(std::vector<double> values, Scale scale) {
  std::ranges::sort(values);
  if (scale == Scale::linear) {
    // The ends of a constant's axis must differ in their labels.
    const double least = 1e-6 * std::abs(values.back());
    if (values.back() - values.front() >= least) return {values.front(), values.back()};
    const double half = round_spacing(1e3 * least);
    return {values.back() - half, values.back() + half};
  }
  if (scale == Scale::logarithmic) {
    constexpr double most_decades = 5;
    const double top = std::floor(values.back()) + 1;
    return {std::max(std::floor(values.front()), top - most_decades), top};
  }
  // A rare slow step, such as the one that loads a kernel, must not flatten the rest.
  return {0, round_spacing(1.1 * values[values.size() * 19 / 20])};
}

}  // namespace

void Trace::add(double time, double value) {
  constexpr std::size_t most = 400;
  while (!samples_.empty() && samples_.back().time >= time) samples_.pop_back();
  if (samples_.size() > 1 && time - samples_[samples_.size() - 2].time < spacing_)
    samples_.pop_back();
  samples_.push_back({time, value});
  if (samples_.size() <= most) return;
  for (std::size_t k = 0; k <= most / 2; ++k) samples_[k] = samples_[2 * k];
  samples_.resize(most / 2 + 1);
  spacing_ = 2 * (time - samples_.front().time) / most;
}

void draw_plot(const Box& box, const std::vector<Curve>& curves, Scale scale,
               const std::string& title) {
  canvas().AddRectFilled(box.low(), box.high(), palette().view_background,
                         ImGui::GetStyle().FrameRounding);
  Box inside = box.inset(0.45F * em(), 0.3F * em());
  const Box heading = inside.cut_top(1.1F * em());
  write(canvas(), {heading.left, heading.top + 0.45F * em()}, title, palette().dim, Face::small);
  const auto scaled = [&](double value) {
    return scale == Scale::logarithmic ? std::log10(std::max(value, 1e-17)) : value;
  };
  std::vector<double> values;
  for (const Curve& curve : curves) {
    for (const Trace::Sample& sample : curve.samples) values.push_back(scaled(sample.value));
  }
  if (values.size() <= curves.size() || inside.is_empty()) return;
  const RangeOf<double> range = choose_range(values, scale);
  const auto label = [&](double end) {
    return scale == Scale::logarithmic ? fmt::format("1e{:.0f}", end) : fmt::format("{:.7g}", end);
  };
  const Box axis = inside.cut_left(0.4F * em() + std::max(width_of(label(range.begin), Face::small),
                                                          width_of(label(range.end), Face::small)));
  for (const auto& [end, y, inward] :
       {std::tuple{range.end, inside.top, 1.0F}, {range.begin, inside.bottom, -1.0F}}) {
    write(canvas(), {axis.left, y + 0.3F * inward * em()}, label(end), palette().dim, Face::small);
    canvas().AddLine({inside.left, y}, {inside.right, y}, palette().line);
  }

  for (const auto& [samples, colour] : curves) {
    const auto point = [&, all = samples](std::size_t k) {
      const double across = (all[k].time - all.front().time) / (all.back().time - all.front().time);
      const double up =
          range.size() > 0
              ? std::clamp((scaled(all[k].value) - range.begin) / range.size(), 0.0, 1.0)
              : 0.5;
      return ImVec2{std::lerp(inside.left, inside.right, static_cast<float>(across)),
                    std::lerp(inside.bottom, inside.top, static_cast<float>(up))};
    };
    // Line by line, since the joints of one polyline spike at sharp turns.
    for (std::size_t k = 1; k < samples.size(); ++k)
      canvas().AddLine(point(k - 1), point(k), colour, em() / 13);
  }
}

double round_spacing(double least) {
  if (!std::isnormal(least) || least < 0) return 0;
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

}  // namespace laplace::app
