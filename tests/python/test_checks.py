"""assert_close and check."""

from pathlib import Path

import numpy as np
import pytest

import laplace_sim as lp


def test_assert_close_fails_with_the_report_of_diff(command):
    double, single = (lp.Simulation("plummer", n=50, precision=p) for p in ("double", "single"))
    double.run(steps=5, out="double")
    single.run(steps=5, out="single")
    for found in (single, "single", Path("single/snap_000001.h5")):
        lp.testing.assert_close(found, "double", scale=1e-5)
    with pytest.raises(AssertionError) as raised:
        lp.testing.assert_close("single", "double", scale=1e-12)
    assert f"{raised.value}\n" == command("diff", "single", "double", scale=1e-12, status=1).stdout
    with pytest.raises(AssertionError, match="FAIL .*Velocities"):
        lp.testing.assert_close(single, double, scale=1e-5, tol={"Velocities": {"scale": 0}})
    with pytest.raises(ValueError, match="must be a finite number"):
        lp.testing.assert_close(single, double, atol=np.nan)
    with pytest.raises(ValueError, match="nowhere"):
        lp.testing.assert_close(single, "nowhere")


def inverse_distances(bodies, eps):
    offsets = bodies[:, None, :3].astype(float) - bodies[None, :, :3]
    inverse = ((offsets**2).sum(-1) + float(eps) ** 2) ** -0.5
    np.fill_diagonal(inverse, 0)
    return inverse


def returns_it(bodies, eps):
    return -inverse_distances(bodies, eps) @ bodies[:, 3]


def fills_it(count, points, softening, result):
    result[:count] = returns_it(points, softening)


def diffuses(D, dt, dx, in_, out):
    around = in_[1:-1, :-2] + in_[1:-1, 2:] + in_[:-2, 1:-1] + in_[2:, 1:-1]
    out[1:-1, 1:-1] = in_[1:-1, 1:-1] + D * dt / dx**2 * (around - 4 * in_[1:-1, 1:-1])


@pytest.mark.parametrize(
    ("exercise", "function"),
    [
        ("potential", returns_it),
        ("potential", fills_it),
        ("diffusion", diffuses),
        ("vector-add", lambda a, b: a + b),
        ("reduction", lambda values: values.sum(dtype=float)),
        ("histogram", lambda values: np.bincount(values, minlength=256)),
    ],
)
def test_a_right_function_passes_and_is_timed(exercise, function):
    report = lp.check(exercise, function, device="cpu", timeout=0.5)
    assert report.passed is True, report
    assert report.rate > 0
    assert "PASSED" in repr(report)


def raises(bodies):
    return bodies[len(bodies)]


def adds_to_rubbish(bodies, eps, phi):
    phi += returns_it(bodies, eps)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda bodies, eps: -returns_it(bodies, eps), "sign"),
        (lambda bodies, eps: returns_it(bodies, eps) * np.nan, "phi"),
        (lambda bodies: bodies, "has the shape"),
        (lambda bodies: (bodies, bodies), "2 arrays"),
        (lambda phi: None, "written"),
        (adds_to_rubbish, "rubbish"),
        (raises, "bodies[len(bodies)]"),
    ],
)
def test_a_wrong_function_is_told_why(function, words):
    report = lp.check("potential", function)
    assert report.passed is False
    assert not report
    assert report.rate is None
    assert words in report.text


def test_a_function_of_other_arguments_is_refused():
    with pytest.raises(ValueError, match=r"the exercise has \(n, bodies, eps, phi\)"):
        lp.check("potential", lambda x: x)


def test_ctrl_c_in_a_function_is_no_finding():
    def interrupted(bodies):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lp.check("potential", interrupted)


def test_source_gets_the_commands_findings(command):
    source = lp.exercise("vector-add").solution.replace("i < n", "i <= n")
    Path("mine.cu").write_text(source)
    expected = command("check", "vector-add", "mine.cu", "--json", device="cpu", status=1)
    for solution in (source, "mine.cu", Path("mine.cu")):
        report = lp.check("vector-add", solution, device="cpu")
        assert [vars(finding) for finding in report.findings] == expected["findings"]


def test_right_source_passes(device):
    report = lp.check("potential", lp.exercise("potential").solution, device=device)
    assert report.passed, report
    assert (report.rate is not None) == (device == "cuda")


def test_without_a_compiler_it_says_what_it_left_out(monkeypatch, device):
    monkeypatch.setenv("PATH", "/nowhere")
    report = lp.check("potential", lp.exercise("potential").solution, device=device)
    if "cpu" in report.ran_on:
        pytest.skip("conda's compiler is found without PATH")
    assert report.passed is (True if device == "cuda" else None)
    assert "g++" in report.not_checked[0]


NUMBA_KERNEL = """
    from numba import cuda

    @cuda.jit
    def add(a, b, c):
        i = cuda.grid(1)
        if i < len(c) - {missed}:
            c[i] = a[i] + b[i]

    report = lp.check("vector-add", add, block=32, timeout={seconds})
    assert report.passed is {passes} and (report.rate is not None) is {passes}, report
    assert all(finding.kind != "crash" for finding in report.findings), report
    print(report)
    """


@pytest.mark.parametrize("missed", [0, 1])
def test_a_numba_kernel_is_launched(script, monkeypatch, missed, device):
    pytest.importorskip("numba")
    monkeypatch.setenv("NUMBA_ENABLE_CUDASIM", "1" if device == "cpu" else "0")
    seconds = 0.01 if device == "cpu" else 20
    script(NUMBA_KERNEL.format(missed=missed, seconds=seconds, passes=not missed))


@pytest.mark.gpu
def test_cupy_is_checked_as_a_kernel_and_as_a_function():
    cupy = pytest.importorskip("cupy")
    source = lp.exercise("potential").solution.replace("__global__", 'extern "C" __global__')
    report = lp.check("potential", cupy.RawKernel(source, "potential"))
    assert report.passed, report
    assert [other["role"] for other in report.timing["beside"]] == ["baseline", "best", "limit"]
    assert lp.check("vector-add", lambda a, b: a + b, to_device=cupy.asarray).passed
    assert not lp.check("vector-add", lambda a, b: a - b, to_device=cupy.asarray).passed
