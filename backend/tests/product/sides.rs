//! Which functions are host, device or both, and which lines each pass sees.

use offload::report::{Emission, Report, Sides, Target};
use serde_json::{Value, json};

use crate::support::Server;

const ARCHS: [&str; 2] = ["sm_80", "gfx90a"];

fn compile(server: &Server, view: &str, archs: &[&str], mut request: Value) -> Vec<Target> {
    request["language"] = json!("cuda");
    (request["archs"], request["views"]) = (json!(archs), json!([view]));
    let report: Report = serde_json::from_value(server.compile(request)).unwrap();
    report.targets
}

fn sides(server: &Server, archs: &[&str], request: Value) -> Vec<Sides> {
    let targets = compile(server, "sides", archs, request).into_iter();
    let sides = targets.map(|it| it.sides.unwrap_or_else(|| panic!("{:?}", it.steps)));
    sides.collect()
}

/// `line name side cause device host` for the user's own functions, or for those only called.
fn rows(sides: &Sides, called: bool) -> Vec<String> {
    let rows = sides.functions.iter();
    let rows = rows.filter(|it| it.header.is_some() == called).map(|it| {
        let (device, host) = (it.on_device.words(), it.on_host.words());
        let (side, cause) = (it.side.name(), it.reason.cause);
        format!(
            "{} {} {side} {cause:?} {device} {host}",
            it.line, it.function
        )
    });
    rows.collect()
}

#[test]
fn every_kind_of_function_has_its_side_its_reason_and_its_code() {
    let source = r#"#include "util.h"
#define OVERLOAD(T) __device__ T over(T x) { return x; }
OVERLOAD(int)
namespace ns { template <class T> __device__ T same(T x);
template <class T> __device__ T same(T x) { return x; }
template <> __device__ int same<int>(int) { return 2; }
template <class T> struct Box { T v;
  __device__ Box(T v) : v(v) {}
  __device__ T get() const;
  __device__ operator T() { return v; } };
template <class T> __device__ T Box<T>::get() const { return v; } }
constexpr int square(int x) { return x * x; }
#pragma clang force_cuda_host_device begin
inline int forced(int x) { return x; }
#pragma clang force_cuda_host_device end
extern "C" __host__ __device__ float root(float x) { return sqrtf(x); }
inline __device__ int twin() { return 1; } inline __host__ int twin() { return 2; }
template <class T> __global__ void k(T *p) {
  auto next = [](auto x) { return x + 1; };
  ns::Box<int> box(*p);
  *p = next(box.get()) + ns::same(*p) + ns::same(1u) + square(*p) + forced(helper()) + twin(); }
#ifndef __CUDA_ARCH__
#ifndef __HIP_DEVICE_COMPILE__
int only_here() { return forced(1); }
#endif
#endif
int main() { k<int><<<1, 1>>>(0); k<float><<<1, 1>>>(0); }"#;
    let header =
        json!({"name": "util.h", "source": "inline __device__ int helper() { return 1; }"});
    let request = json!({"source": source, "flags": "-O3", "files": [header]});
    let server = Server::plain();
    for sides in sides(&server, &["sm_80", "gfx90a", "host"], request) {
        assert_eq!(sides.refusal(), None);
        assert_eq!(
            rows(&sides, false),
            [
                "2 over device Written yes no",
                "5 ns::same device Written yes \u{d7}2 no",
                "6 ns::same<int> device Written yes no",
                "8 ns::Box::Box device Written yes no",
                "10 ns::Box::operator T device Written no no",
                "11 ns::Box::get device Written yes no",
                "12 square both Constexpr yes no",
                "14 forced both Pragma yes yes",
                "16 root both Written yes yes",
                "17 twin device Written yes no",
                "17 twin host Written no no",
                "18 k kernel Written yes \u{d7}2 stub \u{d7}2",
                "19 k::(lambda) both Lambda yes \u{d7}2 no",
                "24 only_here host Unmarked no yes",
                "27 main host Unmarked no yes",
                "1 helper device Written yes no",
            ]
        );
        // Each pass calls its own.
        let called = rows(&sides, true);
        for row in [
            "16 sqrtf device Written yes no",
            "16 sqrtf host Unmarked no no",
        ] {
            assert!(called.contains(&row.into()), "{called:#?}");
        }
        let mut headers = sides.functions.iter().filter_map(|it| it.header.as_deref());
        assert!(headers.any(|it| it == "bits/mathcalls.h"), "{sides:#?}");
        let forced = &sides.functions[7];
        assert_eq!(forced.attribute_words(), "__host__ __device__ (implicit)");
        assert_eq!(
            forced.reason.words(),
            "derived: forced by the pragma at source.cu:13"
        );
        assert!(!sides.functions[8].reason.derived);
    }
}

