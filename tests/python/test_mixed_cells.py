"""Cells that hold parts of several regions, and shapes that only just touch."""

import struct
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import laplace_sim as lp

pytestmark = pytest.mark.usefixtures("on_each_device")
AIR = {"name": "air", "where": 1, "void": True, "surface": {"convection": 1, "ambient": 0}}


def scene(time=None, **heat):
    return lp.Simulation({"heat": heat, "time": time or {}})


def write_box(name, low, high, open_axis=None):
    triangles = []
    for axis, side in product(range(3), range(2)):
        square = [np.roll([side, b, c], axis) for b, c in ((0, 0), (1, 0), (1, 1), (0, 1))]
        a, b, c, d = (np.where(corner, high, low) for corner in square[:: 1 if side else -1])
        triangles += [] if axis == open_axis else [(a, b, c), (a, c, d)]
    records = (struct.pack("<12fH", 0, 0, 0, *np.ravel(each), 0) for each in triangles)
    Path(name).write_bytes(bytes(80) + struct.pack("<I", len(triangles)) + b"".join(records))
    return name


@pytest.mark.parametrize("method", ["implicit", "explicit"])
@pytest.mark.parametrize("cells", [7, 11])
@pytest.mark.many_steps
def test_wax_beside_metal_keeps_all_its_latent_heat(method, cells):
    metal = {"box": [0, 0.52], "conductivity": 3, "density": 2, "initial": 4}
    wax = {"box": [0.52, 1], "melting": 1, "latent_heat": 3, "initial": 0}
    sim = scene(cells=[cells], regions=[metal, wax], method=method)
    assert sim.diagnostics()["stored_heat"] == pytest.approx(4.16, rel=0.2)
    heat = sim.diagnostics()["stored_heat"]
    sim.run(until=12)
    assert sim.temperature == pytest.approx((heat - 0.48 * 3) / 1.52, rel=1e-5)


@pytest.mark.parametrize("sampling", ["centre", "average"])
def test_a_thin_box_starts_with_its_own_heat(sampling):
    hot = {"box": [0.51, 0.54], "density": 2, "initial": 100}
    found = scene(cells=[10], initial=1, regions=[hot], sampling=sampling).diagnostics()
    assert found["stored_heat"] == pytest.approx(0.97 + 0.03 * 200)


def test_a_solid_that_covers_a_void_has_its_true_surface():
    rod = {"where": "x^2 + y^2 < 0.16", "source": 1, "conductivity": 1e4}
    sim = scene(cells=[30, 30], origin=[-0.5, -0.5], regions=[AIR, rod], method="steady")
    assert sim.diagnostics()["mean"] == pytest.approx(0.4 / 2, rel=1e-3)


@pytest.mark.parametrize("height", [33.4, 36.4])
def test_a_mesh_touches_a_box_despite_its_rounding(height):
    chip = {"box": [[0, 0, 0.03], [0.01, 0.01, height / 1000]], "power": 1}
    sink = {"mesh": write_box("sink.stl", [0, 0, height], [10, 10, 40]), "scale": 0.001}
    gap = AIR | {"surface": {"flux": 0}}
    grid = {"cells": [3, 3, 21], "size": [0.01] * 3, "origin": [0, 0, 0.03], "conductivity": 200}
    walls = {"front": {"temperature": 0}}
    sim = scene(regions=[gap, chip, sink], method="steady", walls=walls, **grid)
    way = 0.04 - (0.03 + height / 1000) / 2
    assert sim.diagnostics()["max"] == pytest.approx(way / (200 * 1e-4), rel=0.01)


def test_a_mesh_with_a_hole_at_each_end_is_refused():
    tube = {"mesh": write_box("tube.stl", [0.2] * 3, [0.8] * 3, open_axis=2)}
    with pytest.raises(ValueError, match=r"the line along z through .* a hole at each end"):
        scene(cells=[8] * 3, regions=[AIR, tube], method="steady")


def test_a_mesh_in_the_wrong_unit_is_named():
    block = {"mesh": write_box("block.stl", [-20] * 3, [20] * 3), "source": 1}
    with pytest.warns(UserWarning, match="look at its `scale`"):
        scene(cells=[4] * 3, regions=[block])


def test_a_thin_heater_in_metal_is_named():
    film = {"name": "film", "box": [0.53, 0.5306], "conductivity": 0.2, "power": 1}
    with pytest.warns(UserWarning, match="film.*skips the resistance"):
        scene(cells=[37], conductivity=200, regions=[film])


def test_the_general_solver_holds_at_a_high_contrast():
    noise = np.fft.fft2(np.random.default_rng(1).normal(size=(192, 192)))
    squares = np.fft.fftfreq(192) ** 2
    smooth = np.fft.ifft2(noise * np.exp(-300 * (squares + squares[:, None]))).real
    np.save("labels.npy", (smooth > 0).astype(np.uint8))
    walls = {"left": {"temperature": 1}, "right": {"temperature": 0}}
    keys = {"regions_file": "labels.npy", "method": "steady", "walls": walls}
    poor = {"label": 0, "conductivity": 1e-6}
    linear = scene(regions=[poor, {"label": 1}], **keys).diagnostics()["heat_flow"]["left"]
    general = scene(regions=[poor, {"label": 1, "power": 0}], max_iterations=40, **keys)
    assert general.diagnostics()["heat_flow"]["left"] == pytest.approx(linear, rel=1e-6)
