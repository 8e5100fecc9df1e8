//! Modules that no compiler would finish in a test's time, written byte by byte.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::{report, verdicts};
use crate::workspace;

/// An operand with a number of three bytes.
fn operand(tag: u8, number: u32) -> [u8; 4] {
    let [_, high, middle, low] = number.to_be_bytes();
    [0x38 | tag, high, middle, low]
}

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

/// The module `m`, with functions `f0/1`, `f1/1` and so on. Its one import is `erlang:display/1`.
fn module(count: u32, body: impl Fn(u32) -> Vec<u8>, literals: Option<Vec<u8>>) -> Vec<u8> {
    let mut atoms = words(&[count + 3]);
    for atom in ["m", "erlang", "display"].map(String::from).into_iter().chain((0..count).map(|n| format!("f{n}"))) {
        atoms.push(atom.len().try_into().unwrap());
        atoms.extend(atom.bytes());
    }
    let mut code = words(&[16, 0, 180, 2 * count + 1, count]);
    for n in 0..count {
        let label = |number| [&[1][..], &operand(0, number)].concat();
        let info = [&[2][..], &operand(2, 1), &operand(2, n + 4), &operand(0, 1)].concat();
        code.extend([label(2 * n + 1), info, label(2 * n + 2), body(n)].concat());
    }
    code.push(3);
    let chunks = [("AtU8", atoms), ("Code", code), ("ImpT", words(&[1, 2, 3, 1])), ("ExpT", words(&[1, 4, 1, 2]))];
    let mut form = b"BEAM".to_vec();
    for (id, chunk) in chunks.into_iter().chain(literals.map(|chunk| ("LitT", chunk))) {
        form.extend([id.as_bytes(), &words(&[chunk.len().try_into().unwrap()]), &chunk].concat());
        form.resize(form.len().next_multiple_of(4), 0);
    }
    [b"FOR1", &words(&[form.len().try_into().unwrap()])[..], &form].concat()
}

/// Calls the function of this number, as the last thing.
fn call(number: u32) -> Vec<u8> {
    [&[6][..], &operand(0, 1), &operand(5, 2 * number + 2)].concat()
}

const DISPLAY: [u8; 3] = [7, 0x10, 0x00];
/// Calls the fun in the first register with no arguments.
const CALL_FUN: [u8; 2] = [75, 0x00];
const RETURN: [u8; 1] = [19];

#[test]
fn a_chain_of_100_000_calls_is_followed_to_its_end() {
    for (end, counts) in [(&DISPLAY[..], "0 conditional, 100000 impure"), (&CALL_FUN, "100000 conditional, 0 impure")] {
        let body = |n| if n < 99_999 { call(n + 1) } else { [end, &RETURN].concat() };
        let text = workspace().file("m.beam", module(100_000, body, None)).run(&[]).success().stdout;
        assert!(text.contains(counts), "{text}");
    }
}

#[test]
fn a_cycle_of_20_000_functions_shares_what_one_of_them_does() {
    for (work, counts) in [(&[][..], "20000 pure"), (&DISPLAY, "20000 impure"), (&CALL_FUN, "20000 conditional")] {
        let body = |n| [if n == 12_345 { work } else { &[] }, &call((n + 1) % 20_000)].concat();
        let text = workspace().file("m.beam", module(20_000, body, None)).run(&[]).success().stdout;
        assert!(text.contains(counts), "{text}");
    }
}

#[test]
fn literals_that_inflate_enormously_are_refused() {
    let mut bomb = ZlibEncoder::new(words(&[1]), Compression::fast());
    (0..257).for_each(|_| bomb.write_all(&vec![0; 1 << 20]).unwrap());
    let file = module(1, |_| RETURN.to_vec(), Some(bomb.finish().unwrap()));
    let output = report(&workspace().file("m.beam", file).file("a.js", "export const one = () => 1;"), &[]);
    assert_eq!(output.json()["skipped"][0]["reason"], "comes to more than 256 MiB");
    assert_eq!(verdicts(&output), ["a.js#one pure"]);
}

#[test]
fn a_literal_that_is_too_deep_may_hold_anything() {
    for depth in [100, 100_000] {
        let term = [vec![131], [104, 1].repeat(depth), vec![106]].concat();
        let literals = [words(&[0, 1, term.len().try_into().unwrap()]), term].concat();
        let (load, first_element) = ([64, 0x47, 0x00, 0x03], [66, 0x03, 0x00, 0x03]);
        let body = |_| [&load[..], &first_element.repeat(80), &CALL_FUN, &RETURN].concat();
        let project = workspace().file("m.beam", module(1, body, Some(literals)));
        assert_eq!(verdicts(&report(&project, &[])), ["m:f0/1 unknown"]);
    }
}
