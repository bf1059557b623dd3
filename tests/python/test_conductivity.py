"""Effective conductivities, and steady heat at a high contrast."""

from functools import partial

import numpy as np
import pytest

import laplace_sim as lp


@pytest.fixture(autouse=True)
def conductivity_on_each_device(on_each_device, device, monkeypatch):
    monkeypatch.setattr(lp, "conductivity", partial(lp.conductivity, device=device))


def porous(shape, width=3):
    """Smooth noise, of which the upper half is 1."""
    waves = np.meshgrid(*map(np.fft.fftfreq, shape), indexing="ij", sparse=True)
    damping = np.exp(-2 * (np.pi * width) ** 2 * sum(wave**2 for wave in waves))
    noise = np.fft.ifftn(np.fft.fftn(np.random.default_rng(1).standard_normal(shape)) * damping)
    return (noise.real > np.median(noise.real)).astype(np.uint8)


def by_a_dense_solve(k):
    """Along the last axis. Least squares leave a part that touches nothing at 0."""
    numbers = np.arange(k.size).reshape(k.shape)
    matrix = np.zeros((k.size, k.size))
    for axis in range(k.ndim):
        lines = np.moveaxis(numbers, axis, 0)
        for i, j in zip(lines[:-1].flat, lines[1:].flat, strict=True):
            if k.flat[i] * k.flat[j] > 0:
                link = 2 / (1 / k.flat[i] + 1 / k.flat[j])
                matrix[[i, j, i, j], [i, j, j, i]] += [link, link, -link, -link]
    hot, cold = numbers[..., 0].ravel(), numbers[..., -1].ravel()
    right = np.zeros(k.size)
    right[hot] = 2 * k.flat[hot]
    for face in hot, cold:
        matrix[face, face] += 2 * k.flat[face]
    temperature = np.linalg.lstsq(matrix, right)[0]
    return 2 * k.flat[cold] @ temperature[cold] * k.shape[-1] ** 2 / k.size


@pytest.mark.parametrize("shape", [(23, 31), (7, 9, 11)])
@pytest.mark.parametrize("values", [(0, 1, 1, 1), (0, 1e-3, 1, 50), (1, 2, 3, 4)])
def test_a_random_composite_agrees_with_a_dense_solve(shape, values):
    labels = np.random.default_rng(2).integers(4, size=shape)
    k = np.array(values, float)[labels]
    found = lp.conductivity(labels, dict(enumerate(values)), tolerance=1e-9)
    for name, axis in zip("xyz", reversed(range(len(shape))), strict=False):
        expected = by_a_dense_solve(np.moveaxis(k, axis, -1))
        assert expected > 0
        assert found["conductivity"][name] == pytest.approx(expected, rel=1e-8)
        assert found["tortuosity"][name] == pytest.approx(k.mean() / expected, rel=1e-8)


def test_layers_add_in_series_and_in_parallel():
    labels = np.broadcast_to(np.arange(12) % 3, (5, 7, 12))
    found = lp.conductivity(labels, {0: 1, 1: 1e-6, 2: 4})["conductivity"]
    assert found == pytest.approx({"x": 3 / (1.25 + 1e6), "y": 5 / 3, "z": 5 / 3}, rel=1e-4)


def test_nothing_passes_where_nothing_connects():
    labels = np.ones((9, 10), np.uint8)
    labels[:, 4] = 0
    found = lp.conductivity(labels)
    assert found["conductivity"] == {"x": 0, "y": pytest.approx(0.9)}
    assert found["tortuosity"] == {"x": None, "y": pytest.approx(1)}


def test_the_tolerance_is_kept():
    labels = porous((40, 40, 40))
    found = [lp.conductivity(labels, axes="z", tolerance=t)["conductivity"] for t in (1e-4, 1e-11)]
    assert found[0] == pytest.approx(found[1], rel=1e-4)


@pytest.mark.parametrize("shape", [(300, 300), (40, 40, 40)])
def test_a_steady_solve_holds_at_a_high_contrast(shape, tmp_path):
    labels = porous(shape)
    np.save(tmp_path / "labels.npy", labels)
    heat = {
        "size": [1] * len(shape),
        "method": "steady",
        "regions_file": str(tmp_path / "labels.npy"),
        "regions": [{"label": 0, "conductivity": 1e-6}],
        "walls": {"left": {"temperature": 1}, "right": {"temperature": 0}},
    }
    summary = lp.Simulation({"heat": heat}).diagnostics()
    assert summary["iterations"] <= 40
    expected = lp.conductivity(labels, {0: 1e-6, 1: 1}, "x", 1e-9)["conductivity"]["x"]
    assert summary["heat_flow"]["left"] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("labels", "options", "words"),
    [
        ([[0.5, 1]], {}, "labels are whole numbers"),
        ([[0, 1]], {"phases": {1: 1}}, "label 0, which has been given no conductivity"),
        ([[0, 1]], {"phases": {0: -1, 1: 1}}, "of the label 0 is -1"),
        ([[0, 1], [1, 1]], {"axes": "z"}, "no 'z'"),
        (np.arange(400).reshape(20, 20), {}, "more than 256 labels"),
    ],
)
def test_what_is_no_labelled_volume_is_refused(labels, options, words):
    with pytest.raises(ValueError, match=words):
        lp.conductivity(labels, **options)


def test_the_command_agrees_with_python(command, tmp_path):
    labels = porous((12, 14, 16), width=1)
    np.save(tmp_path / "scan.npy", labels)
    printed = command("conductivity", tmp_path / "scan.npy", "--phase", "0=0.1,1=2", "--json")
    expected = lp.conductivity(tmp_path / "scan.npy", {0: 0.1, 1: 2})["conductivity"]
    assert printed["conductivity"] == pytest.approx(expected, rel=1e-4)


def test_refining_bounds_the_error_of_the_grid(command, tmp_path):
    (tmp_path / "bar.toml").write_text(
        "[heat]\ncells = [10]\nmethod = 'steady'\nsource = 'pi^2 * sin(pi * x)'\n"
        "walls.all.temperature = 0\nprobes = [{ name = 'middle', at = [0.5] }]"
    )
    printed = command("run", tmp_path / "bar.toml", "--refine", "--no-snapshots", "--json")
    refinement = printed["refinement"]
    assert refinement["cells"] == [[10], [20], [40]]
    flow = refinement["readings"]["heat_flow.left"]
    assert flow["order"] == pytest.approx(2, abs=0.05)
    assert flow["error"] / 2 < abs(flow["values"][-1] + np.pi) < flow["error"]
    assert flow["extrapolated"] == pytest.approx(-np.pi, rel=1e-5)
