// Follows a generated function `formula`, and stores its value and its slope in
// some cells of a general problem.
#pragma once

// As FormulaArrays.
struct Arrays {
  const double* places;
  const double* temperatures;
  double* values;
  double* slopes;
  const double* fields;
  int cells;
};

struct InArrays {
  const Arrays& arrays;
  int i;

  __device__ double x() const { return arrays.places[3LL * i]; }
  __device__ double y() const { return arrays.places[3LL * i + 1]; }
  __device__ double z() const { return arrays.places[3LL * i + 2]; }
  __device__ double temperature() const { return arrays.temperatures[i]; }
  __device__ double field(int k) const {
    return arrays.fields[k * arrays.cells + i % arrays.cells];
  }
  __device__ double random(double seed) const {
    return laplace::random_at(x(), y(), z(), seed);
  }
};

extern "C" __global__ void evaluate(const Numbers numbers, int count,
                                    const int* indices, const Arrays arrays) {
  const int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k >= count) return;
  const int i = indices[k];
  double found[2];
  formula(numbers, 0, InArrays{arrays, i}, found);
  arrays.values[i] = found[0];
  if (arrays.slopes != nullptr)
    arrays.slopes[i] = isfinite(found[1]) ? found[1] : 0;
}
