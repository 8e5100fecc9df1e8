//! Decodes a term in Erlang's external format.

#![no_main]

use purity_beam::{Term, unpack};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(plain) = unpack(bytes) {
        drop(Term::decode(&plain));
    }
});
