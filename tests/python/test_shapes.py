"""Voids, cut cells, graded grids, contacts and symmetries, against closed forms and standards."""

import pickle
import struct

import numpy as np
import pytest

import laplace_sim as lp

pytestmark = pytest.mark.usefixtures("on_each_device")


def solid(regions=(), at=(), time=None, method="steady", **heat):
    probes = [{"name": str(k), "at": np.ravel(place).tolist()} for k, place in enumerate(at)]
    keys = {"regions": list(regions), "probes": probes, "method": method}
    return lp.Simulation({"heat": keys | heat, "time": time or {}})


def probes(sim):
    return list(sim.diagnostics()["probes"].values())


def air(h, ambient):
    return {"convection": h, "ambient": ambient}


def void(name, surface, **form):
    return {"name": name, "void": True, "surface": surface} | form


def ends(low, high):
    return {"left": {"temperature": low}, "right": {"temperature": high}}


def disc(cells, shift=(0, 0)):
    origin = [-0.055 + part * 0.11 / cells for part in shift]
    return {"cells": [cells, cells], "size": [0.11, 0.11], "origin": origin}


def ring(cells):
    return {"cells": [cells], "size": [0.02], "origin": [0.03], "geometry": "cylindrical"}


def tube_voids(outer_h):
    return [
        void("in", air(500, 100), where="x^2 + y^2 < 0.03^2"),
        void("out", air(outer_h, 20), where="x^2 + y^2 > 0.05^2"),
    ]


@pytest.mark.parametrize("shift", [(0, 0), (0.3, 0.17)])
def test_a_tube_has_its_true_surfaces(shift):
    places = [[0.03, 0], [0.03, 0.04]]
    sim = solid(tube_voids(20), places, conductivity=15, **disc(110, shift))
    found = sim.diagnostics()
    assert [found["heat_flow"][name] for name in ("in", "out")] == pytest.approx(
        [456.659, -456.659], rel=5e-4
    )
    assert probes(sim) == pytest.approx([95.1547, 92.6796], abs=0.05)
    inner = found["surfaces"]["in"]
    assert [inner["min"], inner["max"]] == pytest.approx([95.1547] * 2, abs=0.05)
    assert np.hypot(*inner["max_at"].values()) == pytest.approx(0.03, rel=1e-3)
    assert np.isnan(sim.temperature[55, 55])


@pytest.mark.parametrize("cells", [40, 160])
def test_a_slanted_fin_conducts_as_a_straight_one_however_thin(cells):
    outside = void("air", air(1, 0), where="abs(y - 0.1 - 0.75 * x) > 0.00625")
    sim = solid([outside], cells=[cells] * 2, conductivity=200, walls={"left": {"temperature": 1}})
    assert sim.diagnostics()["heat_flow"]["left"] == pytest.approx(2 * np.tanh(1.25), rel=5e-3)


def test_a_tube_by_its_symmetry():
    walls = {"left": air(500, 100), "right": air(20, 20)}
    sim = solid([], [0.03, 0.05], conductivity=15, walls=walls, **ring(100))
    assert sim.diagnostics()["heat_flow"]["left"] == pytest.approx(456.659, rel=1e-5)
    assert probes(sim) == pytest.approx([95.1547, 92.6796], abs=1e-3)


BALL = [0.370777, 0.236050, 0.287001]


@pytest.mark.parametrize(
    "method", [pytest.param("explicit", marks=pytest.mark.many_steps), "implicit"]
)
def test_an_eighth_of_a_ball_cools(method):
    outside = void("air", air(1, 0), where="x^2 + y^2 + z^2 > 1")
    time = {"until": 0.5} | ({"dt": 0.025} if method == "implicit" else {})
    grid = {"cells": [33, 33, 33], "size": [1.03] * 3, "initial": 1}
    sim = solid([outside], [[0, 0, 0], [0.6, 0.8, 0]], time, method, **grid)
    sim.run()
    found = sim.diagnostics()
    assert [*probes(sim), found["mean"]] == pytest.approx(BALL, rel=5e-3)
    assert found["energy_balance"] < 1e-9


