"""What `cmake --install` leaves, used as a user's shell would."""

import gzip
import os
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ["LAPLACE"]).parent
COMMANDS = ["view", "run", "potential", "export", "conductivity", "diff", "bench"]
COMMANDS += ["verify", "render", "exercise", "check", "grade", "info"]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    subprocess.run([os.environ["CMAKE"], "--install", BUILD, "--prefix", folder], check=True)
    return folder


def complete(prefix, folder, line):
    script = """source "$0/share/bash-completion/completions/laplace"
        COMP_WORDS=("$0/bin/laplace" "$@") COMP_CWORD=$#
        _laplace "${COMP_WORDS[0]}" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        printf '%s\\n' "${COMPREPLY[@]}" """
    words = ["bash", "-c", script, prefix, *line.split(" ")]
    return set(subprocess.check_output(words, cwd=folder, text=True).split())


@pytest.mark.parametrize("scene", [["plummer", "--n", "50"], ["heat", "--cells", "20x20"]])
def test_both_solvers_run_from_any_folder(prefix, tmp_path, scene):
    run = [prefix / "bin/laplace", "run", *scene, "--steps", "2", "--out", "here"]
    subprocess.run(run, cwd=tmp_path, check=True)
    assert (tmp_path / "here/snap_000001.h5").is_file()


def test_the_man_page_has_every_command(prefix):
    page = gzip.decompress((prefix / "share/man/man1/laplace.1.gz").read_bytes()).decode()
    assert [line.split()[2] for line in page.splitlines() if line.startswith(".SS")] == COMMANDS
    assert "\\-\\-overwrite" in page


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", set(COMMANDS)),
        ("run he", {"heat", "heat-3d", "heat-sink", "hernquist", "here.toml"}),
        ("run sci", {"scinet"}),
        ("run heat --res", {"--resume"}),
        ("run heat --kernel res", {"resident"}),
        ("run heat --kernel cpu-t", {"cpu-tree"}),
        ("view --lesson ti", {"tiling", "timing"}),
        ("view --theme ", {"dark", "light"}),
        ("verify naf", {"nafems-t2", "nafems-t3", "nafems-t4"}),
    ],
)
def test_bash_completes(prefix, tmp_path, line, expected):
    (tmp_path / "here.toml").touch()
    assert complete(prefix, tmp_path, line) == expected
