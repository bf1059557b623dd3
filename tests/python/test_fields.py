"""Coupled fields, against closed forms and against NumPy."""

import pickle
from itertools import pairwise

import numpy as np
import pytest

import laplace_sim as lp

pytestmark = pytest.mark.usefixtures("on_each_device")
# A diffusivity that names the place takes the general stepper, and a number the vector sweeps.
each_stepper = pytest.mark.parametrize("spell", ["{}", "{} + 0 * x"], ids=["sweeps", "general"])
each_method = pytest.mark.parametrize(
    ("method", "spell"), [("explicit", "{}"), ("explicit", "{} + 0 * x"), ("implicit", "{}")]
)


def field(name, diffusivity=1, initial=0, reaction=0, **more):
    keys = {"diffusivity": diffusivity, "initial": initial, "reaction": reaction}
    return {"name": name} | keys | more


def medium(cells, fields, time=None, compute=None, parameters=None, tables=None, **heat):
    scene = {"heat": {"cells": cells, "fields": fields} | heat, "time": time or {}}
    scene |= {"compute": compute or {}, "parameters": parameters or {}, "tables": tables or {}}
    return lp.Simulation(scene)


def gray_scott(cells, spell="{}", dt=0.5, **more):
    u = field("u", spell.format(0.16), "1 - 0.5 * rand()", "-u * v^2 + F * (1 - u)")
    v = field("v", 0.08, "0.25 * (x < 9)", "u * v^2 - (F + 0.06) * v")
    return medium(cells, [u, v], {"dt": dt}, parameters={"F": 0.037}, size=cells, **more)


@each_method
@pytest.mark.many_steps
def test_a_wave_of_two_fields_rotates(method, spell):
    kappa, radius, omega = np.pi / 10, 0.9493703, 1.0986960
    u = field("u", spell.format(1), f"{radius} * cos({kappa} * x)")
    v = field("v", 1, f"-{radius} * sin({kappa} * x)")
    u["reaction"] = "(1 - u^2 - v^2) * u - (2 - u^2 - v^2) * v"
    v["reaction"] = "(2 - u^2 - v^2) * u + (1 - u^2 - v^2) * v"
    sim = medium([200], [u, v], size=[20], method=method, walls={"all": "periodic"})
    sim.run(until=10)
    exact = radius * np.exp(1j * (omega * 10 - kappa * sim.centres[0]))
    assert sim.fields["u"] + 1j * sim.fields["v"] == pytest.approx(exact, abs=2e-3)


@pytest.mark.parametrize("method", ["explicit", "implicit"])
@pytest.mark.parametrize(
    ("n", "w", "rate"),
    [(1, -0.581898, 11.94062), (2, -0.197733, 20.74824), (3, -0.096878, -18.51420)],
)
@pytest.mark.many_steps
def test_turing_modes_grow_at_their_rates(n, w, rate, method):
    mode = f"1e-6 * cos({n} * pi * x)"
    u = field("u", 1, f"1 + {mode}", "100 * (0.1 - u + u^2 * v)")
    v = field("v", 20, f"0.9 + {w} * {mode}", "100 * (0.9 - u^2 * v)")
    sim = medium([200], [u, v], method=method)
    before = np.ptp(sim.fields["u"])
    sim.run(until=0.1)
    assert np.log(np.ptp(sim.fields["u"]) / before) / 0.1 == pytest.approx(rate, rel=5e-3)


@each_stepper
@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("wraps", [True, False])
@pytest.mark.parametrize("cells", [[1], [37], [2, 1], [300, 70], [1, 40], [9, 5, 34], [5, 1, 2]])
def test_explicit_steps_are_those_of_numpy(cells, wraps, order, spell):
    sim = gray_scott(cells, spell, order=order, walls={"all": "periodic" if wraps else {"flux": 0}})

    def laplacian(values):
        padded = np.pad(values, 1, "wrap" if wraps else "edge")
        shifted = (np.roll(padded, by, axis) for by in (1, -1) for axis in range(values.ndim))
        return sum(each[(slice(1, -1),) * values.ndim] - values for each in shifted)

    def euler(state):
        u, v = state
        du = 0.16 * laplacian(u) - u * v**2 + 0.037 * (1 - u)
        dv = 0.08 * laplacian(v) + u * v**2 - 0.097 * v
        return state + 0.5 * np.array([du, dv])

    state = np.array(list(sim.fields.values()))
    for _ in range(21):
        state = euler(state) if order == 1 else (state + euler(euler(state))) / 2
    sim.step(21)
    assert np.array(list(sim.fields.values())) == pytest.approx(state, abs=1e-13)


