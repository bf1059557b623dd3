"""The effective conductivity of a labelled volume."""

import os
from collections.abc import Mapping
from typing import Any

from . import _core
from ._arrays import as_input


def conductivity(
    labels: Any,
    phases: Mapping[int, float] | None = None,
    axes: str = "",
    tolerance: float = 1e-4,
    **settings: Any,
) -> dict[str, Any]:
    """What `laplace conductivity --json` prints: `conductivity` and `tortuosity`, each by axis.

    Args:
        labels: Whole numbers of the shape (ny, nx) or (nz, ny, nx), or the path of a file of them.
        phases: Each label's conductivity. By default 0 does not conduct, and any other has 1.
        axes: Only these, as "x" or "xz".
        tolerance: As a share of the result.
        **settings: `device` or `threads`.
    """
    is_path = isinstance(labels, str | os.PathLike)
    return _core.conductivity(
        os.fsencode(labels) if is_path else as_input("labels", labels),
        {float(label): float(value) for label, value in (phases or {}).items()},
        axes,
        tolerance,
        _core.settings(None, settings),
    )
