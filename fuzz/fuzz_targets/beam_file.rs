//! Decodes and lowers a `.beam` file. `fuzz/beam/seed` writes files to start from.

#![no_main]

#[path = "../../crates/purity_beam/tests/driver/mod.rs"]
mod driver;

libfuzzer_sys::fuzz_target!(
    // Handing each small job to another thread would take longer than the job.
    init: rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap(),
    |file: &[u8]| drop(driver::examine(file))
);
