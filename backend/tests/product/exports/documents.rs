use offload::scene::{Frozen, Pointer};
use offload_explorer::export::Format;
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

use super::{HOSTILE, frozen, line_with, pinned_and_diffed, render, two_kernels};
use crate::folder::{BARE, Folder, KEYWORDS, assert_has};

const NAME: &str = "a|b`c``\\|<img src=x>**d**[e](f)";

/// Markup in the source, in a function's name, and in the flags that label a column.
fn hostile() -> Frozen {
    let (mut request, name) = (two_kernels(), NAME.replace('\\', "\\\\"));
    let named = format!(
        "__device__ void f() asm(\"{name}\");\n__device__ void f() {{}}\n__global__ void k() {{ f(); }}"
    );
    request["source"] = format!("{KEYWORDS}{HOSTILE}{named}").into();
    let mut other = request.clone();
    other["flags"] = format!("{BARE} '-DX={NAME}\n# heading'").into();
    let column = |request| json!({"request": request, "arch": "gfx90a", "view": "asm"});
    frozen(&[request, other], json!([column(0), column(1)]))
}

#[test]
fn users_text_stays_text_in_markdown_and_html() {
    let scene = hostile();
    let markdown = render(Format::Markdown, &scene);
    let events: Vec<_> = Parser::new_ext(&markdown, Options::all()).collect();
    let (mut links, mut cells) = (Vec::new(), Vec::new());
    for (index, event) in events.iter().enumerate() {
        match event {
            Event::Start(Tag::Link { dest_url, .. }) => links.push(&**dest_url),
            Event::Start(Tag::TableCell) => cells.push(&events[index + 1]),
            Event::Start(Tag::Heading { .. } | Tag::Image { .. }) | Event::InlineHtml(_) => {
                panic!("{event:?} in {markdown}")
            }
            Event::Html(html) => assert!(html.contains("details>"), "{html}"),
            _ => {}
        }
    }
    assert_eq!(links, ["https://offload.example/s/abc"]);
    assert!(cells.contains(&&Event::Code(NAME.into())), "{markdown}");
    assert!(
        events
            .iter()
            .any(|it| matches!(it, Event::Text(text) if text.contains(HOSTILE)))
    );

    let html = render(Format::Html, &scene);
    assert_has(
        &html,
        &["&lt;script&gt;alert(1)", "a|b`c``\\|&lt;img src=x&gt;"],
    );
    for outside in ["<script", "<img", "<link", "url(", "@import", " style="] {
        assert!(!html.contains(outside), "{outside}");
    }
}

#[test]
fn a_diff_and_a_selection_are_what_is_shown() {
    let mut scene = pinned_and_diffed();
    let markdown = render(Format::Markdown, &scene);
    assert_has(
        &markdown,
        &[
            "gfx90a GCN against gfx90a pinned: 1 added, 1 removed",
            "```diff",
            "clang++",
        ],
    );
    let changed = |sign| {
        markdown
            .lines()
            .find(|it| it.starts_with(sign) && it.contains("0x"))
            .unwrap()
    };
    assert!(changed('-').contains("0x42") && changed('+').contains("0x4d"));
    assert!(!markdown.contains("v_mul_f32"));

    let line = line_with(&scene, "v_mul_f32");
    scene.scene.layout.pointer = Some(Pointer::Listing {
        column: 1,
        first: line,
        last: line,
    });
    let markdown = render(Format::Markdown, &scene);
    let marked: Vec<_> = markdown.lines().filter(|it| it.ends_with('◀')).collect();
    assert!(
        matches!(marked[..], [source, code] if source.contains("*p *= 3") && code.contains("v_mul_f32"))
    );

    let html = render(Format::Html, &scene);
    let (_, pointed) = html.split_once("id=\"pointer\"").unwrap();
    assert_has(
        pointed.lines().next().unwrap(),
        &["<span class=\"opcode\">v_mul_f32"],
    );
    assert_eq!(html.matches("id=\"pointer\"").count(), 1);
}

#[test]
fn a_comment_stays_short_and_keeps_its_selection() {
    let kernel = |n| {
        format!(
            "__global__ void k{n}_{}(int *p) {{ *p = {}; }}\n",
            "x".repeat(300),
            7000 + n
        )
    };
    let source = KEYWORDS.to_owned() + &(0..300).map(kernel).collect::<String>();
    let folder = Folder::with(&[("k.hip", &source)]);
    let export = |selection| {
        let arguments = format!("--arch gfx90a --view asm,denormals {selection} -- {BARE}");
        folder.compile(&format!("k.hip --export markdown {arguments}"))
    };
    let (whole, selected) = (export("").succeeded(), export("--lines 253").succeeded());
    assert!(whole.len().max(selected.len()) < 60_100);
    assert_has(&whole, &["rows left out", "clang++"]);
    assert_has(&selected, &["k250_", &format!("{:#x} ◀", 7250)]);
    export("--lines 999").refused("k.hip ends at line 302");
}
