#include <cuda_fp16.h>
#ifdef __NVPTX__
#include <mma.h>
#endif

template <typename T, int N>
using vec = T __attribute__((ext_vector_type(N)));

// One warp computes a 16 x 16 tile of C = A * B.
// A has 16 rows of n halves, and B 16 such columns.
__global__ void tile(int n, const half *A,
                     const half *B, float *C) {
#if defined(__NVPTX__)
  // Tensor cores, from sm_70 on.
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(c, 0);
#pragma unroll 1
  for (int k = 0; k < n; k += 16) {
    load_matrix_sync(a, A + k, n);
    load_matrix_sync(b, B + k, n);
    mma_sync(c, a, b, c);
  }
  store_matrix_sync(C, c, 16, mem_row_major);
#elif __has_builtin(__builtin_amdgcn_mfma_f32_16x16x16f16)
  // CDNA: a lane holds a quarter of a row.
  using Part = const vec<_Float16, 4>;
  int x = threadIdx.x % 16, y = threadIdx.x / 16;
  vec<float, 4> c = 0;
  for (int k = 0; k < n; k += 16)
    c = __builtin_amdgcn_mfma_f32_16x16x16f16(
        *(Part *)&A[x * n + k + 4 * y],
        *(Part *)&B[x * n + k + 4 * y], c, 0, 0, 0);
  for (int i = 0; i < 4; ++i)
    C[(4 * y + i) * 16 + x] = c[i];
#elif defined(__GFX11__)
  // RDNA 3: two lanes each hold a whole row.
  using Row = const vec<_Float16, 16>;
  int x = threadIdx.x % 16, y = threadIdx.x / 16;
  vec<float, 8> c = 0;
  for (int k = 0; k < n; k += 16)
    c = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(
        *(Row *)&A[x * n + k], *(Row *)&B[x * n + k], c);
  for (int i = 0; i < 8; ++i)
    C[(2 * i + y) * 16 + x] = c[i];
#else
  // Any other GPU: plain arithmetic.
  for (int i = threadIdx.x; i < 256; i += blockDim.x) {
    float c = 0;
    for (int k = 0; k < n; ++k)
      c += __half2float(A[i / 16 * n + k]) *
           __half2float(B[i % 16 * n + k]);
    C[i] = c;
  }
#endif
}