@pytest.mark.parametrize("cells", [[7], [6, 40], [5, 4, 3]])
@pytest.mark.parametrize("wall_position", ["face", "ghost"])
def test_both_steppers_agree_on_walls_probes_and_flows(cells, wall_position):
    shared = {"all": {"convection": "3 + x", "ambient": 2, "flux": 0.5}}
    own = {"left": {"temperature": "1 + x"}, "right": {"flux": -0.3}}
    probes = [{"name": str(at), "at": [at] * len(cells)} for at in (0, 0.41, 1)]
    keys = {"walls": shared, "probes": probes, "wall_position": wall_position}

    def run(diffusivity):
        fields = [field("a", diffusivity, "x", "b - a"), field("b", 0.1, 1, "t - b", walls=own)]
        sim = medium(cells, fields, {"dt": 1e-4}, **keys)
        sim.step(50)
        report = sim.diagnostics()
        return np.array(list(sim.fields.values())), report["probes"] | report["heat_flow"]

    (swept, readings), (general, expected) = run(0.7), run("0.7 + 0 * x")
    assert swept == pytest.approx(general, abs=1e-12)
    assert readings == pytest.approx(expected, abs=1e-11)
    assert len(readings) == 2 * (3 + 2 * len(cells))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("exp(-a) * sin(x + y) - t", lambda a, x, y: np.exp(-a) * np.sin(x + y)),
        ("a > 0.5 ? x : -y", lambda a, x, y: np.where(a > 0.5, x, -y)),
        ("y < 0.5 ? a : 2", lambda a, x, y: np.where(y < 0.5, a, 2)),
        ("min(a, 0.3) + max(x, a) / 4", lambda a, x, y: np.minimum(a, 0.3) + np.maximum(x, a) / 4),
        ("sqrt(abs(a - 0.5)) + a^1.3", lambda a, x, y: np.sqrt(abs(a - 0.5)) + a**1.3),
        ("(a <= x) + 2 * (y < a && x >= 0.5)", lambda a, x, y: (a <= x) + 2 * (y < a) * (x >= 0.5)),
        ("ramp(a) + ramp(y)", lambda a, x, y: np.interp([a, y], [0.2, 0.8], [1, 4]).sum(0)),
        ("rand()", lambda a, x, y: a),
        ("x", lambda a, x, y: x),
        ("a", lambda a, x, y: a),
        ("3", lambda a, x, y: 3 + 0 * a),
    ],
)
@pytest.mark.parametrize(("precision", "error"), [("double", 1e-12), ("single", 2e-4)])
def test_a_reaction_is_evaluated_as_written(formula, expected, precision, error):
    fields = [field("a", 0, "rand()"), field("b", 0, 0, formula)]
    keys = {"compute": {"precision": precision}, "tables": {"ramp": [[0.2, 1], [0.8, 4]]}}
    sim = medium([700, 3], fields, {"dt": 1}, order=1, **keys)
    sim.step(1)
    a = sim.fields["a"]
    assert a.dtype == (np.float32 if precision == "single" else np.float64)
    assert sim.fields["b"] == pytest.approx(expected(a, *np.meshgrid(*sim.centres)), abs=error)


@each_method
def test_eight_fields_decay_in_a_chain(method, spell):
    names = "abcdefgh"
    fields = [field("a", spell.format(1), 1, "-a")]
    fields += [field(own, 1, 0, f"{before} - {own}") for before, own in pairwise(names)]
    sim = medium([3, 3], fields, method=method)
    sim.run(until=2)
    poisson = np.exp(-2) * 2.0 ** np.arange(8) / np.cumprod([1, *range(1, 8)])
    assert [sim.fields[name][1, 1] for name in names] == pytest.approx(poisson, rel=1e-3)


