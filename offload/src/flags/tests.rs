use super::*;
use crate::samples;

/// `expected` is the arguments, then the architectures, each followed by a bar.
#[track_caller]
fn check(line: &str, expected: &str, notes: usize) {
    let flags = parse(line).unwrap();
    let words = flags.args.iter().chain(&flags.archs);
    let rendered: String = words.map(|word| format!("{word}|")).collect();
    assert_eq!(rendered, expected);
    assert_eq!(flags.notes.len(), notes, "{:?}", flags.notes);
}

#[test]
fn words_split_as_in_a_shell() {
    check("", "", 0);
    check(
        r#"-DA="x  \"y" '-DB=# z' -DC=a\ b -DT=vec<int>"#,
        r#"-DA=x  "y|-DB=# z|-DC=a b|-DT=vec<int>|"#,
        0,
    );
}

#[test]
fn pasted_text_reads_like_clean_text() {
    for line in [
        "\u{feff}-O3 -g\r\n",
        "  -O3\u{a0}\t-g\u{200b} ",
        "-O3 \\\r\n  -g",
        "-O3 \\ \n-g \\",
        "-O3 \\ -g",
        "-O\\\n3 '' -g",
    ] {
        check(line, "-O3|-g|", 0);
    }
    check("–O3 —offload‑arch=sm_80 -DA=1–2", "-O3|-DA=1–2|sm_80|", 2);
    check("-DA=“x y” -DB=‘z’ -DC='“'", "-DA=x y|-DB=z|-DC=“|", 1);
    check("-O3 # it's fast\n-g -DA=#1", "-O3|-g|-DA=#1|", 1);
}

#[test]
fn a_pasted_command_does_what_its_author_meant() {
    let line = "$ /usr/bin/clang++-21 -x cuda k.cu --cuda-path=/opt/cuda -Iinclude \
        --offload-arch=sm_80,sm_90 --cuda-device-only -S -O3 -o k.ptx";
    check(line, "-Iinclude|-O3|sm_80|sm_90|", 5);
    check(
        "hipcc -c -ok.o --amdgpu-target gfx90a:xnack+",
        "gfx90a:xnack+|",
        2,
    );
    check(
        "nvcc -arch=sm_80 --use_fast_math",
        "-arch=sm_80|--use_fast_math|",
        1,
    );
    check(
        "--cuda-gpu-arch=sm_80, sm_90 --offload-arch=sm_80 -g",
        "-g|sm_80|sm_90|",
        0,
    );
    check(
        "--offload-arch=sm_80,sm_90 --no-offload-arch=sm_80",
        "sm_90|",
        1,
    );
    check(
        "--offload-arch=sm_80 --no-offload-arch=all --offload-arch=sm_75",
        "sm_75|",
        1,
    );
    assert_eq!(
        parse("-S -o -").unwrap().notes,
        [
            "Left out `-S`, `-o -`: listings are already device-only -S builds, and bundles -c builds."
        ]
    );
}

#[test]
fn values_are_never_taken_for_flags() {
    for line in [
        "-Xclang -S -Xarch_device -c -Xcuda-ptxas -o -Xarch_sm_80 -O1",
        "-mllvm -opt-bisect-limit=3 -mllvm --offload-arch=x",
        "-include k.cu -D nvcc -I clang -MF k.c",
        "-object-file-name=k.o --offload-compress -ccc-print-phases -save-temps",
    ] {
        check(line, &(line.replace(' ', "|") + "|"), 0);
    }
}

