// HIP 6.4's headers call these, and count on clang's to declare them. They did until clang 23.
#pragma clang system_header
extern "C" {
__attribute__((device, const)) double __ocml_ceil_f64(double);
__attribute__((device, const)) double __ocml_floor_f64(double);
__attribute__((device, const)) double __ocml_rint_f64(double);
}
