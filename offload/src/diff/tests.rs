use fastrand::Rng;

use super::align::WINDOW;
use super::*;
use crate::report::{Line, ListedFunction, Syntax};

/// A line that ends in `():` starts a function, which runs to the next blank line.
fn listing<S: AsRef<str>>(lines: impl IntoIterator<Item = S>) -> Listing {
    let mut listing = Listing::default();
    let mut is_open = false;
    for (index, text) in (0..).zip(lines) {
        let text = text.as_ref().to_owned();
        if let Some(symbol) = text.strip_suffix("():") {
            is_open = true;
            listing.functions.push(ListedFunction {
                name: symbol.trim_end_matches('\'').into(),
                symbol: symbol.into(),
                kernel: true,
                library: false,
                start: index,
                end: index,
            });
        }
        is_open &= !text.is_empty();
        if let Some(function) = listing.functions.last_mut().filter(|_| is_open) {
            function.end = index + 1;
        }
        listing.lines.push(Line {
            text,
            ..Line::default()
        });
    }
    listing
}

/// Lines are set off by `|`.
#[track_caller]
fn check(old: &str, new: &str, expected: &str) {
    let (old, new) = (listing(old.split('|')), listing(new.split('|')));
    let rows = compare(&old, &new, false).rows.into_iter();
    let shown = rows.map(|row| match row {
        Row::Same { new: at, .. } => new.lines[at as usize].text.clone(),
        Row::Added(at) => format!("+{}", new.lines[at as usize].text),
        Row::Removed(at) => format!("-{}", old.lines[at as usize].text),
    });
    assert_eq!(Vec::from_iter(shown).join("|"), expected);
}

#[test]
fn functions_meet_their_namesakes_wherever_they_stand() {
    check(
        "top||f():|a|b||g():|c|d",
        "top||g():|c|e||f():|a|b",
        "top||g():|c|-d|+e||f():|a|b",
    );
    // Another signature, then another name.
    check(
        "f():|a||g():|b",
        "f'():|a||h():|b",
        "-f():|+f'():|a||-g():|+h():|b",
    );
}

#[test]
fn a_function_that_comes_or_goes_borrows_no_lines() {
    check(
        "top||f():|ret||g():|ret||end",
        "top||g():|ret||end",
        "top|-|-f():|-ret||g():|ret||end",
    );
    check(
        "top||f():|ret",
        "top||f():|ret||g():|ret",
        "top||f():|ret|+|+g():|+ret",
    );
}

#[test]
fn blindness_hides_numbering_and_nothing_else() {
    let same = |a, b, blind| key::of(a, Syntax::Gcn, blind) == key::of(b, Syntax::Gcn, blind);
    for (a, b) in [
        ("  @%p1 bra      $L__BB1_2;", "  @%p10 bra     $L__BB0_17;"),
        ("  .reg .b32 %r<7>;", "  .reg .b32 %r<12>;"),
        ("  ld.f32 %f1, [%rd1+4];", "  ld.f32 %f20, [%rd3+4];"),
        ("  v_mul v0, -v1, s[4:5]", "  v_mul v10, -v2, s[10:11]"),
        (".LBB1_2:", ".LBB0_13:"),
        ("  @!P0 LDG.E R2, [R4.64]", "  @!P1 LDG.E R12, [R6.64]"),
        (
            "  %5 = call i32 @f(i32 %4) #2",
            "  %15 = call i32 @f(i32 %9) #3",
        ),
        ("7: ; preds = %3", "12: ; preds = %4"),
    ] {
        assert!(same(a, b, true) && !same(a, b, false), "{a}");
    }
    for (a, b) in [
        ("  ld.f32 %f1, [%rd1+4];", "  ld.f32 %f1, [%rd1+8];"),
        ("  add.s32 %r1, %r1, 1;", "  add.s64 %r1, %r1, 1;"),
        ("  mov %r1, %r2;", "  mov %r1, %rd2;"),
        ("  v_mov_b32 v0, v1", "  v_mov_b32 v0, s1"),
        ("  s_waitcnt vmcnt(0)", "  s_waitcnt vmcnt(1)"),
        ("  LDG R2, [R4.64]", "  LDG R2, [R4.32]"),
        ("  call f1", "  call f2"),
    ] {
        assert!(!same(a, b, true), "{a}");
    }
}

