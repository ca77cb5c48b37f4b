#include <complex>

// Nothing in <complex> says __device__. The
// Host/device tab shows why this compiles.
__global__ void mandelbrot(float step, int *counts) {
  int x = blockIdx.x, y = threadIdx.x;
  std::complex<float> c(x * step - 2, y * step - 1), z;
  int n = 0;
  for (; n < 256 && std::norm(z) < 4; ++n)
    z = z * z + c;
  counts[y * gridDim.x + x] = n;
}
