"""The integrator wisdom-holman, relativity, and the choice of an integrator."""

import numpy as np
import pytest

import laplace_sim as lp

pytestmark = pytest.mark.filterwarnings("ignore::laplace_sim.LaplaceWarning")

SUN = {"mass": 1}


def system(*bodies, integrator="wisdom-holman", **settings):
    keys = {"bodies": [SUN, *bodies], "integrator": integrator}
    return lp.Simulation({"gravity": keys}, **settings)


def largest_errors(**settings):
    sim = lp.Simulation("outer-solar-system", integrator="wisdom-holman", **settings)
    errors = []
    for k in range(2001):
        sim.run(until=1e4 * k)
        errors.append(sim.diagnostics()["energy_error"])
    return max(errors), max(errors[-200:]) / max(errors[:200])


def test_the_plain_map_has_a_bounded_error_of_second_order():
    # REBOUND's WHFast gives these.
    for dt, expected in ((200, 2.45e-6), (50, 1.49e-7)):
        error, growth = largest_errors(dt=dt, corrector=0)
        assert error == pytest.approx(expected, rel=0.02)
        assert growth < 1.2


def test_each_order_of_corrector_gains():
    errors = [largest_errors(dt=200, corrector=order)[0] for order in (0, 3, 5, 7)]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < errors[0] / 100


def test_looking_does_not_change_the_run():
    quiet = lp.Simulation("planet-formation")
    watched = quiet.copy()
    quiet.step(30)
    for _ in range(30):
        watched.step()
        watched.diagnostics()
    np.testing.assert_array_equal(watched.positions, quiet.positions)


@pytest.mark.parametrize("mass", [0, 1e-9])
def test_a_close_encounter_converges_on_ias15(mass):
    bodies = [{"mass": 1e-3, "a": 1}, {"mass": mass, "a": 1.12, "mean_anomaly": 34.4}]
    exact = system(*bodies, integrator="ias15")
    exact.run(until=10)
    errors = []
    for dt in (0.05, 0.025):
        sim = system(*bodies, dt=dt)
        sim.run(until=10)
        errors.append(np.abs(sim.positions - exact.positions).max())
    assert errors[0] < 1e-3
    assert errors[1] < errors[0] / 3


@pytest.mark.parametrize("mass", [0, 1e-8])
def test_a_moon_and_a_sungrazer_need_no_shorter_step(mass):
    bodies = [
        {"name": "planet", "mass": 1e-3, "a": 1},
        {"mass": mass, "a": 0.003, "primary": "planet"},
        {"mass": mass, "a": 2, "e": 0.999, "inclination": 70, "mean_anomaly": -30},
    ]
    sim, exact = system(*bodies, dt=0.03), system(*bodies, integrator="ias15")
    for each in (sim, exact):
        each.run(until=4)
    np.testing.assert_allclose(sim.positions, exact.positions, atol=2e-4)


def test_tracers_leave_the_planets_as_they_are():
    belt = {"n": 200, "a": [4, 6], "e": 0.2, "inclination": 2}
    keys = {"set": {"gravity.bodies.1.radius": 0.1}}
    full = lp.Simulation("kirkwood", belts=[belt], **keys)
    bare = lp.Simulation("kirkwood", belts=[], **keys)
    for sim in (full, bare):
        sim.run(until=100)
    assert len(full.masses) < 200
    np.testing.assert_array_equal(full.positions[:3], bare.positions)


def test_the_star_need_not_be_first_nor_the_planets_in_order():
    sim = lp.Simulation("solar-system", integrator="wisdom-holman", dt=4)
    order = [5, 8, 0, 1, 3, 2, 7, 6, 4]
    mixed = lp.Simulation.from_bodies(
        sim.masses[order],
        sim.positions[order] + 7,
        sim.velocities[order] + 0.01,
        units="au-day-msun",
        integrator="wisdom-holman",
        dt=4,
    )
    for each in (sim, mixed):
        each.run(until=1001)
    np.testing.assert_allclose(mixed.positions - 17.01, sim.positions[order], atol=1e-10)


