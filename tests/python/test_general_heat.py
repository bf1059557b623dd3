"""Heat beyond linear conduction, against closed forms."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import laplace_sim as lp

pytestmark = pytest.mark.usefixtures("on_each_device")
each_method = pytest.mark.parametrize("method", ["explicit", "implicit"])


def body(cells, size, at=(), time=None, tables=None, **heat):
    probes = [{"name": str(k), "at": np.ravel(place).tolist()} for k, place in enumerate(at)]
    scene = {"heat": {"cells": cells, "size": size, "probes": probes} | heat, "time": time or {}}
    return lp.Simulation(scene | ({"tables": tables} if tables else {}))


def probes(sim):
    return list(sim.diagnostics()["probes"].values())


def held(**temperatures):
    return {wall: {"temperature": value} for wall, value in temperatures.items()}


@pytest.mark.parametrize("cells", [1, 2, 50])
@pytest.mark.parametrize(("unit", "zero"), [("kelvin", 0), ("celsius", 273.15)])
def test_radiation_is_taken_at_the_surface(cells, unit, zero):
    walls = held(left=1000 - zero) | {"right": {"emissivity": 0.98, "ambient": 300 - zero}}
    keys = {"conductivity": 55.6, "method": "steady", "temperature_unit": unit}
    sim = body([cells], [0.1], [0.1], walls=walls, **keys)
    assert probes(sim) == pytest.approx([927.00395 - zero], abs=1e-5)
    assert sim.diagnostics()["heat_flow"]["right"] == pytest.approx(-40585.8, abs=0.05)


def test_flux_convection_and_radiation_add_up_from_absolute_zero():
    wall = {"flux": 900, "convection": "1.3 * abs(T - 280)^(1/3)", "ambient": 280}
    wall |= {"emissivity": 0.8, "surroundings": 3}
    keys = {"method": "steady", "temperature_unit": "kelvin"}
    (found,) = probes(body([4, 4], [1, 1], [[1, 0.3]], walls={"right": wall}, **keys))
    lost = 1.3 * (found - 280) ** (4 / 3) + 0.8 * 5.670374419e-8 * (found**4 - 3**4)
    assert lost == pytest.approx(900, rel=1e-9)


@pytest.mark.parametrize(("method", "time"), [("explicit", {}), ("implicit", {"dt": 0.01})])
@pytest.mark.many_steps
def test_wilsons_square(method, time):
    walls = held(right=1, top=1) | {"left": {"flux": 1}, "bottom": {"flux": 1}}
    keys = {"conductivity": "1 + T / 2", "specific_heat": "1 + T / 2", "method": method}
    sim = body([60, 60], [3, 3], [[1.5, 1.5], [0.75, 0.75]], time, walls=walls, **keys)
    sim.run(until=1)
    field = sim.temperature
    means = [field[:30, :30].mean(), field[:30, 30:].mean(), field[30:, 30:].mean()]
    expected = [1.11212, 0.98453, 0.92067, 0.80219, 1.03824]
    assert means + probes(sim) == pytest.approx(expected, abs=1e-3)
    assert sim.diagnostics()["stored_heat"] == pytest.approx(9 * (field + field**2 / 4).mean())
    assert sim.diagnostics()["energy_balance"] < 1e-11


WATER = {
    "density": 1000,
    "conductivity": "2.22 + liquid * (0.556 - 2.22)",
    "specific_heat": "2050 + liquid * (4200 - 2050)",
    "latent_heat": 334000,
    "melting": 0,
    "initial": 10,
}


@each_method
@pytest.mark.many_steps
def test_water_freezes_as_neumann_has_it(method):
    sim = body([300], [0.3], [0.02, 0.05], walls=held(left=-20), method=method, **WATER)
    before = sim.diagnostics()["stored_heat"]
    sim.run(until=36000)
    found = sim.diagnostics()
    assert 0.3 * (1 - found["liquid"]) == pytest.approx(0.0877687, rel=0.005)
    assert probes(sim) == pytest.approx([-15.3714, -8.4801], abs=0.1)
    assert before - found["stored_heat"] == pytest.approx(3.70237e7, rel=0.005)


@pytest.mark.many_steps
def test_water_freezes_round_a_line_sink_as_paterson_has_it():
    # A quarter of the plane, whose corner cell takes a quarter of the 100 W/m.
    keys = WATER | {"method": "implicit", "source": "-25 / 0.002^2 * (x < 0.002) * (y < 0.002)"}
    at = np.outer([0.02, 0.08], [0.6, 0.8])
    sim = body([90, 90], [0.18, 0.18], at, time={"dt": 1200}, **keys)
    sim.run(until=36000)
    frozen_area = 4 * 0.18**2 * (1 - sim.diagnostics()["liquid"])
    assert np.sqrt(frozen_area / np.pi) == pytest.approx(0.0462399, rel=0.01)
    assert probes(sim) == pytest.approx([-5.9687, 5.2098], abs=0.1)


@pytest.mark.parametrize("melting", [0, [-2, 1]])
@pytest.mark.parametrize("cells", [[1000], [60, 20]])
@pytest.mark.many_steps
def test_a_front_may_cross_many_cells_in_a_step_with_no_heat_lost(cells, melting):
    keys = WATER | {"melting": melting, "method": "implicit", "walls": {"left": {"flux": -1000}}}
    sim = body(cells, [1] * len(cells), time={"dt": 12000}, **keys)
    before = sim.diagnostics()["stored_heat"]
    sim.run(until=36000)
    assert sim.diagnostics()["liquid"] < 0.95
    assert before - sim.diagnostics()["stored_heat"] == pytest.approx(3.6e7, rel=1e-10)


@each_method
def test_a_narrow_peak_of_the_specific_heat_is_not_jumped(method):
    peak = [[0, 1], [50, 1], [50.01, 3001], [50.02, 1]]
    keys = {"specific_heat": "c(T)", "density": "1 + x * T / 1e9", "source": 100, "method": method}
    sim = body([3], [1], time={"dt": 1}, tables={"c": peak}, conductivity=1e-9, **keys)
    sim.run(until=1)
    np.testing.assert_allclose(sim.temperature, 70, atol=1e-4)


def test_a_conductivity_may_vary_with_the_place():
    errors = []
    for cells in (500, 1000):
        keys = {"conductivity": "1 + 99 * x", "method": "steady", "walls": held(left=0, right=100)}
        sim = body([cells], [1], [0.01, 0.1, 0.5], **keys)
        errors.append(sim.diagnostics()["heat_flow"]["right"] / 2149.758 - 1)
    assert probes(sim) == pytest.approx([14.94265, 51.87132, 85.16457], rel=0.002)
    assert errors[0] / errors[1] == pytest.approx(4, abs=0.3)


@each_method
def test_a_conductivity_may_differ_by_axis(method):
    keys = {"origin": [-1.5, -1.5], "conductivity": [1, 0.1], "initial": "exp(-(x^2 + y^2) / 0.02)"}
    sim = body([100, 100], [3, 3], time={"dt": 0.002}, method=method, **keys)
    sim.run(until=0.02)
    squares = np.linspace(-1.485, 1.485, 100) ** 2
    spreads = [np.average(squares, weights=sim.temperature.sum(axis)) for axis in (0, 1)]
    assert spreads == pytest.approx([0.05, 0.014], abs=1e-6)


@each_method
@pytest.mark.parametrize("way", [1, -1])
def test_a_flow_carries_a_front_at_second_order_and_stays_bounded(method, way):
    keys = {"diffusivity": 0.01, "velocity": [way], "method": method, "origin": [way - 1]}
    keys["walls"] = held(left=1) if way > 0 else held(right=1)
    fine, coarse = (body([n], [2], way * np.array([0.4, 0.5, 0.6]), **keys) for n in (400, 20))
    for sim in (fine, coarse):
        sim.run(until=0.5)
        assert sim.diagnostics()["energy_balance"] < 1e-9
    assert probes(fine) == pytest.approx([0.867910, 0.539507, 0.180475], abs=2e-3)
    assert 0 <= coarse.temperature.min() <= coarse.temperature.max() <= 1


@each_method
@pytest.mark.many_steps
def test_a_flow_with_no_conduction_is_of_second_order(method):
    errors = []
    for n in (40, 80):
        keys = {"conductivity": 1e-12, "velocity": [1], "walls": {"all": "periodic"}}
        sim = body([n], [1], initial="sin(2 * pi * x)", method=method, **keys)
        start = sim.temperature
        sim.run(until=1)
        errors.append(np.abs(sim.temperature - start).mean())
    assert errors[0] / errors[1] > 3


@pytest.mark.parametrize("conductivity", [0.1, 1e-4])
def test_a_steady_flow_balances_its_heat(conductivity):
    keys = {"velocity": ["6 * y * (1 - y)", 0], "conductivity": conductivity, "method": "steady"}
    sim = body([40, 30], [2, 1], walls=held(left="y > 0.5", bottom=0), **keys)
    assert sim.diagnostics()["energy_balance"] < 1e-7
    assert -1e-7 < sim.temperature.min() < sim.temperature.max() < 1 + 1e-7


DAY = [[0, -2], [6, -6], [9, 0], [14, 10], [18, 4], [24, -2]]


def outer_wall(table, time=None):
    keys = {"conductivity": 1.8, "density": 2400, "specific_heat": 1000, "initial": 20}
    keys["regions"] = [{"where": "x < 0.1", "conductivity": 0.04, "density": 30}]
    keys["regions"][0]["specific_heat"] = 1400
    keys["walls"] = {
        "left": {"convection": 25, "ambient": "outside(t / 3600)"},
        "right": {"convection": 1 / 0.13, "ambient": 20},
    }
    return body([150], [0.3], time=time, tables={"outside": table}, method="implicit", **keys)


@pytest.mark.parametrize(("time", "tolerance"), [({"dt": 600}, 0.002), ({"until": 2592000}, 0.02)])
@pytest.mark.many_steps
def test_a_wall_follows_a_table_of_the_weather(time, tolerance):
    sim = outer_wall({"points": DAY, "period": 24}, time)
    for hour, loss in [(0, 6.46677), (6, 6.82954), (12, 7.21384), (18, 6.68302)]:
        sim.run(until=(29 * 24 + hour) * 3600)
        assert sim.diagnostics()["heat_flow"]["right"] == pytest.approx(loss, abs=tolerance)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("".join(f"{x} {y}\n" for x, y in DAY), {}),
        ("\ufeffAir (°C);wind;hour\r\n" + "".join(f"{y},0;1,5;{x}\r\n" for x, y in DAY), None),
    ],
)
def test_a_table_is_read_from_a_file_that_a_snapshot_no_longer_needs(text, columns):
    Path("day.csv").write_text(text)
    table = {"file": "day.csv"} | ({"x": "hour", "y": "air"} if columns is None else {})
    sim, inline = outer_wall(table, {"dt": 3600}), outer_wall(DAY, {"dt": 3600})
    sim.run(until=7200, out="a")
    Path("day.csv").unlink()
    later = lp.Simulation("a")
    for each in (later, inline):
        each.run(until=86400)
    np.testing.assert_array_equal(later.temperature, inline.temperature)


@pytest.mark.parametrize(("method", "dt"), [("explicit", 0.001), ("implicit", 0.05)])
@pytest.mark.many_steps
def test_fishers_wave_keeps_its_shape(method, dt):
    keys = {"origin": [-40], "initial": "(1 + exp(x / sqrt(6)))^-2", "source": "T * (1 - T)"}
    sim = body([1200], [120], [15, 20, 25], {"dt": dt}, method=method, **keys)
    sim.run(until=10)
    assert probes(sim) == pytest.approx([0.811998, 0.293756, 0.017745], abs=1e-3)


def test_self_heating_has_a_steady_state_only_up_to_its_limit():
    def middle(strength):
        keys = {"source": f"{strength} * exp(T)", "method": "steady", "walls": held(all=0)}
        return probes(body([200], [1], [0.5], **keys))[0]

    assert middle(1) == pytest.approx(0.1405392, abs=1e-5)
    assert 1 < middle(3.5) < 1.187
    with pytest.raises(RuntimeError, match="no steady state"):
        middle(3.6)


def test_a_tighter_tolerance_gives_a_smaller_error():
    errors = []
    for tolerance in (1e-3, 1e-6):
        keys = {"initial": 1, "source": "-T^3", "method": "implicit"}
        sim = body([1], [1], time={"dt": 4, "tolerance": tolerance}, **keys)
        sim.step()
        errors.append(abs(sim.temperature[0] - 1 / 3))
    assert errors[1] < errors[0] / 20 < 1e-4


def test_explicit_steps_keep_to_a_limit_that_falls():
    sim = body([40], [1], conductivity="0.01 + T^2", source=10, walls=held(all=0))
    sim.run(until=3)
    middle = sim.temperature[20]
    assert 0.01 * middle + middle**3 / 3 == pytest.approx(10 / 8, rel=0.02)


@each_method
def test_a_property_that_turns_negative_is_named_and_the_state_kept(method):
    sim = body([4], [1], time={"dt": 0.3}, conductivity="1 - T", source=1, method=method)
    sim.step(3)
    with pytest.raises(RuntimeError, match=r"heat.conductivity is -.* at x = 0.125, where T = 1"):
        sim.step()
    assert sim.time == pytest.approx(0.9)
    np.testing.assert_allclose(sim.temperature, 0.9)


@each_method
def test_a_melting_run_resumes_exactly_at_any_thread_count(method):
    keys = WATER | {"walls": held(left=-20), "velocity": [0, "1e-6 * x"], "method": method}
    sim = body([100, 90], [0.2, 0.2], time={"dt": 20}, **keys)
    sim.step(2)
    twin = pickle.loads(pickle.dumps(sim))
    assert 0 < twin.diagnostics()["liquid"] < 1
    sim.step(3)
    twin.run(steps=5, threads=1)
    np.testing.assert_array_equal(twin.temperature, sim.temperature)
    assert twin.diagnostics()["liquid"] == sim.diagnostics()["liquid"]


@each_method
@pytest.mark.parametrize(
    ("table", "total"),
    [
        ({"points": [[0, 0], [0.1, 0], [0.1, 1], [0.4, 1], [0.4, 0]], "period": 1}, 30),
        ([[10.1, 0], [10.3, 100], [10.3, 0]], 10),
        ([[10, 0], [10.05, 100], [10.45, 0]], 22.5),
    ],
)
def test_every_pulse_of_a_table_is_delivered(table, total, method):
    sim = body([4], [1e4], time={"until": 100}, tables={"p": table}, source="p(t)", method=method)
    sim.run(until=100)
    np.testing.assert_allclose(sim.temperature, total, rtol=1e-8)


def test_a_table_that_steps_cannot_follow_is_warned_of():
    with pytest.warns(lp.LaplaceWarning, match="rises evenly"):
        body([4], [1], tables={"p": DAY}, source="p(max(t - 5, 0))").step()


def test_a_limit_that_falls_within_a_step_is_kept_to():
    keys = {"conductivity": 1e-9, "velocity": ["sin(t)"], "walls": {"all": "periodic"}}
    sim = body([100], [1], time={"dt": 0.3}, initial="x < 0.3", **keys)
    sim.run(until=6)
    assert -1e-12 < sim.temperature.min() < sim.temperature.max() < 1 + 1e-12


def test_a_probe_on_a_border_goes_by_the_conductivity_across_it():
    keys = {"method": "steady", "regions": [{"where": "y > 0.5", "conductivity": [1, 100]}]}
    sim = body([2, 10], [1, 1], [[0.5, 0.5]], walls=held(bottom=0, top=101), **keys)
    assert probes(sim) == pytest.approx([100])


def test_a_periodic_wall_reports_its_flow():
    keys = {"initial": "sin(2 * pi * x)", "walls": {"all": "periodic"}, "conductivity": [2]}
    flows = body([200], [1], **keys).diagnostics()["heat_flow"]
    assert [flows["left"], flows["right"]] == pytest.approx([-4 * np.pi, 4 * np.pi], rel=1e-4)


def test_a_heated_channel_settles():
    keys = {"conductivity": 0.6, "density": 4.18e6, "velocity": [0.01, 0], "method": "steady"}
    sim = body([20, 5], [1, 0.01], walls=held(left=0) | {"top": {"flux": 1000}}, **keys)
    assert sim.diagnostics()["heat_flow"]["right"] == pytest.approx(-1000, rel=1e-3)


@pytest.mark.parametrize("cells", [10, 30, 100])
def test_ice_and_water_settle_side_by_side(cells):
    sim = body([cells], [0.1], method="steady", walls=held(left=-20, right=10), **WATER)
    assert sim.diagnostics()["heat_flow"]["right"] == pytest.approx(499.6, rel=2 / cells)


@each_method
def test_a_quench_follows_a_boiling_curve(method):
    curve = [[20, 500], [100, 1500], [150, 12000], [300, 8000], [450, 600], [900, 400]]
    keys = {"conductivity": 25, "density": 4.68e6, "initial": 850, "method": method}
    wall = {"convection": "h(T)", "ambient": 20}
    sim = body([20], [0.1], [0], {"until": 400}, {"h": curve}, walls={"left": wall}, **keys)
    sim.run(until=400)
    (surface,) = probes(sim)
    lost = np.interp(surface, *np.transpose(curve)) * (surface - 20)
    assert 20 < surface < 300
    assert sim.diagnostics()["heat_flow"]["left"] == pytest.approx(-lost)


def test_rand_is_uniform_seeded_and_new_at_each_call():
    first, again, other = (
        body([100, 100], [1, 1], initial="rand()", seed=seed).temperature for seed in (1, 1, 2)
    )
    np.testing.assert_array_equal(first, again)
    assert np.histogram(first, 4, (0, 1))[0] == pytest.approx(2500, abs=150)
    assert abs(np.corrcoef(first.ravel(), other.ravel())[0, 1]) < 0.04
    assert abs(np.corrcoef(first[1:].ravel(), first[:-1].ravel())[0, 1]) < 0.04
    assert body([999], [1], initial="rand() - rand()").temperature.std() > 0.35


def test_a_parameter_hides_the_temperature():
    sim = lp.Simulation({"parameters": {"T": 3}, "heat": {"cells": [2], "source": "T"}}, dt=0.01)
    sim.step()
    np.testing.assert_allclose(sim.temperature, 0.03)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"walls": {"left": {"emissivity": 1, "ambient": 0}}}, "needs heat.temperature_unit"),
        ({"walls": {"left": {"emissivity": 2, "ambient": 0}}}, "from 0 to 1"),
        ({"walls": {"left": {"temperature": "T"}}}, "cannot depend on the temperature"),
        ({"latent_heat": 5}, "needs `melting`"),
        ({"conductivity": "1 + liquid"}, "where `melting` is set"),
        ({"conductivity": "1 + t"}, "not on t"),
        ({"conductivity": [1, 2]}, "one for each of the 1 axes"),
        ({"conductivity": "x - 1"}, "heat.conductivity is -0.75 at x = 0.25"),
        ({"density": "exp(x * T)"}, "sums of products"),
        ({"melting": [2, 1]}, "the solidus and then the liquidus"),
        ({"velocity": [1, 1]}, "one value for each"),
        ({"source": "T", "tables": {"a": [[1, 0], [0, 0]]}}, "must rise"),
        ({"tables": {"sin": [[0, 0]]}}, "already has a meaning"),
        ({"tables": {"a": {"file": "none.csv"}}}, "tables.a: .*none.csv"),
        ({"conductivity": "1 + T", "method": "steady"}, "no wall sets a temperature"),
    ],
)
def test_what_makes_no_sense_is_refused(keys, words):
    with pytest.raises(ValueError, match=words):
        body([2], [1], **keys).diagnostics()


@pytest.mark.parametrize("conductivity", [[2, 5], 2])
def test_the_flux_of_a_tilted_plane_is_stored_on_request(conductivity):
    h5py = pytest.importorskip("h5py")
    keys = {"conductivity": conductivity, "method": "steady", "outputs": ["flux"]}
    sim = body([6, 4], [3, 1], walls=held(all="3 * x - y"), **keys)
    expected = np.broadcast_to((np.array([-3, 1]) * conductivity)[:, None, None], (2, 4, 6))
    assert sim.flux == pytest.approx(expected, abs=1e-7)
    sim.save("a.h5")
    with h5py.File("a.h5") as file:
        assert np.array_equal([file["Heat/FluxX"], file["Heat/FluxY"]], sim.flux)


def test_the_flux_is_the_same_through_layers():
    layer = {"where": "x > 0.5", "conductivity": "3 + 0 * T"}
    sim = body([10], [1], walls=held(left=1, right=0), regions=[layer], method="steady")
    assert sim.flux == pytest.approx(1.5, rel=1e-8)


@each_method
def test_the_peak_is_kept_within_steps_and_through_a_resume(method):
    keys = {"source": "cos(t)", "initial": "x", "conductivity": [0], "method": method}
    time = {"dt": 0.5, "tolerance": 1e-8} if method == "implicit" else {"dt": 0.001}
    sim = body([4], [1], time=time, outputs=["peak"], **keys)
    sim.run(until=2.5)
    sim = pickle.loads(pickle.dumps(sim))
    sim.run(until=5)
    assert sim.temperature == pytest.approx(sim.centres[0] + np.sin(5), abs=2e-3)
    assert sim.peak == pytest.approx(sim.centres[0] + 1, abs=2e-3)
    assert not hasattr(body([4], [1]), "peak")


def test_the_liquid_share_is_read():
    sim = body([4], [1], initial="4 * x", melting=[1, 3], latent_heat=5, outputs=["liquid"])
    assert sim.liquid == pytest.approx([0, 0.25, 0.75, 1])
    assert not hasattr(body([4], [1]), "liquid")


def test_a_new_start_has_a_peak_of_its_own():
    sim = body([4], [1], initial=100, walls=held(all=0), outputs=["peak"])
    sim.temperature = np.full(4, 7)
    sim.run(until=1)
    assert sim.peak == pytest.approx(7)
    sim.save("cooled.h5")
    again = body([4], [1], initial_file="cooled.h5", outputs=["peak"])
    assert np.array_equal(again.peak, sim.temperature)


@pytest.mark.parametrize("size", [[1, 1e-3], [1e-3, 1]])
def test_flat_cells_need_few_iterations(size):
    ends = held(left=0, right=1) if size[0] == 1 else held(bottom=0, top=1)
    keys = {"conductivity": "1 + T", "method": "steady", "max_iterations": 25}
    sim = body([96, 96], size, [np.array(size) / 2], walls=ends, **keys)
    assert probes(sim) == pytest.approx([2.5**0.5 - 1], abs=1e-4)


@pytest.mark.parametrize("outputs", [[], ["peak"]])
def test_a_conductivity_below_zero_at_a_held_wall_is_refused(outputs):
    with pytest.raises(ValueError, match=r"heat.conductivity is -0.5 .*at x = 0.*heat.walls.left"):
        body([4], [1], conductivity="1 - T", walls=held(left=1.5), outputs=outputs)


def test_a_surface_with_no_conductivity_has_the_temperature_of_the_air():
    wall = {"left": {"convection": 5, "ambient": 1}}
    assert probes(body([4], [1], [0], conductivity="T^3", walls=wall)) == pytest.approx([1])


@pytest.mark.parametrize(
    "keys",
    [
        {"source": "1e40 * exp(-28000 / T)", "initial": 300, "conductivity": 1e-9},
        {
            "source": "exp(-((x - 5000001) / 0.03)^2) - T / 1e9",
            "origin": [5e6],
            "conductivity": 1e-9,
        },
    ],
)
def test_a_source_that_floats_cannot_hold_is_warned_of(keys):
    scene = {"heat": {"cells": [200], "size": [2]} | keys, "time": {"dt": 0.005}}
    with pytest.warns(Warning, match="Use --precision double"):
        lp.Simulation(scene, precision="single").run(until=1)
