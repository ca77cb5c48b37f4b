//! Why a command failed, read from the end of its stderr.

use super::message::{is_carets, is_excerpt, without_colours};
use super::nvcc;
use crate::spelling::split_number;

/// Linux's number, name and description of the signals that end a compiler.
const SIGNALS: [(u32, &str, &str); 10] = [
    (4, "SIGILL", "Illegal instruction"),
    (5, "SIGTRAP", "Trace/breakpoint trap"),
    (6, "SIGABRT", "Aborted"),
    (7, "SIGBUS", "Bus error"),
    (8, "SIGFPE", "Floating point exception"),
    (9, "SIGKILL", "Killed"),
    (11, "SIGSEGV", "Segmentation fault"),
    (24, "SIGXCPU", "CPU time limit exceeded"),
    (25, "SIGXFSZ", "File size limit exceeded"),
    (31, "SIGSYS", "Bad system call"),
];

/// The step of a `-c` build that failed.
pub fn failed_step(stderr: &str) -> Option<&'static str> {
    let stderr = without_colours(stderr);
    let ending = ending(&stderr);
    let said = |text: &str| ending.iter().any(|line| line.contains(text));
    let mut errors = ending.iter().filter_map(|line| driver_error(line));
    match errors.find_map(|error| Some(error.split_once(" command failed ")?.0)) {
        Some("ptxas") => return Some("ptxas"),
        Some("fatbinary") => return Some("fatbinary"),
        // HIP's link step runs the bundler too.
        Some(_) if said("clang-offload-bundler: error") => return Some("bundler"),
        Some("clang-offload-bundler") => return Some("bundler"),
        Some(tool) if tool.contains("link") => return Some("linker"),
        Some(tool) if tool.contains("assembler") => return Some("assembler"),
        Some(_) if said(" -triple nvptx") || said(" -triple amdgcn") => {
            return Some("device compile");
        }
        Some(_) if said(" -aux-triple ") => return Some("host pass"),
        _ => {}
    }
    let mut passes = stderr.lines().rev().filter_map(summary);
    let Some((_, pass)) = passes.find(|(counts, _)| counts.contains("error")) else {
        return nvcc::failed_step(&stderr);
    };
    Some(if pass == "host" {
        "host pass"
    } else if stderr.lines().any(|line| line.starts_with("<inline asm>:")) {
        "assembler"
    } else {
        "device compile"
    })
}

/// The signal that the driver says one of its tools died of, such as `SIGSEGV`.
///
/// Running out of memory ends in an abort too, and is not a crash.
pub fn crash(stderr: &str) -> Option<String> {
    if out_of_memory(stderr) {
        return None;
    }
    let stderr = without_colours(stderr);
    if let Some(number) = stderr.lines().rev().take(2).find_map(nvcc::signal) {
        return signal_name(number);
    }
    let errors = ending(&stderr).into_iter().filter_map(driver_error);
    let mut signal = None;
    for error in errors {
        if let Some(cause) = error.strip_prefix("unable to execute command: ") {
            signal = SIGNALS.iter().find(|(.., text)| cause.starts_with(text));
        } else if error.contains(" command failed due to signal") {
            // The driver says this too of a program that it could not start.
            return signal.map(|(_, name, _)| (*name).to_owned());
        } else if let Some(code) =
            error.strip_prefix("clang frontend command failed with exit code ")
        {
            // A compile inside the driver's own process catches its signal.
            return signal_name(split_number(code)?.0.checked_sub(128)?);
        }
    }
    None
}

fn signal_name(number: u32) -> Option<String> {
    let (_, name, _) = SIGNALS.iter().find(|signal| signal.0 == number)?;
    Some((*name).to_owned())
}

/// Whether a tool said that it got no more memory.
pub fn out_of_memory(stderr: &str) -> bool {
    let stderr = without_colours(stderr);
    ending(&stderr).into_iter().any(|line| {
        line == "LLVM ERROR: out of memory"
            || line == "terminate called after throwing an instance of 'std::bad_alloc'"
            || line.ends_with(": Cannot allocate memory")
            || line.ends_with(": failed to map segment from shared object")
            || line.ends_with("fatal   : Memory allocation failure")
    })
}

/// The lines after the last that can hold the user's text: clang follows that with an excerpt or
/// its count of diagnostics, unless it dies first.
fn ending(stderr: &str) -> Vec<&str> {
    let is_last = |line: &&str| is_excerpt(line) || is_carets(line) || summary(line).is_some();
    let mut lines: Vec<&str> = (stderr.lines().rev())
        .take_while(|line| !is_last(line))
        .collect();
    lines.reverse();
    lines
}

/// The counts and the pass in `1 warning and 2 errors generated when compiling for sm_80.`
fn summary(line: &str) -> Option<(&str, &str)> {
    let (counts, pass) = split_number(line)?.1.split_once(" generated")?;
    let pass = pass.strip_suffix('.')?;
    Some((counts, pass.trim_start_matches(" when compiling for ")))
}

/// The text of `clang++: error: text`.
fn driver_error(line: &str) -> Option<&str> {
    let (program, text) = line.split_once(": error: ")?;
    (!program.contains([' ', ':'])).then_some(text)
}
