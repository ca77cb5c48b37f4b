use super::*;
use crate::samples;

const FILES: [&str; 2] = ["source.cu", "util.h"];

#[track_caller]
fn check(stderr: &str, expected: &[&str]) {
    let rendered = parse(stderr, &FILES).into_iter().map(|diagnostic| {
        let numbers = [diagnostic.line, diagnostic.column].map(|n| n.map(|n| n.to_string()));
        let place = Vec::from_iter(
            diagnostic
                .file
                .into_iter()
                .chain(numbers.into_iter().flatten()),
        );
        let option = diagnostic.option.map(|option| format!(" ({option})"));
        let Diagnostic {
            severity, message, ..
        } = diagnostic;
        format!(
            "{severity:?} [{}] {message}{}",
            place.join(":"),
            option.unwrap_or_default()
        )
    });
    assert_eq!(Vec::from_iter(rendered), expected);
}

const HEADERS: &str = "\
clang++: warning: argument unused during compilation: '-dc' [-Wunused-command-line-argument]
In file included from source.cu:1:
./util.h:1:9: error: unused variable 'q' [-Werror,-Wunused-variable]
    1 | int q = zz;
      |     ^
In file included from source.cu:2:
In file included from $TOOLCHAIN/include/c++/vector:63:
$TOOLCHAIN/include/c++/bits/new_allocator.h:70:18: error: 'pointer' declared as a pointer to a reference
   70 |       typedef _Tp*       pointer;
      |                  ^
source.cu:3:19: note: in instantiation of template class 'std::vector<int &>' requested here
    3 | std::vector<int&> v;
      |                   ^
$TOOLCHAIN/include/c++/bits/new_allocator.h:90:7: error: expected member name
<inline asm>:1:1: error: invalid instruction mnemonic 'foo'
fatal error: too many errors emitted, stopping now [-ferror-limit=]
5 errors generated when compiling for sm_80.
";

#[test]
fn a_diagnostic_in_a_toolchain_header_stands_at_the_line_that_led_there() {
    check(
        HEADERS,
        &[
            "Warning [] argument unused during compilation: '-dc' (-Wunused-command-line-argument)",
            "Error [util.h:1:9] unused variable 'q' (-Wunused-variable)",
            "Error [source.cu:3] 'pointer' declared as a pointer to a reference",
            "Note [source.cu:3:19] in instantiation of template class 'std::vector<int &>' requested here",
            "Error [source.cu:2] expected member name",
            "Error [] invalid instruction mnemonic 'foo'",
            "Error [] too many errors emitted, stopping now (-ferror-limit=)",
        ],
    );
}

