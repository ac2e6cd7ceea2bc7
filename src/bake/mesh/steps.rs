//! The steps from a chunk to its mesh.

use super::sheet::Sheet;
use super::solid::Solid;
use super::tolerance::Tolerance;
use super::{clip, lift, manifold, seams, simplify, underside, weld};
use crate::bake::baked::SnowMesh;
use crate::bake::chunk::Chunk;
use crate::scene::{Bounds, Primitive};
use glam::{DVec2, DVec3, Vec3Swizzles};

/// `None` if the chunk has no snow inside `cut`, which is relative to the scene's origin.
pub fn mesh_chunk(chunk: &Chunk, detail: f32, cut: Option<[DVec2; 2]>) -> Option<SnowMesh> {
    let tolerance = Tolerance::new(detail, chunk.spacing);
    let mut sheet = weld::sheet_of(chunk, tolerance);
    clip::remove_buried(&mut sheet, tolerance);
    if let Some(cut) = cut {
        clip::to_rectangle(&mut sheet, cut.map(|corner| (corner - chunk.corner).as_vec2()));
    }
    lift::thicken_thin_snow(&mut sheet, tolerance);
    sheet.weld_by_position();
    seams::straighten(&mut sheet, chunk.extent(), tolerance);

    let mut primitive = Primitive::default();
    for part in sheet.into_parts().filter(|part| !is_speck(part, tolerance)) {
        solidify(part, chunk, tolerance).append_to(&mut primitive);
    }
    if primitive.indices.is_empty() {
        return None;
    }
    meshopt::optimize_vertex_cache_in_place(&mut primitive.indices, primitive.positions.len());
    let corner = chunk.corner.as_vec2();
    primitive.uv0 = primitive.positions.iter().map(|position| corner + position.xz()).collect();
    Some(SnowMesh { translation: DVec3::new(chunk.corner.x, 0.0, chunk.corner.y), primitive })
}

fn is_speck(part: &Sheet, tolerance: Tolerance) -> bool {
    let bounds = Bounds::around(part.vertices.iter().map(|vertex| vertex.position));
    (bounds.max - bounds.min).max_element() < tolerance.detail
}

fn solidify(mut part: Sheet, chunk: &Chunk, tolerance: Tolerance) -> Solid {
    simplify::simplify(&mut part, tolerance);
    manifold::make_manifold(&mut part, tolerance);
    lift::raise_sunken_top(&mut part, chunk, tolerance);
    let border = part.border();
    let floors = lift::floors(&part, &border, chunk, tolerance);
    let mut solid = Solid::close(&part, &border, &floors, tolerance);
    underside::lighten(&mut solid, &floors, tolerance);
    solid
}
