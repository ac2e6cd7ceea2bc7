//! Reads Wavefront OBJ, with its `.mtl` files.
//!
//! `tobj` refuses a whole file for one odd line, so [`tidy`] and [`library`] give it only what it can read.

mod library;
mod maps;
mod materials;
mod tidy;

use super::encoding::decode_text;
use super::gltf::{ImageCache, repair};
use super::linked_files::finish_sources;
use super::origin::origin_near;
use super::polygons::{bounds_of, is_in_range, triangulate_in_space};
use super::report::{Checked, warn_once};
use super::srgb;
use super::uri::read_file;
use crate::scene::{Instance, Mesh, Primitive, Scene, WorldBounds};
use glam::{Affine3, DVec3, Vec2, Vec4};
use rayon::prelude::*;
use std::path::Path;
use tidy::Tidy;

/// In metres. No land is higher, so a y beyond this is a northing.
const MAX_ALTITUDE: f64 = 10_000.0;

pub fn read(path: &Path, images: &ImageCache) -> Checked<Scene> {
    let Tidy { text, group_materials, material_names, libraries, bad_lines } =
        Tidy::of(&decode_text(&read_file(path, None)?))?;
    let groups = parse(text)?;
    warn_once(Some(path), bad_lines.iter().map(|line| format!("line {line}: a broken face is left out")));

    let bounds = groups.iter().map(|group| bounds_of(points(&group.positions)));
    let bounds = bounds.fold(WorldBounds::EMPTY, WorldBounds::union);
    if bounds.min.y > MAX_ALTITUDE && bounds.center().z.abs() < MAX_ALTITUDE {
        warn_once(Some(path), ["its heights seem to be in z; if so, it needs `model.up = [0, 0, 1]`".into()]);
    }
    let mut scene = Scene { origin: origin_near(bounds.center()), ..Scene::default() };
    let definitions = library::load(path, &libraries, &mut scene)?;
    materials::add(path, &material_names, &definitions, images, &mut scene)?;

    let convert = |(group, material)| to_primitive(&group, material, scene.origin);
    let mut primitives: Vec<Primitive> = groups.into_par_iter().zip(group_materials).map(convert).collect();
    primitives.retain(|primitive| !primitive.indices.is_empty());
    if primitives.is_empty() {
        return Err("it has no faces with an area; points, lines and curves are not drawn".into());
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
    scene.meshes.push(Mesh { name, primitives });
    scene.instances.push(Instance { scene_from_mesh: Affine3::IDENTITY, mesh: 0 });
    finish_sources(path, &mut scene)?;
    Ok(scene)
}

fn parse(tidy_text: String) -> Checked<Vec<tobj::Mesh>> {
    // Its own triangulation is a fan, which is wrong for concave faces.
    let options = tobj::LoadOptions { single_index: true, triangulate: false, ..Default::default() };
    let loaded = tobj::load_obj_buf(&mut tidy_text.as_bytes(), &options, |_| Ok(Default::default()));
    let (models, _) = loaded.map_err(|error| format!("bad OBJ: {error}"))?;
    Ok(models.into_iter().map(|model| model.mesh).collect())
}

fn points(coordinates: &[f64]) -> impl Iterator<Item = DVec3> {
    coordinates.as_chunks().0.iter().copied().map(DVec3::from_array)
}

fn to_primitive(group: &tobj::Mesh, material: u32, origin: DVec3) -> Primitive {
    let positions: Vec<DVec3> = points(&group.positions).collect();
    let relative = |&position: &DVec3| if is_in_range(position) { position - origin } else { DVec3::ZERO };
    let top_down = |&[u, v]: &[f64; 2]| Vec2::new(u as f32, (1.0 - v) as f32);
    let mut primitive = Primitive {
        positions: positions.iter().map(|position| relative(position).as_vec3()).collect(),
        normals: points(&group.normals).map(|normal| normal.as_vec3()).collect(),
        uv0: group.texcoords.as_chunks().0.iter().map(top_down).collect(),
        colors: linear_colors(&group.vertex_color),
        indices: triangles(group, &positions),
        material,
        ..Primitive::default()
    };
    repair(&mut primitive);
    primitive
}

fn triangles(group: &tobj::Mesh, positions: &[DVec3]) -> Vec<u32> {
    let mut indices = Vec::new();
    let mut rest = &group.indices[..];
    // There are no sizes if all faces are triangles.
    let mut sizes = group.face_arities.iter();
    while let Some(face) = rest.split_off(..sizes.next().map_or(3, |&size| size as usize)) {
        let ring = face.iter().map(|&index| positions[index as usize]).collect();
        indices.extend(triangulate_in_space(&[ring]).as_flattened().iter().map(|&it| face[it as usize]));
    }
    indices
}

/// Vertex colours are sRGB, from 0 to 1 or to 255.
fn linear_colors(channels: &[f64]) -> Vec<Vec4> {
    let are_bytes = points(channels).any(|color| color != tidy::NO_COLOR && color.max_element() >= 2.0);
    let to_byte = |channel: f64| if are_bytes { channel as u8 } else { srgb::to_byte(channel as f32) };
    points(channels)
        .map(|it| srgb::to_linear([to_byte(it.x), to_byte(it.y), to_byte(it.z), u8::MAX]))
        .collect()
}
