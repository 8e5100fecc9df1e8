//! Decodes and lowers a `.beam` file. Seed it with the files in `crates/purity_beam/tests/fixtures`.

#![no_main]

#[path = "../../crates/purity_beam/tests/driver/mod.rs"]
mod driver;

libfuzzer_sys::fuzz_target!(|file: &[u8]| drop(driver::examine(file)));
