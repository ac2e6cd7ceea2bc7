//! Whole numbers in the JSON.

use serde::Deserialize;
use std::collections::BTreeMap;

/// A count, offset or index. glTF lets files write these as `3.0` or `3e0` too.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, Hash)]
#[serde(try_from = "f64")]
pub struct Int(pub usize);

impl TryFrom<f64> for Int {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = number as u32;
        if f64::from(whole) == number {
            Ok(Self(whole as usize))
        } else {
            Err(format!("{number:?} is not a whole number from 0 to {}", u32::MAX))
        }
    }
}

impl Int {
    /// The item of `list` that this index names; `kind` is what a message calls it.
    pub fn pick<'a, T>(self, list: &'a [T], kind: &str) -> Result<&'a T, String> {
        list.get(self.0).ok_or_else(|| format!("{kind} {} does not exist; there are {}", self.0, list.len()))
    }
}

/// Accessors by attribute name.
pub type Attributes = BTreeMap<String, Int>;
