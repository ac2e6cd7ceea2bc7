//! Gathers many small things into a mesh for each square of the map. A mesh for each would be slow to load and cull.

use crate::scene::{Instance, Mesh, Primitive, Scene};
use glam::{Affine3, DVec2, DVec3, Vec3Swizzles};
use std::collections::BTreeMap;

/// In metres.
const CHUNK_SIZE: f64 = 256.0;

#[derive(Default)]
pub struct Chunks(BTreeMap<[i64; 2], Chunk>);

struct Chunk {
    /// The point that its vertices are relative to.
    anchor: DVec3,
    primitives: Vec<Primitive>,
}

impl Chunks {
    /// Adds a thing whose vertices are relative to the absolute `position`.
    pub fn add(&mut self, position: DVec3, primitives: impl IntoIterator<Item = Primitive>) {
        let square = (position.xz() / CHUNK_SIZE).floor();
        let DVec2 { x, y: z } = (square + 0.5) * CHUNK_SIZE;
        let new_chunk = || Chunk { anchor: DVec3::new(x, 0.0, z), primitives: Vec::new() };
        let chunk = self.0.entry(square.as_i64vec2().into()).or_insert_with(new_chunk);
        let offset = (position - chunk.anchor).as_vec3();
        for mut primitive in primitives.into_iter().filter(|primitive| !primitive.indices.is_empty()) {
            primitive.positions.iter_mut().for_each(|position| *position += offset);
            match chunk.primitives.iter_mut().find(|known| layout_of(known) == layout_of(&primitive)) {
                Some(known) => append(known, primitive),
                None => chunk.primitives.push(primitive),
            }
        }
    }

    /// Gives `scene` a mesh and an instance for each square.
    pub fn add_to(self, scene: &mut Scene, name: &str) {
        for ([x, z], chunk) in self.0.into_iter().filter(|(_, chunk)| !chunk.primitives.is_empty()) {
            let scene_from_mesh = Affine3::from_translation((chunk.anchor - scene.origin).as_vec3());
            scene.instances.push(Instance { scene_from_mesh, mesh: scene.meshes.len() as u32 });
            scene.meshes.push(Mesh { name: format!("{name} {x} {z}"), primitives: chunk.primitives });
        }
    }
}

/// Its material, and which attributes it lacks.
fn layout_of(primitive: &Primitive) -> (u32, [bool; 5]) {
    let Primitive { normals, tangents, uv0, uv1, colors, material, .. } = primitive;
    (*material, [normals.is_empty(), tangents.is_empty(), uv0.is_empty(), uv1.is_empty(), colors.is_empty()])
}

fn append(whole: &mut Primitive, part: Primitive) {
    let first = whole.positions.len() as u32;
    whole.indices.extend(part.indices.iter().map(|index| first + index));
    whole.positions.extend(part.positions);
    whole.normals.extend(part.normals);
    whole.tangents.extend(part.tangents);
    whole.uv0.extend(part.uv0);
    whole.uv1.extend(part.uv1);
    whole.colors.extend(part.colors);
}
