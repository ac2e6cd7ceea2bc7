//! Mends JSON as people really save it.

use std::borrow::Cow;

/// Python writes these for missing numbers, though JSON has no such words.
const NOT_NUMBERS: [&str; 3] = ["-Infinity", "Infinity", "NaN"];
/// JSON text sequences (RFC 7464) have this before each text.
const RECORD_SEPARATOR: char = '\u{1e}';

/// Puts `null` for the words outside of strings that are not numbers, and drops record separators.
pub fn as_plain_json(text: &str) -> Cow<'_, str> {
    if !text.starts_with(RECORD_SEPARATOR) && !NOT_NUMBERS.iter().any(|word| text.contains(word)) {
        return text.into();
    }
    let mut mended = String::with_capacity(text.len());
    let mut is_in_string = false;
    for piece in text.split_inclusive('"') {
        if is_in_string {
            mended.push_str(piece);
        } else {
            let piece = piece.replace(RECORD_SEPARATOR, "");
            mended.push_str(&NOT_NUMBERS.iter().fold(piece, |piece, word| piece.replace(word, "null")));
        }
        let backslashes = piece.bytes().rev().skip(1).take_while(|&byte| byte == b'\\').count();
        is_in_string ^= backslashes % 2 == 0;
    }
    mended.into()
}
