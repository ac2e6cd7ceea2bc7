//! Fits a user's models to the city's lots.

use super::buildings::{Buildings, Design, LOT_DEPTH};
use super::lamps::MeshLamps;
use crate::Result;
use crate::messages::refusal;
use crate::scene::{Merger, Mesh, Primitive, Scene};
use glam::{Affine3, DAffine3, Vec2, Vec3, Vec3Swizzles};
use std::path::Path;

/// Slender models are made narrower than their lot, to stay below this height.
const MAX_HEIGHT: f32 = 60.0;
const MAX_TRIANGLES: u64 = 20_000_000;
/// A thin model still takes this many metres of a lot.
const MIN_FOOTPRINT: f32 = 4.0;

/// Adds each model to `scene` as one mesh that stands on a lot, and offers them all for every use.
pub fn buildings(scene: &mut Scene, kit: Vec<(&Path, Scene)>, lamps: &mut MeshLamps) -> Result<Buildings> {
    let mut designs = Vec::new();
    let mut merger = Merger::default();
    for (path, mut model) in kit {
        let failed = |cause| refusal(format!("city.kit: {} {cause}", path.display()));
        if model.triangle_count() > MAX_TRIANGLES {
            return Err(failed("has more than 20 million triangles, too many for one building"));
        }
        let mut mesh = flatten(&model);
        mesh.name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        let (footprint, lot_from_model) =
            fit_to_lot(&mut mesh).ok_or_else(|| failed("has no triangles to build with"))?;
        let lot_from_absolute = lot_from_model.as_daffine3() * DAffine3::from_translation(-model.origin);
        model.meshes = vec![mesh];
        let mesh = merger.adopt_meshes(scene, &mut model);
        lamps.add(mesh, model.lamps.iter().map(|lamp| lamp.transformed(&lot_from_absolute)));
        designs.push(Design { mesh, size: footprint.max(Vec2::splat(MIN_FOOTPRINT)) });
    }
    Ok(Buildings {
        rows: std::array::from_fn(|_| designs.clone()),
        corners: std::array::from_fn(|_| designs.clone()),
        churches: designs.clone(),
        halls: designs.clone(),
        towers: designs,
        terraced: false,
    })
}

/// Scales `mesh` and stands it on zero. Returns its width and depth and that transform, unless it has no size.
fn fit_to_lot(mesh: &mut Mesh) -> Option<(Vec2, Affine3)> {
    let bounds = mesh.bounds();
    let size = bounds.half_size() * 2.0;
    let scale = (LOT_DEPTH / size.xz().max_element()).min(MAX_HEIGHT / size.y);
    if !scale.is_normal() {
        return None;
    }
    let foot = bounds.center().with_y(bounds.min.y);
    for position in mesh.primitives.iter_mut().flat_map(|primitive| &mut primitive.positions) {
        *position = (*position - foot) * scale;
    }
    Some((size.xz() * scale, Affine3::from_scale(Vec3::splat(scale)) * Affine3::from_translation(-foot)))
}

/// All of a model's instances as one mesh.
fn flatten(model: &Scene) -> Mesh {
    let mut mesh = Mesh::default();
    for instance in &model.instances {
        let parts = &model.meshes[instance.mesh as usize].primitives;
        mesh.primitives.extend(parts.iter().map(|part| transformed(part.clone(), instance.scene_from_mesh)));
    }
    mesh
}

fn transformed(mut part: Primitive, transform: Affine3) -> Primitive {
    let linear = transform.matrix3;
    let handedness = transform.matrix3.determinant().signum();
    let for_normals = linear.try_inverse().unwrap_or(linear).transpose();
    part.positions.iter_mut().for_each(|position| *position = transform.transform_point3(*position));
    part.normals.iter_mut().for_each(|normal| *normal = (for_normals * *normal).normalize_or(Vec3::Y));
    for tangent in &mut part.tangents {
        *tangent = (linear * tangent.truncate()).normalize_or(Vec3::X).extend(tangent.w * handedness);
    }
    if handedness < 0.0 {
        part.indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
    }
    part
}
