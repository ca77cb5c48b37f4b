#include <hip/hip_runtime.h>
// rocPRIM is for AMD alone. NVIDIA gets hipCUB.
#ifdef __HIP_PLATFORM_AMD__
#include <rocprim/block/block_reduce.hpp>
#else
#include <hipcub/hipcub.hpp>
#endif

constexpr int BLOCK = 256;

// Each block sums BLOCK floats. The storage type
// warns of its own deprecation; hence the flag.
__global__ void __launch_bounds__(BLOCK)
sum(const float *in, float *out) {
  float x = in[blockIdx.x * BLOCK + threadIdx.x];
#ifdef __HIP_PLATFORM_AMD__
  using Reduce = rocprim::block_reduce<float, BLOCK>;
  __shared__ Reduce::storage_type storage;
  Reduce().reduce(x, x, storage);
#else
  using Reduce = hipcub::BlockReduce<float, BLOCK>;
  __shared__ Reduce::TempStorage storage;
  x = Reduce(storage).Sum(x);
#endif
  if (threadIdx.x == 0)
    out[blockIdx.x] = x;
}
