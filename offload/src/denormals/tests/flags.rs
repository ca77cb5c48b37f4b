//! The mode control's edits, and the search for the flags that decide.

use crate::denormals::cause::Inquiry;
use crate::denormals::control::Choice;
use crate::flags::parse;
use crate::report::{DenormalMode, DenormalModes};

#[test]
fn a_choice_replaces_the_flags_that_asked_for_a_mode_and_nothing_else() {
    let choice = Choice {
        f32: Some(DenormalModes::both(DenormalMode::PreserveSign)),
        general: None,
    };
    for (line, expected) in [
        ("", "FLUSH"),
        ("-O3  -g ", "-O3  -g FLUSH"),
        ("-fdenormal-fp-math=ieee -O3", "-O3 FLUSH"),
        (
            "-O3 -Xclang -fdenormal-fp-math-f32=dynamic -g",
            "-O3 -g FLUSH",
        ),
        ("-O3 '–fno-gpu-flush-denormals-to-zero'", "-O3 FLUSH"),
        ("-O3 \\ -fdenormal-fp-math=ieee", "-O3 \\ FLUSH"),
        (
            "-O3 # -fdenormal-fp-math=ieee",
            "-O3 FLUSH # -fdenormal-fp-math=ieee",
        ),
        (
            "-DA='x -fdenormal-fp-math=ieee'",
            "-DA='x -fdenormal-fp-math=ieee' FLUSH",
        ),
        (
            "-Xarch_host -fdenormal-fp-math=ieee",
            "-Xarch_host -fdenormal-fp-math=ieee FLUSH",
        ),
    ] {
        let expected = expected.replace("FLUSH", "-fgpu-flush-denormals-to-zero");
        assert_eq!(choice.write(line), expected);
    }
}

#[test]
fn any_choice_reads_back_and_leaves_the_other_flags_as_they_were() {
    const OTHERS: [&str; 7] = [
        "-O3",
        "-D 'A=b c'",
        "“-DB=é f”",
        "-Xclang -v",
        "-DC=a\\ b",
        "\u{a0}",
        "-I a#b",
    ];
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..500 {
        let others = (0..random.usize(..5)).map(|_| OTHERS[random.usize(..OTHERS.len())]);
        let typed = Vec::from_iter(others).join(" ");
        let mut line = typed.clone();
        for _ in 0..3 {
            let [f32, general] = [(); 2].map(|()| {
                let [output, input] = [(); 2].map(|()| DenormalMode::KNOWN[random.usize(..4)]);
                random.bool().then_some(DenormalModes { output, input })
            });
            let choice = Choice { f32, general };
            line = choice.write(&line);
            assert_eq!(Choice::read(&line), choice, "{line}");
            let expected = parse(&format!("{typed} {}", choice.flags()));
            assert_eq!(parse(&line).unwrap().args, expected.unwrap().args);
        }
    }
}

#[test]
fn the_search_keeps_only_the_flags_that_matter() {
    let search = |line: &str| {
        // A driver that goes by the last flag with a value.
        let options = |args: &[String]| args.iter().rfind(|it| it.contains('=')).cloned();
        let args = parse(line).unwrap().args;
        let mut inquiry = Inquiry::new(&args);
        while let Some(flags) = inquiry.question() {
            inquiry.answer(options(&flags) == options(&args));
        }
        let cause = inquiry.verdict(Vec::new(), Vec::new());
        format!(
            "{} | {}",
            cause.deciding_flags.join(", "),
            cause.idle_flags.join(", ")
        )
    };
    for (line, expected) in [
        ("", " | "),
        ("-O3 -ffast-math", " | -ffast-math"),
        (
            "-fdenormal=a -g -Xclang -fdenormal=b",
            "-Xclang -fdenormal=b | -fdenormal=a",
        ),
        ("-fdenormal=a -fdenormal=a", "-fdenormal=a | "),
        ("-fdenormal=a -fsurprise=b", "-fsurprise=b | -fdenormal=a"),
    ] {
        assert_eq!(search(line), expected);
    }
}
