//! Turns the bytes of a text file into text, in whichever encoding it was saved.

use encoding_rs::{UTF_8, WINDOWS_1252};
use std::borrow::Cow;

/// A byte order mark tells UTF-8 or UTF-16. Without one, what is not UTF-8 is taken for Latin-1.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    encoding.decode(bytes).0
}
