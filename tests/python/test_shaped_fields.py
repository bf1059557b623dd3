"""Coupled fields in shapes, and the warnings of cells that are too coarse for a shape."""

import pickle

import numpy as np
import pytest

import laplace_sim as lp

pytestmark = pytest.mark.usefixtures("on_each_device")
OUTSIDE = {"name": "gas", "void": True, "where": "x^2 + y^2 > 1"}
DISC = {"cells": [44, 44], "size": [2.2, 2.2], "origin": [-1.1, -1.13], "regions": [OUTSIDE]}


def pellet(time=None, **heat):
    """A first-order reaction turns a into b, at a Thiele modulus of 2."""
    a = {"name": "a", "reaction": "-4 * a"}
    b = {"name": "b", "reaction": "4 * a", "diffusivity": 0.5}
    for field, held in ((a, 1), (b, 0)):
        if "regions" in heat:
            field["surfaces"] = {"gas": {"temperature": held}}
        else:
            field["walls"] = {"right": {"temperature": held}}
    centre = {"name": "centre", "at": [0] * len(heat["cells"])}
    keys = {"fields": [a, b], "probes": [centre]} | heat
    return lp.Simulation({"heat": keys, "time": time or {}})


@pytest.mark.parametrize("edges", [None, 1 - np.linspace(1, 0, 81) ** 1.3])
def test_a_catalyst_sphere_has_thieles_effectiveness(edges):
    grid = {} if edges is None else {"edges": {"x": edges.tolist()}}
    found = pellet(cells=[80], geometry="spherical", method="steady", **grid).diagnostics()
    effectiveness = 3 / 4 * (2 / np.tanh(2) - 1)
    assert found["mean_a"] == pytest.approx(effectiveness, rel=2e-4)
    assert found["heat_flow"]["right_a"] == pytest.approx(16 / 3 * np.pi * effectiveness, rel=2e-4)
    assert found["heat_flow"]["right_b"] == pytest.approx(-found["heat_flow"]["right_a"], rel=1e-8)
    assert found["probes"]["centre_b"] == pytest.approx(2 * (1 - 2 / np.sinh(2)), rel=5e-4)


@pytest.mark.many_steps
@pytest.mark.parametrize("method", ["steady", "implicit", "explicit"])
def test_a_catalyst_rod_is_cut_out_of_the_grid(method):
    bessel_i0, bessel_i1 = 2.2795853, 1.5906369
    sim = pellet({"dt": 0.5} if method == "implicit" else {}, method=method, **DISC)
    if method != "steady":
        sim.run(until=4)
    found = sim.diagnostics()
    assert found["heat_flow"]["gas_a"] == pytest.approx(4 * np.pi * bessel_i1 / bessel_i0, rel=5e-3)
    assert found["heat_flow"]["gas_b"] == pytest.approx(-found["heat_flow"]["gas_a"], rel=1e-3)
    assert found["probes"]["centre_a"] == pytest.approx(1 / bessel_i0, rel=5e-3)
    assert found["surfaces"]["gas_b"]["max"] == 0
    assert np.isnan(sim.fields["b"][0, 0])


@pytest.mark.parametrize("method", ["implicit", "explicit"])
def test_a_closed_dish_keeps_its_total_and_resumes_exactly(method):
    fields = [
        {"name": "u", "initial": "2 + x", "reaction": "v - u^2 / v"},
        {"name": "v", "initial": "2 + y^2", "reaction": "u^2 / v - v", "diffusivity": "0.1 * u"},
    ]
    heat = DISC | {"cells": [15, 14], "fields": fields, "method": method}
    heat["regions"] = [OUTSIDE, {"name": "spot", "box": [[-0.2, -0.2], [0.3, 0.3]]}]
    whole = lp.Simulation({"heat": heat, "time": {"dt": 0.004}})
    before = whole.diagnostics()
    assert before["regions"]["spot"]["mean_u"] == pytest.approx(2.05, abs=0.01)
    whole.step(3)
    resumed = pickle.loads(pickle.dumps(whole))
    resumed.fields["v"] = resumed.fields["v"]
    for sim in (whole, resumed):
        sim.step(4)
    for name in "uv":
        assert np.array_equal(resumed.fields[name], whole.fields[name], equal_nan=True)
    after = whole.diagnostics()
    assert after["mean_u"] > before["mean_u"] + 1e-3
    total = before["mean_u"] + before["mean_v"]
    assert after["mean_u"] + after["mean_v"] == pytest.approx(total, rel=1e-10)


def test_a_contact_is_a_membrane():
    held = {"left": {"temperature": 1}, "right": {"temperature": 0}}
    heat = {"cells": [10], "method": "steady", "walls": held}
    heat["fields"] = [{"name": "u", "diffusivity": 2}, {"name": "v", "diffusivity": 0.25}]
    heat["regions"] = [{"name": "cell", "box": [0.4, 1]}]
    heat["contacts"] = [{"between": ["body", "cell"], "resistance": 1.5}]
    flows = lp.Simulation({"heat": heat}).diagnostics()["heat_flow"]
    assert [flows["left_u"], flows["left_v"]] == pytest.approx([1 / 2, 1 / 5.5])


@pytest.mark.parametrize(
    ("field", "region", "words"),
    [
        ({"surfaces": {"gaz": {"flux": 1}}}, OUTSIDE, "unknown void 'gaz'"),
        ({"surfaces": {"gas": "periodic"}}, OUTSIDE, "only a wall can be periodic"),
        ({}, {"box": [[0, 0], [1, 1]], "power": 1}, "power.*does not combine"),
        ({}, OUTSIDE, "nothing sets the u of the part of the body"),
    ],
)
def test_what_fields_cannot_have_is_refused(field, region, words):
    heat = DISC | {"regions": [region], "fields": [{"name": "u"} | field], "method": "steady"}
    with pytest.raises(ValueError, match=words):
        lp.Simulation({"heat": heat})


SLOT = {"name": "slot", "void": True, "box": [[0.52, 0.2], [0.56, 1]]}
CHIP = {"name": "chip", "box": [[0, 0], [1, 0.03]], "power": 1}
PASTE = {"between": ["chip", "body"], "resistance": 1}
BEAM = "exp(-((x - 0.2)^2 + (y - 0.2)^2) / 1e-4)"


@pytest.mark.parametrize(
    ("keys", "words", "remedy"),
    [
        ({"regions": [SLOT]}, "slot.*gaps within one cell", {"grading": "auto"}),
        ({"regions": [CHIP], "contacts": [PASTE]}, "chip.*100% of its heat", {"grading": "auto"}),
        (
            {"regions": [OUTSIDE], "source": BEAM},
            "too coarse for heat.source",
            {"sampling": "average"},
        ),
    ],
)
@pytest.mark.filterwarnings("error")
def test_cells_that_are_too_coarse_for_a_shape_are_named(keys, words, remedy):
    heat = {"cells": [10, 10], "method": "steady", "walls": {"left": {"temperature": 0}}} | keys
    with pytest.warns(UserWarning, match=words):
        lp.Simulation({"heat": heat})
    assert lp.Simulation({"heat": heat | remedy}).diagnostics()["min"] >= 0


def test_fields_in_voids_compare_as_equal():
    lp.testing.assert_close(*(pellet(method="steady", **DISC) for _ in range(2)))
