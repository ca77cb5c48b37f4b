// HIP 6.4's headers call these, and count on clang's to declare them. They did until clang 23.
#pragma clang system_header

#define FITTING_CONST extern "C" __attribute__((device, const))
#define FITTING_PAIR(type) type __attribute__((ext_vector_type(2)))
typedef FITTING_PAIR(_Float16) __2f16;
typedef FITTING_PAIR(short) __2i16;

#define FITTING_HALVES(name)                            \
  FITTING_CONST _Float16 __ocml_##name##_f16(_Float16); \
  FITTING_CONST __2f16 __ocml_##name##_2f16(__2f16);
FITTING_HALVES(ceil) FITTING_HALVES(floor) FITTING_HALVES(rint) FITTING_HALVES(trunc)
FITTING_HALVES(exp) FITTING_HALVES(exp2) FITTING_HALVES(exp10) FITTING_HALVES(fabs)
FITTING_HALVES(log) FITTING_HALVES(log2) FITTING_HALVES(log10) FITTING_HALVES(sqrt)
FITTING_CONST __2f16 __ocml_rsqrt_2f16(__2f16), __ocml_sin_2f16(__2f16), __ocml_cos_2f16(__2f16);
FITTING_CONST __2f16 __ocml_fma_2f16(__2f16, __2f16, __2f16);
FITTING_CONST _Float16 __ocml_fma_f16(_Float16, _Float16, _Float16);
FITTING_CONST _Float16 __ocml_fmax_f16(_Float16, _Float16), __ocml_fmin_f16(_Float16, _Float16);
FITTING_CONST int __ocml_isinf_f16(_Float16), __ocml_isnan_f16(_Float16);
FITTING_CONST __2i16 __ocml_isinf_2f16(__2f16), __ocml_isnan_2f16(__2f16);
FITTING_CONST float __ockl_fdot2(__2f16, __2f16, float, bool);

#define FITTING_FLOATS(name) FITTING_CONST float __ocml_##name##_f32(float);
FITTING_FLOATS(ceil) FITTING_FLOATS(floor) FITTING_FLOATS(rint) FITTING_FLOATS(trunc)
FITTING_FLOATS(exp) FITTING_FLOATS(exp2) FITTING_FLOATS(exp10)
FITTING_FLOATS(log) FITTING_FLOATS(log2) FITTING_FLOATS(log10)
FITTING_CONST float __ocml_fma_f32(float, float, float);
FITTING_CONST double __ocml_ceil_f64(double), __ocml_floor_f64(double), __ocml_rint_f64(double);

#undef FITTING_CONST
#undef FITTING_PAIR
#undef FITTING_HALVES
#undef FITTING_FLOATS
