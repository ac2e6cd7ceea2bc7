//! Numbers that both GLSL and Rust declare are the same.

use crate::geometry::{self, ClusterKind, TriangleFlags, impostor};
use crate::render::rounds::{self, Phase};
use crate::render::shaders::SOURCES;
use crate::render::uniforms::{self, switch};
use crate::render::variant::{Target, feature};
use crate::render::{Shading, Show, queues, shot, user_shaders};

/// What follows `NAME =` in the one place that declares it.
fn declaration(name: &str) -> &'static str {
    let pattern = format!(" {name} = ");
    let found: Vec<_> = SOURCES.iter().flat_map(|(_, text)| text.split(&pattern).skip(1)).collect();
    assert_eq!(found.len(), 1, "the declarations of {name}");
    found[0].split([',', ';']).next().unwrap()
}

/// Reads as much GLSL as constants use: sums, products, shifts, names and `(FEATURES & bit) != 0`.
fn evaluate(text: &str) -> u32 {
    let text = text.trim().trim_start_matches("(FEATURES & ").trim_end_matches(") != 0");
    let split = |operator| text.split_once(operator).map(|(a, b)| (evaluate(a), evaluate(b)));
    let operation = (split("<<").map(|(a, b)| a << b))
        .or_else(|| split("+").map(|(a, b)| a + b))
        .or_else(|| split("*").map(|(a, b)| a * b));
    let digits = text.trim_end_matches('u');
    let number = digits.strip_prefix("0x").map_or(digits.parse(), |hex| u32::from_str_radix(hex, 16));
    operation.or(number.ok()).unwrap_or_else(|| evaluate(declaration(text)))
}

macro_rules! assert_constants {
    ($($glsl:ident == $rust:expr,)*) => {
        $(assert_eq!(u64::from(evaluate(stringify!($glsl))), $rust as u64, stringify!($glsl));)*
    };
}

#[test]
fn shared_constants_are_equal() {
    assert_constants! {
        MOST_CASCADES == uniforms::MOST_CASCADES,
        MOST_VIEWS == uniforms::MOST_VIEWS,
        MOST_USER_SHADERS == user_shaders::MOST_USER_SHADERS,
        GROUPS_IN_ROW == rounds::GROUPS_IN_ROW,
        CLUSTER_TRIANGLES == geometry::CLUSTER_TRIANGLES,
        IMPOSTOR_SIDE == impostor::SIDE,
        IMPOSTOR_SLOPES == impostor::SLOPES,

        QUEUE_COUNT == queues::IN_ROUND,
        CELL_QUEUE == queues::CELLS,
        CHUNK_QUEUE == queues::CHUNKS,
        IMPOSTOR_QUEUE == queues::IMPOSTORS,
        FAR_CELL_QUEUE == queues::FAR_CELLS,
        CLUSTER_QUEUE == queues::CLUSTERS,
        TILE_QUEUE == queues::TILES,

        FRUSTUM_CULLING == switch::FRUSTUM_CULLING,
        IMPOSTORS == switch::IMPOSTORS,
        HAS_PREVIOUS_PYRAMID == switch::HAS_PREVIOUS_PYRAMID,

        SURFACE_MATERIAL == TriangleFlags::MATERIAL_MASK,
        SURFACE_FLAT == TriangleFlags::FLAT,
        SURFACE_DOUBLE_SIDED == TriangleFlags::DOUBLE_SIDED,
        SURFACE_HAS_UV1 == TriangleFlags::HAS_UV1,
        SURFACE_HAS_TANGENTS == TriangleFlags::HAS_TANGENTS,

        HAS_COLOR_MAPS == feature::COLOR_MAPS,
        HAS_NORMAL_MAPS == feature::NORMAL_MAPS,
        HAS_LIGHTING_MAPS == feature::LIGHTING_MAPS,
        HAS_VERTEX_COLORS == feature::VERTEX_COLORS,
        HAS_UV1 == feature::UV1,
        HAS_SNOW_OVERRIDES == feature::SNOW_OVERRIDES,
        HAS_SNOW_TEXTURE == feature::SNOW_TEXTURE,
        HAS_BLENDING == feature::BLENDING,
        HAS_USER_SHADERS == feature::USER_SHADERS,
        IS_MELTING == feature::MELTING,
        IS_WINDY == feature::WINDY,
        HAS_ORTHOGRAPHIC_CAMERA == feature::ORTHOGRAPHIC_CAMERA,

        SHADING_FULL == Shading::Full,
        SHADING_LAMBERT == Shading::Lambert,
        SHADING_UNLIT == Shading::Unlit,
        SHOW_COLOR == Show::Color,
        SHOW_SNOW == Show::Snow,
        SHOW_ALBEDO == Show::Albedo,
        SHOW_NORMAL == Show::Normal,
        SHOW_DEPTH == Show::Depth,
        SHOW_LOD == Show::Lod,
        TARGET_CAMERA == Target::Camera,
        TARGET_SHELTER == Target::Shelter,
        TARGET_SUN == Target::Sun,
        KIND_SOLID == ClusterKind::Solid,
        KIND_SEE_THROUGH == ClusterKind::SeeThrough,
        KIND_SNOW_CAP == ClusterKind::SnowCap,
        PHASE_ONLY == Phase::Only,
        PHASE_EARLY == Phase::Early,
        PHASE_LATE == Phase::Late,
    }
    assert_eq!(declaration("THINNEST_BODY").parse(), Ok(shot::THINNEST_BODY));
}
