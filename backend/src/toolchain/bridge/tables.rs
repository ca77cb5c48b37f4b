//! Expands the bridge's two tables into headers. Each table describes its format at its top.

use std::collections::HashSet;
use std::path::Path;

use super::Headers;

/// The renaming macros of both directions.
pub fn names(table: &str) -> Headers {
    let mut headers = Headers::new();
    let mut defined = HashSet::new();
    let (mut list, mut cuda_prefix, mut hip_prefix) = ("", "", "");
    for line in table.lines().filter(|line| !line.starts_with("//")) {
        if let Some(section) = section(line) {
            let mut words = section.split(' ');
            [list, cuda_prefix, hip_prefix] = [(); 3].map(|()| words.next().unwrap_or_default());
            continue;
        }
        for word in line.split_whitespace() {
            let (cuda, hip) = word.split_once('=').unwrap_or((word, word));
            let (cuda, hip) = (format!("{cuda_prefix}{cuda}"), format!("{hip_prefix}{hip}"));
            for (folder, from, to) in [("cuda-on-amd", &cuda, &hip), ("hip-on-nvidia", &hip, &cuda)]
            {
                if defined.insert(from.clone()) {
                    headers
                        .entry(format!("{folder}/bridge/{list}_names.h").into())
                        .or_insert_with(|| "#pragma once\n".into())
                        .push_str(&format!("#define {from} {to}\n"));
                }
            }
        }
    }
    headers
}

/// The headers that only lead elsewhere or refuse.
pub fn stubs(table: &str) -> Headers {
    let mut headers = Headers::new();
    let mut folder = "";
    for paragraph in table.split("\n\n") {
        folder = section(paragraph).unwrap_or(folder);
        let Some((text, paths)) = paragraph.split_once("\n    ") else {
            continue;
        };
        for path in paths.split_whitespace() {
            let inner = path.split_once('/').map_or(path, |(_, rest)| rest);
            let inner = inner.rsplit_once('.').map_or(inner, |(stem, _)| stem);
            let text = text.replace("@path", path).replace("@inner", inner);
            headers.insert(Path::new(folder).join(path), format!("{text}\n"));
        }
    }
    headers
}

fn section(line: &str) -> Option<&str> {
    line.strip_circumfix('[', ']')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_pair_for_a_name_counts() {
        let headers = names("// Memory\n[runtime cuda hip]\nFreeHost=HostFree FreeHost\n");
        assert_eq!(
            headers[Path::new("cuda-on-amd/bridge/runtime_names.h")],
            "#pragma once\n#define cudaFreeHost hipHostFree\n"
        );
        assert_eq!(
            headers[Path::new("hip-on-nvidia/bridge/runtime_names.h")],
            "#pragma once\n#define hipHostFree cudaFreeHost\n#define hipFreeHost cudaFreeHost\n"
        );
    }

    #[test]
    fn a_stub_knows_its_own_path() {
        let headers =
            stubs("[amd]\n\n// @path\n#include <x/@inner.hpp>\n    cub/a/b.cuh\n    c.h\n");
        assert_eq!(headers.len(), 2);
        assert_eq!(
            headers[Path::new("amd/cub/a/b.cuh")],
            "// cub/a/b.cuh\n#include <x/a/b.hpp>\n"
        );
    }
}
