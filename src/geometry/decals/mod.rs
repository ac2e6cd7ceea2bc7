//! Decides which of two faces in one plane is seen.
//!
//! A depth test cannot: rounding picks a different face in each pixel, which shows as stripes. So the face that
//! is more like a decal gets a higher layer, and the rasterisers draw each layer a hair nearer.

mod contest;
mod instances;
mod layers;
mod patches;
mod triangles;

pub(super) use instances::layer_instances;
pub(super) use triangles::layer_triangles;
