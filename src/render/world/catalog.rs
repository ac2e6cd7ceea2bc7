//! The scene as it is edited. It refuses any edit that would leave something naming what is not there.
//!
//! What is removed leaves an empty stand-in in the scene's list, so that other indices hold.

use super::ids::{Id, Ids, InstanceId, Kind, MaterialId, MeshId, TextureId, kind};
use crate::geometry::{MAX_MATERIALS, check_instance, check_material, check_mesh, check_scene};
use crate::scene::{Image, Lamp, MAX_INSTANCES, Material, Mesh};
use crate::{Error, Instance, Result, Scene};
use glam::{Affine3, Mat3};
use std::sync::Arc;

/// All that [`World::add_model`](crate::World::add_model) added, in the order of the model's own lists.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// Its instances.
    pub instances: Vec<InstanceId>,
    /// Its meshes.
    pub meshes: Vec<MeshId>,
    /// Its materials.
    pub materials: Vec<MaterialId>,
    /// Its images.
    pub textures: Vec<TextureId>,
    /// Its lamps.
    pub lamps: Vec<Lamp>,
}

/// For each index, how many others name it.
#[derive(Default)]
struct UseCounts(Vec<u32>);

impl UseCounts {
    fn of(&self, index: usize) -> u32 {
        self.0.get(index).copied().unwrap_or(0)
    }

    fn add(&mut self, indices: impl IntoIterator<Item = u32>) {
        for index in indices.into_iter().map(|index| index as usize) {
            if index >= self.0.len() {
                self.0.resize(index + 1, 0);
            }
            self.0[index] += 1;
        }
    }

    fn subtract(&mut self, indices: impl IntoIterator<Item = u32>) {
        indices.into_iter().for_each(|index| self.0[index as usize] -= 1);
    }

    fn check_unused<K: Kind>(&self, index: usize, users: &str) -> Result<()> {
        match self.of(index) {
            0 => Ok(()),
            count => Err(Error::Input(format!("the {} {index} is still used by {count} {users}", K::NAME))),
        }
    }
}

pub(super) struct Catalog {
    pub scene: Scene,
    pub ids: Ids,
    mesh_uses: UseCounts,
    material_uses: UseCounts,
    image_uses: UseCounts,
}

impl Catalog {
    pub fn new(scene: Scene) -> Result<Self> {
        check_scene(&scene)?;
        let mut ids = Ids::default();
        ids.preload::<kind::Instance>(scene.instances.len());
        ids.preload::<kind::Mesh>(scene.meshes.len());
        ids.preload::<kind::Material>(scene.materials.len());
        ids.preload::<kind::Texture>(scene.images.len());
        let [mut mesh_uses, mut material_uses, mut image_uses]: [UseCounts; 3] = Default::default();
        mesh_uses.add(scene.instances.iter().map(|instance| instance.mesh));
        material_uses.add(scene.meshes.iter().flat_map(materials_of));
        image_uses.add(scene.materials.iter().flat_map(images_of));
        Ok(Self { scene, ids, mesh_uses, material_uses, image_uses })
    }

    pub fn instance_count_of(&self, mesh: usize) -> u32 {
        self.mesh_uses.of(mesh)
    }

    pub fn add_texture(&mut self, image: Arc<Image>) -> Result<TextureId> {
        if image.is_empty() {
            return Err(Error::Input("an image has no pixels".into()));
        }
        Ok(insert(&mut self.ids, &mut self.scene.images, image).0)
    }

    pub fn remove_texture(&mut self, id: TextureId) -> Result<()> {
        let index = self.ids.index_of(id)?;
        self.image_uses.check_unused::<kind::Texture>(index, "textures of materials")?;
        self.scene.images[index] = Arc::new(Image::new(1, 1));
        self.ids.remove::<kind::Texture>(index);
        Ok(())
    }