@each_method
@pytest.mark.parametrize("unit", [1, 1e-9])
@pytest.mark.many_steps
def test_a_fast_equilibrium_diffuses_at_the_mean_rate(method, spell, unit):
    a = field("a", spell.format(1), "1 + cos(pi * x)", f"1e4 * (b / {unit} - a)")
    b = field("b", 0, f"{unit} * (1 + cos(pi * x))", f"1e4 * ({unit} * a - b)")
    sim = medium([40, 6], [a, b], {"dt": 0.01}, method=method)
    sim.run(until=0.2)
    exact = 1 + np.exp(-(np.pi**2) * 0.1) * np.cos(np.pi * sim.centres[0])
    assert sim.fields["b"][3] / unit == pytest.approx(exact, abs=1e-3)
    assert (sim.fields["a"] + sim.fields["b"] / unit).mean() == pytest.approx(2, abs=1e-9)


@each_stepper
def test_a_loop_of_three_fields_limits_the_step(spell):
    fields = [field("a", spell.format(0), 1, "-50 * b"), field("b", 0, 1, "-50 * c")]
    sim = medium([2], [*fields, field("c", 0, 1, "-50 * a")], {"dt": 0.2})
    sim.step(1)
    assert all(0 < values[0] < 0.01 for values in sim.fields.values())


@each_stepper
def test_a_limit_that_falls_within_a_step_is_kept_to_by_fields(spell):
    sim = medium([2], [field("u", spell.format(0), 0, "1 - 1e6 * u^3")], {"dt": 1})
    sim.step(1)
    assert sim.fields["u"] == pytest.approx(0.01, rel=1e-6)


@pytest.mark.parametrize("cells", [[100], [100, 4], [100, 2, 3]])
def test_a_steady_state_of_a_product_and_its_source(cells):
    a = field("a", 1, 0, "-4 * a", walls={"left": {"temperature": 1}})
    b = field("b", 2, 0, "4 * a", walls={"left": {"temperature": 0}})
    sim = medium(cells, [a, b], method="steady")
    exact = np.cosh(2 * (1 - sim.centres[0])) / np.cosh(2)
    assert sim.fields["a"].reshape(-1, 100)[0] == pytest.approx(exact, abs=1e-4)
    assert sim.fields["b"].reshape(-1, 100)[0] == pytest.approx((1 - exact) / 2, abs=1e-4)
    flows = sim.diagnostics()["heat_flow"]
    assert [flows["left_a"], -flows["left_b"]] == pytest.approx([2 * np.tanh(2)] * 2, rel=1e-4)


def test_a_steady_state_keeps_what_the_reactions_conserve():
    fields = [field("a", 1, "6 * x", "b - 2 * a"), field("b", 0.1, 0, "2 * a - b")]
    sim = medium([30, 20], fields, method="steady")
    assert sim.fields["a"] == pytest.approx(1, abs=1e-7)
    assert sim.fields["b"] == pytest.approx(2, abs=1e-7)


@pytest.mark.many_steps
def test_fields_with_no_steady_state_say_so():
    fields = [field("a", 1, 0, "3.6 * exp(b)"), field("b", 1, 0, "3.6 * exp(a)")]
    sim = medium([50], fields, method="steady", walls={"all": {"temperature": 0}})
    with pytest.raises(RuntimeError, match="no steady state"):
        sim.run()


@pytest.mark.parametrize("method", ["explicit", "implicit", "steady"])
@pytest.mark.many_steps
def test_a_flow_carries_fields_as_they_react(method):
    a = field("a", 0, 0, "-a", walls={"left": {"temperature": 1}})
    b = field("b", 0, 0, "a", walls={"left": {"temperature": 0}})
    sim = medium([100], [a, b], {"until": 3}, method=method, velocity=[1])
    sim.run()
    left = np.exp(-sim.centres[0][:-3])
    assert sim.fields["a"][:-3] == pytest.approx(left, abs=1e-3)
    assert sim.fields["b"][:-3] == pytest.approx(1 - left, abs=1e-3)


def test_a_diffusivity_may_follow_another_field_and_a_wall_its_own():
    held = {"left": {"temperature": 1}, "right": {"temperature": 2}}
    uptake = {"left": {"temperature": 1}, "right": {"flux": "-c^2"}}
    fields = [field("T", 1, 1, walls=held), field("c", "T", walls=uptake)]
    sim = medium([200], fields, method="steady", probes=[{"name": "end", "at": [1]}])
    end = sim.diagnostics()["probes"]["end_c"]
    assert (1 - end) / np.log(2) == pytest.approx(end**2, rel=1e-4)


