//! Meshes of chunks that are made from formulas.

#[path = "../../../tests/bake/solid.rs"]
mod solid;

use super::mesh_chunk;
use crate::bake::chunk::Chunk;
use crate::geometry::pack_direction;
use crate::glsl::*;
use crate::scene::{Bounds, Primitive};
use glam::{DVec2, UVec2, Vec2, Vec3, Vec3Swizzles, dvec2, uvec2, vec2, vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use solid::{Solid, places};

const SPACING: f32 = 0.125;
const DETAIL: f32 = 0.02;
const SQUARES: u32 = 120;
const SIDE: f32 = SQUARES as f32 * SPACING;
const ROOF: u32 = 0;
const GROUND: u32 = 2;
/// The bulge and height of each ring of a rim below the top, as shares of the snow's depth.
const RIM: [Vec2; 3] = [vec2(0.25, 0.8), vec2(0.33, 0.3), Vec2::ZERO];

fn empty_chunk(corner: DVec2) -> Chunk {
    let size = UVec2::splat(SQUARES + 1);
    let nodes = vec![ExportedNode::default(); 3 * size.element_product() as usize];
    Chunk { corner, spacing: SPACING, size, nodes, triangles: Vec::new() }
}

fn index_of(at: UVec2, layer: u32) -> usize {
    ((layer * (SQUARES + 1) + at.y) * (SQUARES + 1) + at.x) as usize
}

/// Fills the squares between two nodes. The functions take x and z in the scene.
fn cover(
    chunk: &mut Chunk,
    [min, max]: [UVec2; 2],
    layer: impl Fn(UVec2) -> u32,
    support: impl Fn(Vec2) -> f32,
    depth: impl Fn(Vec2) -> f32,
) {
    for at in (min.y..=max.y).flat_map(|z| (min.x..=max.x).map(move |x| uvec2(x, z))) {
        let place = chunk.corner.as_vec2() + at.as_vec2() * SPACING;
        let layers = layer(at + UVec2::X) | layer(at + UVec2::Y) << 2 | layer(at + UVec2::ONE) << 4;
        chunk.nodes[index_of(at, layer(at))] = ExportedNode {
            top: support(place) + depth(place),
            support: support(place),
            normal: pack_direction(Vec3::Y),
            cell: if at.cmplt(max).all() { EXPORTED_CELL_IS_FULL | layers } else { 0 },
        };
    }
}

fn ground(corner: DVec2, support: impl Fn(Vec2) -> f32, depth: impl Fn(Vec2) -> f32) -> Chunk {
    let mut chunk = empty_chunk(corner);
    cover(&mut chunk, [UVec2::ZERO, UVec2::splat(SQUARES)], |_| GROUND, support, depth);
    chunk
}

/// Rounds off the roof between two nodes.
fn add_rim(chunk: &mut Chunk, [min, max]: [UVec2; 2]) {
    let size = max - min;
    let outline: Vec<UVec2> = (0..size.y)
        .map(|step| min + UVec2::Y * step)
        .chain((0..size.x).map(|step| uvec2(min.x + step, max.y)))
        .chain((0..size.y).map(|step| max - UVec2::Y * step))
        .chain((0..size.x).map(|step| uvec2(max.x - step, min.y)))
        .collect();
    let vertex = |at: UVec2, ring: usize| {
        let node = chunk.nodes[index_of(at, ROOF)];
        let foot = vec3(at.x as f32 * SPACING, node.support, at.y as f32 * SPACING);
        let outward = (Vec2::from(at.cmpeq(max)) - Vec2::from(at.cmpeq(min))).normalize();
        let profile = ring.checked_sub(1).map_or(Vec2::Y, |ring| RIM[ring]);
        let offset = vec3(outward.x * profile.x, profile.y, outward.y * profile.x);
        let key = at.x | at.y << KEY_Z_SHIFT | ROOF << KEY_LAYER_SHIFT | (ring as u32) << KEY_PART_SHIFT;
        ExportedVertex { position: foot + offset * (node.top - node.support), key, foot, normal: node.normal }
    };
    let mut triangles = Vec::new();
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        for ring in 0..RIM.len() {
            triangles.push([vertex(to, ring), vertex(from, ring), vertex(from, ring + 1)]);
            triangles.push([vertex(to, ring), vertex(from, ring + 1), vertex(to, ring + 1)]);
        }
    }
    chunk.triangles.extend(triangles);
}

fn mesh(chunk: &Chunk) -> Primitive {
    mesh_chunk(chunk, DETAIL, None).unwrap().primitive
}

