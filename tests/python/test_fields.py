"""External fields."""

import numpy as np
import pytest

import laplace_sim as lp

pytestmark = pytest.mark.filterwarnings("ignore::laplace_sim.LaplaceWarning")


def pull_of(field, at, **settings):
    """From the velocity that a very short step gives."""
    sim = lp.Simulation.from_bodies(0, at, fields=[field], dt=1e-12, **settings)
    sim.step()
    return sim.velocities / 1e-12


def test_the_milky_way_has_bovys_rotation_curve(device):
    radii = np.array([1, 2, 4, 8, 16, 32, 100])
    at = np.vstack([np.outer(radii, [1, 0, 0]), [8, 0, 1.1]])
    pulls = pull_of({"kind": "milky-way"}, at, units="kpc-kms-msun", device=device)
    # From galpy.
    speeds = [140.461022, 187.003341, 222.695996, 220, 202.789176, 187.051673, 155.383904]
    assert np.sqrt(-pulls[:-1, 0] * radii) == pytest.approx(speeds, rel=1e-7)
    assert pulls[-1] == pytest.approx([-5595.574932, 0, -1936.935058], rel=1e-7)
    in_parsecs = pull_of({"kind": "milky-way"}, [[8000, 0, 0]], units="pc-myr-msun")
    assert np.sqrt(-8000 * in_parsecs[0, 0]) == pytest.approx(220 * 1.022712165, rel=1e-7)


R = "sqrt(x^2 + y^2 + z^2)"
FIELDS = [
    ({"kind": "point", "mass": 2}, f"-6 / {R}"),
    ({"kind": "plummer", "mass": 2, "a": 0.5}, "-6 / sqrt(x^2 + y^2 + z^2 + 0.25)"),
    ({"kind": "hernquist", "mass": 2, "a": 0.5}, f"-6 / ({R} + 0.5)"),
    ({"kind": "nfw", "mass": 2, "a": 0.5}, f"-6 * log(1 + 2 * {R}) / {R}"),
    (
        {"kind": "miyamoto-nagai", "mass": 2, "a": 0.5, "b": 0.2},
        "-6 / sqrt(x^2 + y^2 + (0.5 + sqrt(z^2 + 0.04))^2)",
    ),
    (
        {"kind": "logarithmic", "v0": 2, "core": 0.5, "q": 0.8},
        "2 * log(0.25 + x^2 + y^2 + z^2 / 0.64)",
    ),
]


@pytest.mark.parametrize(("field", "formula"), FIELDS)
@pytest.mark.parametrize("integrator", ["leapfrog", "ias15", "hermite"])
def test_a_built_in_field_is_its_formula(field, formula, integrator, cloud, device):
    keys = {"G": 3, "softening": 0.3, "integrator": integrator, "dt": 2**-7, "device": device}
    built_in, written = (
        lp.Simulation.from_bodies(*cloud(40, tracers=5), fields=[each], **keys)
        for each in (field, {"potential": formula})
    )
    for sim in (built_in, written):
        sim.run(until=0.25)
    np.testing.assert_allclose(built_in.positions, written.positions, atol=1e-9)
    assert built_in.diagnostics()["external"] == pytest.approx(written.diagnostics()["external"])


def test_the_bulge_keeps_its_energy_under_hermite_and_ias15():
    for integrator, tolerance in (("hermite", 1e-6), ("ias15", 1e-13)):
        sim = lp.Simulation.from_bodies(
            1,
            [[0.5, 0, 0.1]],
            [[330, 100, 50]],
            units="kpc-kms-msun",
            fields=[{"kind": "milky-way"}],
            integrator=integrator,
            eta=0.002,
        )
        sim.run(until=0.1)
        assert sim.diagnostics()["energy_error"] < tolerance


@pytest.mark.parametrize("end", [3, -3])
@pytest.mark.parametrize(
    ("integrator", "tolerance"),
    [("leapfrog", 1e-4), ("yoshida4", 1e-8), ("ias15", 1e-13), ("hermite", 1e-8)],
)
def test_a_driven_spring_follows_its_closed_form(integrator, tolerance, end):
    scene = {
        "parameters": {"k": 4},
        "gravity": {"bodies": [SPRING], "fields": [{"potential": "k * x^2 / 2 - x * sin(t)"}]},
    }
    sim = lp.Simulation(scene, integrator=integrator, dt=0.0045, backward=end < 0)
    sim.run(until=end)
    expected = np.cos(2 * end) + (np.sin(end) - np.sin(2 * end) / 2) / 3
    assert sim.positions[0, 0] == pytest.approx(expected, abs=tolerance)


