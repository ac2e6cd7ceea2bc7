//! Values that are costly to make, and that several threads may ask for at the same time.

use crate::Result;
use crate::locks::lock;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

/// It is locked while it is made, so that a second thread waits and does not make it again.
pub(super) struct MadeOnce<T>(Mutex<Option<Arc<T>>>);

impl<T> MadeOnce<T> {
    pub fn get(&self) -> Option<Arc<T>> {
        lock(&self.0).clone()
    }

    pub fn get_or_make(&self, make: impl FnOnce() -> Result<Arc<T>>) -> Result<Arc<T>> {
        let mut place = lock(&self.0);
        match &*place {
            Some(made) => Ok(made.clone()),
            None => Ok(place.insert(make()?).clone()),
        }
    }
}

impl<T> Default for MadeOnce<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

/// A value for each key. Those of different keys can be made at the same time.
pub(super) struct Kept<Key, T>(Mutex<HashMap<Key, Arc<MadeOnce<T>>>>);

impl<Key: Eq + Hash, T> Kept<Key, T> {
    pub fn get(&self, key: &Key) -> Option<Arc<T>> {
        let place = lock(&self.0).get(key)?.clone();
        place.get()
    }

    pub fn get_or_make(&self, key: Key, make: impl FnOnce() -> Result<Arc<T>>) -> Result<Arc<T>> {
        let place = lock(&self.0).entry(key).or_default().clone();
        place.get_or_make(make)
    }
}

impl<Key, T> Default for Kept<Key, T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
