//! What a written file says of itself.

use super::text::printable;
use crate::Scene;

/// Text that goes with a picture or a model. The default is none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metadata {
    /// Whose data it shows, on one line.
    pub copyright: Option<String>,
}

impl Metadata {
    /// For what is made from `scene`: its [credits](crate::scene::Place::credits).
    pub fn of(scene: &Scene) -> Self {
        let credits = &scene.place.credits;
        Self { copyright: (!credits.is_empty()).then(|| printable(&credits.join("; "))) }
    }
}
