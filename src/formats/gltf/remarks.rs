//! Collects what is amiss in a model that is loaded all the same, for one warning about many models.

use crate::locks::lock;
use crate::scene::Image;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

/// Takes the place of an image that is missing or broken. White changes nothing that it is multiplied with.
pub static STAND_IN: LazyLock<Arc<Image>> =
    LazyLock::new(|| Arc::new(Image::from_pixel(1, 1, [u8::MAX; 4].into())));

#[derive(Default)]
pub struct Remarks(Mutex<Notes>);

#[derive(Default)]
pub struct Notes {
    pub warnings: Vec<String>,
    pub lost_images: Vec<String>,
}

impl Remarks {
    pub fn notes(&self) -> MutexGuard<'_, Notes> {
        lock(&self.0)
    }
}