#[test]
fn a_template_has_one_row_though_its_instantiations_are_dumped_first() {
    let source = "template <class T> struct Late;
template <class T> struct Late<T *> { __device__ Late() {} __device__ Late(T) {} Late(Late &) = delete; };
__global__ void k() { Late<int *> one(1); Late<float *> other(2); }";
    // Neither colours nor the lack of line information may matter.
    let request = json!({"source": source, "flags": "-fcolor-diagnostics -g0"});
    let sides = &sides(&Server::plain(), &["sm_80"], request)[0];
    assert_eq!(
        rows(sides, false),
        [
            "2 Late::Late device Written no no",
            "2 Late::Late device Written yes \u{d7}2 no",
            "3 k kernel Written yes stub"
        ]
    );
    assert_eq!(sides.functions[1].signature, "void (T)");
}

#[test]
fn complex_numbers_work_in_a_kernel_but_cannot_be_streamed() {
    let server = Server::plain();
    let source = |body| {
        let head = "#include <complex>\n#include <iostream>\n";
        json!({"source": format!("{head}__global__ void k(std::complex<float> *p) {{ {body} }}")})
    };
    for sides in sides(&server, &ARCHS, source("p[0] = exp(p[1] * p[2]);")) {
        assert_eq!(sides.refusal(), None);
        for name in ["std::operator*", "std::exp"] {
            let mut functions = sides.functions.iter();
            let function = functions.find(|it| it.function == name).unwrap();
            assert_eq!(function.header.as_deref(), Some("complex"));
            assert_eq!(function.attribute_words(), "__host__ __device__ (implicit)");
            let why = "derived: forced by clang's wrapper cuda_wrappers/complex:";
            assert!(function.reason.words().starts_with(why), "{function:?}");
            std::assert_matches!(function.on_device, Emission::Yes(_));
            assert_eq!(function.on_host, Emission::No);
        }
    }
    for sides in sides(&server, &ARCHS, source("std::cout << *p;")) {
        assert_eq!((sides.device.ok, sides.host.ok), (false, true));
        let error = &sides.device.errors[0];
        assert!(error.message.contains("reference to __host__"), "{error:?}");
        assert_eq!(error.line, Some(3));
        assert_eq!(rows(&sides, false), ["3 k kernel Written refused stub"]);
    }

    let source = "void host() {}\n#ifndef __CUDA_ARCH__\nint broken = missing;\n#endif";
    let sides = &sides(&server, &["sm_80"], json!({"source": source}))[0];
    assert_eq!((sides.device.ok, sides.host.ok), (true, false));
    assert_eq!(rows(sides, false), ["1 host host Unmarked no refused"]);
}

#[test]
fn thousands_of_functions_each_have_a_row() {
    let function = |n| {
        format!(
            "struct S{n} {{ __device__ int get(); }}; __device__ int S{n}::get() {{ return {n}; }}\n"
        )
    };
    let source: String = (0..3000).map(function).collect();
    let sides = &sides(&Server::plain(), &["sm_80"], json!({"source": source}))[0];
    let expected = (0..3000).map(|n| format!("{} S{n}::get device Written yes no", n + 1));
    assert!(rows(sides, false).into_iter().eq(expected));
}

