"""The OpenCL back end, on whatever device there is: PoCL in CI."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import laplace_sim as lp

pytestmark = [
    pytest.mark.opencl,
    pytest.mark.filterwarnings("ignore:the cells are too coarse"),
]
HELD = {"temperature": "1 + x - y"}
WALLS = [
    {"left": HELD, "right": {"flux": "y"}, "bottom": {"convection": 3, "ambient": "x"}},
    {"left": "periodic", "right": "periodic", "top": HELD},
    {"bottom": "periodic", "top": "periodic", "right": HELD},
    {"all": "periodic"},
]
POTENTIAL = """
// laplace: block=64
__kernel void potential(int n, __global const float4* bodies, float eps, __global float* phi) {
  __local float4 tile[64];
  const int i = get_global_id(0);
  const float4 body = bodies[min(i, n - 1)];
  float sum = 0;
  for (int first = 0; first < n; first += 64) {
    const int count = min(64, n - first);
    if (get_local_id(0) < count) tile[get_local_id(0)] = bodies[first + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < count; ++j) {
      const float4 apart = (float4)(tile[j].xyz - body.xyz, eps);
      if (first + j != i) sum += tile[j].w * rsqrt(dot(apart, apart));
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // second
  }
  if (i < n) phi[i] = -sum;
}
"""
FORCES = """
kernel void forces(int n, global const float4* bodies, float eps, global float4* out) {
  const int i = get_global_id(0);
  if (i >= n) return;
  float3 sum = 0;
  for (int j = 0; j < n; ++j) {
    const float3 apart = bodies[j].s012 - bodies[i].s012;
    const float inverse = rsqrt(dot(apart, apart) + eps * eps);
    if (j != i) sum += bodies[j].w * inverse * inverse * inverse * apart;
  }
  out[i] = (float4)(sum, 0);
}
"""
DIFFUSION = """
kernel void diffusion(int nx, int ny, float D, float dt, float dx, global const float* in,
                      global float* out) {
  const int x = get_global_id(0) + 1, y = get_global_id(1) + 1, row = nx + 2;
  if (x > nx || y > ny) return;
  const int i = y * row + x;
  out[i] = in[i] + D * dt / (dx * dx) * (in[i-1] + in[i+1] + in[i-row] + in[i+row] - 4 * in[i]);
}
"""


def written(name, text):
    Path(name).write_text(text)
    return name


def last_in(folder):
    return max(Path(folder).glob("snap*.h5"))


def on_both(heat, steps, **compute):
    scene = {"heat": {"initial": "sin(9 * x) + 0.3 * x"} | heat}
    precision = compute.pop("precision")
    pair = [
        lp.Simulation(scene, device="cpu", precision=precision),
        lp.Simulation(scene, device="opencl", precision=precision, **compute),
    ]
    for sim in pair:
        for count in steps:
            sim.step(count)
    return pair


def readings(sim):
    names = ("mean", "min", "max", "heat_flow", "probes", "stored_heat", "energy_balance")
    found = sim.diagnostics()
    return [found[name] for name in names]


@pytest.mark.parametrize("precision", ["single", "double"])
@pytest.mark.parametrize("walls", WALLS)
def test_fused_has_the_bits_of_the_cpu_on_any_grid(walls, precision):
    for cells in ([1, 5], [3, 2], [113, 1], [397, 71]):
        heat = {"cells": cells, "size": [1, 0.7], "walls": walls, "initial": "sin(9 * x * y)"}
        cpu, opencl = on_both(heat, [19, 1, 8], precision=precision, kernel="fused", block=32)
        assert np.array_equal(cpu.temperature, opencl.temperature), cells


@pytest.mark.parametrize("precision", ["single", "double"])
@pytest.mark.parametrize("cells", [[67], [37, 11], [9, 7, 5]])
def test_media_have_the_bits_and_the_readings_of_the_cpu(cells, precision):
    heat = {
        "cells": cells,
        "source": "x * cos(300 * t)",
        "walls": {
            "all": {"flux": "0.3 + x"},
            "left": {"temperature": "sin(90 * t)"},
            "right": {"convection": "5 + 99 * t", "ambient": 2},
        },
        "regions": [{"where": "x > 0.6", "conductivity": 3, "source": "sin(x - 50 * t)"}],
        "probes": [{"name": "p", "at": [0.4] * len(cells)}],
    }
    cpu, opencl = on_both(heat, [7, 5], precision=precision)
    assert np.array_equal(cpu.temperature, opencl.temperature)
    assert readings(cpu) == readings(opencl)


def test_a_source_that_is_not_finite_ends_the_run():
    heat = {"cells": [20, 20], "source": "log(1e-3 - t)"}
    with pytest.raises(RuntimeError, match="non-finite"):
        lp.Simulation({"heat": heat}, device="opencl").step(30)


@pytest.mark.parametrize("kernel", ["direct", "tiled", "registers"])
@pytest.mark.parametrize(("precision", "tolerance"), [("single", 2e-6), ("double", 1e-14)])
def test_forces_with_tracers_match_numpy(cloud, kernel, precision, tolerance):
    masses, positions, _ = cloud(777, tracers=300)
    apart = positions - positions[:, None]
    inverse = 1 / np.sqrt((apart**2).sum(axis=2) + 0.01)
    np.fill_diagonal(inverse, 0)
    how = {"softening": 0.1, "device": "opencl", "kernel": kernel, "precision": precision}
    assert lp.potential(masses, positions, **how) == pytest.approx(-inverse @ masses, rel=tolerance)
    expected = np.einsum("j,ij,ijk->ik", masses, inverse**3, apart)
    assert lp.accelerations(masses, positions, **how) == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("kernel", ["tiled", "registers"])
def test_gravity_resumes_exactly(kernel):
    whole = lp.Simulation("plummer", n=600, device="opencl", kernel=kernel, precision="single")
    whole.step(5)
    resumed = pickle.loads(pickle.dumps(whole))
    whole.step(6)
    for _ in range(3):
        resumed.step(2)
        resumed.diagnostics()
    assert np.array_equal(resumed.velocities, whole.velocities)
    assert resumed.diagnostics()["energy"] == whole.diagnostics()["energy"]


@pytest.mark.parametrize("scene", [["plummer", "--n", 700], ["heat", "--cells", "90x70"]])
def test_a_device_without_doubles_gives_the_same_snapshots(command, refusal, monkeypatch, scene):
    def run(out):
        command("run", *scene, device="opencl", precision="single", steps=12, out=out)

    run("with")
    monkeypatch.setenv("LAPLACE_OPENCL_NO_DOUBLE", "1")
    run("without")
    command("diff", "without", "with", rtol=0, atol=0)
    assert "no double precision" in refusal("run", *scene, device="opencl", precision="double")
    assert "single precision only" in command("info").stdout


def test_without_doubles_kilograms_far_from_the_origin_keep_their_accuracy(script, monkeypatch):
    monkeypatch.setenv("LAPLACE_OPENCL_NO_DOUBLE", "1")
    script("""
        import numpy as np
        random = np.random.default_rng(1)
        positions, masses = 3e20 + 1e16 * random.normal(size=(900, 3)), np.full(900, 2e40)
        exact = lp.potential(masses, positions, device="cpu")
        found = lp.potential(masses, positions, device="opencl", precision="single")
        assert np.abs(found / exact - 1).max() < 2e-6
    """)


def test_snapshots_move_between_back_ends(command):
    scene = ["heat", "--cells", "90x70"]
    command("run", *scene, device="cpu", steps=30, out="whole")
    command("run", *scene, device="cpu", steps=9, out="first")
    for before, device, steps, out in (
        ("first", "opencl", 20, "second"),
        ("second", "cpu", 30, "end"),
    ):
        report = command("run", last_in(before), "--json", device=device, steps=steps, out=out)
        assert report["device"].startswith(device)
    command("diff", last_in("end"), last_in("whole"), rtol=0, atol=0)


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["nafems-t4"], "does not run the steady method"),
        (["gray-scott"], "does not run heat with coupled fields"),
        (["core-collapse"], "does not run the integrator hermite"),
        (["stream"], "does not run external fields"),
        (["stability-map"], "does not run an ensemble"),
        (["plummer", "--kernel", "tree"], "does not run the tree"),
        (["plummer", "--kernel", "symmetric"], "has no OpenCL version"),
        (["plummer", "--kernel", "cpu-simd"], "does not run on device 'opencl'"),
        (["heat-3d", "--kernel", "fused"], "by OpenCL it steps only a 2D grid"),
    ],
)
def test_what_the_back_end_lacks_is_refused_by_name(refusal, words, reason):
    assert reason in refusal("run", *words, "--no-snapshots", device="opencl")


def test_verify_passes_and_names_what_it_skips(command):
    report = command("verify", "--json", device="opencl")
    assert report["passed"]
    assert {case["device"] for case in report["cases"]} == {"opencl:0"}
    assert {"name": "nafems-t4", "reason": "the steady method"} in report["skipped"]
    assert len(report["cases"]) > 10


@pytest.mark.parametrize(
    ("exercise", "text"), [("potential", POTENTIAL), ("diffusion", DIFFUSION)], ids=["p", "d"]
)
def test_a_right_file_passes_on_the_cpu_and_the_device(exercise, text):
    report = lp.check(exercise, written("mine.cl", text))
    assert report.passed, report
    assert report.ran_on == ["cpu", "opencl:0"]
    assert report.rate > 0


def test_a_file_that_the_cpu_cannot_read_is_judged_by_the_device():
    report = lp.check("forces", written("mine.cl", FORCES))
    assert report.passed, report
    assert report.ran_on == ["opencl:0"]
    assert "stops at line 7" in report.not_checked[0]
    unguarded = FORCES.replace("if (i >= n) return;", "")
    assert lp.check("forces", written("mine.cl", unguarded)).findings[0].kind == "out-of-bounds"


@pytest.mark.parametrize(
    ("right", "wrong", "kind", "line"),
    [
        ("barrier(CLK_LOCAL_MEM_FENCE);  // second", "", "race", None),
        ("if (i < n) phi", "phi", "out-of-bounds", 18),
        ("sum += tile", "sum += til", "compile", 14),
        ("float eps,", "int eps,", "compile", 3),
        ("__global float* phi", "float* phi", "compile", 3),
    ],
)
def test_mistakes_in_a_file_are_named(right, wrong, kind, line):
    report = lp.check("potential", written("mine.cl", POTENTIAL.replace(right, wrong)))
    assert report.findings[0].kind == kind, report
    assert line in (None, report.findings[0].line), report
    assert "__syncthreads" not in report.text


@pytest.mark.parametrize("text", [POTENTIAL, FORCES], ids=["potential", "forces"])
def test_a_file_moves_bodies(cloud, text):
    bodies = cloud(300, tracers=20)
    how = {"dt": 0.01, "softening": 0.1, "precision": "single"}
    own = lp.Simulation.from_bodies(*bodies, kernel=written("mine.cl", text), **how)
    usual = lp.Simulation.from_bodies(*bodies, device="cpu", **how)
    for sim in (own, usual):
        sim.step(5)
    assert own.diagnostics()["device"] == "opencl:0"
    assert own.velocities == pytest.approx(usual.velocities, abs=1e-6)
    assert own.diagnostics()["energy"] == pytest.approx(usual.diagnostics()["energy"], rel=1e-5)


@pytest.mark.parametrize("walls", WALLS[:2])
def test_a_file_steps_heat(walls):
    heat = {"cells": [50, 30], "size": [1, 0.6], "walls": walls}
    cpu, own = on_both(heat, [20], precision="single", kernel=written("mine.cl", DIFFUSION))
    assert own.temperature == pytest.approx(cpu.temperature, abs=3e-6)


def test_a_file_needs_a_device_of_its_language(refusal):
    written("mine.cl", DIFFUSION)
    written("mine.cu", lp.exercise("diffusion").solution)
    assert "mine.cu is CUDA" in refusal("run", "heat", kernel="mine.cu", device="opencl")
    assert "mine.cl is OpenCL" in refusal("run", "heat", kernel="mine.cl", device="cuda")
    assert "does not run CUDA source" in refusal("check", "diffusion", "mine.cu", device="opencl")


@pytest.mark.parametrize(
    ("head", "literal"),
    [("typedef float4 vec;", "(vec)("), ("#define vec float4", "(vec) ("), ("", "( float4 )(")],
)
def test_a_vector_may_be_written_through_another_name(head, literal):
    text = head + POTENTIAL.replace("(float4)(", literal)
    assert lp.check("potential", written("mine.cl", text)).ran_on == ["cpu", "opencl:0"]


def test_local_memory_as_a_parameter_is_checked_too():
    text = POTENTIAL.replace("block=64", "block=64 shared=1024").replace(
        ") {\n  __local float4 tile[64];", ",\n  __local float4* restrict tile) {"
    )
    report = lp.check("potential", written("mine.cl", text))
    assert (report.passed, report.ran_on) == (True, ["cpu", "opencl:0"]), report
    for right, wrong, kind in [
        ("barrier(CLK_LOCAL_MEM_FENCE);  // second", "", "race"),
        ("shared=1024", "shared=256", "out-of-bounds"),
    ]:
        report = lp.check("potential", written("mine.cl", text.replace(right, wrong)))
        assert report.findings[0].kind == kind, report


def test_a_barrier_with_the_wrong_fence_does_not_count_as_checked():
    report = lp.check("potential", written("mine.cl", POTENTIAL.replace("CLK_LOCAL", "CLK_GLOBAL")))
    assert "line 11 lacks CLK_LOCAL_MEM_FENCE" in report.not_checked[0]


def test_a_required_block_is_named():
    text = POTENTIAL.replace("void", "__attribute__((reqd_work_group_size(32, 1, 1))) void")
    assert "block=32" in lp.check("potential", written("mine.cl", text)).text


def test_a_forked_child_is_told_to_spawn(script):
    script(
        """
import os
lp.potential([1, 1], [[0, 0, 0], [1, 0, 0]], device="opencl")
if os.fork() == 0:
    try:
        lp.potential([1, 1], [[0, 0, 0], [1, 0, 0]], device="opencl")
    except RuntimeError as error:
        os._exit(0 if "spawn" in str(error) else 2)
    os._exit(1)
assert os.wait()[1] == 0
"""
    )
