#include <complex>
#include <iostream>

using Complex = std::complex<float>;

float half_of(float x) { return x / 2; }

__global__ void rotate(Complex *z, Complex by) {
  z[threadIdx.x] *= by;
}
