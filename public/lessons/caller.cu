extern "C" __device__ float scale(float x);

extern "C" __global__ void shrink(float *f) {
  f[0] = scale(f[0]);
}
