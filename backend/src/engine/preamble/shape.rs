//! What a precompiled header can change about an output, and whether two outputs are the same.
//!
//! It changes when the headers' own functions and data are emitted, and so their order and the
//! numbers in their names. It also forgets errors that were waiting for a function to be used on
//! the device; such a function refers to something that the module then only declares.

use std::collections::{BTreeSet, HashSet};

use offload::diagnostics;

use crate::engine::memo::Key;
use crate::engine::unit::{Output, Sources, Unit};
use crate::toolchain::Product;

/// Equal if and only if a report would be.
pub fn essence(output: &Output, product: Product) -> Key {
    let files = product
        .is_build()
        .then(|| serde_json::to_vec(&output.contents()).ok());
    Key::of(&(output.ok(), &output.stdout, &output.stderr, files))
}

/// Stays the same over edits that bring in nothing new of the headers, and no new kind of warning.
/// A failure without warnings has no shape.
pub fn of(output: &Output, unit: &Unit) -> Option<Key> {
    let diagnostics = diagnostics::parse(&output.stderr, &[]).into_iter();
    let options = diagnostics.filter_map(|diagnostic| diagnostic.option);
    let warnings: BTreeSet<_> = options
        .filter(|option| option != "-Wunknown-cuda-version")
        .collect();
    let code = output.ok().then(|| of_code(output, unit));
    (output.ok() || !warnings.is_empty()).then(|| Key::of(&(code, warnings)))
}

/// Whether a quick failure may lack one of the plain driver's errors. With no module to look at,
/// this goes by the source: the functions that have errors waiting are all in namespaces.
pub fn may_lack_errors(sources: &Sources) -> bool {
    let texts = sources
        .others
        .iter()
        .map(|file| file.bytes.as_slice())
        .chain([sources.main.as_bytes()]);
    texts.into_iter().any(|text| {
        [&b"::"[..], b"using"]
            .iter()
            .any(|word| memchr::memmem::find(text, word).is_some())
    })
}

fn of_code(output: &Output, unit: &Unit) -> Key {
    match (unit.product, &output.linked_ir) {
        // A build is quick only after its listings were.
        (Product::Build(_), _) => Key::of(&()),
        (Product::Assembly, Some(linked_ir)) if output.stdout.contains(FUNCTION) => Key::of(&(
            headers_functions(&output.stdout, unit),
            declarations_and_data(linked_ir, &output.stdout, unit),
        )),
        (Product::Ir | Product::LinkedIr, _) if output.stdout.starts_with("; ModuleID") => {
            Key::of(&module_outline(&output.stdout))
        }
        // Nothing is known of this output, so only the very same is trusted.
        (_, linked_ir) => Key::of(&(
            &output.stdout,
            linked_ir
                .as_ref()
                .map(|ir| declarations_and_data(ir, "", unit)),
        )),
    }
}

const FUNCTION: &str = "-- Begin function ";

/// In the order emitted, with `None` for each run of the user's own.
fn headers_functions<'a>(assembly: &'a str, unit: &Unit) -> Vec<Option<&'a str>> {
    let user_files = unit.sources.names();
    let functions = assembly.split(FUNCTION).skip(1).map(|function| {
        // As in `.loc 1 3 0 // source.cu:3:0`.
        let first_place = function.lines().find(|line| line.starts_with("\t.loc\t"));
        let file = first_place.and_then(|line| {
            line.split_once("; ")
                .or(line.split_once("// "))
                .or(line.split_once("# "))?
                .1
                .split(':')
                .next()
        });
        let is_users = file.is_some_and(|file| user_files.contains(&file.trim_start_matches("./")));
        function.lines().next().filter(|_| !is_users)
    });
    let mut functions: Vec<_> = functions.collect();
    functions.dedup();
    functions
}

