//! Reads the surfaces of a geometry, each with its semantics, material and texture.

use super::roles::Role;
use super::schema::{Geometry, Semantics, TextureVertex, Theme, parsed};
use glam::{DVec3, Vec2};
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::ops::Range;

/// A polygon. Its indices are into the lists of the whole [`Model`](super::model::Model).
pub struct Surface {
    /// The outline, and then the holes.
    pub rings: Vec<Vec<u32>>,
    pub role: Option<Role>,
    pub material: Option<u32>,
    pub texture: Option<u32>,
    /// One for each corner, if it has a texture.
    pub uvs: Vec<Vec2>,
}

impl Surface {
    pub fn positions(&self, vertices: &[DVec3]) -> Vec<Vec<DVec3>> {
        self.rings.iter().map(|ring| ring.iter().map(|&index| vertices[index as usize]).collect()).collect()
    }
}

/// What the indices in one document refer to. A range is that document's share of a list of the model.
#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub vertices: Range<usize>,
    pub materials: Range<usize>,
    pub textures: Range<usize>,
    pub templates: Range<usize>,
    pub uvs: &'a [TextureVertex],
    pub material_theme: Option<&'a str>,
    pub texture_theme: Option<&'a str>,
}

/// The model's index for what is at `index` in a document's `share`.
pub fn resolve(share: &Range<usize>, index: usize) -> Option<u32> {
    share.clone().nth(index)?.try_into().ok()
}

/// Surfaces, and how much was wrong with them.
#[derive(Default)]
pub struct Surfaces {
    pub list: Vec<Surface>,
    pub bad_polygons: usize,
    pub bad_textures: usize,
}

/// The same place in each of a geometry's nested lists.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    boundary: &'a RawValue,
    semantic: Option<&'a RawValue>,
    material: Option<&'a RawValue>,
    texture: Option<&'a RawValue>,
}

struct Reader<'a> {
    scope: &'a Scope<'a>,
    roles: Vec<Option<Role>>,
    common_material: Option<usize>,
    surfaces: &'a mut Surfaces,
}

impl Surfaces {
    pub fn corners(&self, vertices: &[DVec3]) -> impl Iterator<Item = DVec3> {
        let indices = self.list.iter().flat_map(|surface| surface.rings.iter().flatten());
        indices.map(|&index| vertices[index as usize])
    }

    pub fn add(&mut self, geometry: &Geometry, scope: &Scope) {
        let (Some(depth), Some(boundary)) = (geometry.kind.depth(), geometry.boundaries) else { return };
        let semantics: Semantics = parsed(geometry.semantics).unwrap_or_default();
        let roles = semantics.surfaces.iter().map(|it| Role::of_semantic(&it.as_ref()?.kind)).collect();
        let material = choose_theme(geometry.material, scope.material_theme);
        let texture = choose_theme(geometry.texture, scope.texture_theme);
        let cursor = Cursor {
            boundary,
            semantic: semantics.values,
            material: material.values,
            texture: texture.values,
        };
        Reader { scope, roles, common_material: material.value, surfaces: self }.descend(cursor, depth);
    }
}

/// The file's default theme, or else the first by name.
fn choose_theme<'a>(themes: Option<&'a RawValue>, default: Option<&str>) -> Theme<'a> {
    let themes: BTreeMap<String, Theme> = parsed(themes).unwrap_or_default();
    default.and_then(|name| themes.get(name)).or(themes.values().next()).copied().unwrap_or_default()
}

impl Reader<'_> {
    fn descend(&mut self, cursor: Cursor, depth: usize) {
        if depth == 0 {
            return self.add_surface(cursor);
        }
        let Some(boundaries) = parsed::<Vec<&RawValue>>(Some(cursor.boundary)) else {
            self.surfaces.bad_polygons += 1;
            return;
        };
        // A `null` may stand for a whole shell or solid.
        let [mut semantics, mut materials, mut textures] = [cursor.semantic, cursor.material, cursor.texture]
            .map(|list| parsed::<Vec<&RawValue>>(list).unwrap_or_default().into_iter());
        for boundary in boundaries {
            let inner = Cursor {
                boundary,
                semantic: semantics.next(),
                material: materials.next(),
                texture: textures.next(),
            };
            self.descend(inner, depth - 1);
        }
    }

    fn add_surface(&mut self, cursor: Cursor) {
        let Some(rings) = self.read_rings(cursor.boundary) else {
            self.surfaces.bad_polygons += 1;
            return;
        };
        let role = parsed::<usize>(cursor.semantic).and_then(|index| *self.roles.get(index)?);
        let material = parsed::<Option<usize>>(cursor.material).flatten().or(self.common_material);
        let material = material.and_then(|index| resolve(&self.scope.materials, index));
        let mut surface = Surface { rings, role, material, texture: None, uvs: Vec::new() };

        // Each ring has the index of its texture and then those of its corners' coordinates, or a `null`.
        let mapping: Vec<Vec<Option<usize>>> = parsed(cursor.texture).unwrap_or_default();
        if let Some(&Some(texture)) = mapping.first().and_then(|outline| outline.first()) {
            match (resolve(&self.scope.textures, texture), self.read_uvs(&surface.rings, &mapping)) {
                (Some(texture), Some(uvs)) => surface = Surface { texture: Some(texture), uvs, ..surface },
                _ => self.surfaces.bad_textures += 1,
            }
        }
        self.surfaces.list.push(surface);
    }

    fn read_rings(&self, boundary: &RawValue) -> Option<Vec<Vec<u32>>> {
        let mut rings: Vec<Vec<u32>> = parsed(Some(boundary))?;
        for corner in rings.iter_mut().flatten() {
            *corner = resolve(&self.scope.vertices, *corner as usize)?;
        }
        rings.shrink_to_fit();
        (rings.first()?.len() >= 3).then_some(rings)
    }

    fn read_uvs(&self, rings: &[Vec<u32>], mapping: &[Vec<Option<usize>>]) -> Option<Vec<Vec2>> {
        let mut uvs = Vec::new();
        for (number, ring) in rings.iter().enumerate() {
            for &index in mapping.get(number)?.get(1..=ring.len())? {
                uvs.push(self.scope.uvs.get(index?)?.0);
            }
        }
        Some(uvs)
    }
}
