"""Ensembles."""

import numpy as np
import pytest

import laplace_sim as lp

pytestmark = pytest.mark.filterwarnings("ignore::laplace_sim.LaplaceWarning")


def two_planets(vary, **ensemble):
    return {
        "parameters": {
            "delta": 3,
            "phase": 180,
            "h": "(2e-5 / 3)^(1/3)",
            "outer": "(1 + delta * h / 2) / (1 - delta * h / 2)",
        },
        "gravity": {
            "integrator": "wisdom-holman",
            "bodies": [
                {"mass": 1},
                {"mass": 1e-5, "a": 1},
                {"mass": 1e-5, "a": "outer", "mean_anomaly": "phase"},
            ],
        },
        "time": {"dt": "2 * pi / 40", "until": "2000 * pi"},
        "ensemble": {"vary": vary, **ensemble},
    }


def test_planets_meet_only_within_gladmans_limit():
    vary = {"delta": {"from": 2, "to": 4.1, "count": 8}, "phase": [90, 150, 210, 261]}
    members = lp.ensemble(two_planets(vary, encounter="h * (1 + outer) / 2"), out="a")
    assert members["delta"][::4].tolist() == [2, 2.3, 2.6, 2.9, 3.2, 3.5, 3.8, 4.1]
    have_met = members["outcome"] == "encounter"
    assert have_met[members["delta"] <= 3.2].mean() > 0.85
    assert not have_met[members["delta"] >= 3.5].any()
    assert (members["time"][~have_met] == 2000 * np.pi).all()
    assert members["energy_error"].max() < 1e-5
    table = np.genfromtxt("a/members.csv", delimiter=",", names=True)
    np.testing.assert_array_equal(table["time"], members["time"])


@pytest.mark.parametrize("integrator", ["wisdom-holman", "ias15", "yoshida4"])
def test_megno_tells_order_from_chaos(integrator):
    scene = two_planets({"delta": [2.5, 12]}, megno=True)
    chaotic, regular = lp.ensemble(scene, integrator=integrator)["megno"]
    assert chaotic > 10
    assert regular == pytest.approx(2, abs=0.05)


@pytest.mark.gpu
@pytest.mark.parametrize("megno", [False, True])
@pytest.mark.parametrize("planets", [1, 2, 5, 17, 31])
def test_members_come_out_the_same_on_the_gpu(planets, megno):
    orbits = [
        {"mass": 3e-5, "a": f"ratio^{k}", "e": "e", "mean_anomaly": 97 * k, "periapsis": 41 * k}
        for k in range(planets)
    ]
    scene = {
        "parameters": {"ratio": 1.3, "e": 0},
        "gravity": {"integrator": "wisdom-holman", "bodies": [{"mass": 1}, *orbits]},
        "time": {"dt": "0.2 + e", "until": 200},
        "ensemble": {
            "vary": {"ratio": {"from": 1.05, "to": 1.6, "count": 23}, "e": [0, 0.05, 0.6]},
            "encounter": 0.06,
            "megno": megno,
        },
    }
    cpu, gpu = (lp.ensemble(scene, device=device, threads=3) for device in ("cpu", "cuda"))
    assert planets == 1 or set(cpu["outcome"]) == {"finished", "encounter"}
    for column in ("outcome", "time", "steps", "energy_error"):
        np.testing.assert_array_equal(gpu[column], cpu[column])
    if megno:
        have_begun = cpu["steps"] > 0
        assert gpu["megno"][have_begun] == pytest.approx(cpu["megno"][have_begun], rel=1e-10)


def test_members_may_differ_in_their_number_of_bodies(device):
    scene = two_planets({"delta": [8, 9, 10], "phase": [1, 2, 3]})
    scene["gravity"] |= {"integrator": "auto", "belts": [{"n": "phase", "a": [3, 4]}]}
    many = lp.ensemble(scene, until=50, device=device, threads=1)
    scene["ensemble"]["vary"] = {"delta": [10], "phase": [2]}
    assert lp.ensemble(scene, until=50)["energy_error"] == many["energy_error"][7]


def test_a_stopped_run_keeps_the_members_that_have_ended(command, device):
    words = ["run", "stability-map", "--set", "ensemble.vary.e.count=1", "--json"]
    words += ["--set", "time.until=a < 0.46 ? 1e9 : 20", "--set", "ensemble.megno=false"]
    flags = {"device": device, "threads": 2, "max-wall": "0:03"}
    assert command(*words, out="a", **flags, status=75)["outcomes"]["finished"] > 60


def test_a_member_does_not_depend_on_its_neighbours():
    many = lp.ensemble(two_planets({"delta": list(range(2, 13))}, megno=True), until=200)
    for k in (0, 9):
        one = lp.ensemble(two_planets({"delta": [k + 2]}, megno=True), until=200)
        assert [one[key][0] for key in ("megno", "energy_error")] == [
            many[key][k] for key in ("megno", "energy_error")
        ]


@pytest.mark.parametrize("integrator", ["wisdom-holman", "ias15", "leapfrog"])
@pytest.mark.parametrize("direction", [1, -1])
def test_each_outcome_comes_at_its_time(integrator, direction):
    probe = {"mass": 1e-9, "position": [1, 0], "velocity": [0, "speed"]}
    scene = {
        "parameters": {"speed": 1},
        "gravity": {"bodies": [{"mass": 1, "radius": 0.5}, probe], "collisions": "stop"},
        "ensemble": {"vary": {"speed": [0, 1, 2**0.5]}},
    }
    keys = {"dt": 0.002, "until": 20 * direction, "backward": direction < 0}
    members = lp.ensemble(scene, integrator=integrator, escape_radius=5, **keys)
    assert members["outcome"].tolist() == ["collision", "finished", "escape"]
    # A straight fall to half the distance, and Barker's equation.
    times = direction * members["time"]
    assert times[:2] == pytest.approx([(0.5 + np.pi / 4) / 2**0.5, 20], abs=1e-5)
    assert 0 <= times[2] - 2**0.5 * (2 + 8 / 3) < 1


@pytest.mark.parametrize(
    ("vary", "settings", "words"),
    [
        ({"gap": [1]}, {}, r"not in \[parameters\]"),
        ({"delta": []}, {}, "it is empty"),
        ({"delta": {"from": 1, "to": 2}}, {}, "from, to and count"),
        ({name: {"from": 1, "to": 2, "count": 10**4} for name in ("delta", "phase")}, {}, "limit"),
        ({"delta": [3, 200, 4]}, {}, "the member with delta = 200"),
        ({"delta": [3]}, {"parameters": {"delta": 1}}, "would have no effect"),
        ({}, {"integrator": "hermite"}, "cannot go with the integrator hermite"),
        ({}, {"integrator": "block-leapfrog"}, "block-leapfrog needs a tree"),
        ({}, {"integrator": "ias15", "fields": [{"potential": "x"}]}, "external fields"),
        ({}, {"device": "cuda", "integrator": "ias15"}, "by ias15 does not run on a GPU"),
        ({}, {"belts": [{"n": 40, "a": [2, 3]}]}, "at most 32 bodies"),
    ],
)
def test_an_ensemble_that_cannot_run_is_refused(vary, settings, words):
    with pytest.raises(ValueError, match=words):
        lp.ensemble(two_planets(vary), **settings)


def test_an_ensemble_and_a_simulation_are_not_confused():
    with pytest.raises(ValueError, match="is an ensemble"):
        lp.Simulation("stability-map")
    with pytest.raises(ValueError, match="has no"):
        lp.ensemble("figure-eight")