@each_method
def test_a_table_of_time_drives_a_field(method, spell):
    pulse = {"pulse": [[0.31, 0], [0.32, 100], [0.33, 0]]}
    fields = [field("a", spell.format(1), 0, "pulse(t)"), field("b")]
    sim = medium([2], fields, {"dt": 1}, tables=pulse, method=method)
    sim.step(1)
    assert sim.fields["a"] == pytest.approx(1, rel=1e-6)


@pytest.mark.parametrize(
    ("cells", "keys"),
    [
        ([256, 200], {}),
        ([256, 200], {"dt": 1.3, "order": 1}),
        ([40, 30, 33], {"dt": 1.0}),
        ([20, 16], {"spell": "{} + 0 * x"}),
        ([20, 16], {"method": "implicit"}),
    ],
)
def test_fields_resume_exactly_at_any_thread_count(cells, keys):
    whole = gray_scott(cells, compute={"threads": 1}, walls={"all": "periodic"}, **keys)
    parts = gray_scott(cells, compute={"threads": 3}, walls={"all": "periodic"}, **keys)
    whole.step(40)
    parts.step(1)
    parts.step(6)
    parts.save("part.h5")
    parts = lp.Simulation("part.h5")
    parts.step(19)
    parts = pickle.loads(pickle.dumps(parts))
    for _ in range(14):
        parts.step(1)
    for name in "uv":
        assert np.array_equal(whole.fields[name], parts.fields[name])


def test_a_field_is_assigned_and_a_formula_changed_with_the_state_kept():
    sim = medium([4, 3], [field("a", 0, 1, "-k * a"), field("b", 0, 5)], parameters={"k": 0})
    sim.fields["a"] = np.arange(12).reshape(3, 4)
    sim.set({"parameters.k": 0.5, "heat.fields.1.reaction": "a", "time.dt": 0.001})
    sim.run(until=1)
    start = np.arange(12).reshape(3, 4)
    assert sim.fields["a"] == pytest.approx(start * np.exp(-0.5), rel=1e-6)
    assert sim.fields["b"] == pytest.approx(5 + 2 * start * (1 - np.exp(-0.5)), rel=1e-6)
    assert list(sim.fields) == ["a", "b"]
    assert not hasattr(sim, "temperature")
    with pytest.raises(KeyError, match="no field"):
        sim.fields["c"] = start
    with pytest.raises(ValueError, match=r"b\[0, 0\] is nan"):
        sim.fields["b"] = np.full((3, 4), np.nan)


def test_a_snapshot_of_fields_starts_a_scene_with_the_same():
    sim = gray_scott([12, 10])
    sim.save("start.h5")
    again = medium([12, 10], [{"name": "u"}, {"name": "v"}], initial_file="start.h5")
    assert np.array_equal(again.fields["v"], sim.fields["v"])
    with pytest.raises(ValueError, match="holds the fields u, v, and the scene has a temperature"):
        lp.Simulation({"heat": {"initial_file": "start.h5"}})
    with pytest.raises(ValueError, match="and the scene has the fields v, u"):
        medium([12, 10], [{"name": "v"}, {"name": "u"}], initial_file="start.h5")


@each_stepper
@pytest.mark.parametrize(
    ("reaction", "words"),
    [("u^2", r"t = (0\.9|1).*stable only"), ("u < 0 ? log(u) : -1", "x = 0.25, where u")],
)
def test_a_field_that_fails_is_named(reaction, words, spell):
    sim = medium([2], [field("u", spell.format(0), 1, reaction)], {"dt": 0.01})
    with pytest.raises(RuntimeError, match=words):
        sim.run(until=2)


