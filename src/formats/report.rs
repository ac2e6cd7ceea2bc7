//! Refusals and warnings that name the file and the part.

use crate::output::printable;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

/// Longer names are cut.
const MAX_NAME_CHARS: usize = 1024;

/// A value, or what is wrong with the file.
pub type Checked<T> = Result<T, String>;

pub trait Within {
    /// Puts the part of the file that failed in front of the message.
    fn within<D: Display>(self, part: impl FnOnce() -> D) -> Self;
}

impl<T> Within for Checked<T> {
    fn within<D: Display>(self, part: impl FnOnce() -> D) -> Self {
        self.map_err(|cause| format!("{}: {cause}", part()))
    }
}

/// Runs another crate's decoder, so that a panic in it is a refusal and does not end the program.
pub fn contain_panics<T>(decode: impl FnOnce() -> Checked<T>) -> Checked<T> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err("its compressed data is corrupt".into()))
}

/// A name from the file, cut to the limit.
pub fn name_of(name: &Option<String>) -> String {
    name.as_deref().unwrap_or_default().chars().take(MAX_NAME_CHARS).collect()
}

/// How a message names a part: `mesh 3 "Roof"`.
pub fn label(kind: &str, index: usize, name: &Option<String>) -> String {
    match name_of(name).as_str() {
        "" => format!("{kind} {index}"),
        name => format!("{kind} {index} {name:?}"),
    }
}

/// Puts a message about the model at `path` on one line that is safe to print, whatever text the file holds.
pub fn about(path: Option<&Path>, message: &str) -> String {
    let model = path.map_or("glTF in memory".into(), Path::to_string_lossy);
    printable(&format!("{model}: {message}"))
}

/// Gives one warning for any number of `cases` of one kind, by naming the first.
pub fn warn_once(path: Option<&Path>, cases: impl IntoIterator<Item = String>) {
    let mut cases = cases.into_iter();
    let Some(first) = cases.next() else { return };
    match cases.count() {
        0 => tracing::warn!("{}", about(path, &first)),
        more => tracing::warn!("{} (and {more} more like it)", about(path, &first)),
    }
}
