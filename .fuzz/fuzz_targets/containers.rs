//! Any bytes can be listed, described, extracted and judged.

#![no_main]

use offload::{container, load};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let contents = container::read(bytes);
    for problem in &contents.problems {
        assert!(problem.offset <= bytes.len() as u64);
    }
    for bundle in &contents.bundles {
        assert!(bundle.offset + bundle.size <= bytes.len() as u64);
        for entry in &bundle.entries {
            container::explain(entry);
        }
        if let Some(last) = bundle.entries.len().checked_sub(1)
            && bundle.inflated_size() < 1 << 20
            && let Ok(extracted) = container::extract(&bytes, bundle, last)
        {
            assert!(extracted.len() as u64 <= bundle.entries[last].size);
        }
    }
    container::summarize(&contents.bundles);
    for device in load::parse_devices("gfx90a, gfx1100, sm_89, driver 550").unwrap() {
        let verdict = load::judge(&contents.bundles, &contents.problems, &device).verdict;
        assert!(contents.problems.is_empty() || verdict >= load::Verdict::Unknown);
    }
});
