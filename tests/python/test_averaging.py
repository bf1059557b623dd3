"""Formulas that are integrated over cells far too coarse for them."""

from math import pi

import pytest

import laplace_sim as lp

pytestmark = pytest.mark.usefixtures("on_each_device")

BEAM = "exp(-((x - 0.31)^2 + (y - 0.43)^2) / 0.003^2)"


def coarse(cells, time=None, **heat):
    keys = {"cells": cells, "sampling": "average"}
    return lp.Simulation({"heat": keys | heat, "time": time or {"dt": 1e-4}})


@pytest.mark.parametrize(
    ("cells", "keys", "power"),
    [
        ([7], {"source": "x > 0.3 && x < 0.30001 ? 5 : 0"}, 5e-5),
        ([7, 9], {"source": BEAM}, pi * 0.003**2),
        ([7, 9], {"source": f"{BEAM} * (2 + sin(t)) * (1 + T^2)"}, 2 * pi * 0.003**2),
        ([7, 9], {"source": "hypot(x - 0.3, y - 0.4) < 0.02 && t < 1 ? 1 : 0"}, pi * 0.02**2),
        ([7, 9], {"source": BEAM, "edges": {"y": [k * k / 81 for k in range(10)]}}, pi * 0.003**2),
        ([5, 6, 7], {"source": "(x-.3)^2 + (y-.4)^2 + (z-.5)^2 < 0.0025 ? 6 : 0"}, pi / 1000),
        ([7], {"source": "x < 0.05 ? 6 : 0", "geometry": "spherical"}, pi / 1000),
        ([7, 9], {"source": "x < 0.05 && y < 0.5 ? 2 : 0", "geometry": "cylindrical"}, pi / 400),
        ([9, 9], {"source": "exp(-((x - 0.31 - t)^2 + (y - 0.43)^2) / 0.05^2)"}, pi * 0.05**2),
        ([3, 4, 5], {"source": "(x + t)^3 * y^2 * z^3"}, 1 / 48),
        ([7, 9], {"regions": [{"where": "hypot(x - 0.3, y - 0.4) < 0.2", "source": 1}]}, pi / 25),
    ],
)
def test_a_source_has_its_true_power(cells, keys, power):
    assert coarse(cells, **keys).diagnostics()["source_power"] == pytest.approx(power, rel=2e-3)


def test_a_spot_on_a_wall_has_its_true_power():
    walls = {"front": {"flux": f"z * {BEAM}"}, "back": {"temperature": 0}}
    flows = coarse([7, 9, 3], walls=walls, method="steady").diagnostics()["heat_flow"]
    assert [flows["front"], -flows["back"]] == pytest.approx([pi * 0.003**2] * 2, rel=1e-4)


def test_a_start_has_its_true_heat_and_a_run_goes_on_from_a_snapshot():
    sim = coarse([7, 9], initial=BEAM, source=BEAM)
    assert sim.diagnostics()["stored_heat"] == pytest.approx(pi * 0.003**2, rel=1e-4)
    sim.save("start.h5")
    again = lp.Simulation("start.h5")
    for each in sim, again:
        each.run(until=0.01)
    assert (again.temperature == sim.temperature).all()
    assert sim.diagnostics()["stored_heat"] == pytest.approx(1.01 * pi * 0.003**2, rel=1e-4)


def test_a_source_that_has_no_value_in_a_whole_cell_is_refused():
    with pytest.raises(ValueError, match=r"heat\.source is -?nan at x = 0\.125"):
        coarse([4], source="sqrt(x - 0.3)")
