#include <hip/hip_runtime.h>

// Follows two pointers from a table.
extern "C" __global__
void gather(float **table, float *out) {
  int i = threadIdx.x;
  float *a = table[i], *b = table[i + 64];
  out[i] = *a + *b;
}