#[test]
fn addresses_in_disassembly_do_not_count() {
    let key = |text| key::of(text, Syntax::Disassembly, false);
    assert_eq!(key("  EXIT ;   // 0040"), key("  EXIT ;   // 0050"));
}

#[test]
fn the_unified_form_has_context_and_names_functions() {
    let old = listing("f():|1|2|3|4|5|6|7|8|9||g():|a".split('|'));
    let new = listing("f():|one|2|3|4|5|6|7|8|9||g():|a|b".split('|'));
    assert_eq!(
        compare(&old, &new, false).unified(&old, &new, "before", "after"),
        "--- before\n+++ after\n@@ -1,5 +1,5 @@ f\n f():\n-1\n+one\n 2\n 3\n 4\n\
         @@ -11,3 +11,4 @@ g\n \n g():\n a\n+b\n"
    );
    assert_eq!(compare(&old, &old, false).unified(&old, &old, "", ""), "");
}

fn random_lines(random: &mut Rng, count: usize, kinds: u32) -> Vec<String> {
    Vec::from_iter((0..count).map(|_| match random.u32(..300) {
        0 => format!("f{}():", random.u8(..6)),
        1 => String::new(),
        _ => format!("op {}", random.u32(..kinds)),
    }))
}

#[test]
fn every_line_appears_once_and_only_equal_ones_are_paired() {
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let (count, kinds) = (random.usize(..3 * WINDOW), random.u32(1..200));
        let old = random_lines(&mut random, count, kinds);
        let mut new = old.clone();
        for _ in 0..random.usize(..8) {
            let start = random.usize(..=new.len());
            let end = new.len().min(start + random.usize(..WINDOW / 4));
            let count = random.usize(..WINDOW / 4);
            new.splice(start..end, random_lines(&mut random, count, kinds));
        }
        let diff = compare(&listing(&old), &listing(&new), false);
        let mut olds = Vec::from_iter(diff.rows.iter().filter_map(|row| row.in_old()));
        olds.sort_unstable();
        assert!(olds.into_iter().eq(0..old.len() as u32), "seed {seed}");
        let news = diff.rows.iter().filter_map(|row| row.in_new());
        assert!(news.eq(0..new.len() as u32), "seed {seed}");
        for row in &diff.rows {
            if let Row::Same { old: a, new: b } = *row {
                assert_eq!(old[a as usize], new[b as usize], "seed {seed}");
            }
        }
        assert_eq!(old.len() + diff.added, new.len() + diff.removed);
    }
}

#[test]
fn a_long_function_finds_its_place_again_after_a_long_insertion() {
    let mut random = Rng::with_seed(1);
    let old = Vec::from_iter((0..100_000).map(|_| format!("op {}", random.u8(..30))));
    let mut new = old.clone();
    new[90_000] = "changed".into();
    new.splice(50_000..50_000, vec!["inserted".to_owned(); 10 * WINDOW]);
    new.drain(1000..3000);
    let diff = compare(&listing(&old), &listing(&new), false);
    assert_eq!((diff.removed, diff.added), (2001, 10 * WINDOW + 1));
}

#[test]
fn steps_grow_with_the_length_even_where_nothing_agrees() {
    let lines = |word: &str| listing((0..10 * WINDOW).map(|at| format!("{word} {at}")));
    let (old, new) = (lines("old"), lines("new"));
    let mut comparison = Comparison::new(&old, &new, false);
    let steps = std::iter::from_fn(|| comparison.step().then_some(())).count();
    assert!((10..30).contains(&steps), "{steps}");
    assert_eq!(comparison.into_diff().added, 10 * WINDOW);
}
