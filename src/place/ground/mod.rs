//! The ground of a place: one triangulated surface, in which streets and water are cut out and not laid on top.

mod coast;
mod covers;
mod feet;
mod lattice;
mod meshes;
mod relief;
mod surface;
mod uncross;

pub use covers::Cover;
pub use meshes::GROUND_MESH_NAME;
pub use relief::Relief;
pub use surface::Ground;

use glam::DVec2;
use spade::Point2;

fn to_spade(point: DVec2) -> Point2<f64> {
    // spade refuses numbers that are tiny but not zero.
    spade::mitigate_underflow(Point2::new(point.x, point.y))
}

fn from_spade(point: Point2<f64>) -> DVec2 {
    DVec2::new(point.x, point.y)
}