def test_a_ball_cools_by_its_symmetry():
    keys = {"cells": [100], "geometry": "spherical", "initial": 1, "walls": {"right": air(1, 0)}}
    sim = solid([], [0, 1], {"until": 0.5, "dt": 0.005}, "implicit", **keys)
    sim.run()
    assert [*probes(sim), sim.diagnostics()["mean"]] == pytest.approx(BALL, rel=1e-4)


@pytest.mark.parametrize("surface", [air(1, 0), {"temperature": 0}, {"flux": 0}])
@pytest.mark.parametrize("form", [{"where": "x^2 + y^2 > 0.81"}, {"box": [[0.500_1, 0], [2, 2]]}])
def test_small_cut_cells_do_not_shrink_the_explicit_step(surface, form):
    def step(regions, **keys):
        return solid(regions, method="explicit", cells=[40, 40], initial=1, **keys).diagnostics()[
            "dt"
        ]

    whole = step([], walls={"all": surface}, outputs=["peak"])
    assert step([void("air", surface, **form)]) > 0.85 * whole


@pytest.mark.parametrize(("resistance", "flow"), [(1e-3, 4121.43), (0, 5184.08)])
def test_two_tubes_in_contact(resistance, flow):
    contacts = [{"between": ["sleeve", "body"], "resistance": resistance}]
    keys = {"conductivity": 15, "contacts": contacts}
    sleeve = {"name": "sleeve", "conductivity": 200}
    outside = {"where": "x^2 + y^2 > 0.04^2", "power": 0}
    places = [[0.0399, 0], [0.0401, 0]]
    sim = solid([sleeve | outside, *tube_voids(2000)], places, **disc(220, (0.3, 0.17)), **keys)
    assert sim.diagnostics()["heat_flow"]["in"] == pytest.approx(flow, rel=5e-3)
    jump = flow / (2 * np.pi * 0.04) * (resistance + 1e-4 / 15 + 1e-4 / 200)
    assert -np.diff(probes(sim)) == pytest.approx([jump], abs=0.2)
    walls = {"left": air(500, 100), "right": air(2000, 20)}
    sim = solid([sleeve | {"box": [0.04, 1]}], walls=walls, **ring(100), **keys)
    assert sim.diagnostics()["heat_flow"]["left"] == pytest.approx(flow, rel=1e-5)


@pytest.mark.parametrize("cells", [[60, 50], [77, 61], [150, 83], [333, 170]])
def test_case_2_of_iso_10211_passes_on_any_fine_grid(cells):
    aluminium = [[[0, 0], [0.5, 0.0015]], [[0, 0], [0.0015, 0.0365]], [[0, 0.035], [0.015, 0.0365]]]
    regions = [
        {"box": [[0, 0.0415], [0.5, 0.0475]], "conductivity": 1.15},
        {"box": [[0, 0.0365], [0.015, 0.0415]], "conductivity": 0.12},
        *({"box": box, "conductivity": 230} for box in aluminium),
    ]
    published = {
        (0, 0.0475): 7.1,
        (0.5, 0.0475): 0.8,
        (0, 0.0415): 7.9,
        (0.015, 0.0415): 6.3,
        (0.5, 0.0415): 0.8,
        (0, 0.0365): 16.4,
        (0.015, 0.0365): 16.3,
        (0, 0): 16.8,
        (0.5, 0): 18.3,
    }
    walls = {"top": air(1 / 0.06, 0), "bottom": air(1 / 0.11, 20)}
    grid = {"cells": cells, "size": [0.5, 0.0475], "grading": "auto"}
    sim = solid(regions, published, conductivity=0.029, walls=walls, **grid)
    assert probes(sim) == pytest.approx(list(published.values()), abs=0.1)
    assert sim.diagnostics()["heat_flow"]["bottom"] == pytest.approx(9.5, abs=0.1)


