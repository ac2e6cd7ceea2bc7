//! The name of a scene's entry in the cache: a hash of all that its prepared geometry depends on.

use crate::geometry::scene_geometry::Source;
use crate::scene::{Image, Instance, Mesh, Primitive};
use bytemuck::cast_slice;
use rayon::prelude::*;
use std::fmt;
use xxhash_rust::xxh3::xxh3_128;

/// Larger data is hashed in parts of this size, on all cores.
const PART_BYTES: usize = 1 << 20;
const PART_INSTANCES: usize = 1 << 14;

#[derive(Clone, Copy)]
pub(in crate::geometry) struct Key(pub(super) u128);

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

impl Key {
    pub fn of(source: &Source) -> Self {
        let Source { meshes, instances, backdrops, materials_from } = source;
        let materials =
            materials_from.materials.par_iter().map(|material| hash(format!("{material:?}").as_bytes()));
        Self(hash_of_hashes(&[
            // build.rs makes this from the code that prepares geometry.
            hash(env!("SNOWCITY_GEOMETRY_VERSION").as_bytes()),
            hash_of_all(meshes.par_iter().map(hash_mesh)),
            hash_of_all(instances.par_chunks(PART_INSTANCES).map(hash_instances)),
            hash(cast_slice(backdrops)),
            hash_of_all(materials),
            hash_of_all(materials_from.images.par_iter().map(|image| hash_image(image))),
        ]))
    }
}

fn hash(bytes: &[u8]) -> u128 {
    if bytes.len() <= PART_BYTES {
        xxh3_128(bytes)
    } else {
        hash_of_all(bytes.par_chunks(PART_BYTES).map(xxh3_128))
    }
}

fn hash_of_hashes(hashes: &[u128]) -> u128 {
    xxh3_128(cast_slice(hashes))
}

fn hash_of_all(hashes: impl IndexedParallelIterator<Item = u128>) -> u128 {
    hash_of_hashes(&hashes.collect::<Vec<_>>())
}

fn hash_mesh(mesh: &Mesh) -> u128 {
    hash_of_hashes(&mesh.primitives.iter().map(hash_primitive).collect::<Vec<_>>())
}

fn hash_primitive(primitive: &Primitive) -> u128 {
    let Primitive { positions, normals, tangents, uv0, uv1, colors, indices, material } = primitive;
    let parts: [&[u8]; _] = [
        cast_slice(positions),
        cast_slice(normals),
        cast_slice(tangents),
        cast_slice(uv0),
        cast_slice(uv1),
        cast_slice(colors),
        cast_slice(indices),
        bytemuck::bytes_of(material),
    ];
    hash_of_hashes(&parts.map(hash))
}

fn hash_instances(instances: &[Instance]) -> u128 {
    let mut words: Vec<u32> = Vec::new();
    for Instance { scene_from_mesh, mesh } in instances {
        words.extend(scene_from_mesh.to_cols_array().map(f32::to_bits));
        words.push(*mesh);
    }
    hash(cast_slice(&words))
}

fn hash_image(image: &Image) -> u128 {
    hash_of_hashes(&[image.width().into(), hash(image.as_raw())])
}