/// It is closed, manifold and has no triangle without area.
#[track_caller]
fn sound(mesh: &Primitive) -> Solid<'_> {
    let solid = Solid { positions: &mesh.positions, indices: &mesh.indices };
    solid.assert_closed();
    assert_eq!([solid.non_manifold_edges(), solid.triangles_without_area()], [0, 0]);
    assert!(mesh.normals.iter().all(|normal| normal.is_normalized()));
    solid
}

fn waves(place: Vec2) -> f32 {
    0.4 * (0.7 * place.x).sin() * (0.5 * place.y + 1.0).cos()
}

fn all_over() -> impl Iterator<Item = Vec2> {
    places([0.0; 2], [SIDE; 2], 1000)
}

#[test]
fn a_level_lawn_is_a_box() {
    let mesh = mesh(&ground(DVec2::ZERO, |_| 1.0, |_| 0.25));
    let volume = sound(&mesh).volume() as f32;
    assert_eq!(mesh.indices.len() / 3, 12);
    assert!((volume / (SIDE * SIDE) - 0.25).abs() < 0.002, "{volume}");
}

#[test]
fn snow_on_waves_keeps_within_the_detail_and_above_the_ground() {
    for depth in [0.012, 0.03, 0.25] {
        let mesh = mesh(&ground(DVec2::ZERO, waves, |_| depth));
        let solid = sound(&mesh);
        for place in all_over() {
            let [top, underside] = solid.highest_layer(place).unwrap().map(|y| y - waves(place));
            assert!((top - depth).abs() <= DETAIL && top > 0.0, "{depth} m: the top is {top} at {place}");
            assert!(underside > -DETAIL / 2.0, "{depth} m: the underside is {underside} at {place}");
        }
        assert!(mesh.indices.len() / 3 < (SQUARES * SQUARES / 2) as usize, "{}", mesh.indices.len() / 3);
    }
}

#[test]
fn a_roof_keeps_its_rim_and_nothing_hangs_under_its_ridge() {
    const DEPTH: f32 = 0.3;
    let corners = [uvec2(20, 30), uvec2(90, 80)];
    // The ridge runs askew, between the nodes.
    let from_ridge = |place: Vec2| place.x + 0.1 * place.y - 7.0;
    let roof = |place: Vec2| 6.0 - 0.7 * from_ridge(place).abs();
    let rounded = |place: Vec2| 6.0 + DEPTH - 0.7 * from_ridge(place).hypot(0.15);
    let mut chunk = ground(DVec2::ZERO, |_| 0.0, |_| DEPTH);
    cover(&mut chunk, corners, |_| ROOF, roof, |place| rounded(place) - roof(place));
    add_rim(&mut chunk, corners);

    let mesh = mesh(&chunk);
    let solid = sound(&mesh);
    let [min, max] = corners.map(|corner| corner.as_vec2() * SPACING);
    for place in places(min + 0.3, max - 0.3, 2000) {
        let [top, underside] = solid.highest_layer(place).unwrap();
        assert!((top - rounded(place)).abs() < 2.0 * DETAIL, "the top is {top} at {place}");
        assert!(
            underside > roof(place) - 0.002,
            "the underside is {} under the roof at {place}",
            roof(place) - underside
        );
        assert_eq!(solid.crossings(place).len(), 4);
    }
    let on_roof = Bounds::around(mesh.positions.iter().copied().filter(|position| position.y > 1.0));
    assert!(on_roof.min.xz().abs_diff_eq(min - RIM[1].x * DEPTH, DETAIL), "{on_roof:?}");
    assert!(mesh.indices.len() / 3 < 500, "{}", mesh.indices.len() / 3);
}

#[test]
fn a_surface_that_changes_its_layer_stays_whole() {
    let mut chunk = empty_chunk(DVec2::ZERO);
    let layer = |at: UVec2| u32::from(at.x > 37) + u32::from(at.x + at.y > 101);
    cover(&mut chunk, [UVec2::ZERO, UVec2::splat(SQUARES)], layer, |_| 0.0, |_| 0.25);
    let mesh = mesh(&chunk);
    sound(&mesh);
    assert_eq!(mesh.indices.len() / 3, 12);
}

#[test]
fn melted_patches_end_where_the_snow_does() {
    let thaw = |place: Vec2| 0.15 * (1.3 * place.x).sin() * (1.1 * place.y).sin() + 0.03;
    let mesh = mesh(&ground(DVec2::ZERO, |_| 0.0, |place| thaw(place).max(-0.003)));
    let solid = sound(&mesh);
    assert!(mesh.positions.iter().all(|position| position.y >= 0.0));
    for place in all_over() {
        let top = solid.highest_layer(place).map(|[top, _]| top);
        assert!((top.unwrap_or(0.0) - thaw(place).max(0.0)).abs() < DETAIL, "{top:?} at {place}");
        assert!(top.is_none() || thaw(place) > -DETAIL, "{top:?} at {place}");
    }
}

