//! Joins scenes.

use super::{Material, Scene};

impl Scene {
    /// Moves the meshes of `other` here, with their materials and images; equal ones are shared.
    /// Returns what to add to its instances' mesh indices.
    pub(crate) fn adopt_meshes(&mut self, other: &mut Self) -> u32 {
        let images = share(&mut self.images, std::mem::take(&mut other.images));
        for texture in other.materials.iter_mut().flat_map(Material::textures_mut) {
            texture.image = images[texture.image as usize];
        }
        let materials = share(&mut self.materials, std::mem::take(&mut other.materials));
        for primitive in other.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
            primitive.material = materials[primitive.material as usize];
        }
        let first_mesh = self.meshes.len() as u32;
        self.meshes.append(&mut other.meshes);
        self.sources.append(&mut other.sources);
        first_mesh
    }
}

/// Adds the `items` that `all` lacks, and returns the index of each.
fn share<T: PartialEq>(all: &mut Vec<T>, items: Vec<T>) -> Vec<u32> {
    let known = all.len();
    let index_of = |item: T| {
        all[..known].iter().position(|other| *other == item).unwrap_or_else(|| {
            all.push(item);
            all.len() - 1
        }) as u32
    };
    items.into_iter().map(index_of).collect()
}