#[test]
fn a_refusal_names_its_cause() {
    for (line, cause) in [
        ("-O3 -DA=\"x y", "`\"x y`"),
        ("-O3 -DA=“x", "never closed"),
        ("-O3 | less", "`| less`"),
        ("-O3 2>&1", "needs a shell"),
        ("$(hipconfig -C)", "needs a shell"),
        ("-O3 -Xclang", "`-Xclang` needs a value"),
        ("--offload-arch=", "needs a value"),
        ("--offload-arch=native", "no GPU"),
        ("--cuda-host-only", "device code"),
        ("-o3", "capital -O"),
        ("-DA=\0", "NUL"),
        ("@flags.txt", "from a file"),
        ("-D@name", "from a file"),
        ("-D @name", "from a file"),
        ("--config my.cfg", "from a file"),
        ("-fplugin=a.so", "plugins"),
        ("-Xclang -load -Xclang a.so", "`-Xclang -load`"),
        ("-Xarch_device -fpass-plugin=a.so", "plugins"),
        ("-B/opt/bin", "own programs"),
        ("-fuse-ld=gold", "own programs"),
        ("-- -O3", "only input"),
    ] {
        let message = parse(line).unwrap_err().to_string();
        assert!(message.contains(cause), "{line}: {message}");
    }
}

#[test]
fn the_limit_is_exact() {
    let word = |bytes: usize| format!("-D{}", "x".repeat(bytes - 2));
    assert!(parse(&word(FLAG_BYTES)).is_ok());
    assert_eq!(
        parse(&word(FLAG_BYTES + 1)),
        Err(FlagError::TooLong(FLAG_BYTES + 1))
    );
}

#[test]
fn quoted_words_come_back() {
    for value in samples::damaged("a b’c “d” –e \u{a0} `f` $(g) | h", 500) {
        let args = vec![format!("-DX={}", value.replace('\r', "")), "-g".to_owned()];
        let line = shlex::try_join(args.iter().map(String::as_str)).unwrap();
        assert_eq!(parse(&line).unwrap().args, args, "{line}");
    }
}

#[test]
fn reading_twice_changes_nothing() {
    let line =
        "nvcc -O3 –g -Xclang -S -DA='x y' --offload-arch=sm_80, sm_90 -o k.s -gencode arch=sm_80";
    for flags in samples::damaged(line, 2000).filter_map(|line| parse(&line).ok()) {
        let again = Flags::default()
            .take(
                Compiler::Clang,
                [&["clang".to_owned()], &flags.args[..]].concat(),
            )
            .unwrap();
        assert_eq!((&again.args, again.archs.len()), (&flags.args, 0));
        assert!(hints(&flags.args, line).len() <= flags.args.len());
    }
}

#[test]
fn nvcc_flags_get_clangs_spelling() {
    for (line, stderr, advice) in [
        (
            "-arch=sm_86",
            "unknown argument '-arch=sm_86'; did",
            "`--offload-arch=sm_86`",
        ),
        (
            "-arch compute_75",
            "unsupported option '-arch' for",
            "`--offload-arch=sm_75`",
        ),
        (
            "-gencode arch=compute_80,code=[sm_80,sm_86]",
            "argument: '-gencode'",
            "=sm_80,sm_86`",
        ),
        (
            "-ftz=false",
            "argument: '-ftz=false'",
            "`-fno-gpu-flush-denormals-to-zero`",
        ),
        (
            "-Xptxas -v,-O1",
            "argument: '-Xptxas'",
            "`-Xcuda-ptxas -v -Xcuda-ptxas -O1`",
        ),
        (
            "-maxrregcount 32",
            "argument: '-maxrregcount'",
            "--maxrregcount=32`",
        ),
        (
            "--expt-relaxed-constexpr",
            "argument: '--expt-relaxed-constexpr'",
            "Leave it out",
        ),
        ("-O 3", "no such file or directory: '3'", "`-O3`"),
        ("-G -O3", "", "`-g -O0`"),
        ("-lineinfo", "", "`-gline-directives-only`"),
        (
            "-use_fast_math",
            "",
            "`-ffast-math -fgpu-flush-denormals-to-zero`",
        ),
    ] {
        let hints = hints(&parse(line).unwrap().args, stderr);
        assert!(
            matches!(&hints[..], [hint] if hint.contains(advice)),
            "{line}: {hints:?}"
        );
    }
    let clangs = parse("-std=c++17 -O -Werror -Xcuda-ptxas -lineinfo -Xclang -G").unwrap();
    assert_eq!(
        hints(&clangs.args, "error: unknown type name 'std'"),
        [""; 0]
    );
}
