"""The coupled fields of a simulation."""

from collections.abc import Iterator, Mapping
from typing import Any

from . import _core
from ._arrays import Floats, as_input


class Fields(Mapping[str, Floats]):
    """Each field's present values, as a read-only copy. Assigning a whole array changes it."""

    def __init__(self, simulation: _core.Simulation) -> None:
        self._simulation = simulation
        self._names: list[str] = simulation.describe()["fields"]

    def __getitem__(self, name: str) -> Floats:
        self._require(name)
        values = self._simulation.read(name)
        values.flags.writeable = False
        return values

    def __setitem__(self, name: str, values: Any) -> None:
        self._require(name)
        self._simulation.assign(name, as_input(name, values))

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<Fields {', '.join(self._names)}>"

    def _require(self, name: str) -> None:
        if name not in self._names:
            raise KeyError(f"no field is called {name!r}: there are {self._names}")