def test_the_axisymmetric_benchmark():
    cold = {wall: {"temperature": 273.15} for wall in ("right", "bottom", "top")}
    walls = cold | {"left": {"flux": "y > 0.04 && y < 0.1 ? 5e5 : 0"}}
    grid = {"cells": [160, 280], "size": [0.08, 0.14], "origin": [0.02, 0]}
    keys = {"geometry": "cylindrical", "conductivity": 52, "walls": walls}
    sim = solid([], [[0.04, 0.04], [0.02, 0.07]], **grid, **keys)
    assert probes(sim) == pytest.approx([332.9705, 478.227], abs=0.02)
    assert sim.diagnostics()["heat_flow"]["left"] == pytest.approx(3769.911, abs=1e-3)


def test_a_graded_grid_is_of_second_order():
    edges = {"x": ((100 ** np.linspace(0, 1, 81) - 1) / 99).tolist()}
    keys = {"edges": edges, "conductivity": "1 + 99 * x", "walls": ends(0, 100)}
    sim = solid([], [0.01, 0.1, 0.5], **keys)
    assert probes(sim) == pytest.approx([14.94265, 51.87132, 85.16457], rel=2e-3)
    assert sim.centres[0][0] == pytest.approx(edges["x"][1] / 2)
    flows = [each.diagnostics()["heat_flow"]["right"] for each in (sim, solid(cells=[160], **keys))]
    errors = np.array(flows) / (9900 / np.log(100)) - 1
    assert abs(errors[0]) < 2e-3
    assert errors[0] / errors[1] == pytest.approx(4, rel=0.05)


@pytest.mark.parametrize("grading", ["none", "auto"])
@pytest.mark.parametrize("conductivity", [0.01, 400])
def test_a_thin_layer_is_exact_in_series_and_in_parallel(grading, conductivity):
    grid = {"cells": [7, 9], "size": [0.1, 0.1], "grading": grading, "walls": ends(1, 0)}

    def flow(box):
        return solid([{"box": box, "conductivity": conductivity}], **grid).diagnostics()[
            "heat_flow"
        ]["left"]

    rest = 0.1 - 6e-5
    assert flow([[0.031, 0], [0.03106, 1]]) == pytest.approx(
        0.1 / (rest + 6e-5 / conductivity), rel=1e-8
    )
    assert flow([[0, 0.031], [1, 0.03106]]) == pytest.approx(
        (rest + 6e-5 * conductivity) / 0.1, rel=1e-8
    )


@pytest.mark.parametrize(
    "form", [{"box": [[0.31, 0.42], [0.32, 0.45]]}, {"where": "(x - 0.4)^2 + (y - 0.5)^2 < 0.001"}]
)
def test_a_regions_power_and_heat_do_not_depend_on_the_grid(form):
    chip = {"name": "chip", "power": "5 * t", "density": 3} | form
    sim = solid([chip], time={"dt": 0.5}, method="implicit", cells=[5, 6], initial=2)
    area = 3e-4 if "box" in form else np.pi * 1e-3
    start = sim.diagnostics()
    assert start["regions"]["chip"] == pytest.approx(
        {"mean": 2, "min": 2, "max": 2, "stored_heat": 6 * area}, rel=0.02
    )
    sim.step(4)
    found = sim.diagnostics()
    assert found["source_power"] == pytest.approx(10, rel=1e-12)
    assert found["stored_heat"] - start["stored_heat"] == pytest.approx(10, rel=1e-9)


def test_a_line_sink_freezes_a_cylinder():
    keys = {
        "density": 1000,
        "conductivity": "2.22 - 1.664 * liquid",
        "specific_heat": "2050 + 2150 * liquid",
    }
    keys |= {"melting": 0, "latent_heat": 334000, "initial": 10, "geometry": "cylindrical"}
    sink = {"box": [0, 0.001], "power": -100}
    time = {"until": 36000, "dt": 900}
    sim = solid([sink], [0.02, 0.08], time, "implicit", cells=[500], size=[0.5], **keys)
    sim.run()
    assert 0.5 * np.sqrt(1 - sim.diagnostics()["liquid"]) == pytest.approx(0.0462399, rel=0.01)
    assert probes(sim) == pytest.approx([-5.9687, 5.2098], abs=0.1)


