//! Where prepared geometry is kept: in memory if it is small, and else in a file, which the next run finds in the cache.

mod cache;
mod index;
mod key;
mod records;

pub(crate) use cache::Cache;
pub(super) use key::Key;
pub(super) use records::{Record, Store, Writer};
