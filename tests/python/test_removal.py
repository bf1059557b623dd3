"""Mergers and escapes."""

from pathlib import Path

import numpy as np
import pytest

import laplace_sim as lp

pytestmark = pytest.mark.filterwarnings("ignore::laplace_sim.LaplaceWarning")

STEPS = {"ias15": 0.1, "hermite": 0.125, "wisdom-holman": 0.1, "leapfrog": 2e-4, "yoshida4": 1e-3}
each_integrator = pytest.mark.parametrize("integrator", STEPS)


def flyby(aim, integrator, mass=0.5, **settings):
    """With a mass of 0.5, they touch if the aim is below 1."""
    keys = {"collisions": "merge", "integrator": integrator, "dt": STEPS[integrator], "G": 1}
    return lp.Simulation.from_bodies(
        [mass, 1],
        [[-10, aim * 0.2902590494, 0], [0, 0, 0]],
        [[2, 0, 0], [0, 0, 0]],
        radii=[0.04, 0.06],
        names=["B", "A"],
        **(keys | settings),
    )


@each_integrator
def test_focusing_decides_a_merger_to_a_thousandth(integrator, device):
    missed, merged = (flyby(aim, integrator, device=device) for aim in (1.001, 0.999))
    for sim in (missed, merged):
        sim.run(until=10)
    assert len(missed.masses) == 2
    assert (merged.names, merged.ids.tolist(), merged.masses.tolist()) == (("A",), [1], [1.5])
    assert merged.radii[0] == pytest.approx(0.0654213262, abs=1e-10)
    np.testing.assert_allclose(merged.positions, [[10 / 3, 0.333 * 0.2902590494, 0]], atol=1e-12)
    np.testing.assert_allclose(merged.velocities, [[2 / 3, 0, 0]], atol=1e-12)
    events = merged.events
    assert [events[key].tolist() for key in ("event", "id", "other")] == [["merger"], [0], [1]]
    # All the energy about their centre of mass is lost.
    assert events["energy"][0] == pytest.approx(2 / 3 - 0.5 / np.hypot(10, 0.29), rel=1e-3)
    assert merged.diagnostics()["energy_error"] < 1e-4


@each_integrator
@pytest.mark.parametrize("mass", [0, 1e-12])
def test_a_bullet_is_caught_between_the_ends_of_a_step(integrator, mass, device):
    sim = lp.Simulation.from_bodies(
        [1e-9, mass],
        [[0, 0, 0], [-1.3, 0, 0]],
        [[0, 0, 0], [1, 0, 0]],
        radii=[1e-3, 0],
        collisions="merge",
        integrator=integrator,
        dt=1,
        G=1,
        device=device,
    )
    sim.run(until=3)
    assert sim.events["time"] == pytest.approx([1.299], abs=1e-5)


@each_integrator
def test_a_collision_can_end_the_run_for_good(integrator, command):
    sim = flyby(0.5, integrator, collisions="stop")
    sim.run(until=10, out="a")
    assert sim.diagnostics()["outcome"] == "collision"
    assert 0 <= sim.time - sim.events["time"][0] < 0.01
    assert len(sim.masses) == 2
    assert command("run", "a", "--resume", "--json", until=20)["time"] == sim.time
    with pytest.raises(ValueError, match="a collision has ended the run"):
        sim.step()
    sim.run(until=10, collisions="merge")
    assert len(sim.masses) == 1


def test_the_books_of_a_crowd_balance(cloud, device):
    masses, positions, velocities = cloud(60, tracers=10)
    sim = lp.Simulation.from_bodies(
        masses,
        positions,
        3 * velocities,
        body_radius=0.15,
        collisions="merge",
        escape_radius=4,
        integrator="ias15",
        softening=0.01,
        G=1,
        device=device,
    )
    start = sim.diagnostics()
    sim.run(until=4)
    end, events = sim.diagnostics(), sim.events
    escaped = events["m"] * (events["event"] == "escape")
    assert set(events["event"]) == {"merger", "escape"}
    assert sorted([*events["id"], *sim.ids]) == list(range(60))
    assert end["mass"] + end["mass_escaped"] == pytest.approx(start["mass"], abs=1e-15)
    assert end["px"] + escaped @ events["vx"] == pytest.approx(start["px"], abs=1e-15)
    assert end["energy"] + events["energy"].sum() == pytest.approx(start["energy"], abs=1e-13)
    assert end["energy_error"] < 1e-12


