//! Whole numbers in the JSON.

use serde::Deserialize;

/// A count, offset or index. glTF lets files write these as `3.0` or `3e0` too.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, Hash)]
#[serde(try_from = "f64")]
pub struct Int(pub u32);

impl TryFrom<f64> for Int {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = number as u32;
        if f64::from(whole) == number {
            Ok(Self(whole))
        } else {
            Err(format!("{number:?} is not a whole number from 0 to {}", u32::MAX))
        }
    }
}

impl Int {
    pub fn get(self) -> usize {
        self.0 as usize
    }

    /// The item of `list` that this index names; `kind` is what a message calls it.
    pub fn pick<'a, T>(self, list: &'a [T], kind: &str) -> Result<&'a T, String> {
        let missing = || format!("{kind} {} does not exist; there are {}", self.0, list.len());
        list.get(self.get()).ok_or_else(missing)
    }
}
