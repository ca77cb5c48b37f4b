#include <cuda_fp16.h>
#include "util.h"

__constant__ float weights[4] = {1, 2, 3, 4};

__device__ __noinline__ float third(float x) { return x / 3; }

extern "C" __global__ void __launch_bounds__(256) tiled(const float *a, const float *b, float *c, int n) {
  __shared__ float ta[16][16], tb[16][16];
  int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int t = 0; t < n; t += 16) {
    ta[y][x] = a[(blockIdx.y * 16 + y) * n + t + x];
    tb[y][x] = b[(t + y) * n + blockIdx.x * 16 + x];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += ta[y][k] * tb[k][x];
    __syncthreads();
  }
  c[y * n + x] = square(sum);
}

template <class T> __global__ void assorted(T *p, __half2 *h, unsigned *u, int n) {
  int i = threadIdx.x;
  h[i] = __hfma2(h[i], h[n], h[i + 1]);
  T value = square(p[i]) + sqrt(p[n]) + third(p[1]) + __expf(weights[n & 3]);
  value += __shfl_down_sync(0xffffffff, float(value), 1);
  if (value > 0) atomicAdd(u, __popc(u[i]) + __clz(u[n]) + u[1] / n);
  __threadfence();
  p[i] = fmin(value, T(n));
}
template __global__ void assorted(float *, __half2 *, unsigned *, int);
template __global__ void assorted(double *, __half2 *, unsigned *, int);
