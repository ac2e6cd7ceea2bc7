//! Damages valid files. Each result must be refused, or be a scene that is safe to give to the GPU.
//!
//! For a long run, set `SNOWCITY_MUTATIONS` to the number of cases for each file.

use crate::support::Folder;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use snowcity::{Error, Scene};

const QUICK_CASES: u32 = 40;
#[rustfmt::skip]
const ODD_WORDS: &[&str] = &[
    "-1", "0", "1", "2", "3", "0.5", "90", "-180", "1e-40", "255", "65536", "2147483647", "4294967295", "1e19", "1e39",
    "-1e300", "NaN", "inf", "null", "true", "[]", "{}", "[[]]", "\"\"", "", "..", "\u{1b}[2J",
];

#[derive(Clone, Debug)]
enum Mutation {
    /// Replaces a number or a word of text.
    Word(Index, &'static str),
    /// Replaces it with another of the file's own.
    Copy(Index, Index),
    Overwrite(Index, Vec<u8>),
    Truncate(Index),
}

fn mutation() -> impl Strategy<Value = Mutation> {
    let bytes = prop_oneof![prop::collection::vec(any::<u8>(), 1..5), Just(vec![0; 4]), Just(vec![0xFF; 4])];
    prop_oneof![
        6 => (any::<Index>(), prop::sample::select(ODD_WORDS)).prop_map(|(at, word)| Mutation::Word(at, word)),
        6 => any::<(Index, Index)>().prop_map(|(at, from)| Mutation::Copy(at, from)),
        4 => (any::<Index>(), bytes).prop_map(|(at, bytes)| Mutation::Overwrite(at, bytes)),
        1 => any::<Index>().prop_map(Mutation::Truncate),
    ]
}

fn word_at(bytes: &[u8], index: Index) -> std::ops::Range<usize> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"-.".contains(byte);
    let at = index.index(bytes.len());
    let inside = bytes[at..].iter().position(is_in_word).map_or(bytes.len(), |skipped| at + skipped);
    let start = inside - bytes[..inside].iter().rev().take_while(|byte| is_in_word(byte)).count();
    start..inside + bytes[inside..].iter().take_while(|byte| is_in_word(byte)).count()
}

fn mutate(bytes: &mut Vec<u8>, mutation: &Mutation) {
    if bytes.is_empty() {
        return;
    }
    match mutation {
        Mutation::Word(at, word) => _ = bytes.splice(word_at(bytes, *at), word.bytes()),
        Mutation::Copy(at, from) => {
            let word = bytes[word_at(bytes, *from)].to_vec();
            bytes.splice(word_at(bytes, *at), word);
        }
        Mutation::Overwrite(at, new) => {
            let at = at.index(bytes.len());
            bytes[at..].iter_mut().zip(new).for_each(|(byte, new)| *byte = *new);
        }
        Mutation::Truncate(at) => bytes.truncate(at.index(bytes.len())),
    }
}

pub fn seeded_runner() -> TestRunner {
    let cases = std::env::var("SNOWCITY_MUTATIONS").map_or(QUICK_CASES, |count| count.parse().unwrap());
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        ..Config::default()
    })
}

/// Opens `entry` of `folder` again and again, each time with other damage to its file `victim`.
pub fn survives_damage(folder: &Folder, entry: &str, victim: &str) {
    Scene::open(folder.path(entry)).expect("the undamaged file opens");
    let original = std::fs::read(folder.path(victim)).unwrap();
    let outcome = seeded_runner().run(&prop::collection::vec(mutation(), 1..4), |mutations| {
        let mut bytes = original.clone();
        mutations.iter().for_each(|mutation| mutate(&mut bytes, mutation));
        folder.write(victim, bytes);
        match Scene::open(folder.path(entry)) {
            Ok(scene) => {
                prop_assert_eq!(snowcity::check_scene(&scene).map_err(|error| error.to_string()), Ok(()))
            }
            Err(Error::Input(message)) => prop_assert!(!message.contains(char::is_control), "{message:?}"),
            Err(other) => prop_assert!(false, "{other}"),
        }
        Ok(())
    });
    folder.write(victim, original);
    outcome.unwrap();
}
