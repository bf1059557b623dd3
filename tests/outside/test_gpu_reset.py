"""A driver that resets the GPU, played by a library in front of EGL."""

import subprocess

import pytest
from serving import LAPLACE, Page, Served

CAUSE = "the graphics driver has reset the GPU"
# Like NVIDIA's driver, it tells only a context that has asked to be told.
DRIVER = """
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define EGL_NO_X11
#include <EGL/egl.h>
#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

static int is_told;

EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext shared,
                            const EGLint* attributes) {
  is_told = 0;
  for (const EGLint* pair = attributes; *pair != EGL_NONE; pair += 2)
    is_told |= pair[1] == EGL_LOSE_CONTEXT_ON_RESET;
  if (is_told && access("cannot-tell", F_OK) == 0) return EGL_NO_CONTEXT;
  return REAL(eglCreateContext)(display, config, shared, attributes);
}

static unsigned get_error(void) {
  const unsigned context_lost = 0x0507;
  if (is_told && access("reset", F_OK) == 0) return context_lost;
  return ((unsigned (*)(void))REAL(eglGetProcAddress)("glGetError"))();
}

void (*eglGetProcAddress(const char* name))(void) {
  return strcmp(name, "glGetError") == 0 ? (void (*)(void))get_error
                                         : REAL(eglGetProcAddress)(name);
}
"""


@pytest.fixture(autouse=True)
def driver(tmp_path, monkeypatch):
    library = tmp_path / "driver.so"
    build = ["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-xc", "-", "-o", library]
    subprocess.run(build, input=DRIVER, text=True, check=True)
    monkeypatch.setenv("LD_PRELOAD", str(library))
    monkeypatch.chdir(tmp_path)


def laplace(arguments):
    return subprocess.run([LAPLACE, *arguments.split()], capture_output=True, text=True)


@pytest.mark.parametrize("what", ["heat --out a.png", "--lesson precision --out a_%d.png"])
def test_render_fails_and_writes_no_picture(tmp_path, what):
    (tmp_path / "reset").touch()
    result = laplace(f"render {what}")
    assert result.returncode == 3 and CAUSE in result.stderr
    assert not list(tmp_path.glob("*.png"))


def test_a_driver_that_cannot_report_a_reset_still_draws(tmp_path):
    (tmp_path / "cannot-tell").touch()
    assert laplace("render heat --out a.png").returncode == 0
    assert (tmp_path / "a.png").stat().st_size > 10_000


def test_the_window_saves_its_state_and_ends(tmp_path):
    with Served(tmp_path, "view heat --out kept --serve", status=3) as served:
        page = Page(served.url)
        page.until(lambda: page.pictures > 2)
        (tmp_path / "reset").touch()
        served.says(CAUSE)
        served.process.wait()
    (snapshot,) = (tmp_path / "kept").iterdir()
    assert f"saved kept/{snapshot.name}" in served.log.read_text()
    step = int(snapshot.stem.removeprefix("heat-step"))
    assert laplace(f"run {snapshot} --steps {step + 1} --out on").returncode == 0


def test_a_watched_run_goes_on_and_its_page_says_why_the_picture_is_gone(tmp_path):
    with Served(tmp_path, "run plummer --n 1000 --until 1e5 --no-snapshots --serve") as served:
        page = Page(served.url)
        page.until(lambda: page.pictures > 2)
        (tmp_path / "reset").touch()
        page.until(lambda: CAUSE in page.report.get("remark", ""))
        assert not page.report["has_picture"]
        progress = page.report["progress"]
        page.until(lambda: page.report["progress"] != progress)
