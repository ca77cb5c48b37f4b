//! clang 21's output for one small source, and damaged copies of it for property tests.
//!
//! ```text
//!  1  #include "util.h"                                                  // defines twice()
//!  2  __device__ const char *text = "a;b  // _Z4halff";
//!  3  __device__ __noinline__ float half(float x) { return x / 2; }
//!  4  template <int N> __global__ void fill(float *p, int n) {
//!  5    if (n > N)
//!  6      p[0] = twice(p[1]);
//!  7    asm volatile("// mine");
//!  8    p[2] = half(p[3]);
//!  9  }
//! 10  template __global__ void fill<3>(float *, int);
//! ```

use fastrand::Rng;

use crate::symbols::Names;

pub const PTX: &str = include_str!("fill.ptx");
/// With `-fgpu-flush-denormals-to-zero`, as is `IR`.
pub const GCN: &str = include_str!("fill.s");
pub const IR: &str = include_str!("fill.ll");

/// `nvdisasm -c -gp` on the cubin of `PTX`.
pub const SASS: &str = include_str!("fill.sass");
/// `llvm-objdump` on the code object of `GCN`, with less padding.
pub const OBJDUMP: &str = include_str!("fill.objdump");

pub fn names() -> Names {
    [
        ("_Z4halff", "half(float)"),
        ("_Z4fillILi3EEvPfi", "void fill<3>(float*, int)"),
        ("_Z7gr$a$bev", "gr$a$be()"),
    ]
    .into_iter()
    .map(|(mangled, name)| (mangled.to_owned(), name.to_owned()))
    .collect()
}

/// `count` copies of `text`, each with a few pieces cut, repeated or added.
pub fn damaged(text: &str, count: u64) -> impl Iterator<Item = String> {
    const PIECES: [&str; 26] = [
        "é",
        "温",
        "🚀",
        "\"",
        "'",
        "\\",
        "\n",
        "\r\n",
        "\t",
        " ",
        "(",
        ")",
        "<",
        ">",
        ":",
        ";",
        "@",
        "!",
        "#",
        "$",
        "_Z",
        ".L",
        "\\C3",
        "operator",
        "99999999999",
        "\x1b[",
    ];
    (0..count).map(move |seed| {
        let mut random = Rng::with_seed(seed);
        let mut text = text.to_owned();
        for _ in 0..random.usize(1..24) {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(start + random.usize(..12));
            match random.u8(..40) {
                0 => text.truncate(start),
                1..10 => text.replace_range(start..end, ""),
                10..15 => text.extend_from_within(start..end),
                _ => text.insert_str(start, PIECES[random.usize(..PIECES.len())]),
            }
        }
        text
    })
}