def test_flow_in_a_tube_has_graetzs_nusselt_number():
    walls = {"right": {"temperature": 0}, "bottom": {"temperature": 1}}
    keys = {"geometry": "cylindrical", "velocity": [0, "1000 * (1 - x^2)"], "walls": walls}
    sim = solid(cells=[40, 200], size=[1, 400], **keys)
    radii = sim.centres[0]
    row = sim.temperature[150]
    mixed = np.average(row, weights=radii * (1 - radii**2))
    assert 2 * row[-1] / (1 - radii[-1]) / mixed == pytest.approx(3.656793, rel=5e-3)


def box_triangles(low, high):
    corners = np.array([[(low, high)[k >> axis & 1][axis] for axis in range(3)] for k in range(8)])
    sides = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
    return np.array(
        [corners[[a, *pair]] for a, b, c, d in sides for pair in ((b, c), (c, d))], float
    )


def write_mesh(name, triangles):
    if name.endswith(".obj"):
        lines = [f"v {x} {y} {z}" for x, y, z in triangles.reshape(-1, 3)]
        lines += [f"f {3 * k + 1} {3 * k + 2} {3 * k + 3}" for k in range(len(triangles))]
        content = "\n".join(lines).encode() + b"\n"
    else:
        facets = [struct.pack("<12fH", 0, 0, 0, *each.ravel(), 0) for each in triangles]
        content = (
            b"solid, as some programs begin a binary file".ljust(80)
            + struct.pack("<I", len(facets))
            + b"".join(facets)
        )
    with open(name, "wb") as file:
        file.write(content)


def meshed(name, **keys):
    part = {"name": "part", "mesh": name, "scale": 0.001, "conductivity": 1e7, "power": 2}
    grid = {"cells": [15, 16, 17], "size": [0.04] * 3, "origin": [-0.02] * 3}
    return solid([void("air", air(10, 0), where=1), part], **grid, **keys)


@pytest.mark.parametrize("name", ["part.stl", "part.obj"])
def test_a_turned_mesh_has_its_volume_and_area(name):
    turn = np.linalg.qr(np.random.default_rng(1).normal(size=(3, 3)))[0]
    write_mesh(name, box_triangles([-10, -7, -5], [10, 7, 5]) @ turn)
    found = meshed(name).diagnostics()
    assert found["mean"] == pytest.approx(2 / (10 * 2 * (280 + 200 + 140) * 1e-6), rel=5e-3)
    assert found["stored_heat"] / found["mean"] == pytest.approx(2800e-9, rel=5e-3)


def test_overlapping_bodies_in_a_mesh_are_one_and_a_snapshot_needs_no_file(tmp_path):
    bars = [box_triangles([-10, -2, -2], [10, 2, 2]), box_triangles([-2, -10, -2], [2, 10, 2])]
    write_mesh("cross.stl", np.concatenate(bars))
    sim = meshed("cross.stl")
    assert sim.diagnostics()["mean"] == pytest.approx(2 / (10 * 608e-6), rel=1e-5)
    sim.save("cross.h5")
    (tmp_path / "cross.stl").unlink()
    assert lp.Simulation("cross.h5").diagnostics()["mean"] == pytest.approx(
        2 / (10 * 608e-6), rel=1e-5
    )


def test_a_mesh_with_a_hole_is_refused_with_the_place():
    write_mesh("leaky.stl", box_triangles([-10, -7, -5], [10, 7, 5])[1:])
    with pytest.raises(
        ValueError, match=r"\(part\) is not closed: the line along z through x = -0"
    ):
        meshed("leaky.stl")


