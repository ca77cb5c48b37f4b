/* Answers each line of a device, a kernel and a block size with NVIDIA's own calculator. */
#include <stdio.h>

#include <cuda_occupancy.h>

int main(void) {
  cudaOccDeviceProp device = {.maxThreadsPerBlock = 1024, .regsPerMultiprocessor = 65536,
                              .warpSize = 32, .sharedMemPerBlock = 48 << 10, .numSms = 1};
  cudaOccFuncAttributes kernel = {.maxThreadsPerBlock = 1024};
  cudaOccDeviceState state = {CACHE_PREFER_NONE, SHAREDMEM_CARVEOUT_DEFAULT};
  cudaOccResult result;
  int threads;
  while (scanf("%d %d %d %d %zu %zu %d %zu %d %d", &device.computeMajor, &device.computeMinor,
               &device.maxThreadsPerMultiprocessor, &device.regsPerBlock,
               &device.sharedMemPerMultiprocessor, &device.reservedSharedMemPerBlock,
               &kernel.numRegs, &kernel.sharedSizeBytes, &kernel.numBlockBarriers, &threads) == 10) {
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, 0))
      return 1;
    /* From Volta on it knows the shared memory itself: ours must be the most that it accepts. */
    size_t more = device.sharedMemPerMultiprocessor + 1;
    if (device.computeMajor >= 7 && !cudaOccAlignUpShmemSizeVoltaPlus(&more, &device))
      return 2;
    printf("%d %u\n", result.activeBlocksPerMultiprocessor, result.limitingFactors);
  }
  return 0;
}
