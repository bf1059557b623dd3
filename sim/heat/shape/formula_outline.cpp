// Bounds on the formula rule out long stretches of a line, and miss no thin layer. A border is then
// found as the root of the comparison that changes there, whose gradient is its normal.
#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/expr/interval.hpp"
#include "sim/heat/problem/walls.hpp"
#include "sim/heat/shape/outline.hpp"

namespace laplace::heat {
namespace {

bool is_ordering(const Term& term) {
  return term.op >= Op::less && term.op <= Op::greater_equal;
}

int count_axes(const Term& term) {
  return (term.uses(Op::x) ? 1 : 0) + (term.uses(Op::y) ? 1 : 0) + (term.uses(Op::z) ? 1 : 0);
}

class FormulaOutline final : public Outline {
 public:
  FormulaOutline(const Settings& settings, Term where, std::string key)
      : settings_(settings), where_(std::move(where)), key_(std::move(key)) {}

  void cross(int axis, const Coordinates& through, std::vector<Crossing>& found) const override {
    const Axis& along = settings_.axes[axis];
    // Just inside, since a formula often changes at a wall.
    const double inset = 1e-12 * along.size;
    Search search{*this, axis, through, found, along.spacing() / 4};
    const double low = along.origin + inset;
    const double high = along.origin + along.size - inset;
    const bool begins_inside = search.holds(where_, low);
    const bool ends_inside = search.holds(where_, high);
    if (begins_inside) found.push_back(square_crossing(axis, -HUGE_VAL));
    search.look({low, high}, begins_inside, ends_inside);
    if (ends_inside) found.push_back(square_crossing(axis, HUGE_VAL));
  }

  std::vector<double> planes(int axis) const override {
    std::vector<Crossing> found;
    for_each_condition(where_, [&](const Term& part) {
      if (count_axes(part) == 1 && part.uses(static_cast<Op>(static_cast<int>(Op::x) + axis)))
        FormulaOutline(settings_, part, key_).cross(axis, {}, found);
    });
    std::vector<double> places(found.size());
    std::ranges::transform(found, places.begin(), &Crossing::at);
    return places;
  }

  bool is_curved() const override {
    bool found = false;
    for_each_condition(where_, [&](const Term& part) { found = found || count_axes(part) > 1; });
    return found;
  }

 private:
  template <class Visit>
  static void for_each_condition(const Term& term, const Visit& visit) {
    if (term.op != Op::both && term.op != Op::either) return visit(term);
    for (const Term& operand : term.operands) for_each_condition(operand, visit);
  }

  struct Search {
    const FormulaOutline& outline;
    int axis;
    Coordinates through;
    std::vector<Crossing>& found;
    double shortest;        // of a stretch with a border, which is then taken to have only one
    int extra_looks = 256;  // at shorter ones, which seem to have none

    Event event(double at) const {
      Event own{through};
      own.place.at(axis) = at;
      return own;
    }

    bool holds(const Term& term, double at) const {
      const double truth = evaluate(term, event(at));
      if (!std::isnan(truth)) return truth != 0;
      throw InputError(fmt::format("{} has a `where` that is not a number at {}", outline.key_,
                                   describe_place(event(at), outline.settings_.dimensions())));
    }

    void look(Interval span, bool low_holds, bool high_holds) {
      const bool is_short = span.width() <= shortest;
      if (low_holds != high_holds && is_short) return found.push_back(find_border(span, low_holds));
      if (low_holds == high_holds) {
        if (is_short && (span.width() < 1e-4 * shortest || --extra_looks < 0)) return;
        EventBox box{};
        for (int k = 0; k < 3; ++k)
          box.at(k) = k == axis ? span : Interval{through.at(k), through.at(k)};
        const Interval truth = enclose(outline.where_, box);
        if (low_holds ? !truth.contains(0) : !truth.may_be_true()) return;
      }
      const double middle = span.middle();
      const bool middle_holds = holds(outline.where_, middle);
      look({span.low, middle}, low_holds, middle_holds);
      look({middle, span.high}, middle_holds, high_holds);
    }

    // The comparisons that differ between the two ends.
    void list_changes(const Term& term, Interval span, std::vector<const Term*>& changes) const {
      if (is_ordering(term) && holds(term, span.low) != holds(term, span.high))
        return changes.push_back(&term);
      for (const Term& operand : term.operands) list_changes(operand, span, changes);
    }

    Crossing find_border(Interval span, bool low_holds) const {
      std::vector<const Term*> changes;
      for (int halvings = 0; halvings < 40; ++halvings) {
        changes.clear();
        list_changes(outline.where_, span, changes);
        if (changes.size() == 1) break;
        (holds(outline.where_, span.middle()) == low_holds ? span.low : span.high) = span.middle();
      }
      return changes.empty() ? square_crossing(axis, span.middle()) : find_root(*changes[0], span);
    }

    // By false position, with the Illinois rule.
    Crossing find_root(const Term& comparison, Interval span) const {
      const auto excess = [&](const Event& at) {
        return evaluate(comparison.operands[0], at) - evaluate(comparison.operands[1], at);
      };
      std::array places{span.low, span.high};
      std::array values{excess(event(span.low)), excess(event(span.high))};
      for (int turn = 0;
           turn < 60 && values[1] != 0 && std::abs(places[1] - places[0]) > 1e-11 * shortest;
           ++turn) {
        double next = places[1] - values[1] * (places[1] - places[0]) / (values[1] - values[0]);
        if (!span.contains(next)) next = (places[0] + places[1]) / 2;
        const double value = excess(event(next));
        const bool has_crossed = (value < 0) != (values[1] < 0);
        values = {has_crossed ? values[1] : values[0] / 2, value};
        places = {places[has_crossed ? 1 : 0], next};
      }
      Coordinates gradient{};
      for (int k = 0; k < outline.settings_.dimensions(); ++k) {
        const double step = 1e-5 * outline.settings_.axes[k].spacing();
        Event beside = event(places[1]);
        beside.place.at(k) += step;
        gradient.at(k) = (excess(beside) - values[1]) / step;
      }
      const double size = std::hypot(gradient[0], gradient[1], gradient[2]);
      if (!std::isnormal(size)) return square_crossing(axis, places[1]);
      return {places[1], {gradient[0] / size, gradient[1] / size, gradient[2] / size}};
    }
  };

  const Settings& settings_;
  Term where_;
  std::string key_;
};

}  // namespace

std::unique_ptr<Outline> make_formula_outline(const Settings& settings, int region_number) {
  return std::make_unique<FormulaOutline>(settings,
                                          settings.term(settings.regions[region_number - 1].where),
                                          settings.region_key(region_number));
}

}  // namespace laplace::heat