SPRING = {"mass": 1, "position": [1, 0]}


def globular_cluster(**keys):
    return lp.Simulation("stream", **{"mass": 3e5, "radius": 0.045, "softening": 0.01} | keys)


def test_the_tree_feels_fields_and_its_error_is_its_own(device):
    exact = globular_cluster(n=500, device=device)
    tree = globular_cluster(n=500, kernel="tree" if device == "cuda" else "cpu-tree")
    for sim in (exact, tree):
        sim.step(10)
        sim.diagnostics()
        sim.step(10)
    np.testing.assert_allclose(tree.velocities, exact.velocities, atol=1e-3)
    assert 1e-7 < tree.diagnostics()["force_error_median"] < 1e-2


def test_the_energy_error_is_a_share_of_the_clusters_own():
    sim = globular_cluster(n=100, softening=0, integrator="leapfrog")
    start = sim.diagnostics()
    with pytest.warns(lp.LaplaceWarning, match="own energy"):
        sim.run(until=0.2, dt=0.002)
    change = abs(sim.diagnostics()["energy"] - start["energy"])
    assert change < 1e-3 * abs(start["energy"])
    assert sim.diagnostics()["energy_error"] == pytest.approx(-2 * change / start["potential"])


@pytest.mark.parametrize(
    ("field", "words"),
    [
        ({}, "missing: write kind"),
        ({"kind": "nwf"}, "did you mean 'nfw'"),
        ({"kind": "nfw", "mass": 1}, "needs mass a"),
        ({"kind": "nfw", "mass": 1, "a": 0}, "above 0"),
        ({"kind": "point", "mass": 1, "a": 1}, "no use for it"),
        ({"kind": "point", "potential": "x"}, "cannot go with"),
        ({"kind": "milky-way"}, "needs physical units"),
        ({"potential": "x + w"}, "unknown name 'w'"),
        ({"potential": 'x"); exit(1); //'}, "cannot use"),
        ({"potential": "1 / y"}, r"not finite at \(1, 0, 0\)"),
    ],
)
def test_a_field_that_makes_no_sense_is_refused(field, words):
    with pytest.raises(ValueError, match=words):
        lp.Simulation({"gravity": {"bodies": [SPRING], "fields": [field]}})


def test_hermite_sees_a_clusters_own_time_scale_within_a_galaxys_pull():
    sim = globular_cluster(n=60, integrator="hermite", softening=0, dt=0.01)
    sim.run(until=0.5)
    assert sim.diagnostics()["energy_error"] < 1e-3


@pytest.mark.gpu
def test_compiled_formulas_have_the_interpreters_bits(script, monkeypatch, cloud):
    cloud(300, tracers=40)
    inner = "(0.2 + 0.1 * sin(x + t))"
    functions = "abs sqrt exp log log2 log10 erf erfc sin cos tan asin acos atan sinh cosh tanh"
    parts = [f"{name}({inner})" for name in [*functions.split(), "asinh", "atanh"]]
    parts += [f"y * {name}(x)" for name in ("sign", "rint", "floor", "ceil")]
    parts += [f"{name}(y, {inner})" for name in ("min", "max", "atan2", "mod")]
    parts += [f"z * (x {sign} y)" for sign in ("<", "<=", ">", ">=", "==", "!=")]
    parts += ["acosh(2 + y^2)", f"{inner}^z", "(x > 0 && y > 0 || z > 1) ? x * z : -y / 3"]
    fields = [{"potential": f"({a}) - ({b})"} for a, b in zip(parts[::2], parts[1::2], strict=True)]
    fields.append({"kind": "point", "mass": 1})
    run = f"""
        import logging
        logging.basicConfig(level="INFO")
        sim = lp.Simulation("cloud.csv", fields={fields}, softening=0.1, dt=1e-3, device="cuda")
        sim.step(3)
        print(sim.velocities.tolist())
    """
    compiled = script(run)
    monkeypatch.setenv("LAPLACE_NVRTC", "absent.so")
    interpreted = script(run)
    assert "interpreted" not in compiled.stderr
    assert "formulas are interpreted" in interpreted.stderr
    assert compiled.stdout == interpreted.stdout