@pytest.mark.parametrize(
    ("fields", "keys", "words"),
    [
        ([{}], {}, "fields.0.name: missing"),
        ([field("2u")], {}, "a field's name is a letter"),
        ([field("x")], {}, "already has a meaning"),
        ([field("Liquid")], {}, "already has a meaning"),
        ([field("u"), field("u")], {}, "another field has that name"),
        ([field("k")], {"parameters": {"k": 1}}, "a parameter, a table or another field"),
        ([field(name) for name in "abcdefghi"], {}, "8"),
        ([field("u", -1)], {}, "diffusivity"),
        ([field("u", "1 - 2")], {}, "fields.0.diffusivity is -1"),
        ([field("u", "x - 2")], {}, "fields.0.diffusivity is -1.875 at x = 0.125"),
        ([field("u", reaction="w")], {}, "unknown name 'w'"),
        ([field("u", reaction="1 / u")], {}, "fields.0.reaction is not finite at x = 0.125"),
        ([field("u"), field("v", initial="u")], {}, "fields.1.initial"),
        ([field("u"), field("v", initial="log(-x)")], {}, "fields.1.initial is"),
        ([field("u", walls={"left": {"flux": "v"}}), field("v")], {}, "unknown name 'v'"),
        ([field("u", walls={"all": "periodic"}), field("v")], {}, "for all of them or for none"),
        ([field("u", walls={"left": "periodic"})], {}, "so right must be too"),
        ([field("u")], {"source": 1}, "does not combine with"),
        ([field("u")], {"diffusivity": 1}, "give each a diffusivity"),
        ([field("u")], {"regions": [{"where": "x < 1"}]}, "does not combine with"),
        ([field("u")], {"outputs": ["peak"]}, "only for a temperature"),
        ([field("u")], {"method": "steady"}, "no wall sets u"),
    ],
)
def test_fields_that_make_no_sense_are_refused(fields, keys, words):
    with pytest.raises(ValueError, match=words):
        medium([4], fields, **keys)


@pytest.mark.parametrize("cells", [100, 300])
def test_slow_reactions_beside_fast_diffusion_settle(cells):
    fields = [field("u", 1e-9, 1, "1e-5 * (2 - u)"), field("v", 1e-9, 1, "1e-5 * (u - v)")]
    sim = medium([cells], fields, size=[1e-5], method="steady")
    assert sim.fields["v"] == pytest.approx(2, rel=1e-6)


def test_a_slow_leak_from_a_fast_buffer_settles():
    a = field("a", 1e-9, 1, "1e8 * (b - a) + 1e-3 * (2 - a)")
    sim = medium([100], [a, field("b", 1e-9, 1, "1e8 * (a - b)")], size=[1e-3], method="steady")
    assert sim.fields["b"] == pytest.approx(2, rel=1e-4)


@pytest.mark.parametrize("method", ["implicit", "steady"])
def test_a_small_field_is_solved_beside_a_huge_one(method):
    huge = field("n", 1, 1e20, walls={"all": {"temperature": 1e20}})
    small = field("v", 1, 0, 1, walls={"all": {"temperature": 0}})
    sim = medium([50], [huge, small], {"until": 3}, method=method)
    sim.run()
    assert sim.fields["v"].max() == pytest.approx(0.125, rel=1e-6)


@each_method
def test_a_field_dies_away_to_nothing(method, spell):
    sim = medium([4], [field("u", spell.format(1), 1, "-u")], {"until": 60}, method=method)
    sim.run()
    assert sim.fields["u"] == pytest.approx(np.exp(-60), rel=0.01, abs=0)


def test_a_steady_state_may_be_nothing():
    sim = medium([30, 30], [field("u", 1, 1, "-u - u^2")], method="steady")
    assert sim.fields["u"] == pytest.approx(0, abs=1e-9)


@pytest.mark.filterwarnings("ignore:steps of dt")
@each_stepper
@pytest.mark.many_steps
def test_the_automatic_step_follows_a_pulse_in_a_reaction(spell):
    reaction = "-1e-9 * u + (t > 10.101 && t < 10.111 ? 100 : 0)"
    sim = medium([4], [field("u", spell.format(0), 0, reaction)], {"until": 100})
    sim.run()
    assert sim.fields["u"] == pytest.approx(1, rel=0.01)


@each_stepper
@pytest.mark.many_steps
def test_the_automatic_step_follows_an_oscillation(spell):
    sim = medium([2], [field("u", spell.format(0), 1, "v"), field("v", 0, 0, "-u")], {"until": 400})
    sim.run()
    assert np.hypot(sim.fields["u"], sim.fields["v"]) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("as_temperature", [False, True])
