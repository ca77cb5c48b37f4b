// Lets a clang before 16 read HIP's headers.
#pragma clang system_header

// These spell an attribute __noinline__, which HIP is about to make a macro.
#include <memory>
#include <string>

#if !__has_builtin(__builtin_amdgcn_ballot_w64)
// 33 is LLVM's number for "not equal".
#define __builtin_amdgcn_ballot_w64(vote) __builtin_amdgcn_uicmp((unsigned)(bool)(vote), 0, 33)
#endif
