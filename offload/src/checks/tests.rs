use super::*;

#[test]
fn numbers_of_registers_and_labels_are_free_and_all_others_are_kept() {
    let spell = |line, syntax| pattern::instruction(line, syntax).replace("{{[0-9]+}}", "N");
    for (line, syntax, expected) in [
        (
            "ld.global.b32 \t%r2, [%rd1+4]; // x",
            Syntax::Ptx,
            "ld.global.b32 %rN, [%rdN+4];",
        ),
        ("@%p1 bra \t$L__BB1_2;", Syntax::Ptx, "@%pN bra $L__BBN_N;"),
        (
            "s_load_dwordx2 s[6:7], s14, 0x8 ; x",
            Syntax::Gcn,
            "s_load_dwordx2 s[N:N], sN, 0x8",
        ),
        (
            "%7 = fmul float %6, 2.0, !dbg !20",
            Syntax::Llvm,
            "%N = fmul float %N, 2.0",
        ),
    ] {
        assert_eq!(spell(line, syntax), expected);
    }
}

#[test]
fn text_opens_no_expression_and_no_variable() {
    let pieces = ["{", "}", "[", "]", "a", "\r", "\n", " "];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5_000 {
        let text: String = (0..random.usize(..8))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        // As FileCheck reads it: an expression runs from `{{` to the first `}}`.
        let (pattern, mut read) = (literal(&text), String::new());
        let mut rest = pattern.as_str();
        while let Some((plain, after)) = rest.split_once("{{") {
            let expression;
            (expression, rest) = after.split_once("}}").unwrap();
            assert!(!plain.contains("[["), "{text:?}");
            read += plain;
            read += match expression {
                "[{]" => "{",
                "[[]" => "[",
                ".*" => "\n",
                other => panic!("{other} from {text:?}"),
            };
        }
        assert!(!rest.contains("[["), "{text:?}");
        assert_eq!(read + rest, text.replace('\r', "\n"));
    }
}
