import json
import subprocess
import sys
import textwrap
from functools import partialmethod
from pathlib import Path

import numpy as np
import pytest

import laplace_sim as lp

PROGRAM = Path(lp.__file__).with_name("laplace")


def pytest_configure(config):
    config.addinivalue_line("markers", "gpu: needs an NVIDIA GPU")
    config.addinivalue_line("markers", "opencl: needs an OpenCL device")
    config.addinivalue_line("markers", "many_steps: of so few cells that a GPU would take minutes")


def pytest_collection_modifyitems(items):
    def is_too_slow(item):
        return item.get_closest_marker("gpu") and item.get_closest_marker("many_steps")

    items[:] = [item for item in items if not is_too_slow(item)]


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and "cuda:0" not in lp.devices():
        pytest.skip("there is no GPU")
    if item.get_closest_marker("opencl") and "opencl:0" not in lp.devices():
        pytest.skip("there is no OpenCL device")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def device(request):
    return request.param


@pytest.fixture
def command():
    """Runs `laplace` with these words, and keywords as flags."""

    def run(*words, status=0, **flags):
        line = [str(word) for word in words]
        for flag, value in flags.items():
            line += [f"--{flag}", str(value)]
        result = subprocess.run([PROGRAM, *line], capture_output=True, text=True)
        assert result.returncode == status, result.stderr
        return json.loads(result.stdout) if "--json" in line else result

    return run


@pytest.fixture
def refusal(command):
    """The message with which the command refuses."""
    return lambda *words, **flags: (
        command(*words, status=2, **flags).stderr.rpartition("error: ")[2].strip()
    )


@pytest.fixture
def script():
    """Runs Python in a process of its own."""

    def run(text):
        source = "import laplace_sim as lp\n" + textwrap.dedent(text)
        result = subprocess.run(
            [sys.executable, "-c", source], capture_output=True, text=True, timeout=120
        )
        assert result.returncode == 0, result.stderr
        return result

    return run


@pytest.fixture
def cloud():
    """Masses, positions and velocities, which are also written to cloud.csv."""

    def make(n=50, tracers=0):
        random = np.random.default_rng(n)
        masses = random.uniform(0.5, 1.5, n) / n
        masses[random.permutation(n)[:tracers]] = 0
        positions, velocities = random.normal(size=(n, 3)), random.normal(0, 0.3, (n, 3))
        table = np.column_stack([masses, positions, velocities])
        np.savetxt("cloud.csv", table, "%.17g", ",", header="m,x,y,z,vx,vy,vz", comments="")
        return masses, positions, velocities

    return make


@pytest.fixture
def on_each_device(device, monkeypatch):
    """Makes that device the default of every Simulation in the test."""
    monkeypatch.setattr(
        lp.Simulation, "__init__", partialmethod(lp.Simulation.__init__, device=device)
    )