    pub fn check_material(&self, material: &Material) -> Result<()> {
        check_material(&self.scene, material)?;
        images_of(material).try_for_each(|image| self.ids.check::<kind::Texture>(image as usize))?;
        self.check_room::<kind::Material>(MAX_MATERIALS)
    }

    /// It has passed [`check_material`](Self::check_material). Returns its index too, as do the others.
    pub fn add_material(&mut self, material: Material) -> (MaterialId, usize) {
        self.image_uses.add(images_of(&material));
        insert(&mut self.ids, &mut self.scene.materials, material)
    }

    pub fn remove_material(&mut self, id: MaterialId) -> Result<(Material, usize)> {
        let index = self.ids.index_of(id)?;
        self.material_uses.check_unused::<kind::Material>(index, "primitives")?;
        let material = std::mem::take(&mut self.scene.materials[index]);
        self.image_uses.subtract(images_of(&material));
        self.ids.remove::<kind::Material>(index);
        Ok((material, index))
    }

    pub fn add_mesh(&mut self, mesh: Mesh) -> Result<(MeshId, usize)> {
        check_mesh(&self.scene, &mesh)?;
        materials_of(&mesh).try_for_each(|material| self.ids.check::<kind::Material>(material as usize))?;
        self.material_uses.add(materials_of(&mesh));
        Ok(insert(&mut self.ids, &mut self.scene.meshes, mesh))
    }

    pub fn remove_mesh(&mut self, id: MeshId) -> Result<usize> {
        let index = self.ids.index_of(id)?;
        self.mesh_uses.check_unused::<kind::Mesh>(index, "instances")?;
        self.material_uses.subtract(materials_of(&std::mem::take(&mut self.scene.meshes[index])));
        self.ids.remove::<kind::Mesh>(index);
        Ok(index)
    }

    pub fn add_instance(&mut self, instance: Instance) -> Result<InstanceId> {
        check_instance(&self.scene, &instance)?;
        self.ids.check::<kind::Mesh>(instance.mesh as usize)?;
        self.check_room::<kind::Instance>(MAX_INSTANCES)?;
        self.mesh_uses.add([instance.mesh]);
        Ok(insert(&mut self.ids, &mut self.scene.instances, instance).0)
    }

    /// Returns the instance as it was.
    #[inline]
    pub fn move_instance(&mut self, id: InstanceId, scene_from_mesh: Affine3) -> Result<Instance> {
        let index = self.ids.index_of(id)?;
        let moved = Instance { scene_from_mesh, ..self.scene.instances[index] };
        check_instance(&self.scene, &moved)?;
        Ok(std::mem::replace(&mut self.scene.instances[index], moved))
    }

    pub fn remove_instance(&mut self, id: InstanceId) -> Result<()> {
        let index = self.ids.index_of(id)?;
        let instance = &mut self.scene.instances[index];
        instance.scene_from_mesh.matrix3 = Mat3::ZERO;
        self.mesh_uses.subtract([instance.mesh]);
        self.ids.remove::<kind::Instance>(index);
        Ok(())
    }

    fn check_room<K: Kind>(&self, limit: usize) -> Result<()> {
        if self.ids.next_index::<K>() >= limit {
            return Err(Error::Input(format!("a scene holds at most {limit} {}s", K::NAME)));
        }
        Ok(())
    }
}

/// Puts `item` in the first free place of `list`, and returns its id and that index.
fn insert<K: Kind, T>(ids: &mut Ids, list: &mut Vec<T>, item: T) -> (Id<K>, usize) {
    let index = ids.next_index::<K>();
    match list.get_mut(index) {
        Some(place) => *place = item,
        None => list.push(item),
    }
    (ids.add(), index)
}

fn materials_of(mesh: &Mesh) -> impl Iterator<Item = u32> {
    mesh.primitives.iter().map(|primitive| primitive.material)
}

fn images_of(material: &Material) -> impl Iterator<Item = u32> {
    material.textures().map(|texture| texture.image)
}
