//! Helpers for the other crates' tests.
