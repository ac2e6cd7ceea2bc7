//! The one cull-and-rasterise routine. It draws the camera's view and every cascade of every map.

use super::plan::{Plan, Round, Work};
use super::queues::{CELLS, CHUNKS, CLUSTERS, FAR_CELLS, IMPOSTORS, TILES};
use super::shaders::Shader;
use super::variant::{Target, Variant};
use crate::geometry::ClusterKind;
use std::ffi::CStr;

/// Workgroups come in rows of this many, since an axis may hold only 65,535.
pub(super) const GROUPS_IN_ROW: u32 = 4096;

/// The part that a round plays in occlusion culling (see `culling.glsl`).
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Only,
    Early,
    Late,
}

/// What all rounds of a frame have in common.
pub(super) struct Routine {
    pub variant: Variant,
    pub cell_count: u32,
    pub batches: u32,
    pub uses_hardware: bool,
    pub has_impostors: bool,
    pub has_see_through: bool,
    pub has_caps: bool,
    pub camera_sees_caps: bool,
}

impl Routine {
    /// Draws the scene into each view that has a bit in `views`. They are all `size` pixels large.
    pub fn draw(&self, plan: &mut Plan, target: Target, views: u32, size: [u32; 2], phase: Phase) {
        let base = Variant { target, ..self.variant };
        let for_far_cells = Variant { step: 1, ..base };
        let [cull, raster, caps, impostors] = pass_names(target, phase);
        let has_caps = match target {
            Target::Camera => self.camera_sees_caps,
            Target::Shelter => false,
            Target::Sun => self.has_caps,
        };
        let has_impostors = self.has_impostors && phase != Phase::Early;
        let kinds = [
            (ClusterKind::Solid, raster, true),
            (ClusterKind::SeeThrough, raster, self.has_see_through),
            (ClusterKind::SnowCap, caps, has_caps && phase != Phase::Early),
        ];
        for batch in 0..self.batches {
            let round =
                Round { number: plan.rounds, views, phase: phase as u32, batch: self.batches << 16 | batch };
            plan.rounds += 1;
            plan.camera_rounds.extend((target == Target::Camera).then_some(round));

            plan.add(
                cull,
                base.of(Shader::CullCells),
                round,
                in_rows(self.cell_count.div_ceil(base.lanes())),
            );
            plan.add(cull, base.of(Shader::CullInstances), round, Work::Queue(CELLS));
            if has_impostors && base.is_software {
                plan.add(cull, for_far_cells.of(Shader::CullInstances), round, Work::Queue(FAR_CELLS));
            }
            plan.add(cull, base.of(Shader::CullClusters), round, Work::Queue(CHUNKS));
            for (kind, pass, _) in kinds.into_iter().filter(|(.., is_present)| *is_present) {
                let (base, offset) = (Variant { kind, ..base }, kind as usize);
                if self.uses_hardware {
                    plan.add(
                        pass,
                        base.of(Shader::RasterHardware),
                        round,
                        Work::Draw(CLUSTERS + offset, size),
                    );
                } else {
                    plan.add(pass, base.of(Shader::RasterClusters), round, Work::Queue(CLUSTERS + offset));
                    plan.add(pass, base.of(Shader::RasterTiles), round, Work::Queue(TILES + offset));
                }
            }
            if has_impostors {
                plan.add(impostors, base.of(Shader::RasterImpostors), round, Work::Queue(IMPOSTORS));
            }
            if has_impostors && !base.is_software {
                plan.add(impostors, for_far_cells.of(Shader::RasterImpostors), round, Work::Queue(FAR_CELLS));
            }
        }
    }
}

pub(super) fn in_rows(groups: u32) -> Work {
    Work::Groups([groups.min(GROUPS_IN_ROW), groups.div_ceil(GROUPS_IN_ROW), 1])
}

fn pass_names(target: Target, phase: Phase) -> [&'static CStr; 4] {
    match (target, phase) {
        (Target::Shelter, _) => [c"shelter maps"; 4],
        (Target::Sun, _) => [c"shadow maps"; 4],
        (Target::Camera, Phase::Late) => [c"cull late", c"raster late", c"snow caps", c"impostors"],
        (Target::Camera, _) => [c"cull", c"raster", c"snow caps", c"impostors"],
    }
}
