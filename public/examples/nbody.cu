#include "gravity.h"

constexpr int BLOCK = 128;

// Every body pulls on every other, one tile of
// bodies at a time. n is a multiple of BLOCK.
__global__ void __launch_bounds__(BLOCK)
accelerate(int n, const float4 *bodies, float3 *out) {
  __shared__ float4 tile[BLOCK];
  int i = blockIdx.x * BLOCK + threadIdx.x;
  float4 self = bodies[i];
  float3 sum = {0, 0, 0};
  for (int first = 0; first < n; first += BLOCK) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    // Try 1 or 32, and watch the registers.
#pragma unroll 4
    for (int j = 0; j < BLOCK; ++j)
      add_pull(self, tile[j], sum);
    __syncthreads();
  }
  out[i] = sum;
}
