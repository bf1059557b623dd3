"""The integrator block-leapfrog, and the tree's force_error."""

import pickle

import numpy as np

import laplace_sim as lp


def test_a_pickled_galaxy_goes_on_with_the_same_bits(device):
    keys = {"integrator": "block-leapfrog", "force_error": 2e-4, "step_levels": 3}
    unbroken = lp.Simulation("hernquist", n=2000, dt=1 / 16, device=device, **keys)
    unbroken.step(2)
    resumed = pickle.loads(pickle.dumps(unbroken))
    unbroken.step(2)
    resumed.step(2)
    assert np.array_equal(resumed.positions, unbroken.positions)
    readings = unbroken.diagnostics()
    assert readings["force_error_median"] < 2e-4
    # Some bodies took the longest step, and some a shorter one.
    assert 4 * 2000 < readings["body_steps"] < 4 * 2000 * 2**3