/// What the module only declares, and the data that it has from headers or under a number.
fn declarations_and_data<'a>(
    linked_ir: &'a str,
    assembly: &str,
    unit: &Unit,
) -> Vec<Option<&'a str>> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let words = |text| -> HashSet<&str> { str::split(text, |c| !is_word(c)).collect() };
    let users_words = std::cell::LazyCell::new(|| words(&unit.sources.main));
    // Data that the optimiser removed has no place in the order.
    let data_lines = || {
        assembly.lines().filter(|line| {
            line.contains(",@object") || line.starts_with('.') && line.ends_with(';')
        })
    };
    let emitted_words =
        std::cell::LazyCell::new(|| data_lines().flat_map(words).collect::<HashSet<_>>());
    let mut names = Vec::new();
    for line in linked_ir
        .lines()
        .filter(|line| line.starts_with('@') || line.starts_with("declare "))
    {
        let name = symbol(line);
        if line.starts_with("declare ")
            || line.contains(" = external ") && !line.contains("addrspace(3)")
        {
            let is_builtin = name.starts_with("llvm.")
                || ["threadIdx", "blockIdx", "blockDim", "gridDim"].contains(&name);
            names.extend((!is_builtin).then_some(Some(name)));
        } else if !name.chars().all(is_word) {
            // As in `__const._Z4fillPi.table`, where renaming `fill` changes nothing that matters.
            let owner = name
                .strip_prefix("__")
                .and_then(|name| name.split('.').nth(1));
            let is_users =
                owner.is_some_and(|owner| users_words.contains(global_identifier(owner)));
            names.extend((!name.starts_with("llvm.")).then_some((!is_users).then_some(name)));
        } else if emitted_words.contains(name) {
            names.push(Some(name).filter(|name| !users_words.contains(last_identifier(name))));
        }
    }
    names.dedup();
    names
}

/// Everything at the top level of a module, in order.
fn module_outline(ir: &str) -> Vec<&str> {
    let has_places = ir.contains("!srcloc");
    let outline = ir
        .lines()
        .filter_map(|line| match line.as_bytes().first()? {
            b'@' | b'd' => Some(symbol(line)),
            b'%' | b'$' => line.split(" = ").next(),
            // The places of inline assembly are offsets into all the text that was read.
            b'!' if has_places && line.contains(" = !{i64 ") => Some(line),
            // A checksum changes with each edit.
            b'!' if line.contains(" = !DIFile(") => line.split('"').nth(1),
            _ => None,
        });
    outline.collect()
}

/// The first `@name` on a line of IR.
fn symbol(line: &str) -> &str {
    let after = line.split_once('@').map_or(line, |(_, after)| after);
    after.split(['(', ' ']).next().unwrap_or(after)
}

/// `fill` from `_Z4fillPi`; any other name as it is.
fn global_identifier(symbol: &str) -> &str {
    let mangled = symbol
        .strip_prefix("_ZL")
        .or(symbol.strip_prefix("_Z"))
        .unwrap_or_default();
    let (length, rest) = mangled.split_at(mangled.bytes().take_while(u8::is_ascii_digit).count());
    length
        .parse()
        .ok()
        .and_then(|length: usize| rest.get(..length))
        .unwrap_or(symbol)
}

/// `room` from `_ZZ5totalPiE4room`; an unmangled name as it is.
fn last_identifier(symbol: &str) -> &str {
    let Some(mangled) = symbol.strip_prefix("_Z") else {
        return symbol;
    };
    let ends_with_its_length = |name: &&str| {
        mangled
            .strip_suffix(*name)
            .or(mangled.strip_suffix(&format!("{name}E")))
            .is_some_and(|before| before.ends_with(&name.len().to_string()))
    };
    let starts = mangled
        .match_indices(|c: char| c.is_ascii_digit())
        .map(|(at, _)| &mangled[at + 1..])
        .rev()
        .take(8);
    starts
        .flat_map(|name| [name, name.trim_suffix('E')])
        .find(|name| !name.is_empty() && ends_with_its_length(name))
        .unwrap_or(symbol)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_is_known_by_its_own_name() {
        for (symbol, name) in [
            ("_ZZ5totalPKiPiE4room", "room"),
            ("_ZN2ns5tile2E", "tile2"),
            ("_ZL4SIZE", "SIZE"),
            ("table", "table"),
        ] {
            assert_eq!(last_identifier(symbol), name);
        }
        assert_eq!(
            ["_Z4fillPi", "_ZL4fillv", "_ZN3cub4fillEv"].map(global_identifier),
            ["fill", "fill", "_ZN3cub4fillEv"]
        );
    }
}
