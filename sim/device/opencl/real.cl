// Comes before each of Laplace's kernels. OpenCL C has no templates, so the
// precision is chosen when the file is compiled.
#if HAS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#else
// So that a driver which does have them refuses them too.
#define double no_double_here
#define double4 no_double_here
#endif

#if IS_DOUBLE
typedef double real;
typedef double4 real4;
#else
typedef float real;
typedef float4 real4;
#endif
