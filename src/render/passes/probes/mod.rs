//! Gathers light with rays from a grid of pixels: that of the sky and of other surfaces, and the lamps' shadows and glow.

mod budget;
mod pass;

pub(super) use budget::RayBudget;
pub(crate) use pass::ProbePass;
