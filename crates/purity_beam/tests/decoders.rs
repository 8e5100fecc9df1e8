//! Seeded tests of the decoders on damaged and extreme input.

mod driver;

use std::io::Write;

use fastrand::Rng;
use flate2::Compression;
use flate2::write::GzEncoder;
use purity_beam::{MAX_BYTES, Term};

const FIXTURES: [&[u8]; 4] = [
    include_bytes!("fixtures/otp25/formats.beam"),
    include_bytes!("fixtures/otp28/Elixir.Fields.beam"),
    include_bytes!("fixtures/otp29/formats.beam"),
    include_bytes!("fixtures/otp29/native_records.beam"),
];

#[test]
fn a_file_that_is_cut_short_is_skipped() {
    let mut random = Rng::with_seed(1);
    for file in FIXTURES {
        assert!(driver::examine(file).unwrap() > 0);
        for _ in 0..30 {
            // The last three bytes may be padding.
            let length = random.usize(..file.len() - 3);
            assert!(driver::examine(&file[..length]).is_err(), "at {length} bytes");
        }
    }
}

#[test]
fn a_file_with_random_bytes_gives_sound_ir_or_is_skipped() {
    let mut random = Rng::with_seed(2);
    let mut skipped = 0;
    for round in 0..800 {
        let mut file = FIXTURES[round % FIXTURES.len()].to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..file.len());
            file[at] = random.u8(..);
        }
        skipped += usize::from(driver::examine(&file).is_err());
    }
    assert!((100..700).contains(&skipped), "{skipped} skipped: both outcomes should be common");
}

#[test]
fn a_file_that_inflates_enormously_is_refused() {
    let mut bomb = GzEncoder::new(Vec::new(), Compression::fast());
    (0..=MAX_BYTES >> 20).for_each(|_| bomb.write_all(&vec![0; 1 << 20]).unwrap());
    assert_eq!(driver::examine(&bomb.finish().unwrap()), Err("comes to more than 256 MiB".to_owned()));
}

/// Writes a random term, and gives what it should decode to.
fn write_term(random: &mut Rng, depth: u8, bytes: &mut Vec<u8>) -> Term<'static> {
    let count = random.u8(1..4);
    let parts = |header: &[u8], count: u8, bytes: &mut Vec<u8>, random: &mut Rng| {
        bytes.extend(header);
        (0..count).map(|_| write_term(random, depth - 1, bytes)).collect::<Vec<_>>()
    };
    match random.u8(..if depth == 0 { 4 } else { 7 }) {
        0 => {
            let number = random.i32(..);
            bytes.push(98);
            bytes.extend(number.to_be_bytes());
            Term::Integer(number)
        }
        1 => {
            bytes.extend(*random.choice(&[&b"\x77\x02\xc3\xa9"[..], b"\x64\x00\x01\xe9"]).unwrap());
            Term::Atom("é".into())
        }
        2 => {
            bytes.extend(b"\x6d\0\0\0\x02hi");
            Term::Binary(b"hi")
        }
        3 => {
            bytes.extend([110, count, 0].into_iter().chain(1..=count));
            Term::BigInteger
        }
        4 => Term::Tuple(parts(&[104, count], count, bytes, random)),
        5 => {
            let items = parts(&[108, 0, 0, 0, count], count, bytes, random);
            bytes.push(106);
            Term::List(items)
        }
        _ => {
            let items = parts(&[116, 0, 0, 0, count], count * 2, bytes, random);
            Term::Map(items.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect())
        }
    }
}

#[test]
fn random_terms_decode_and_their_prefixes_do_not() {
    let mut random = Rng::with_seed(3);
    for _ in 0..500 {
        let mut bytes = vec![131];
        let term = write_term(&mut random, 4, &mut bytes);
        assert_eq!(Term::decode(&bytes), Some(term));
        assert_eq!(Term::decode(&bytes[..random.usize(..bytes.len())]), None);
    }
}

#[test]
fn terms_past_the_limits_are_refused() {
    let nested = |depth| [vec![131], [104, 1].repeat(depth), vec![106]].concat();
    assert!(Term::decode(&nested(900)).is_some());
    assert_eq!(Term::decode(&nested(1_000_000)), None);
    assert_eq!(Term::decode(&[131, 105, 255, 255, 255, 255, 106]), None);
}
