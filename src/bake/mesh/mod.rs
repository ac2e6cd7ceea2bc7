//! Makes one closed, light mesh of a chunk. `steps.rs` lists the steps.

mod clip;
mod editor;
mod grid;
mod lift;
mod manifold;
mod quadtree;
mod seams;
mod sheet;
mod simplify;
mod solid;
mod steps;
#[cfg(test)]
mod tests;
mod tolerance;
mod underside;
mod weld;

pub(super) use steps::mesh_chunk;
