//! The keys and values of an element.

use super::values;
use std::borrow::Cow;

/// OpenStreetMap's own limit. Longer keys and values are cut.
const MAX_CHARS: usize = 255;

/// Keys and values are [`tidy`]. Of two tags with one key, the first counts.
#[derive(Default)]
pub struct Tags<'a>(Vec<(Cow<'a, str>, Cow<'a, str>)>);

/// In lower case, without space around it.
pub fn tidy(text: &str) -> String {
    let text = text.trim();
    text[..text.floor_char_boundary(MAX_CHARS)].to_ascii_lowercase()
}

impl<'a> Tags<'a> {
    pub fn from_tidy(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self(pairs.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }

    pub fn add(&mut self, key: &str, value: &str) {
        self.0.push((tidy(key).into(), tidy(value).into()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let found = self.0.iter().find(|(own_key, value)| own_key == key && !value.is_empty());
        found.map(|(_, value)| value.as_ref())
    }

    /// The value, or "" if there is none.
    pub fn word(&self, key: &str) -> &str {
        self.get(key).unwrap_or_default()
    }

    /// Whether it says anything but "no", if it is there.
    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key).map(|value| !matches!(value, "no" | "false" | "0" | "none"))
    }

    pub fn has(&self, key: &str) -> bool {
        self.flag(key) == Some(true)
    }

    /// The first value of `keys` that `parse` makes sense of.
    pub fn parsed<T>(&self, keys: &[&str], parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        keys.iter().filter_map(|key| self.get(key)).find_map(parse)
    }

    /// In metres: more than zero, and at most `limit`.
    pub fn size(&self, keys: &[&str], limit: f32) -> Option<f32> {
        self.parsed(keys, |text| values::length(text).filter(|&metres| metres > 0.0 && metres <= limit))
    }

    /// From zero to `limit`.
    pub fn count(&self, keys: &[&str], limit: f32) -> Option<f32> {
        self.parsed(keys, |text| values::count(text).filter(|&count| count <= limit))
    }

    /// What passes over what. The ground is 0.
    pub fn layer(&self) -> i8 {
        self.word("layer").parse().unwrap_or(0)
    }
}

/// The value of the row of `table` that lists `word`. A row's words are separated by spaces.
pub fn look_up<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    if word.is_empty() {
        return None;
    }
    let row = table.iter().find(|(words, _)| words.split_ascii_whitespace().any(|listed| listed == word));
    row.map(|&(_, value)| value)
}
