//! The engine on programs in text form: worked examples, random programs and extreme sizes.

mod examples;
mod interpreter;
mod program;
mod random;
mod sizes;
