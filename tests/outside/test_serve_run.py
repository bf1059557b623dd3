"""laplace run --serve."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from serving import LAPLACE, Page, Served

HAS_GRAPHICS = os.environ.get("LAPLACE_GRAPHICS", "1") == "1"
# Each takes a few seconds, so that the page is open for most of it.
RUNS = {
    "leapfrog": "plummer --n 3000 --steps 300 --every 130",
    "tree": "plummer --n 5000 --force-error 1e-3 --kernel cpu-tree --steps 200 --every 90",
    "block steps": "hernquist --n 2000 --kernel cpu-tree --set gravity.integrator=block-leapfrog"
    " --steps 120 --every 50",
    "hermite": "core-collapse --n 512 --until 10 --threads 1",
    "planets": "outer-solar-system --set gravity.integrator=wisdom-holman --steps 6000000"
    " --every 2500000",
    "heat": "heat --cells 600x600 --steps 24000 --every 9000",
    "fields": "gray-scott --steps 8000 --every 3100",
    "melting": "freezing --steps 1000",
    "steady": "nafems-t4 --cells 600x1000",
}


def files_in(folder):
    """run.json has the wall time."""
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name != "run.json"}


def watch_and_compare(folder, arguments, launcher=()):
    plain = [*launcher, LAPLACE, "run", *arguments.split(), "--out", "plain"]
    subprocess.run(plain, cwd=folder, check=True)
    with Served(folder, f"run {arguments} --out watched --serve", launcher) as served:
        page = Page(served.url)
        page.until(lambda: page.report.get("ended"))
        page.link.close()
        assert served.process.wait() == 0
    assert page.report["done"] == 1 and page.report["progress"].startswith("finished")
    assert page.report["readings"]
    assert files_in(folder / "watched") == files_in(folder / "plain")
    return page


@pytest.mark.parametrize("name", RUNS)
def test_watching_changes_no_byte(tmp_path, name):
    watch_and_compare(tmp_path, RUNS[name])


@pytest.mark.parametrize(
    "arguments", [RUNS["leapfrog"], RUNS["heat"], RUNS["tree"] + " --set compute.divide=true"]
)
def test_the_first_of_several_ranks_serves(tmp_path, monkeypatch, arguments):
    if not shutil.which("mpirun") or b'"mpi": false' in subprocess.check_output(
        [LAPLACE, "info", "--json"]
    ):
        pytest.skip("there is no MPI")
    for name in ["ALLOW_RUN_AS_ROOT", "ALLOW_RUN_AS_ROOT_CONFIRM", "MCA_rmaps_base_oversubscribe"]:
        monkeypatch.setenv(f"OMPI_{name}", "1")
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")  # Open MPI leaks
    page = watch_and_compare(tmp_path, arguments + " --threads 1", ["mpirun", "-n", "2"])
    assert ("no rank holds" in page.report.get("remark", "")) == (arguments != RUNS["leapfrog"])


def test_the_page_has_progress_diagnostics_and_the_picture(tmp_path):
    with Served(tmp_path, "run plummer --n 1000 --until 1e5 --no-snapshots --serve") as served:
        drivers = re.compile(r"libEGL_|_dri\.so")
        mapped = Path(f"/proc/{served.process.pid}/maps")
        served.says("ssh -L")
        assert not drivers.search(mapped.read_text()), "OpenGL waits for a page"

        page = Page(served.viewer_url)
        page.until(lambda: "readings" in page.report and "left" in page.report["progress"])
        assert re.search(r"step \d+ of \d+", page.report["progress"])
        assert float(dict(page.report["readings"])["energy"]) == pytest.approx(-0.25, abs=0.02)
        if HAS_GRAPHICS:
            page.until(lambda: page.pictures > 2 and page.picture.convert("L").getextrema()[1] > 99)
            assert drivers.search(mapped.read_text())
        else:
            page.until(lambda: "no graphics" in page.report.get("remark", ""))
            assert page.picture is None
