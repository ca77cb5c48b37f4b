use super::*;
use crate::report::Line;
use crate::target::Vendor;
use crate::{listing, samples};

/// Each line of `marked` shows its spans as `op«ret»`, by the first two letters of their tokens.
#[track_caller]
fn check(syntax: Syntax, marked: &str) {
    let lines = marked.lines().map(|line| {
        let mut pieces: Vec<&str> = line.split('«').collect();
        let last = pieces.len() - 1;
        for piece in &mut pieces[..last] {
            *piece = &piece[..piece.len() - 2];
        }
        Line {
            text: pieces.concat().replace('»', ""),
            source_line: None,
            ..Line::default()
        }
    });
    let mut listing = Listing {
        syntax,
        lines: lines.collect(),
        ..Listing::default()
    };
    apply(&mut listing);
    for (mut line, expected) in listing.lines.into_iter().zip(marked.lines()) {
        for &[start, end, token] in line.spans.iter().rev() {
            line.text.insert(end as usize, '»');
            let opening = format!("{}«", &TOKENS[token as usize][..2]);
            line.text.insert_str(start as usize, &opening);
        }
        assert_eq!(line.text, expected);
    }
}

#[test]
fn ptx() {
    check(
        Syntax::Ptx,
        "di«.visible» di«.entry» sy«f»(
di«.visible» di«.entry» sy«(anonymous namespace)::fill<float, 3>(float*)»(
  di«.reg» ty«.b32» re«%r»<nu«7»>;
  re«@!%p1» op«bra»      la«$L__BB1_2»;
la«$L__BB1_2»:
  op«mul.f32»       re«%r2», re«%tid.x», nu«0f3F000000»; co«// größe»
  op«ld.param.b32»  re«%r1», [sy«each<launch(int*)::'lambda'(int)>(int)_param_0»+nu«4»];
  op«call.uni»      (sy«retval0»), sy«operator<(Cell, Cell)», (sy«param0»);
  di«.pragma» st«\"nounroll\"»;
  op«ret»;",
    );
}

#[test]
fn gcn() {
    check(
        Syntax::Gcn,
        "sy«void fill<3>(float*, int)»:
la«.LBB1_2»:
  op«s_waitcnt»         ke«vmcnt»(nu«0») ke«lgkmcnt»(nu«15»)
  op«global_load_dword» re«v0», re«v[1:2]», ke«off» ke«offset»:nu«-12» ke«glc» co«; 4-byte Folded Reload»
  op«s_add_u32»         re«s4», re«vcc_lo», sy«mix(v0, Box<3>)»ke«@rel32@lo»+nu«4»
  op«v_dual_mov_b32»    re«v1», nu«0x3f» :: op«v_dual_mov_b32» re«v2», nu«0.5»
  op«s_cbranch_scc1»    la«.LBB1_2»
  di«.asciz» st«\"a;b \\\" v0\"»
  di«.quad» sy«.str»",
    );
}

#[test]
fn llvm() {
    check(
        Syntax::Llvm,
        "di«define» ty«void» sy«@\"void fill<3>(float*, int)\"»(ty«ptr» ke«noundef» re«%0») nu«#1» {
  re«%11» = op«tail call» ty«float» sy«@f»(ty«float» nu«5.000000e-01»)
  op«br» ty«i1» re«%3», ty«label» la«%4», ty«label» la«%8»
la«8»: co«; preds = %4, %2»
sy«@.str» = ke«constant» [nu«4» ke«x» ty«i8»] st«c\"a;b\\00\"»",
    );
}

#[test]
fn spans_are_ordered_and_fall_on_characters() {
    let long = format!("{}.b8 t[] = {{{}}};", samples::PTX, "温, 1, ".repeat(2000));
    for sample in [samples::PTX, samples::GCN, samples::IR, &long] {
        for raw in samples::damaged(sample, 20) {
            let mut listing = listing::read(
                raw,
                Vendor::Amd,
                &listing::Context::new("source.cu", &samples::names()),
            );
            apply(&mut listing);
            for line in listing.lines {
                let mut previous = 0;
                for [start, end, token] in line.spans.iter().map(|span| span.map(|n| n as usize)) {
                    assert!(previous <= start && start < end && end <= LINE_BYTES);
                    assert!(line.text.get(start..end).is_some() && token < TOKENS.len());
                    previous = end;
                }
            }
        }
    }
}
