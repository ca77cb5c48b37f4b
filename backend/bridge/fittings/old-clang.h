// Lets a clang before 16 read the vendors' headers beside this C++ library.
#pragma clang system_header

// These spell an attribute __noinline__, which CUDA and HIP make a macro.
#pragma push_macro("__noinline__")
#undef __noinline__
#include <memory>
#include <string>
#pragma pop_macro("__noinline__")

#if defined __HIP__ && !__has_builtin(__builtin_amdgcn_ballot_w64)
// 33 is LLVM's number for "not equal".
#define __builtin_amdgcn_ballot_w64(vote) __builtin_amdgcn_uicmp((unsigned)(bool)(vote), 0, 33)
#endif