@pytest.mark.parametrize(
    ("inner", "expected"), [({"void": True}, 0.5773503), ({"conductivity": 10}, 1.5442200)]
)
def test_labels_give_a_square_in_a_square(inner, expected):
    np.save("labels.npy", np.pad(np.full((2, 2), 7, np.uint8), 1))
    keys = {"regions_file": "labels.npy", "walls": ends(1, 0)}
    assert solid([{"label": 7} | inner], **keys).temperature.shape == (4, 4)
    sim = solid([{"label": 7} | inner], cells=[256, 256], **keys)
    assert sim.diagnostics()["heat_flow"]["left"] == pytest.approx(expected, rel=1e-3)
    lp.testing.assert_close(pickle.loads(pickle.dumps(sim)), sim, scale=1e-8)


@pytest.mark.parametrize("method", ["explicit", "implicit"])
def test_a_shaped_run_resumes_exactly_and_its_voids_compare_as_equal(method):
    glow = {"emissivity": 0.8, "convection": 3, "ambient": "900 + t"}
    regions = [
        void("fire", glow, where="(x - 0.4)^2 + (y - 0.1)^2 < 0.07"),
        {
            "name": "wax",
            "box": [[0.6, 0.2], [0.83, 0.9]],
            "melting": 30,
            "latent_heat": 40,
            "conductivity": 300,
        },
    ]
    keys = {
        "cells": [13, 11],
        "grading": "auto",
        "temperature_unit": "celsius",
        "density": 1e4,
        "initial": "20 + x",
    }
    keys |= {"conductivity": "50 + T / 9", "outputs": ["peak", "flux"], "velocity": [0, 0.01]}
    whole = solid(regions, [[0.9, 0.9]], {"dt": 0.2}, method, **keys)
    whole.step(2)
    resumed = pickle.loads(pickle.dumps(whole))
    resumed.temperature = resumed.temperature
    for sim in (whole, resumed):
        sim.step(3)
    assert np.array_equal(resumed.temperature, whole.temperature, equal_nan=True)
    assert np.array_equal(np.isnan(whole.flux[0]), np.isnan(whole.peak))
    lp.testing.assert_close(resumed, whole)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (
            {"regions": [void("gap", {"flux": 0}, box=[0.4, 0.6])]},
            "nothing sets the temperature of the part of the body at x = 0.6",
        ),
        ({"regions": [void("all", {"flux": 0}, where=1)]}, "nothing is solid"),
        (
            {"regions": [void("gap", air(1, 0), box=[0.2, 0.8])], "at": [0.5]},
            "the probe '0' is in a void",
        ),
        ({"regions": [void("left", air(1, 0), box=[0.2, 0.8])]}, "no wall's"),
        ({"regions": [{"box": [0.2, 0.8], "surface": air(1, 0)}]}, "needs void = true"),
        ({"regions": [{"box": [0.2, 0.8], "void": True, "density": 2}]}, "has no material"),
        ({"regions": [{"box": [0.8, 0.2]}]}, "must have the higher x"),
        ({"regions": [{"box": [2, 3], "power": 1}]}, "nowhere to go"),
        ({"regions": [{"box": [0, 1], "power": "x"}]}, "it is a total"),
        ({"regions": [{"mesh": "a.stl"}]}, "needs a 3D grid"),
        (
            {"contacts": [{"between": ["body", "chip"], "resistance": 1}]},
            "unknown solid region 'chip'",
        ),
        ({"edges": {"x": [0, 0.5, 0.4]}}, "each past the one before"),
        ({"edges": {"x": [0, 0.2, 0.4, 1]}}, "must be that or a multiple"),
        ({"geometry": "spherical", "origin": [-1]}, "cannot begin below 0"),
        ({"geometry": "spherical", "wall_position": "ghost"}, "does not combine"),
    ],
)
def test_a_shape_that_makes_no_sense_is_refused(keys, words):
    with pytest.raises(ValueError, match=words):
        solid(cells=[10], walls={"left": {"temperature": 1}}, **keys)
