extern "C" __global__
void multiply(float *f, double *d) {
  f[0] *= f[1];
  d[0] *= d[1];
}