@pytest.mark.gpu
@pytest.mark.parametrize("precision", ["double", "single"])
def test_hermite_finds_the_same_contacts_on_the_gpu(cloud, precision):
    keys = {"body_radius": 0.015, "collisions": "merge", "softening": 0.02, "precision": precision}
    bodies = cloud(900, tracers=300)
    cpu, gpu = (
        lp.Simulation.from_bodies(*bodies, integrator="hermite", device=device, **keys)
        for device in ("cpu", "cuda")
    )
    for sim in (cpu, gpu):
        sim.run(until=1)
    assert len(cpu.events["id"]) > 5
    assert gpu.events["id"].tolist() == cpu.events["id"].tolist()
    assert gpu.events["time"] == pytest.approx(cpu.events["time"], abs=1e-4)


def test_planetesimals_merge_with_the_energy_kept():
    sim = lp.Simulation("planet-formation")
    sim.run(until=100)
    assert 8 <= len(sim.events["id"]) <= 28
    assert sim.diagnostics()["energy_error"] < 1e-6


@each_integrator
@pytest.mark.parametrize("direction", [1, -1])
def test_an_escape_is_from_the_bodies_wherever_they_are(integrator, direction):
    sim = lp.Simulation.from_bodies(
        [1, 0.1, 0],
        np.array([[0, 0, 0], [1, 0, 0], [0, 0, 1]]) + 500,
        [[0, 0, 0], [0, 3, 0], [1, 0, 0]],
        escape_radius=5,
        integrator=integrator,
        dt=0.01,
        G=1,
        backward=direction < 0,
        readings={"positions": [1]},
    )
    sim.run(until=3 * direction)
    assert sim.ids.tolist() == [0, 2]
    assert sim.events["time"] * direction == pytest.approx([1.75], abs=0.2)
    assert sim.events["vy"] == pytest.approx([2.7], abs=0.1)
    assert np.isnan(np.array(sim.diagnostics()["x_1"], float))


@pytest.mark.parametrize("name", ["left.csv", "left.hdf5"])
def test_an_export_holds_the_bodies_that_are_left_and_their_radii(command, name):
    sim = flyby(0.5, "ias15")
    sim.run(until=10)
    sim.save("merged.h5")
    assert "wrote 1 body" in command("export", "merged.h5", out=name).stderr
    assert "1 body:" in command("potential", "merged.h5").stderr
    assert lp.Simulation(name, collisions="merge").radii.tolist() == sim.radii.tolist()


def test_diff_holds_a_table_s_radii_against_a_snapshot_s(command):
    sim = flyby(0.5, "ias15")
    sim.save("a.h5")
    sim.save("same.csv")
    sim.radii = [0.04, 0.07]
    sim.save("other.csv")
    command("diff", "same.csv", "a.h5")
    assert "radius" in command("diff", "other.csv", "a.h5", status=1).stdout


def test_radii_come_from_a_table_only_where_they_are_needed():
    Path("a.csv").write_text("m (Msun),x (au),y (au),radius (km)\n1,0,0,149597.8707\n0,1,0,0\n")
    assert lp.Simulation("a.csv").radii.tolist() == [0, 0]
    sim = lp.Simulation("a.csv", collisions="merge")
    assert sim.radii == pytest.approx([1e-3, 0])
    sim.save("b.csv")
    assert lp.Simulation("b.csv", collisions="merge").radii.tolist() == sim.radii.tolist()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("m,x,y\n1,0,0\n1,1,0", "collisions need radii"),
        ("m,x,y,radius\n1,0,0,-1\n1,1,0,1", "negative"),
        ("m,x,y,radius (km)\n1,0,0,1\n1,1,0,1", "only one of the radius"),
        ("m (kg),x (m),y (m),radius\n1,0,0,1\n1,1,0,1", "only one of the radius"),
    ],
)
def test_radii_are_not_misread(text, words):
    Path("a.csv").write_text(text + "\n")
    with pytest.raises(ValueError, match=words):
        lp.Simulation("a.csv", collisions="merge")
