"""The integrator hermite, and the readings of a cluster."""

import numpy as np
import pytest

import laplace_sim as lp

pytestmark = pytest.mark.filterwarnings("ignore::laplace_sim.LaplaceWarning")


def gravity(device, **keys):
    scene = {"gravity": {"integrator": "hermite", "G": 1} | keys}
    return lp.Simulation(scene, dt=0.125, device=device)


def binary(e, device, **keys):
    pair = [{"mass": 0.5}, {"mass": 0.5, "a": 1, "e": e, "mean_anomaly": 180}]
    return gravity(device, bodies=pair, barycentric=True, **keys)


@pytest.mark.parametrize(("precision", "tolerance"), [("double", 1e-13), ("single", 2e-6)])
@pytest.mark.parametrize("softening", [0, 0.1])
def test_jerks_are_those_of_numpy(cloud, precision, tolerance, softening, device):
    masses, positions, velocities = cloud(1100, tracers=9)
    positions[1] = positions[0] + 1e-6
    positions += 30
    x, v = positions[None] - positions[:, None], velocities[None] - velocities[:, None]
    squares = (x**2).sum(2) + softening**2 + np.eye(1100)
    weights = (3 * masses / squares**1.5)[..., None]
    closing = (3 * (x * v).sum(2) / squares)[..., None]
    found = lp.accelerations_and_jerks(
        masses, positions, velocities, softening, G=3, precision=precision, device=device
    )
    for result, terms in zip(found, [weights * x, weights * (v - closing * x)], strict=True):
        errors = np.linalg.norm(result - terms.sum(1), axis=1)
        assert (errors < tolerance * np.linalg.norm(terms, axis=2).sum(1)).all()


def test_a_quarter_of_eta_doubles_the_steps_and_gains_fifth_order(device):
    found = []
    for eta in (0.02, 0.005):
        sim = binary(0.9, device, eta=eta, regularise=False)
        sim.run(until=628.25)
        found.append([sim.diagnostics()[key] for key in ("energy_error", "body_steps")])
    # From a plain program of Makino and Aarseth's scheme.
    assert found[0] == pytest.approx([1.4e-3, 2 * 24_464], rel=0.05)
    assert found[1] == pytest.approx([4.5e-5, 2 * 48_754], rel=0.05)


@pytest.mark.parametrize("precision", ["double", "single"])
def test_a_softened_cluster_keeps_its_energy_in_few_steps(precision, device):
    sim = lp.Simulation("core-collapse", softening=1 / 256, precision=precision, device=device)
    sim.run(until=1)
    assert sim.diagnostics()["energy_error"] < 2e-7
    assert sim.diagnostics()["body_steps"] < 260 * 1024


@pytest.mark.parametrize("e", [0, 0.9, 1 - 1e-12])
def test_a_lone_binary_is_exact(e, device):
    sim = binary(e, device)
    start = sim.positions
    sim.run(until=20 * np.pi)
    np.testing.assert_allclose(sim.positions, start, atol=1e-8)


def test_the_pythagorean_problem_comes_out(device):
    sim = lp.Simulation("pythagorean", integrator="hermite", dt=0.125, device=device)
    sim.run(until=20)
    assert sim.positions[0, :2] == pytest.approx([3.0042926367, 0.5119252350], abs=1e-5)


@pytest.mark.parametrize("outer", [3.5, 12, 40])
@pytest.mark.parametrize("mass", [0, 1])
def test_a_triple_follows_ias15_grouped_or_not(outer, mass, device):
    bodies = [
        {"mass": 1},
        {"mass": 0.5, "a": 1, "e": 0.5},
        {"mass": mass, "a": 2 * outer, "e": 0.3, "inclination": 60, "mean_anomaly": -20},
    ]
    sim, exact = gravity(device, bodies=bodies), gravity("cpu", bodies=bodies, integrator="ias15")
    for each in (sim, exact):
        each.run(until=100, dt=4)
    np.testing.assert_allclose(sim.positions, exact.positions, atol=2e-4)


@pytest.mark.parametrize("n", [64, 600])
def test_a_hard_binary_in_a_cluster_costs_few_steps(cloud, n, device):
    masses, positions, velocities = cloud(n)
    speed = np.sqrt((masses[0] + masses[1]) / 1e-5)
    positions[1], velocities[1] = positions[0] + [1e-5, 0, 0], velocities[0] + [0, speed, 0]
    velocities[:2] -= [0, speed * masses[1] / (masses[0] + masses[1]), 0]
    sim = lp.Simulation.from_bodies(
        masses, positions, velocities, integrator="hermite", G=1, device=device
    )
    sim.run(until=2)
    # It has gone round over half a million times.
    assert sim.diagnostics()["body_steps"] < 1500 * n
    assert sim.diagnostics()["energy_error"] < 1e-6


def test_a_small_cluster_goes_through_its_collapse(device):
    sim = lp.Simulation("core-collapse", n=48, device=device)
    sim.run(until=60)
    assert sim.diagnostics()["hardest_binary"] > 10
    assert sim.diagnostics()["energy_error"] < 1e-3


def test_a_body_with_no_net_force_does_not_stall_the_steps(device):
    angles = np.arange(7) * 2 * np.pi / 7
    ring = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    positions = np.vstack([ring, [0, 0, 0]])
    sim = lp.Simulation.from_bodies(0.1, positions, integrator="hermite", dt=0.125, device=device)
    sim.run(until=0.5)
    assert sim.diagnostics()["body_steps"] < 3000


