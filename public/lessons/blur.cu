extern "C" __global__
void blur(const float *in, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = (in[i] + in[i + 1] + in[i + 2]) / 3;
}

void run_blur(const float *in, float *out) {
  blur<<<64, 256>>>(in, out);
}
