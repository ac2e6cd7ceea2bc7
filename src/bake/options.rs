//! What to bake.

use glam::DVec2;

/// What [`Renderer::bake`](crate::Renderer::bake) bakes.
#[derive(Clone, Debug, PartialEq)]
pub struct BakeOptions {
    /// Opposite corners of a rectangle, as absolute x and z. `None` is the whole scene.
    pub area: Option<[DVec2; 2]>,
    /// How far the meshes may be from the drawn snow, in metres.
    pub detail: f32,
    /// The moment, in seconds.
    pub time: f64,
}

impl BakeOptions {
    /// The finest [`detail`](Self::detail).
    pub const MIN_DETAIL: f32 = 0.001;
    /// The coarsest.
    pub const MAX_DETAIL: f32 = 10.0;
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self { area: None, detail: 0.02, time: 0.0 }
    }
}
