"""One force pass over arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import as_input, like


def _sum(masses: Any, positions: Any, wants_potential: bool, settings: dict[str, Any]) -> Any:
    places = as_input("positions", positions)
    is_numpy = type(places) is np.ndarray
    result = _core.forces(
        as_input("masses", masses),
        places,
        wants_potential,
        is_numpy,
        _core.settings(None, settings),
    )
    if is_numpy:
        return result
    shape = tuple(getattr(places, "shape", ()))
    return like(positions, result, shape[:1] if wants_potential else shape)


def potential(
    masses: Any, positions: Any, softening: float = 0.0, G: float | None = None, **settings: Any
) -> Any:
    """The gravitational potential at each body, of all the others, with the shape (n,).

    Args:
        masses: (n,), or one number for all. A body of mass 0 feels the others, and does not pull.
        positions: (n, 3), from NumPy, CuPy, PyTorch, JAX or Numba. The result is a float64 array of
            the same library on the same device, and arrays on a GPU are summed there.
        softening: Plummer's, as a length.
        G: The gravitational constant. It is 1, or that of `units`.
        **settings: `kernel`, `precision`, `device`, `block`, `threads`, `theta`, `force_error`
            or `units`.
    """
    return _sum(masses, positions, True, {"softening": softening, "G": G, **settings})


def accelerations(
    masses: Any, positions: Any, softening: float = 0.0, G: float | None = None, **settings: Any
) -> Any:
    """The acceleration of each body, with the shape (n, 3). It takes what `potential` does."""
    return _sum(masses, positions, False, {"softening": softening, "G": G, **settings})


def accelerations_and_jerks(
    masses: Any,
    positions: Any,
    velocities: Any,
    softening: float = 0.0,
    G: float | None = None,
    **settings: Any,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each body's acceleration and its rate of change, as two NumPy arrays of the shape (n, 3).

    It takes what `potential` does, and sums as the integrator `hermite` does.
    """
    both = _core.jerks(
        as_input("masses", masses),
        as_input("positions", positions),
        as_input("velocities", velocities),
        _core.settings(None, {"softening": softening, "G": G, **settings}),
    )
    return both[:, 0].copy(), both[:, 1].copy()
