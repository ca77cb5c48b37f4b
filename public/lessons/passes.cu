__host__ __device__ int which_pass() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__;
#else
  return -1;
#endif
}

extern "C" __global__ void record(int *out) {
  *out = which_pass();
}

int ask_on_host() { return which_pass(); }

// void run(int *out) { record<<<1, 1>>>(out); }
