//! Sorts the transforms of instances into a few classes, each of which needs its own snow cap.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Quat, Vec3};

/// The world's up is rounded to this many steps along each axis of the mesh.
const UP_STEPS: i8 = 6;
/// An axis that is scaled by less than this power of the root of two counts as that.
const MIN_SCALE_STEP: f32 = -40.0;
/// An upright instance whose height is stretched by less than this shares the plain cap.
const MAX_PLAIN_STRETCH: f32 = 2.0;

/// An instance whose level lengths are scaled by less than this is shrunk.
const MIN_LIFE_SIZE: f32 = 0.7;

/// How an instance stands. Instances that stand alike share a cap.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub(crate) struct Orientation {
    /// How a tilted instance scales the mesh's axes, in powers of the root of two. This changes slopes.
    scales: [i8; 3],
    /// The world's up in those scaled axes, in [`UP_STEPS`].
    up: [i8; 3],
    /// How much it is then stretched upward, in powers of two.
    stretch: i8,
    /// 1 if a unit of the mesh is well under a metre, so that no patch is known to be wide.
    shrunk: u8,
}

impl Orientation {
    pub const PLAIN: Self = Self { scales: [0; 3], up: [0, UP_STEPS, 0], stretch: 0, shrunk: 0 };

    pub fn of(world_from_mesh: &Mat3) -> Self {
        let level_scales = [0, 2].map(|axis| world_from_mesh.row(axis).length_squared());
        let is_shrunk = level_scales[0].min(level_scales[1]) < MIN_LIFE_SIZE * MIN_LIFE_SIZE;
        Self { shrunk: is_shrunk.into(), ..Self::of_any_size(world_from_mesh) }
    }

    pub(super) fn is_shrunk(self) -> bool {
        self.shrunk != 0
    }

    fn of_any_size(world_from_mesh: &Mat3) -> Self {
        // Nearly every instance is plain, and this runs for each that moves.
        if is_plain(world_from_mesh) {
            return Self::PLAIN;
        }
        let unscaled = Self::with_scales(world_from_mesh, [0; 3]);
        let stands_on_an_axis = unscaled.up.iter().filter(|&&steps| steps != 0).count() <= 1;
        if stands_on_an_axis {
            return unscaled;
        }
        let squared_scales = Vec3::from([0, 1, 2].map(|axis| world_from_mesh.col(axis).length_squared()));
        let relative = squared_scales / squared_scales.max_element();
        let scales = relative.to_array().map(|square| square.log2().round().max(MIN_SCALE_STEP) as i8);
        let world_from_scaled = *world_from_mesh * Mat3::from_diagonal(axis_scales(scales).recip());
        Self::with_scales(&world_from_scaled, scales)
    }

    /// Whether the mesh's +Y is up, to within five degrees. It may be turned, stretched and mirrored sideways.
    pub fn is_upright(self) -> bool {
        self.up == Self::PLAIN.up && self.scales == Self::PLAIN.scales
    }

    /// The mesh's axis that is nearest to vertical.
    pub(in crate::geometry) fn up_axis(self) -> usize {
        Vec3::from(self.up.map(f32::from)).abs().max_position()
    }

    fn with_scales(world_from_scaled: &Mat3, scales: [i8; 3]) -> Self {
        let [east, up, south] = [0, 1, 2].map(|axis| world_from_scaled.row(axis));
        let squared_level_scale = (east.length_squared() + south.length_squared()) / 2.0;
        let stretch = (up.length_squared() / squared_level_scale).log2() / 2.0;
        let up_steps = (up.normalize_or_zero() * f32::from(UP_STEPS)).round();
        // Truncating keeps the mild stretches of a city in one class.
        Self { scales, up: up_steps.to_array().map(|steps| steps as i8), stretch: stretch as i8, shrunk: 0 }
    }

    /// Stands the mesh up in this way, with up along +Y. Level areas keep their size.
    pub(super) fn upright_from_mesh(self) -> Mat3 {
        let up = Vec3::from(self.up.map(f32::from)).normalize_or(Vec3::Y);
        // The middle of the stretches that were truncated to this one.
        let stretch = (f32::from(self.stretch) + 0.5 * f32::from(self.stretch.signum())).exp2();
        let upright = Mat3::from_diagonal(Vec3::new(1.0, stretch, 1.0))
            * Mat3::from_quat(Quat::from_rotation_arc(up, Vec3::Y))
            * Mat3::from_diagonal(axis_scales(self.scales));
        let level_area_scale = upright.row(0).cross(upright.row(2)).length();
        upright / level_area_scale.sqrt()
    }
}

fn is_plain(world_from_mesh: &Mat3) -> bool {
    let Mat3 { x_axis, y_axis, z_axis } = *world_from_mesh;
    let is_untilted = [x_axis.y, y_axis.x, y_axis.z, z_axis.y] == [0.0; 4] && y_axis.y > 0.0;
    let squared_height = y_axis.y * y_axis.y;
    let squared_width = (x_axis.length_squared() + z_axis.length_squared()) / 2.0;
    let max_ratio = MAX_PLAIN_STRETCH * MAX_PLAIN_STRETCH;
    is_untilted && squared_height < max_ratio * squared_width && squared_width < max_ratio * squared_height
}

fn axis_scales(steps: [i8; 3]) -> Vec3 {
    Vec3::from(steps.map(|step| (f32::from(step) / 2.0).exp2()))
}