#[test]
fn a_dusting_is_thickened_and_bare_ground_gives_no_mesh() {
    let mesh = mesh(&ground(DVec2::ZERO, |_| 0.0, |_| 0.003));
    let [top, _] = sound(&mesh).highest_layer(vec2(3.0, 4.0)).unwrap();
    assert!((top - DETAIL / 2.0).abs() < 1e-5, "{top}");
    assert!(mesh_chunk(&ground(DVec2::ZERO, |_| 0.0, |_| -0.003), DETAIL, None).is_none());
}

#[test]
fn neighbouring_chunks_meet() {
    const INSIDE: f32 = 1e-4;
    let [left, right] = [0.0, SIDE].map(|x| mesh(&ground(dvec2(x.into(), 0.0), waves, |_| 0.25)));
    let [left, right] = [sound(&left), sound(&right)];
    for place in places([0.0; 2], [0.0, SIDE], 200) {
        let [from_left, _] = left.highest_layer(place.with_x(SIDE - INSIDE)).unwrap();
        let [from_right, _] = right.highest_layer(place.with_x(INSIDE)).unwrap();
        assert!((from_left - from_right).abs() < 1e-3, "{from_left} and {from_right} at {place}");
    }
}

#[test]
fn a_cut_leaves_a_closed_rectangle() {
    let chunk = ground(dvec2(100.0, -50.0), waves, |_| 0.25);
    let mesh = mesh_chunk(&chunk, DETAIL, Some([dvec2(102.3, -60.0), dvec2(109.0, -44.44)])).unwrap();
    sound(&mesh.primitive);
    let bounds = Bounds::around(mesh.primitive.positions.iter().copied());
    assert!(bounds.min.xz().abs_diff_eq(vec2(2.3, 0.0), 1e-3), "{bounds:?}");
    assert!(bounds.max.xz().abs_diff_eq(vec2(9.0, 5.56), 1e-3), "{bounds:?}");
    assert!(mesh_chunk(&chunk, DETAIL, Some([DVec2::ZERO, DVec2::ONE])).is_none());
}

#[test]
fn the_order_of_loose_triangles_does_not_matter() {
    let corners = [uvec2(20, 30), uvec2(90, 80)];
    let mut chunk = empty_chunk(DVec2::ZERO);
    cover(&mut chunk, corners, |_| ROOF, waves, |_| 0.3);
    add_rim(&mut chunk, corners);
    let first = mesh(&chunk);
    chunk.triangles.reverse();
    assert!(mesh(&chunk) == first);
}

fn cap_vertex(foot: Vec3, height: f32) -> ExportedVertex {
    ExportedVertex { position: foot + Vec3::Y * height, key: NO_KEY, foot, normal: pack_direction(Vec3::Y) }
}

#[test]
fn specks_are_dropped_and_small_caps_are_not() {
    let has_mesh = |side: f32| {
        let mut chunk = empty_chunk(DVec2::ZERO);
        chunk
            .triangles
            .push([Vec3::ZERO, Vec3::Z, Vec3::X].map(|corner| cap_vertex(corner * side + 1.0, side)));
        mesh_chunk(&chunk, DETAIL, None).is_some()
    };
    assert!(!has_mesh(0.5 * DETAIL));
    assert!(has_mesh(3.0 * DETAIL));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(200) })]

    /// Few places, so that triangles share edges in every wrong way.
    #[test]
    fn any_triangles_give_a_closed_mesh(soup in prop::collection::vec(prop::array::uniform3((0..4u8, 0..2u8, 0..4u8, 0..5usize)), 1..60)) {
        const HEIGHTS: [f32; 5] = [0.2, 0.2, 0.0, -0.003, f32::NAN];
        let vertex = |(x, y, z, height): (u8, u8, u8, usize)| {
            cap_vertex(Vec3::from([x, y, z].map(f32::from)) * 0.25, HEIGHTS[height])
        };
        let mut chunk = empty_chunk(DVec2::ZERO);
        chunk.triangles = soup.into_iter().map(|corners| corners.map(vertex)).collect();
        if let Some(mesh) = mesh_chunk(&chunk, DETAIL, None) {
            Solid { positions: &mesh.primitive.positions, indices: &mesh.primitive.indices }.assert_closed();
            prop_assert!(mesh.primitive.normals.iter().all(|normal| normal.is_normalized()));
        }
    }
}
