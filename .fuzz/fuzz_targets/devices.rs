//! Any text gives a refusal, or devices that read back from their own names.

#![no_main]

use offload::load::parse_devices;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for device in parse_devices(text).unwrap_or_default() {
        assert_eq!(parse_devices(&device.to_string()), Ok(vec![device]));
    }
});
