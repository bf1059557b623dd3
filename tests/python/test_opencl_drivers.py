"""OpenCL drivers that are missing or broken, and Oclgrind: a strict and small GPU."""

import shutil
import subprocess
from pathlib import Path

import pytest

import laplace_sim as lp

OCLGRIND = next(Path("/usr/lib").glob("oclgrind/liboclgrind-rt-icd.so"), None)
SMALL = ["--steps", 9, "--no-snapshots"]


@pytest.fixture
def driver(monkeypatch):
    """Makes that library the only driver, on a machine with no CUDA."""

    def install(library):
        Path("vendors").mkdir()
        Path("vendors/only.icd").write_text(f"{Path(library).absolute()}\n")
        monkeypatch.setenv("OCL_ICD_VENDORS", str(Path("vendors").absolute()))
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")

    if "opencl:0" not in lp.devices():
        pytest.skip("there is no OpenCL")
    return install


@pytest.fixture
def oclgrind(driver, monkeypatch):
    if OCLGRIND is None:
        pytest.skip("there is no Oclgrind")
    driver(OCLGRIND)
    for name in ("DATA_RACES", "UNIFORM_WRITES", "CHECK_API"):
        monkeypatch.setenv(f"OCLGRIND_{name}", "1")
    monkeypatch.setenv("OCLGRIND_LOG", str(Path("oclgrind.log").absolute()))


def test_the_program_starts_with_no_opencl_library(command, refusal, monkeypatch):
    Path("libOpenCL.so.1").write_text("not a library")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(Path.cwd()), prepend=":")
    assert "there is no OpenCL library" in command("info").stdout
    assert "there is no OpenCL library" in refusal("run", "plummer", device="opencl")
    command("run", "plummer", *SMALL)


@pytest.mark.skipif(shutil.which("cc") is None, reason="there is no C compiler")
def test_a_driver_that_crashes_gives_a_message(driver, command, refusal):
    source = "__attribute__((constructor)) void start(void) { __builtin_trap(); }"
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-xc", "-", "-o", "bad.so"], input=source.encode(), check=True
    )
    driver("bad.so")
    assert "an OpenCL driver crashed" in command("info").stdout
    assert "an OpenCL driver crashed" in refusal("run", "plummer", device="opencl")
    assert command("run", "plummer", *SMALL, "--json")["device"] == "cpu"
    assert "an OpenCL driver crashed" in command("run", "plummer", *SMALL).stderr


def test_a_driver_that_is_missing_gives_a_message(driver, refusal):
    driver("gone.so")
    assert "none would load" in refusal("run", "plummer", device="opencl")


@pytest.mark.parametrize(
    "words",
    [
        *(["plummer", "--n", 270, "--steps", 1, "--kernel", k] for k in ("direct", "tiled")),
        ["plummer", "--n", 530, "--steps", 1, "--kernel", "registers", "--block", 32],
        *(["heat", "--cells", "45x21", "--steps", 2, "--kernel", k] for k in ("strided", "tiled")),
        ["heat", "--cells", "45x21", "--steps", 2, "--kernel", "direct"],
        ["heat", "--cells", "250x44", "--steps", 9, "--block", 32],
        ["heat", "--cells", "7x5", "--steps", 9, "--block", 32, "--set", "heat.walls.all=periodic"],
        ["heat-3d", "--cells", "9x7x5", "--steps", 2],
    ],
    ids=lambda words: "-".join(map(str, words)),
)
@pytest.mark.parametrize("has_double", [True, False])
def test_the_kernels_are_clean_under_oclgrind(oclgrind, command, monkeypatch, words, has_double):
    if not has_double:
        monkeypatch.setenv("LAPLACE_OPENCL_NO_DOUBLE", "1")
    how = {"precision": "double" if has_double else "single"}
    assert command("run", *words, "--json", device="opencl", out="a", **how)["device"] == "opencl:0"
    assert Path("oclgrind.log").read_text() == ""
    command("run", *words[:5], *words[7:] * ("--set" in words), device="cpu", out="b", **how)
    command("diff", "a", "b", scale=1e-5)


def test_oclgrind_would_notice_a_race(oclgrind, command):
    Path("race.cl").write_text(
        "kernel void potential(int n, global const float4* b, float eps, global float* phi) {"
        "  phi[0] = b[get_global_id(0) % n].s0; }"
    )
    command("check", "potential", "race.cl", status=1)
    assert "data race" in Path("oclgrind.log").read_text()


def test_a_batch_run_keeps_to_the_cpu_and_mentions_the_gpu(oclgrind, command, monkeypatch):
    assert command("run", "plummer", *SMALL, "--json")["device"] == "cpu"
    assert "could run on Oclgrind" in command("run", "plummer", *SMALL).stderr
    assert "Oclgrind" not in command("run", "nafems-t4", "--no-snapshots").stderr
    monkeypatch.setenv("LAPLACE_OPENCL_NO_DOUBLE", "1")
    assert "opencl --precision single" in command("run", "plummer", *SMALL).stderr


def test_a_small_devices_limits_are_kept(oclgrind, command, refusal, monkeypatch):
    monkeypatch.setenv("OCLGRIND_MAX_WGSIZE", "64")
    monkeypatch.setenv("OCLGRIND_LOCAL_MEM_SIZE", "8192")
    monkeypatch.setenv("OCLGRIND_GLOBAL_MEM_SIZE", "4000000")
    heat = ["run", "heat", *SMALL, "--device", "opencl", "--cells"]
    assert command(*heat, "40x9", "--json")["block"] == 64
    assert command(*heat, "40x9", "--json", kernel="tiled")["block"] == "32x2"
    assert Path("oclgrind.log").read_text() == ""
    assert "it allows 64 threads" in refusal(*heat, "40x9", block=128)
    assert "use a smaller size" in refusal(*heat, "2000x2000")
