#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>

constexpr int BLOCK = 256, ITEMS = 4;

// Each block sums BLOCK * ITEMS floats. On AMD
// targets cub is hipCUB, whose storage type warns
// of its own deprecation; hence the flag.
__global__ void sum(const float *in, float *out) {
  using Reduce = cub::BlockReduce<float, BLOCK>;
  __shared__ Reduce::TempStorage storage;
  float items[ITEMS];
  in += blockIdx.x * BLOCK * ITEMS;
  cub::LoadDirectStriped<BLOCK>(threadIdx.x, in, items);
  float total = Reduce(storage).Sum(items);
  if (threadIdx.x == 0)
    out[blockIdx.x] = total;
}
