constexpr int N = 8;

// Each thread keeps N running sums in registers.
extern "C" __global__ __launch_bounds__(256)
void sums(int rows, const float *in, float *out) {
  float sum[N] = {};
#pragma unroll 1
  for (int row = 0; row < rows; ++row) {
    float x = in[row * blockDim.x + threadIdx.x];
#pragma unroll
    for (int i = 0; i < N; ++i)
      sum[i] = sum[i] * x + i;
  }
#pragma unroll
  for (int i = 0; i < N; ++i)
    out[i * 1024 + threadIdx.x] = sum[i];
}