@pytest.mark.parametrize("precision", ["double", "single"])
def test_units_do_not_matter(cloud, precision, device):
    masses, positions, velocities = cloud(40)
    keys = {"integrator": "hermite", "precision": precision, "device": device}
    small = lp.Simulation.from_bodies(masses, positions, velocities, G=1, dt=0.125, **keys)
    large = lp.Simulation.from_bodies(
        masses * 1e33, positions * 1e16 + 1e20, velocities * 1e3, G=1e-11, dt=1.25e12, **keys
    )
    small.step(8)
    large.step(8)
    np.testing.assert_allclose((large.positions - 1e20) / 1e16, small.positions, atol=1e-5)


@pytest.mark.gpu
@pytest.mark.parametrize(("precision", "tolerance"), [("double", 1e-9), ("single", 2e-6)])
@pytest.mark.parametrize(("n", "tracers"), [(3, 1), (5001, 0), (5001, 4000), (200_003, 199_000)])
def test_the_gpu_takes_the_steps_that_the_cpu_takes(cloud, n, tracers, precision, tolerance):
    keys = {"integrator": "hermite", "softening": 0.02, "precision": precision, "dt": 2**-4}
    bodies = cloud(n, tracers)
    cpu, gpu = (lp.Simulation.from_bodies(*bodies, **keys, device=d) for d in ("cpu", "cuda"))
    cpu.step(2)
    gpu.step(2)
    np.testing.assert_allclose(gpu.velocities, cpu.velocities, atol=tolerance)
    assert gpu.diagnostics()["body_steps"] == pytest.approx(cpu.diagnostics()["body_steps"], 0.02)


@pytest.mark.gpu
@pytest.mark.parametrize("precision", ["double", "single"])
def test_more_stars_than_shared_memory_holds_keep_their_energy(precision):
    sim = lp.Simulation("core-collapse", n=200_000, readings={}, precision=precision, dt=2**-7)
    sim.step(1)
    assert sim.diagnostics()["device"] == "cuda:0"
    assert sim.diagnostics()["energy_error"] < 1e-9


def test_a_binary_that_forms_within_a_step_is_regularised(device):
    # The third is too near at first for a group, and then flies off.
    bodies = [
        {"mass": 0.01, "position": [0, 0], "velocity": [0, -10]},
        {"mass": 0.01, "position": [5e-5, 0], "velocity": [0, 10]},
        {"mass": 1e-9, "position": [0, 0, 2e-4], "velocity": [0, 0, 30]},
    ]
    sim = gravity(device, bodies=bodies)
    sim.step(1)
    assert sim.diagnostics()["body_steps"] < 10_000
    assert sim.diagnostics()["energy_error"] < 1e-6


def test_readings_are_about_the_density_centre(cloud):
    masses, positions, velocities = cloud(300, tracers=20)
    positions[:40] += 50
    keys = {"lagrangian_radii": [0.1, 1], "bound_mass": True, "positions": [7]}
    found = lp.Simulation.from_bodies(masses, positions, velocities, readings=keys).diagnostics()
    assert found["y_7"] == positions[7, 1]

    masses, positions, velocities = (each[masses > 0] for each in (masses, positions, velocities))
    distances = np.linalg.norm(positions[None] - positions[:, None], axis=2)
    nearest = np.argsort(distances, 1)
    densities = masses[nearest[:, 1:6]].sum(1) / np.sort(distances, 1)[:, 6] ** 3
    radii = np.linalg.norm(positions - np.average(positions, 0, densities), axis=1)
    order = np.argsort(radii)
    tenth = np.searchsorted(np.cumsum(masses[order]), 0.1 * masses.sum())
    assert found["lagrangian_radius_0.1"] == pytest.approx(radii[order][tenth])
    assert found["lagrangian_radius_1"] == pytest.approx(radii.max())
    np.fill_diagonal(distances, np.inf)
    kinetic = ((velocities - np.average(velocities, 0, densities)) ** 2).sum(1) / 2
    bound = masses[kinetic < (masses / distances).sum(1)].sum()
    assert found["bound_mass"] == pytest.approx(bound)
    assert bound < 0.99 * masses.sum()


def test_a_binary_is_counted_in_units_of_kt():
    sim = lp.Simulation("core-collapse", n=256)
    positions, velocities = sim.positions.copy(), sim.velocities.copy()
    # With kT = 1 / (6 N), this has 20 of it.
    a = 6 / (2 * 256 * 20)
    half = np.array([0, np.sqrt(2 / 256 / a) / 2, 0])
    positions[1] = positions[0] + [a, 0, 0]
    velocities[0], velocities[1] = velocities[0] - half, velocities[0] + half
    sim.positions, sim.velocities = positions, velocities
    assert sim.diagnostics()["binaries"] == 1
    assert sim.diagnostics()["hardest_binary"] == pytest.approx(20, rel=0.03)


def test_readings_have_their_own_cadence_and_one_file():
    readings = {"elements": ["Mars"], "positions": [3]}
    sim = lp.Simulation("solar-system", readings=readings, diagnostics_interval=10)
    sim.run(until=30, out="a", snapshots=False)
    table = np.genfromtxt("a/diagnostics.csv", delimiter=",", names=True)
    assert table["time"].tolist() == [0, 10, 20, 30]
    assert (table["e_Mars"][0], table["z_3"][-1]) == pytest.approx((0.0933941, sim.positions[3, 2]))
