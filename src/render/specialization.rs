//! The values of the constants in `glsl/common/specialization.glsl`.

use super::frame_info::FrameInfo;
use super::options::{Shading, Show};
use super::snow::{is_melting, is_windy};
use crate::gpu::WORKGROUP_SIZE;
use crate::{Snow, SnowModel, glsl};

/// Those of the compute rasteriser, and of most graphics pipelines.
const USUAL_SUBPIXEL_BITS: u32 = 8;

/// By name. A pipeline depends only on those that its shader uses.
pub(super) fn constants_of(frame: &FrameInfo) -> Vec<(&'static str, u32)> {
    let mut constants = vec![
        (WORKGROUP_SIZE, glsl::USUAL_GROUP_SIZE),
        ("IS_SOFTWARE", frame.gpu().takes_software_paths().into()),
        ("MAX_ANISOTROPY", frame.gpu().max_anisotropy()),
        ("SNAPS_COARSELY", (frame.gpu().limits().sub_pixel_precision_bits < USUAL_SUBPIXEL_BITS).into()),
        ("TARGET", glsl::TARGET_VISIBILITY),
        ("SHADING", shading(frame.options.shading)),
        ("SHOW", show(frame.options.show)),
        ("IS_TRANSPARENT", frame.options.transparent.into()),
        ("HAS_ORTHOGRAPHIC_CAMERA", frame.camera.is_orthographic().into()),
        // Other drivers skip that code without a pipeline of their own.
        ("IS_DISTANT", (frame.gpu().takes_software_paths() && frame.is_distant()).into()),
        ("SNOW_MODEL", snow_model(frame.snow.model)),
        ("IS_MELTING", is_melting(&frame.snow).into()),
        ("HAS_SNOW_LINE", (frame.snow.line > Snow::NO_LINE).into()),
        ("IS_WINDY", is_windy(&frame.snow).into()),
        ("HAS_ENVIRONMENT", frame.environment().is_some().into()),
        ("HAS_BOUNCE", frame.has_bounce().into()),
        ("HAS_LAMPS", frame.lamps().is_some().into()),
        ("HAS_SPOTS", (frame.lamps().is_some() && frame.world.lamps().has_spots).into()),
        ("HAS_LAMP_SHADOWS", frame.has_lamp_shadows().into()),
        ("HAS_LAMP_GLOW", frame.has_lamp_glow().into()),
        ("HAS_REFLECTIONS", frame.has_reflections().into()),
    ];
    let has_presses = frame.world.presses().buffer().is_some();
    let features = frame.world.features();
    constants.extend([
        ("HAS_SNOW_TEXTURE", (frame.snow.texture.is_some() || features.snow_textures).into()),
        ("TEXTURE_BANKS", features.texture_banks),
        ("HAS_COLOR_MAPS", features.color_maps.into()),
        ("HAS_NORMAL_MAPS", features.normal_maps.into()),
        ("HAS_LIGHTING_MAPS", features.lighting_maps.into()),
        ("HAS_VERTEX_COLORS", features.vertex_colors.into()),
        ("HAS_UV1", features.uv1.into()),
        ("HAS_SNOW_OVERRIDES", features.snow_overrides.into()),
        ("HAS_BLENDING", features.blending.into()),
        ("HAS_UNLIT_MATERIALS", features.unlit_materials.into()),
        ("HAS_USER_SHADERS", features.user_shaders.into()),
        ("HAS_DECALS", features.decals.into()),
        ("HAS_BACKDROPS", features.backdrops.into()),
        ("HAS_SHAPING", (has_presses || frame.world.shaping().buffer().is_some()).into()),
        ("HAS_MASKS", frame.world.shaping().has_masks.into()),
        ("HAS_PRESSES", has_presses.into()),
        ("HAS_SEE_THROUGH", features.see_through.into()),
        ("HAS_MANY_SMALL_MESHES", features.has_many_small_meshes().into()),
        ("HAS_CUT_OUTS", (features.see_through && features.color_maps).into()),
    ]);
    constants
}

fn shading(shading: Shading) -> u32 {
    match shading {
        Shading::Full => glsl::SHADING_FULL,
        Shading::Lambert => glsl::SHADING_LAMBERT,
        Shading::Unlit => glsl::SHADING_UNLIT,
    }
}

fn show(show: Show) -> u32 {
    match show {
        Show::Color => glsl::SHOW_COLOR,
        Show::Snow => glsl::SHOW_SNOW,
        Show::Albedo => glsl::SHOW_ALBEDO,
        Show::Normal => glsl::SHOW_NORMAL,
        Show::Depth => glsl::SHOW_DEPTH,
        Show::Lod => glsl::SHOW_LOD,
    }
}

fn snow_model(model: SnowModel) -> u32 {
    match model {
        SnowModel::Natural => glsl::SNOW_NATURAL,
        SnowModel::Noise => glsl::SNOW_NOISE,
        SnowModel::Slope => glsl::SNOW_SLOPE,
        SnowModel::None => glsl::SNOW_NONE,
    }
}
