"""The class Simulation."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats, as_input
from ._fields import Fields
from ._picture import Picture, draw
from ._tables import Columns, columns_of

if TYPE_CHECKING:
    from ._widget import Player

_PICKLE_FORMAT = 1


def _whole(name: str, count: Any) -> int:
    """1e6 counts as a whole number too."""
    if not abs(count) < 2**62 or count != int(count):
        raise ValueError(f"{name} must be a whole number up to 1e15, not {count!r}")
    return int(count)


class Simulation:
    """Bodies under gravity, or heat in a grid. Its results have the same bits as `laplace run`.

    Args:
        source: A built-in scene's name; the path of a scene, a file of bodies, a snapshot or a
            run's folder; or a scene as a dict.
        set: Scene keys and their values, as for `--set`: `{"gravity.seed": 3}`.
        **settings: The keys of [gravity], [heat], [time], [compute] and [output] without their
            table, such as `n`, `cells`, `dt`, `softening`, `kernel`, `precision` and `device`.
            `laplace_sim.scene_keys()` describes them.

    Raises:
        ValueError: For bad input, here and in every method.
        RuntimeError: If the work fails on the way.
    """

    __slots__ = ("__weakref__", "_own")

    def __init__(
        self,
        source: str | PathLike[str] | Mapping[str, Any],
        *,
        set: Mapping[str, Any] | None = None,
        **settings: Any,
    ) -> None:
        if isinstance(source, Mapping):
            self._own = _core.Simulation.from_scene(source, _core.settings(set, settings))
        else:
            self._own = _core.Simulation.open(source, _core.settings(set, settings))

    @classmethod
    def _around(cls, own: _core.Simulation) -> Self:
        simulation = cls.__new__(cls)
        simulation._own = own
        return simulation

    @classmethod
    def from_bodies(
        cls,
        masses: Any,
        positions: Any,
        velocities: Any = None,
        *,
        radii: Any = None,
        names: Sequence[str] | None = None,
        set: Mapping[str, Any] | None = None,
        **settings: Any,
    ) -> Self:
        """Starts from copies of arrays: (n,) masses, and (n, 3) positions and velocities.

        One number may stand for all masses. With no velocities, the bodies are at rest. Collisions
        need (n,) radii.
        """
        return cls._around(
            _core.Simulation.from_bodies(
                as_input("masses", masses),
                as_input("positions", positions),
                None if velocities is None else as_input("velocities", velocities),
                None if radii is None else as_input("radii", radii),
                [] if names is None else [str(name) for name in names],
                _core.settings(set, settings),
            )
        )

    @classmethod
    def from_grid(
        cls, temperature: Any, *, set: Mapping[str, Any] | None = None, **settings: Any
    ) -> Self:
        """Starts from a copy of the temperatures: (nx,), (ny, nx) or (nz, ny, nx).

        Index 0 is the lowest x, y or z. `size` has the lengths in the order x, y, z, and is 1 each
        way unless it is given.
        """
        grid = as_input("temperature", temperature)
        return cls._around(_core.Simulation.from_grid(grid, _core.settings(set, settings)))

    def step(self, count: int = 1, *, progress: bool = True) -> None:
        """Takes that many more steps, whatever the scene's end."""
        self._own.step(_whole("count", count), bool(progress))

    def run(
        self,
        until: float | None = None,
        *,
        steps: int | None = None,
        out: str | PathLike[str] | None = None,
        stop: Callable[[Self], object] | None = None,
        stop_every: int = 1,
        overwrite: bool = False,
        resume: bool = False,
        snapshots: bool = True,
        progress: bool = True,
        **settings: Any,
    ) -> None:
        """Runs to the time `until`, to the step numbered `steps`, or else to the scene's end.

        Ctrl-C stops it at a whole step, from which it can go on.

        Args:
            out: A folder, which gets what `laplace run` writes. Without it nothing is written.
            stop: It is called with the simulation at the start and after every `stop_every` steps,
                and the run ends once it is true. It may read the simulation, but not change it.
            overwrite: Replaces a run in the folder.
            resume: Goes on from the newest state in the folder, if there is one.
            snapshots: If false, the folder gets only the diagnostics and checkpoints.
            progress: Shows a line on stderr once the run has taken two seconds.
            **settings: They are first passed to `set`, such as `every=100`.
        """
        if settings:
            self.set(**settings)
        self._own.run(
            None if until is None else float(until),
            None if steps is None else _whole("steps", steps),
            out,
            bool(overwrite),
            bool(resume),
            bool(snapshots),
            None if stop is None else lambda: stop(self),
            _whole("stop_every", stop_every),
            bool(progress),
        )

    def set(self, set: Mapping[str, Any] | None = None, **settings: Any) -> None:
        """Changes settings and keeps the state: `sim.set(kernel="tiled", dt=0.001)`."""
        self._own.change(_core.settings(set, settings))

    @property
    def time(self) -> float:
        """The simulated time. Another thread may read it during a run."""
        return self._own.time

    @property
    def steps(self) -> int:
        """How many steps have been taken. Another thread may read it during a run."""
        return self._own.steps

    @property
    def dt(self) -> float:
        """The step; for an integrator that chooses its own, the first."""
        return float(self._own.describe()["dt"])

    def _read(self, name: str) -> Floats:
        self._require(name)
        try:
            values = self._own.read(name)
        except ValueError:
            self._explain_missing(name)
            raise
        values.flags.writeable = False
        return values

    def _require(self, name: str) -> None:
        of_heat = ("temperature", "centres", "fields", "flux", "liquid", "peak")
        if (name in of_heat) != (self._own.axes > 0):
            problem = "heat" if self._own.axes else "gravity"
            raise _NoSuchArray(f"this {problem} simulation has no {name}")

    def _explain_missing(self, name: str) -> None:
        facts = self._own.describe()
        if facts["fields"]:
            raise _NoSuchArray(f"this simulation has coupled fields, and no {name}: see `fields`")
        if name == "liquid" and not facts["melts"]:
            raise _NoSuchArray("nothing in this simulation melts")
        if name == "peak" and not facts["stores_peak"]:
            raise _NoSuchArray('the peak is kept only with outputs=["peak"]')

    @property
    def masses(self) -> Floats:
        """(n,). Like the other arrays it is a read-only copy: assign a whole array to change it."""
        return self._read("masses")

    @masses.setter
    def masses(self, values: Any) -> None:
        self._own.assign("masses", as_input("masses", values))

    @property
    def positions(self) -> Floats:
        """(n, 3), in the order of the input."""
        return self._read("positions")

    @positions.setter
    def positions(self, values: Any) -> None:
        self._own.assign("positions", as_input("positions", values))

    @property
    def velocities(self) -> Floats:
        """(n, 3), at the same time as the positions."""
        return self._read("velocities")

    @velocities.setter
    def velocities(self, values: Any) -> None:
        self._own.assign("velocities", as_input("velocities", values))

    @property
    def radii(self) -> Floats:
        """(n,), for collisions; 0 if the bodies have none."""
        return self._read("radii")

    @radii.setter
    def radii(self, values: Any) -> None:
        self._own.assign("radii", as_input("radii", values))

    @property
    def events(self) -> Columns:
        """The mergers and escapes so far, as the columns of events.csv.

        An escaper hits no other body, so its `other` is None.
        """
        self._require("events")
        return columns_of(
            self._own.events(),
            {"step": int, "event": str, "id": int, "other": lambda id: int(id) if id else None},
        )

    @property
    def potentials(self) -> Floats:
        """(n,): the potential at each body."""
        return self._read("potentials")

    @property
    def elements(self) -> dict[str, Floats]:
        """Each body's osculating orbit about the first, whose own values are 0.

        The keys are those of a scene, from `a` to `mean_anomaly`. Angles are in degrees.
        """
        names = ("a", "e", "inclination", "node", "periapsis", "mean_anomaly")
        return dict(zip(names, self._read("elements").T, strict=True))

    @property
    def ids(self) -> NDArray[np.uint64]:
        """(n,): the bodies' ids, as in a snapshot."""
        self._require("ids")
        ids = np.array(self._own.labels()[0], np.uint64)
        ids.flags.writeable = False
        return ids

    @property
    def names(self) -> tuple[str, ...]:
        """The bodies' names; empty if they have none."""
        self._require("names")
        return tuple(self._own.labels()[1])

    @property
    def temperature(self) -> Floats:
        """(nx,), (ny, nx) or (nz, ny, nx), as in a snapshot. A steady scene is solved for it."""
        return self._read("temperature")

    @temperature.setter
    def temperature(self, values: Any) -> None:
        self._own.assign("temperature", as_input("temperature", values))

    @property
    def fields(self) -> Fields:
        """The coupled fields, by name: read `sim.fields["u"]`, or assign a whole array to it."""
        self._require("fields")
        return Fields(self._own)

    @property
    def flux(self) -> Floats:
        """The heat conducted along x, y and z, in W/m²: one array like `temperature` for each."""
        return self._read("flux")

    @property
    def liquid(self) -> Floats:
        """The share of each cell that has melted."""
        return self._read("liquid")

    @property
    def peak(self) -> Floats:
        """Each cell's highest temperature so far. It needs `outputs=["peak"]`."""
        return self._read("peak")

    @property
    def centres(self) -> tuple[Floats, ...]:
        """The centres of the cells along x, y and z, for as many axes as the grid has."""
        self._require("centres")
        return tuple(self._own.read(name) for name in "xyz"[: self._own.axes])

    @property
    def scene(self) -> dict[str, Any]:
        """A copy of the settings, with the dt, kernel and device that were chosen."""
        return tomllib.loads(self._own.scene_text())

    @property
    def kernels(self) -> list[str]:
        """The kernels that can run it on this machine."""
        return self._own.kernels()

    def diagnostics(self) -> dict[str, Any]:
        """What `laplace run --json` prints. The timings are of the last `step` or `run`."""
        return self._own.diagnostics()

    def save(self, file: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Writes a snapshot, from which `Simulation(file)` goes on exactly.

        A name that ends in .csv or .txt gets a table, as from `laplace export`.
        """
        self._own.save(file, bool(overwrite))

    def picture(self, width: int = 640, height: int = 480) -> Picture:
        """Draws it, with no need of a display. The scene's [view] sets its look."""
        return draw(self._own, _core.Sketcher(width, height, False))

    def widget(
        self, width: int = 640, height: int = 480, *, steps_per_frame: int | None = None
    ) -> "Player":
        """Plays it live in a notebook, with a choice of kernel and block, and their timing.

        It needs the package anywidget, which `laplace-sim[notebook]` brings.
        """
        from ._widget import Player

        steps = self._own.steps_per_frame() if steps_per_frame is None else steps_per_frame
        return Player(self._own, _core.Sketcher(width, height, True), _whole("steps", steps))

    def copy(self) -> Self:
        """An independent simulation that goes on exactly as this one would."""
        return self._around(self._own.copy())

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.copy()

    def __getstate__(self) -> tuple[int, tuple[bytes, bytes, bytes, bool]]:
        return _PICKLE_FORMAT, self._own.pack()

    def __setstate__(self, state: tuple[int, tuple[bytes, bytes, bytes, bool]]) -> None:
        if state[0] > _PICKLE_FORMAT:
            raise ValueError("a newer Laplace has pickled this simulation")
        self._own = _core.Simulation.unpack(*state[1])

    def __repr__(self) -> str:
        facts = self._own.describe()
        return (
            f"<Simulation {facts['title']!r}: {facts['size']}, t = {self.time:.6g}, "
            f"step {self.steps}, {facts['kernel']} on {facts['device']}>"
        )

    def _repr_png_(self) -> bytes:
        return self.picture().png

    def _repr_html_(self) -> str:
        return self.picture()._repr_html_()


class _NoSuchArray(AttributeError, ValueError):
    """Heat has no positions, for one. `hasattr` and inspectors expect the first of these."""