const PTXAS: &str = "\
ptxas $SCRATCH/source-sm_80-3a9a3b.s, line 17; error   : Not a name of any known instruction: 'foo'
ptxas info    : 0 bytes gmem
clang++: error: ptxas command failed with exit code 255 (use -v to see invocation)
";
const LLD: &str = "\
lld: error: undefined hidden symbol: e()
>>> referenced by source.cu:2 (./source.cu:2)
>>>               $SCRATCH/source-gfx90a-086095.o:(k())
clang++: error: amdgcn-link command failed with exit code 1 (use -v to see invocation)
";
const ASSEMBLER: &str = "\
source.cu:1:48: error: invalid instruction
    1 | __global__ void k(){ asm volatile(\"foo v0\"); }
      |                                   ^
<inline asm>:1:2: note: instantiated into assembly here
    1 |         foo v0
      |         ^
1 error generated when compiling for gfx90a.
";
const HOST: &str = "\
1 warning generated when compiling for sm_80.
fatbinary warning : option 'image' has been deprecated
\x1b[1msource.cu:1:9: \x1b[0m\x1b[0;1;31merror: \x1b[0m\x1b[1muse of undeclared identifier '__CUDA_ARCH__'\x1b[0m
1 error generated when compiling for host.
";

#[test]
fn tools_beside_clang_are_understood() {
    check(
        &[PTXAS, LLD, ASSEMBLER, HOST].concat(),
        &[
            "Error [] ptxas: Not a name of any known instruction: 'foo'",
            "Error [] ptxas command failed with exit code 255 (use -v to see invocation)",
            "Error [source.cu:2] lld: undefined hidden symbol: e()",
            "Error [] amdgcn-link command failed with exit code 1 (use -v to see invocation)",
            "Error [source.cu:1:48] invalid instruction",
            "Note [source.cu:1] instantiated into assembly here",
            "Warning [] fatbinary: option 'image' has been deprecated",
            "Error [source.cu:1:9] use of undeclared identifier '__CUDA_ARCH__'",
        ],
    );
    check(
        "clang (LLVM option parsing): Unknown command line argument '-foo'.\n",
        &["Error [] Unknown command line argument '-foo'."],
    );
}

#[test]
fn the_failed_step_is_named() {
    let fatbinary = "clang++: error: fatbinary command failed with exit code 1";
    let bundler = "clang-offload-bundler: error: Duplicate targets are not allowed\n\
        clang++: error: amdgcn-link command failed with exit code 1";
    for (stderr, step) in [
        (PTXAS, Some("ptxas")),
        (LLD, Some("linker")),
        (ASSEMBLER, Some("assembler")),
        (HOST, Some("host pass")),
        (QUOTED, Some("device compile")),
        (CRASH, Some("device compile")),
        (fatbinary, Some("fatbinary")),
        (bundler, Some("bundler")),
        ("clang++: error: unknown argument: '-rdc=true'", None),
    ] {
        assert_eq!(failed_step(stderr), step, "{stderr}");
    }
}

const CRASH: &str = "\
Stack dump:
0.\tProgram arguments: $TOOLCHAIN/bin/clang -cc1 -triple nvptx64-nvidia-cuda -aux-triple x86_64-linux-gnu
1.\tsource.cu:1:2: current parser token 'pragma'
clang++: error: unable to execute command: Illegal instruction
clang++: error: clang frontend command failed due to signal (use -v to see invocation)
";

#[test]
fn crashes_and_lack_of_memory_are_told_from_errors() {
    let exit = |before: &str, code: u8| {
        format!(
            "{before}\nclang++: error: clang frontend command failed with exit code {code} (use -v)"
        )
    };
    let unstarted = CRASH.replace("Illegal instruction", "posix_spawn failed: No such file");
    for (stderr, signal, memory) in [
        (CRASH, Some("SIGILL"), false),
        (&exit("Stack dump:", 139), Some("SIGSEGV"), false),
        (
            &exit("fatal error: error in backend: Cannot select", 70),
            None,
            false,
        ),
        (
            &exit("LLVM ERROR: out of memory\nAllocation failed", 134),
            None,
            true,
        ),
        ("ptxas fatal   : Memory allocation failure", None, true),
        (
            "ld.lld: error: failed to open z.so: Cannot allocate memory",
            None,
            true,
        ),
        (&unstarted, None, false),
        (PTXAS, None, false),
    ] {
        assert_eq!(crash(stderr).as_deref(), signal, "{stderr}");
        assert_eq!(out_of_memory(stderr), memory, "{stderr}");
    }
}

const QUOTED: &str = "\
source.cu:4:15: error: static assertion failed: x
LLVM ERROR: out of memory
clang++: error: clang frontend command failed with exit code 139
    4 | static_assert(0, TEXT); // source.cu:1:1: error: no
      |               ^
source.cu:5:1: warning: unnumbered
error: source.cu:9:9: in an excerpt
^~~~~
1 warning and 1 error generated when compiling for gfx90a.
";

#[test]
fn the_users_own_text_is_only_text() {
    check(
        QUOTED,
        &[
            "Error [source.cu:4:15] static assertion failed: x\nLLVM ERROR: out of memory\n\
             clang++: error: clang frontend command failed with exit code 139",
            "Warning [source.cu:5:1] unnumbered",
        ],
    );
    assert_eq!((crash(QUOTED), out_of_memory(QUOTED)), (None, false));
}

#[test]
fn damaged_output_gives_only_places_in_the_users_files() {
    for sample in [HEADERS, PTXAS, LLD, ASSEMBLER, HOST, CRASH, QUOTED] {
        for stderr in samples::damaged(sample, 300) {
            for Diagnostic {
                file, line, column, ..
            } in parse(&stderr, &FILES)
            {
                assert_eq!(file.is_some(), line.is_some_and(|line| line > 0));
                assert!(file.map_or(column.is_none(), |file| FILES.contains(&&*file)));
            }
            let coloured = format!("\x1b[0m{stderr}");
            assert_eq!(failed_step(&coloured), failed_step(&stderr));
            assert!(crash(&stderr).is_none() || !out_of_memory(&stderr));
        }
    }
}

#[test]
fn nvccs_messages_land_on_their_lines() {
    let stderr = r#"source.cu(3): warning #177-D: variable "q" was declared but never referenced
             int q;
                 ^

Remark: The warnings can be suppressed with "-diag-suppress <warning-number>"

source.cu(7): error: no instance of overloaded function "max" matches the argument list
            argument types are: (int)
  max(1);
  ^
$TOOLCHAIN/cuda/include/array(184): error: array of void is not allowed
    _Tp __elems_[_Size];
        ^
          detected during:
            instantiation of class "A" at line 9
            instantiation of "void f()" at line 2 of util.h

$TOOLCHAIN/cuda/include/array(134): error: reference to void is not allowed
          detected during instantiation of class "B" 
source.cu(8): here

3 errors detected in the compilation of "source.cu".
nvcc fatal   : Unknown option '-Wall'
"#;
    check(
        stderr,
        &[
            r#"Warning [source.cu:3] variable "q" was declared but never referenced (-diag-suppress=177)"#,
            "Error [source.cu:7] no instance of overloaded function \"max\" matches the argument list\nargument types are: (int)",
            "Error [util.h:2] array of void is not allowed",
            r#"Note [util.h:2] instantiation of class "A""#,
            r#"Note [util.h:2] instantiation of "void f()""#,
            "Error [source.cu:8] reference to void is not allowed",
            r#"Note [source.cu:8] detected during instantiation of class "B""#,
            "Error [] nvcc: Unknown option '-Wall'",
        ],
    );
    let died = "nvcc error   : 'cicc' died due to signal 11 (Invalid memory reference)\n";
    assert_eq!(crash(died).as_deref(), Some("SIGSEGV"));
}
