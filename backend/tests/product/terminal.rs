//! What `compile` prints, to a terminal and to a pipe.

use std::fs::File;
use std::io::Read;
use std::os::fd::FromRawFd;
use std::process::Command;
use std::ptr;

use crate::folder::{BARE, Ended, Folder, KEYWORDS, assert_has};
use crate::support;

const SCALE: &str = "__global__ void scale(float *p) { *p *= 3; }\n";

/// Both of its streams, as a terminal receives them.
fn on_a_terminal(mut command: Command) -> String {
    let (mut screen, mut device) = (0, 0);
    // SAFETY: the call fills in two new descriptors, which the files then own.
    let (mut screen, device) = unsafe {
        let opened = libc::openpty(
            &mut screen,
            &mut device,
            ptr::null_mut(),
            ptr::null(),
            ptr::null(),
        );
        assert_eq!(opened, 0);
        for descriptor in [screen, device] {
            libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC);
        }
        (File::from_raw_fd(screen), File::from_raw_fd(device))
    };
    command.stdout(device.try_clone().unwrap()).stderr(device);
    let mut child = command.spawn().unwrap();
    drop(command);
    let mut text = Vec::new();
    // It ends with an error once the other side is closed.
    screen.read_to_end(&mut text).ok();
    child.wait().unwrap();
    String::from_utf8(text).unwrap().replace("\r\n", "\n")
}

#[test]
fn colour_is_for_terminals_that_want_it_and_changes_no_text() {
    let folder = Folder::with(&[("k.hip", &format!("{KEYWORDS}{SCALE}"))]);
    let arguments = format!("k.hip --plain --arch gfx90a --view asm,ir -- {BARE}");
    let piped = Ended::from(folder.command(&arguments).output().unwrap()).succeeded();
    assert!(!piped.contains('\x1b'));

    let coloured = on_a_terminal(folder.command(&arguments));
    assert_has(
        &coloured,
        &["\x1b[94ms_endpgm\x1b[0m", "\x1b[94mfmul\x1b[0m"],
    );
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), piped);

    let mut unwanted = folder.command(&arguments);
    unwanted.env("NO_COLOR", "1");
    assert_eq!(on_a_terminal(unwanted), piped);
    let forced = folder
        .command(&format!("--color always {arguments}"))
        .output();
    assert_eq!(Ended::from(forced.unwrap()).succeeded(), coloured);
}

#[test]
fn control_characters_never_reach_a_terminal() {
    let steering = "\x1b]0;title\x07\u{9b}2J\u{202e}";
    let source = format!(
        "{KEYWORDS}// {steering}\n#pragma message \"{steering}\"\n\
         __global__ void k() {{ asm volatile(\"; {steering}\"); }}\n"
    );
    let folder = Folder::with(&[("k.hip", &source)]);
    for form in [
        "--view asm,preprocessed",
        "--json",
        "--export lit",
        "--export markdown",
    ] {
        let arguments = format!("k.hip --plain --color never --arch gfx90a {form} -- {BARE}");
        let shown = on_a_terminal(folder.command(&arguments));
        assert!(
            !shown.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']),
            "{shown:?}"
        );
        assert_has(&shown, &["\\u001b]0;title\\u0007\\u009b2J\\u202e"]);
    }
    let missing = on_a_terminal(folder.command("--color never '\x1b[2J.cu'"));
    assert_has(&missing, &["cannot read \\u001b[2J.cu"]);
}

#[test]
fn every_listing_is_printed_under_its_command() {
    let folder = Folder::with(&[("k.cu", SCALE)]);
    let views = "asm,machine,ir,linked-ir,preprocessed";
    let text = folder
        .compile(&format!("k.cu --arch sm_80 --view {views} -- -O2"))
        .succeeded();
    let sections: Vec<_> = text.split("== sm_80").skip(1).collect();
    let expected = [
        ["\n$ ", "mul.f32"],
        [": preprocessed\n$ ", "*p *= 3"],
        [": linked IR\n$ ", "alloca"],
        [": IR\n$ ", "fmul"],
        [": SASS\n$ ", "FMUL"],
    ];
    assert_eq!(sections.len(), expected.len());
    for (section, parts) in sections.into_iter().zip(expected) {
        assert_has(section, &parts);
    }
}

#[test]
fn tables_have_a_column_for_each_architecture() {
    let source = "#include <hip/hip_runtime.h>\nconstexpr int four() { return 4; }\n\
        __global__ void roots(float *p) {\n#pragma unroll\n  for (int i = 0; i < four(); ++i) p[i] = sinf(p[i]);\n}";
    let folder = Folder::with(&[("k.hip", source)]);
    let views = "resources,trails,sides,remarks";
    let text = folder.compile(&format!("k.hip --arch gfx803,gfx90a --view {views} -- -O2"));
    let text = text.succeeded();
    assert_has(
        &text,
        &[
            "kernel figure gfx803 gfx90a",
            "Wave 64 64",
            "roots external f32 preserve-sign ≠ ieee ≠",
            "descriptor 0 / 3 3 / 3",
            "The trail of `roots` on gfx803",
            "four k.hip:2 both",
            "derived: ",
            "k.hip:5 unrolled gfx803, gfx90a",
        ],
    );
    assert!(!text.contains("\n__ocml_sin_f32"));
    let all = folder
        .compile("k.hip --arch gfx90a --view denormals --all")
        .succeeded();
    assert_has(&all, &["\n__ocml_sin_f32 internal f32"]);
}

#[test]
fn completions_offer_the_options_and_the_views() {
    let folder = Folder::with(&[]);
    for shell in ["bash", "zsh", "fish"] {
        let script = support::command().args(["completions", shell]).output();
        let script = Ended::from(script.unwrap()).succeeded();
        assert_has(&script, &["library-flags", "linked-ir"]);
        folder.write(shell, script);
    }
    let ask = "source ./bash; COMP_WORDS=(offload-explorer compile --view li); COMP_CWORD=3; \
        $(complete -p offload-explorer | grep -o '_offload[a-z_-]*') offload-explorer li --view; echo ${COMPREPLY[@]}";
    folder.write("ask", ask);
    assert_eq!(folder.shell("bash ask").succeeded(), "linked-ir\n");
}
