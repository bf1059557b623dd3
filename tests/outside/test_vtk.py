"""Reads run.xdmf with the reader that ParaView calls "XDMF Reader"."""

import os
import subprocess

import numpy as np
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXdmf2 import vtkXdmfReader


def open_run(folder, *arguments):
    command = [os.environ["LAPLACE"], "run", *arguments, "--out", "run"]
    subprocess.run(command, cwd=folder, check=True)
    reader = vtkXdmfReader()
    reader.SetFileName(str(folder / "run/run.xdmf"))
    return reader


@pytest.mark.parametrize("precision", ["single", "double"])
@pytest.mark.parametrize("cells", [[8], [8, 6], [8, 6, 4]], ids=str)
@pytest.mark.parametrize("part", ["whole", "strided", "piece"])
def test_any_part_of_a_grid(tmp_path, cells, part, precision):
    # The source warms each cell by 1 in each unit of time; hardly any heat flows.
    formula = " + ".join(["x", "10*y", "100*z"][: len(cells)])
    scene = f"cells = {cells}\nsize = {cells}\ninitial = '{formula}'\nsource = 1\n"
    (tmp_path / "a.toml").write_text(f"[heat]\nconductivity = 1e-20\n{scene}")
    options = ["--dt", "1", "--steps", "2", "--every", "1", "--precision", precision]
    reader = open_run(tmp_path, "a.toml", *options)
    stride = [2 if part == "strided" and axis < len(cells) else 1 for axis in range(3)]
    reader.SetStride(stride)
    for time in (0, 2, 1):
        reader.UpdateTimeStep(time, *((1, 2) if part == "piece" else (0, 1)))
        grid = reader.GetOutputDataObject(0)
        assert (grid.GetNumberOfCells() == np.prod(cells)) == (part == "whole")
        corners = [grid.GetCell(k).GetBounds()[::2] for k in range(grid.GetNumberOfCells())]
        expected = (np.array(corners)[:, : len(cells)] + 0.5) @ [1, 10, 100][: len(cells)] + time
        found = vtk_to_numpy(grid.GetCellData().GetArray("Temperature"))
        np.testing.assert_allclose(found, expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("scene", "expected"),
    [
        ("fields = [{ name = 'u', initial = 3 }, { name = 'v', initial = 4 }]", {"u": 3, "v": 4}),
        ("initial = 5\noutputs = ['flux', 'peak']", {"Temperature": 5, "Peak": 5, "FluxY": 0}),
    ],
)
def test_every_dataset_of_a_grid(tmp_path, scene, expected):
    (tmp_path / "a.toml").write_text(f"[heat]\ncells = [8, 6]\n{scene}")
    reader = open_run(tmp_path, "a.toml", "--steps", "1")
    reader.SetStride([2, 2, 1])
    reader.Update()
    cells = reader.GetOutputDataObject(0).GetCellData()
    for name, value in expected.items():
        assert list(vtk_to_numpy(cells.GetArray(name))) == [value] * 12


def test_the_types_of_bodies(tmp_path):
    (tmp_path / "a.csv").write_text("m,x,y,type\n1,0,0,4\n1,1,0,0\n1,0,2,2\n")
    reader = open_run(tmp_path, "a.csv", "--dt", "0.01", "--steps", "0")
    reader.Update()
    types = reader.GetOutputDataObject(0).GetPointData().GetArray("Type")
    assert list(vtk_to_numpy(types)) == [4, 0, 2]