@pytest.mark.parametrize("mass", [0, 1e-3])
@pytest.mark.parametrize(
    ("integrator", "dt"), [("wisdom-holman", 0.05), ("ias15", 0.1), ("yoshida4", 0.002)]
)
def test_relativity_turns_the_periapsis_as_einstein_has_it(integrator, dt, mass, device):
    planet = {"mass": mass, "a": 1, "e": 0.3, "periapsis": 10}
    sim = system(planet, integrator=integrator, dt=dt, relativity=True, c=500, device=device)
    sim.run(until=8 * np.pi / np.sqrt(1 + mass))
    expected = np.degrees(4 * 6 * np.pi / (500**2 * (1 - 0.3**2)))
    assert sim.elements["periapsis"][1] - 10 == pytest.approx(expected, rel=0.003)
    assert sim.diagnostics()["energy_error"] < 1e-9


@pytest.mark.parametrize(
    ("scene", "settings", "expected"),
    [
        ("outer-solar-system", {}, "wisdom-holman"),
        ("solar-system", {"dt": 50}, "ias15"),
        ("pythagorean", {}, "ias15"),
        ("core-collapse", {"n": 100}, "hermite"),
        ("core-collapse", {"n": 100, "softening": 0.05}, "leapfrog"),
        ("core-collapse", {"n": 100, "kernel": "cpu-tree"}, "leapfrog"),
    ],
)
def test_auto_says_which_it_chooses(scene, settings, expected, caplog):
    caplog.set_level("INFO", "laplace_sim")
    sim = lp.Simulation(scene, integrator="auto", **settings)
    assert sim.diagnostics()["integrator"] == expected
    assert f"the integrator is {expected}" in caplog.text


@pytest.mark.parametrize(
    ("integrator", "advice"), [("wisdom-holman", "Mercury"), ("leapfrog", "integrator=auto")]
)
def test_too_long_a_step_is_warned_of(integrator, advice):
    with pytest.warns(lp.LaplaceWarning, match=advice):
        lp.Simulation("solar-system", integrator=integrator, dt=30).run(until=300)


@pytest.mark.parametrize(
    ("scene", "settings", "words"),
    [
        ("kirkwood", {"softening": 0.1}, "wisdom-holman cannot go with softening"),
        ("kirkwood", {"fields": [{"kind": "milky-way"}]}, "cannot go with external fields"),
        ("kirkwood", {"precision": "single"}, "needs --precision double"),
        ("kirkwood", {"corrector": 4}, "0, 3, 5"),
        ("kirkwood", {"kernel": "cpu-tree"}, "needs exact forces"),
        ("core-collapse", {"kernel": "tiled"}, "hermite sums the forces itself"),
        ("core-collapse", {"relativity": True, "c": 9}, "hermite cannot go with relativity"),
        ("core-collapse", {"belts": [{"n": 1, "a": [1, 2]}]}, "go round the first"),
        ("figure-eight", {"integrator": "wisdom-holman"}, "more than half of the mass"),
        ("figure-eight", {"relativity": True}, "needs the speed of light"),
        ("pythagorean", {"relativity": True, "c": 9}, "must be the heaviest"),
        ("solar-system", {"readings": {"elements": ["Pluto"]}}, "no body has the name Pluto"),
        ("solar-system", {"readings": {"elements": [0]}}, "the others orbit"),
        ("solar-system", {"readings": {"lagrangian_radii": [10]}}, "write 0.1 for 10%"),
    ],
)
def test_what_cannot_combine_is_refused_by_name(scene, settings, words):
    with pytest.raises(ValueError, match=words):
        lp.Simulation(scene, **settings)


@pytest.mark.gpu
@pytest.mark.parametrize("settings", [{}, {"relativity": True}, {"corrector": 0, "dt": 1}])
def test_tracers_have_the_same_bits_on_the_gpu(settings):
    belts = [{"n": 3001, "a": [2, 7], "e": 0.25, "inclination": 2, "body_radius": 0.02}]
    cpu, gpu = (
        lp.Simulation("kirkwood", belts=belts, escape_radius=11, device=device, **settings)
        for device in ("cpu", "cuda")
    )
    for sim in (cpu, gpu):
        sim.run(until=30)
    assert len(cpu.masses) < 2990
    np.testing.assert_array_equal(gpu.positions, cpu.positions)
    np.testing.assert_array_equal(gpu.velocities, cpu.velocities)
