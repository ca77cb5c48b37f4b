// No header: clang's own builtins are enough.

extern "C" __attribute__((global))
void lanes(const float *in, int *out) {
  int i = __builtin_amdgcn_workitem_id_x();
  if (in[i] > 0)
    out[i] = __builtin_amdgcn_wavefrontsize();
}
