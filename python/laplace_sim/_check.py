"""Checking a solution to an exercise."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from typing import Any

from . import _core
from ._function_check import Trial


@dataclass(frozen=True)
class Finding:
    """A mistake, or a piece of advice."""

    kind: str
    line: int | None
    message: str
    hint: str


@dataclass(frozen=True, repr=False)
class Report:
    """What `laplace check --json` gives. It prints as the command's text, and is true if it passed.

    `passed` is None if nothing here could run the solution, and `not_checked` then says why.
    """

    exercise: str
    subject: str
    passed: bool | None
    findings: list[Finding]
    advice: list[Finding]
    not_checked: list[str]
    ran_on: list[str]
    cases: int
    printed: str
    rate: float | None
    timing: dict[str, Any] | None
    text: str

    def __bool__(self) -> bool:
        return bool(self.passed)

    def __repr__(self) -> str:
        return self.text.rstrip()


def check(
    exercise: str | PathLike[str],
    solution: Callable[..., Any] | str | PathLike[str],
    *,
    device: str = "auto",
    host: bool = False,
    block: int | tuple[int, int] | None = None,
    to_device: Callable[[Any], Any] | None = None,
    timeout: float | None = None,
) -> Report:
    """Checks a solution, and times it.

    Args:
        exercise: A built-in name, or a lecturer's .toml file.
        solution: CUDA source, the path of a .cu or .cl file, a Numba kernel, a `cupy.RawKernel`,
            or a function. A function or a Numba kernel takes the arguments of the CUDA kernel, or
            those that it names. It fills the outputs, or returns them.
        device: "cpu" leaves the GPU out, for source. Or "cuda:1".
        host: The source has a host function that launches its kernel.
        block: For a Numba or CuPy kernel, which gets a thread for each element.
        to_device: It is applied to each array before a function is called and timed, such as
            `cupy.asarray`. Without it a function gets NumPy arrays.
        timeout: Seconds that a run of source may take. A function runs in this process, unwatched:
            only its answers are checked, and only Ctrl-C stops it.
    """
    where = _core.settings({"compute.device": device}, None)
    seconds = None if timeout is None else float(timeout)
    if isinstance(solution, str | PathLike):
        if block is not None or to_device is not None:
            raise ValueError(
                "block and to_device are not for CUDA source: write `// laplace: block=128` in it"
            )
        is_source = isinstance(solution, str) and ("\n" in solution or "{" in solution)
        file, source = ("cell.cu", os.fspath(solution)) if is_source else (solution, None)
        facts, text = _core.check_source(exercise, file, source, bool(host), where, seconds)
    else:
        if host:
            raise ValueError("host is for CUDA source")
        trial = Trial(_core.exercise(exercise), solution, block, to_device)
        facts, text = _core.check_function(
            exercise, trial, trial.label, trial.source, where, seconds
        )
    for key in ("findings", "advice"):
        facts[key] = [Finding(**finding) for finding in facts[key]]
    return Report(**facts, text=text)
