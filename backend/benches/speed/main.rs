//! Times the product beside the plain driver, in one run. `docs/performance.md` has the method.
//!
//! Arguments choose sections by name.

#[path = "../../tests/support/browser.rs"]
mod browser;
#[path = "../../tests/support/mod.rs"]
mod support;

mod abuse;
mod binaries;
mod edits;
mod explorer;
mod links;
mod page;
mod soak;
mod timing;
mod typists;
mod views;
mod workload;

const SECTIONS: &[(&str, &str, fn())] = &[
    (
        "edit",
        "an edit below the includes, one architecture",
        edits::one_edit,
    ),
    (
        "first",
        "a first compile, with new flags",
        edits::first_compile,
    ),
    (
        "views",
        "an edit with all that the opening page shows",
        edits::all_views,
    ),
    ("each", "an edit with one further view", views::each_view),
    (
        "denormals",
        "the denormal table and libraries",
        views::denormal_table,
    ),
    ("clangs", "an edit on each clang", edits::each_clang),
    (
        "interactions",
        "the longest task on 100,000 lines, if over 50 ms",
        page::interactions,
    ),
    ("clients", "16 clients", edits::many_clients),
    ("class", "200 typists", typists::class),
    ("cost", "processor time for an edit", typists::cost),
    (
        "abuse",
        "an edit beside 64 greedy connections",
        abuse::beside_an_abuser,
    ),
    ("soak", "100,000 requests", soak::soak),
    (
        "explorer",
        "an edit by Compiler Explorer's API, beside our own",
        explorer::edit,
    ),
    ("cli", "`compile` on an edited source", edits::command_line),
    ("keystroke", "keystroke to painted column", page::keystroke),
    (
        "long",
        "a long listing, beside its compile",
        page::long_listing,
    ),
    (
        "link",
        "opening a link, beside compiling its content",
        links::opening,
    ),
    ("memory", "memory", edits::memory),
    ("inspect", "`inspect`", binaries::listing),
    ("open", "opening a binary on the page", page::large_library),
];

fn main() {
    let chosen: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let names: Vec<_> = SECTIONS.iter().map(|(name, ..)| *name).collect();
    assert!(
        chosen.iter().all(|name| names.contains(&name.as_str())),
        "the sections are {names:?}"
    );
    println!("{:46}{:>12}{:>12}{:>9}", "", "plain", "ours", "ratio");
    for (name, title, run) in SECTIONS {
        if chosen.is_empty() || chosen.iter().any(|chosen| chosen == name) {
            println!("{name}: {title}");
            run();
        }
    }
}
