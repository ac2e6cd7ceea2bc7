//! Joins scenes, in time that grows only with what is added.

use super::contents::Scene;
use super::material::{Image, Material};
use rayon::prelude::*;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

/// Moves models into one scene. It remembers that scene's images and materials, so that equal ones are shared.
#[derive(Default)]
pub struct Merger {
    hasher: RandomState,
    images: Index,
    materials: Index,
    /// The hash of each of the scene's images by its address: many models may hold the very same one.
    image_hashes: HashMap<usize, u64>,
}

impl Merger {
    /// Moves the meshes of `model` into `scene`, with their materials, images and source files.
    /// Returns what to add to the mesh indices of the model's instances.
    pub fn adopt_meshes(&mut self, scene: &mut Scene, model: &mut Scene) -> u32 {
        let image_indices = self.adopt_images(scene, std::mem::take(&mut model.images));
        for texture in model.materials.iter_mut().flat_map(Material::textures_mut) {
            texture.image = image_indices[texture.image as usize];
        }
        let material_indices = self.adopt_materials(scene, std::mem::take(&mut model.materials));
        for primitive in model.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
            primitive.material = material_indices[primitive.material as usize];
        }
        let first_mesh = scene.meshes.len() as u32;
        scene.meshes.append(&mut model.meshes);
        scene.sources.append(&mut model.sources);
        scene.outside_files.append(&mut model.outside_files);
        first_mesh
    }

    fn adopt_images(&mut self, scene: &mut Scene, images: Vec<Arc<Image>>) -> Vec<u32> {
        let address = |image: &Arc<Image>| Arc::as_ptr(image).addr();
        let hash = |image: &Arc<Image>| match self.image_hashes.get(&address(image)) {
            Some(&known) => known,
            None => self.hasher.hash_one(image),
        };
        let hashes: Vec<u64> = images.par_iter().map(hash).collect();
        let indices = self.images.share(&mut scene.images, images, &hashes);
        for (&index, hash) in indices.iter().zip(hashes) {
            self.image_hashes.insert(address(&scene.images[index as usize]), hash);
        }
        indices
    }

    fn adopt_materials(&mut self, scene: &mut Scene, materials: Vec<Material>) -> Vec<u32> {
        // Floats have no hash, but their text has.
        let hash = |material: &Material| self.hasher.hash_one(format!("{material:?}"));
        let hashes: Vec<u64> = materials.iter().map(hash).collect();
        self.materials.share(&mut scene.materials, materials, &hashes)
    }
}

/// The position in a list of the first item with each hash.
#[derive(Default)]
struct Index(HashMap<u64, usize>);

impl Index {
    /// Adds the `items` that `list` did not hold before, and returns the position of each.
    fn share<T: PartialEq>(&mut self, list: &mut Vec<T>, items: Vec<T>, hashes: &[u64]) -> Vec<u32> {
        let old_length = list.len();
        let mut positions = Vec::with_capacity(items.len());
        for (item, &hash) in items.into_iter().zip(hashes) {
            let first = *self.0.entry(hash).or_insert(list.len());
            if first < old_length && list[first] == item {
                positions.push(first as u32);
            } else {
                positions.push(list.len() as u32);
                list.push(item);
            }
        }
        positions
    }
}
