//! The uniform blocks of `frame.glsl` and `snow_block.glsl`. A test checks each field against the SPIR-V.

use super::queues;
use glam::{IVec2, Vec2, Vec3};

pub(super) const MOST_CASCADES: usize = 8;
/// The camera, then the cascades of shelter, melt and sun.
pub(super) const MOST_VIEWS: usize = 1 + 3 * MOST_CASCADES;

pub(super) mod switch {
    pub const FRUSTUM_CULLING: u32 = 1;
    pub const IMPOSTORS: u32 = 2;
    pub const HAS_PREVIOUS_PYRAMID: u32 = 4;
}

/// Declares structs that GLSL declares too, under the same names. Their fields are described there.
macro_rules! shader_struct {
    ($($(#[$about:meta])* struct $name:ident { $($field:ident: $kind:ty,)* })*) => {$(
        $(#[$about])*
        #[repr(C)]
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        pub(crate) struct $name {
            $(pub $field: $kind,)*
        }

        #[cfg(test)]
        impl $name {
            pub const LAYOUT: (&str, &[(&str, usize)]) =
                (stringify!($name), &[$((stringify!($field), std::mem::offset_of!($name, $field)),)*]);
        }
    )*};
}
pub(super) use shader_struct;

type Mat4 = [f32; 16];
type Vec4 = [f32; 4];

shader_struct! {
    struct SnowBlock {
        direction: Vec3,
        depth: f32,
        color: Vec3,
        melt: f32,
        control: Vec4,
        reach: Vec3,
        fall: f32,
        count: f32,
        self_shadow: f32,
        level: f32,
        thickness: f32,
        wind: f32,
        drift: f32,
        padding: Vec2,
    }

    struct View {
        clip_from_relative: Mat4,
        eye: Vec3,
        pixel_size: f32,
        eye_remainder: Vec3,
        allowed_error: f32,
        corner: Vec3,
        depth_at_eye: f32,
        right: Vec3,
        depth_per_metre: f32,
        down: Vec3,
        layer: u32,
        forward: Vec3,
        padding: f32,
        size: IVec2,
        more_padding: IVec2,
    }

    struct Cascade {
        texel_x: Vec4,
        texel_y: Vec4,
        height: Vec4,
        size: Vec2,
        texel_size: f32,
        height_per_depth: f32,
        padding: Vec3,
        layer: f32,
    }

    struct Sky {
        sun_light: Vec3,
        haze_density: f32,
        zenith: Vec3,
        eye_height: f32,
        horizon: Vec3,
        exposure: f32,
        glow: Vec3,
        contact_radius: f32,
        from_above: Vec3,
        padding: f32,
        from_below: Vec3,
        more_padding: f32,
    }

    struct FrameBlock {
        views: [View; MOST_VIEWS],
        cascades: [Cascade; 3 * MOST_CASCADES],
        cascade_counts: [u32; 3],
        per_map_side: f32,
        sky: Sky,
        previous_clip_from_relative: Mat4,
        queue_ranges: [[u32; 4]; queues::ALL],
        flake_offsets: [Vec4; 3],
        world_from_relative: Vec3,
        time: f32,
        sun: Vec3,
        sample_index: u32,
        sun_color: Vec3,
        parity: u32,
        ambient: Vec3,
        history_weight: f32,
        background: Vec3,
        farthest: f32,
        id_bits: u32,
        narrow_bits: u32,
        wide_bits: u32,
        wide_slots: u32,
        cell_count: u32,
        switches: u32,
        jitter: Vec2,
    }
}