#[test]
fn the_preprocessor_says_which_lines_each_pass_skips() {
    let source = "#include \"util.h\"
#if __CUDA_ARCH__ >= 800
int ampere;
#elif defined(__gfx90a__)
#  if FROM_HEADER
#    include \"amd.h\"
#  endif
#else
/*
#endif
*/
#error the host stops here
#endif";
    let files = json!([
        {"name": "util.h", "source": "#ifdef FLAG\n#define FROM_HEADER 1\n#else\nint unset;\n#endif\n"},
        {"name": "amd.h", "source": "int amd;\n"},
    ]);
    let server = Server::plain();
    let skipped = |source: &str, files: &Value| {
        let request = json!({"source": source, "files": files, "flags": "-DFLAG"});
        let targets = compile(&server, "skipped", &["sm_80", "gfx90a", "host"], request);
        let ranges = |target: &Target| {
            let ranges = target.skipped.iter();
            let ranges = ranges.map(|it| format!("{}:{}-{}", it.file, it.first, it.last));
            (Vec::from_iter(ranges).join(" "), target.steps.len())
        };
        Vec::from_iter(targets.iter().map(ranges))
    };
    let expected = [
        "source.cu:5-7 source.cu:9-12 util.h:4-4 amd.h:1-1",
        "source.cu:3-3 source.cu:9-12 util.h:4-4",
        "source.cu:3-3 source.cu:5-7 util.h:4-4 amd.h:1-1",
    ];
    let expected = expected.map(|ranges| (ranges.to_owned(), 1));
    assert_eq!(skipped(source, &files), expected);
    let saved_on_windows = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    assert_eq!(skipped(&saved_on_windows, &files), expected);

    let by_line = "int a;\n\n#if __LINE__ == 3\nint b;\n#else\nint c;\n#endif";
    assert_eq!(skipped(by_line, &json!([]))[0].0, "source.cu:6-6");
    // No command is run at all.
    assert_eq!(skipped("int a;", &json!([]))[0], (String::new(), 0));
}

#[test]
fn an_edit_has_the_plain_drivers_table_from_a_compiler_that_was_waiting() {
    let (quick, plain) = (Server::start(), Server::plain());
    let body = "#include \"util.h\"\r\nconstexpr int twice(int x) { return 2 * x; }\r\n\
        template <int L> __device__ int at() { return L; }\r\n\
        __global__ void k(float *p) {\r\n  auto f = [=] { return sinf(*p) + helper(); };\r\n\
          *p = f() + twice(at<__LINE__>()) + std::abs(std::complex<float>(EDIT, *p));\r\n}";
    let with_preamble = format!("\u{feff}/* two\r\nlines */\r\n#include <complex> // c\r\n{body}");
    let bare = "\u{feff}__device__ int one() { return EDIT; }\n#ifdef __CUDA_ARCH__\n__device__ void d() {}\n#endif";
    let telling = "#if __INCLUDE_LEVEL__ == 0\n__device__ int in_main() { return EDIT; }\n#endif";
    let header = json!({"name": "src/util.h", "source": "#pragma once\n__device__ int helper() { return 1; }"});
    for (source, arch, path) in [
        (&*with_preamble, "gfx90a", "preamble"),
        (bare, "sm_80", "preamble"),
        (telling, "sm_80", "plain"),
    ] {
        let ask = |server: &Server, edit: usize| {
            let request = json!({"source": source.replace("EDIT", &edit.to_string()),
                "flags": "-Isrc", "files": [header]});
            compile(server, "sides", &[arch], request).remove(0)
        };
        ask(&quick, 1);
        let (edited, expected) = (ask(&quick, 2), ask(&plain, 2));
        assert!(expected.run.ok, "{}", expected.run.stderr);
        assert_eq!(json!(edited.steps[0].run.path), path, "{source}");
        assert_eq!(edited.steps[0].run.command, expected.steps[0].run.command);
        assert!(
            expected
                .sides
                .as_ref()
                .is_some_and(|it| !it.functions.is_empty())
        );
        assert_eq!(edited.sides, expected.sides);
    }
}
