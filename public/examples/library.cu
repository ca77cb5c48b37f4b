// scale.c, in the second tab, leaves its denormal
// mode open: "dynamic". Linked as builtin bitcode
// it takes this file's mode. Link it as a bitcode
// file instead, and watch the table below.
extern "C" __device__ float scale(float x);

__global__ void shrink(float *x) {
  x[threadIdx.x] = scale(x[threadIdx.x]);
}
