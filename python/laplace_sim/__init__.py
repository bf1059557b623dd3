"""Laplace simulates gravity (N bodies) and heat diffusion, on the GPU or the CPU.

>>> import laplace_sim as lp
>>> sim = lp.Simulation("plummer", n=1024)
>>> sim.run(until=0.25)
>>> sim.positions.shape
(1024, 3)
"""

import atexit as _atexit

# First, so that the libcrypto in use is the one that this Python's ssl module needs.
import hashlib as _hashlib  # noqa: F401
import os as _os

from . import _core, testing
from ._catalogue import devices, scene_keys, scenes
from ._check import Finding, Report, check
from ._conductivity import conductivity
from ._ensemble import ensemble
from ._exercise import Exercise, exercise, exercises
from ._forces import accelerations, accelerations_and_jerks, potential
from ._magic import load_in_running_shell as _load_in_running_shell
from ._magic import load_ipython_extension
from ._messages import LaplaceWarning
from ._picture import Picture
from ._simulation import Simulation

__all__ = [
    "Exercise",
    "Finding",
    "LaplaceWarning",
    "Picture",
    "Report",
    "Simulation",
    "accelerations",
    "accelerations_and_jerks",
    "check",
    "conductivity",
    "devices",
    "ensemble",
    "exercise",
    "exercises",
    "load_ipython_extension",
    "potential",
    "scene_keys",
    "scenes",
    "testing",
]
__version__: str = _core.version

_core.set_program(_os.path.join(_os.path.dirname(_os.path.abspath(__file__)), "laplace"))
_atexit.register(_core.stop_other_threads)
_os.register_at_fork(before=_core.end_thread_pool)
_load_in_running_shell()