def test_oxygen_in_tissue_stays_above_its_pole(as_temperature):
    keys = {"method": "steady", "walls": {"left": {"temperature": 1}}}
    if as_temperature:
        keys |= {"cells": [100], "initial": 1, "source": "-20 * T / (0.01 + T)"}
        sim = lp.Simulation({"heat": keys})
        oxygen = sim.temperature
    else:
        sim = medium([100], [field("u", 1, 1, "-20 * u / (0.01 + u)")], **keys)
        oxygen = sim.fields["u"]
    assert oxygen.min() == pytest.approx(0, abs=1e-8)
    # The first integral of the equation.
    inflow = np.sqrt(40 * (1 - 0.01 * np.log(101)))
    assert next(iter(sim.diagnostics()["heat_flow"].values())) == pytest.approx(inflow, rel=1e-3)


@pytest.mark.parametrize("initial", [0.1, "0.3 * rand()", "x < 0.05 ? 1e-3 : 0"])
def test_a_population_settles_at_its_capacity(initial):
    fields = [field("u", 1e-3, initial, "u * (1 - u)"), field("v", 1, 0, "u - v")]
    sim = medium([100], fields, method="steady")
    assert sim.fields["v"] == pytest.approx(1, abs=1e-8)


@each_method
@pytest.mark.parametrize("order", [1, 2])
def test_no_step_jumps_the_pole_of_an_enzyme(method, spell, order):
    fields = [
        field("u", spell.format(0.01), 1, "-u / (1e-4 + u)"),
        field("p", 0, 0, "u / (1e-4 + u)"),
    ]
    sim = medium([5], fields, {"until": 1.1, "dt": 0.013}, method=method, order=order)
    sim.run()
    assert sim.fields["u"] == pytest.approx(0, abs=1e-6)
    assert sim.fields["p"] == pytest.approx(1, abs=1e-6)


@each_method
def test_a_field_may_still_cross_zero_beside_a_quotient(method, spell):
    u = field("u", spell.format(0), 1, "-1 + 1e-9 / (1 + u^2)")
    sim = medium([2], [u], {"until": 3, "dt": 0.7}, method=method)
    sim.run()
    assert sim.fields["u"] == pytest.approx(-2, abs=1e-7)


@pytest.mark.parametrize("method", ["explicit", "implicit"])
def test_a_porous_medium_spreads_as_barenblatt_has_it(method):
    u = field("u", "max(u, 0)", "max(0, 1 - 100 * x^2)")
    sim = medium([200], [u], {"until": 0.05}, size=[0.5], method=method)
    sim.run()
    spread = np.cbrt(1 + 600 * 0.05)
    exact = np.maximum(0, 1 - 100 * (sim.centres[0] / spread) ** 2) / spread
    assert sim.fields["u"] == pytest.approx(exact, abs=3e-3)


@pytest.mark.parametrize("size", [1e20, 1e-20])
def test_brackets_keep_a_product_within_the_range_of_floats(size):
    fields = [field("n", 0, size, f"-({1 / size} * n) * m"), field("m", 0, size)]
    sim = medium([2], fields, {"until": 1, "dt": 0.01}, {"precision": "single"})
    sim.run()
    assert sim.fields["n"] / size == pytest.approx(np.exp(-1), rel=1e-4)


@pytest.mark.parametrize("zero", [0, 300, -1e4])
def test_a_steady_state_does_not_depend_on_the_zero(zero):
    u = field("u", 1e-3, zero + 0.1, f"(u - ({zero})) * ({zero + 1} - u)")
    assert medium([50], [u], method="steady").fields["u"] == pytest.approx(zero + 1, abs=1e-5)


@pytest.mark.parametrize(("initial", "reaction"), [(300, "0.01 * (301 - u)"), (0, "1e-36")])
def test_fields_that_stall_in_single_precision_are_warned_of(initial, reaction):
    sim = medium([64], [field("u", 1, initial, reaction)], {"until": 1}, {"precision": "single"})
    with pytest.warns(Warning, match="single precision is stalling: .* adds to u"):
        sim.run()


@pytest.mark.filterwarnings("error")
def test_a_field_that_has_settled_in_single_precision_is_no_stall():
    fields = [field("u", 1e-3, 0, "1 - 3 * u")]
    sim = medium([20], fields, {"until": 5000, "dt": 0.05}, {"precision": "single"})
    sim.run()
    assert sim.fields["u"] == pytest.approx(1 / 3, abs=1e-6)
