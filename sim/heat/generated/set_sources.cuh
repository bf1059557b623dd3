// Follows a generated function `source_in`, and stores the sources that vary in
// both space and time. A thread takes a few rows, which share their work on x
// and t.
#pragma once

extern "C" __global__ void set_sources(const __grid_constant__ Numbers numbers,
                                       const __grid_constant__ Grid grid,
                                       const unsigned char* materials,
                                       Real* sources, int rows_a_thread) {
  const int across = (grid.cells[0] + blockDim.x - 1) / blockDim.x;
  const int x = blockIdx.x % across * blockDim.x + threadIdx.x;
  if (x >= grid.cells[0]) return;
  const int first = blockIdx.x / across * rows_a_thread;
  const int end = min(first + rows_a_thread, grid.cells[1] * grid.cells[2]);
  for (int row = first; row < end; ++row) {
    const Cell cell =
        cell_at(grid, x, row % grid.cells[1], row / grid.cells[1]);
    const long long i = cell.index();
    source_in(materials != nullptr ? materials[i] : 0, numbers, cell,
              sources + i);
  }
}
