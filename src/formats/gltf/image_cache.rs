//! Decodes an image once, however many models hold it. The buildings of a kit often share one atlas.

use super::images::decode_image;
use crate::formats::report::Checked;
use crate::locks::lock;
use crate::scene::Image;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, OnceLock};

type Entry = Arc<OnceLock<Checked<Arc<Image>>>>;

#[derive(Default)]
pub struct ImageCache {
    /// Its key is random, so no file can be made to collide with another.
    hasher: RandomState,
    /// By the length and the hash of the encoded bytes.
    entries: Mutex<HashMap<(usize, u64), Entry>>,
}

impl ImageCache {
    pub fn decode(&self, bytes: &[u8]) -> Checked<Arc<Image>> {
        let key = (bytes.len(), self.hasher.hash_one(bytes));
        let mut entries = lock(&self.entries);
        let entry = entries.entry(key).or_default().clone();
        // Other images decode meanwhile.
        drop(entries);
        entry.get_or_init(|| decode_image(bytes).map(Arc::new)).clone()
    }
}
