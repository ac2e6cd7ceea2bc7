//! The world's own state, and the calls that edit it.

#[cfg(feature = "window")]
mod arrival;
mod for_views;
mod updates;

use super::backdrops::backdrops_of;
use super::catalog::{Catalog, Model};
use super::changes::ChangeLog;
use super::features::Features;
use super::ids::{Id, InstanceId, Kind, MaterialId, MeshId, TextureId, kind};
use super::instances::Instances;
use super::lamps::Lamps;
use super::materials::Materials;
use super::meshes::{Extras, Meshes, Streamer};
use super::shaping::{Presses, Shaping, TrackId, ZoneId};
use super::tables::Tables;
use super::user_shaders::UserShaders;
use crate::geometry::{Cache, PreparedMeshes, Source, check_instance, check_scene};
use crate::gpu::{CommandBuffer, DescriptorSet, Gpu, Uploader};
use crate::render::light::environment::EnvironmentMap;
use crate::render::snow::SnowSet;
use crate::scene::{Bounds, Image, Lamp, Material, Mesh, Track, Zone};
use crate::{Instance, Result, Scene, Settings};
use glam::{Affine3, DVec3};
use std::path::PathBuf;
use std::sync::Arc;

/// Shaders see absolute positions in a scene whose centre is within this many metres of zero.
const NEAR_ZERO: f64 = 100_000.0;
/// What a world that starts empty is taken to measure, in metres.
const SIZE_OF_EMPTY_WORLD: f32 = 100.0;

/// A scene on a device: what any number of [`View`](crate::View)s draw.
///
/// Edits are checked at once, and reach the GPU with the next frame, at a cost in proportion to what they
/// touch. What is still in use cannot be removed. A scene's lists hold indices, which
/// [`index_of`](Self::index_of) gives for an id.
pub struct World {
    gpu: Gpu,
    catalog: Catalog,
    user_shaders: UserShaders,
    materials: Materials,
    meshes: Meshes,
    streamer: Streamer,
    /// While another thread prepares the meshes.
    #[cfg(feature = "window")]
    arrival: Option<arrival::Arrival>,
    /// Their part of the world's. The rest is for geometry.
    texture_budget: u64,
    instances: Instances,
    shaping: Shaping,
    presses: Presses,
    lamps: Lamps,
    /// The last that a frame has shown.
    environment: Option<EnvironmentMap>,
    features: Features,
    tables: Tables,
    snow_set: SnowSet,
    /// The snow's and the tables'.
    descriptor_sets: Vec<Arc<DescriptorSet>>,
    changes: ChangeLog,
    /// Where zones, tracks and marks have changed.
    reshapings: ChangeLog,
    /// These two are fixed at load, so that patterns and shelter do not change as the world grows.
    shader_origin: DVec3,
    size: f32,
    /// They are to be fixed by the next update.
    is_unmeasured: bool,
}

impl World {
    /// Builds the scene's levels of detail, impostors and snow caps, and uploads them. Of all the calls
    /// of a world or a view, only this one submits to the queue and waits.
    pub fn new(gpu: &Gpu, scene: Scene) -> Result<Self> {
        Self::with_extras(gpu, scene, Extras::default())
    }

    /// It uploads at once what the first frame would ask for.
    pub(in crate::render) fn with_extras(gpu: &Gpu, scene: Scene, extras: Extras) -> Result<Self> {
        let mut commands = CommandBuffer::new(gpu)?;
        let mut world = Self::without_meshes(gpu, scene, &mut Uploader::Immediate(&mut commands))?;
        let scene = world.scene();
        world.add_prepared(prepare(gpu, scene, &backdrops_of(scene), scene));
        world.upload_all(extras, &mut commands)?;
        Ok(world)
    }

    fn without_meshes(gpu: &Gpu, scene: Scene, uploader: &mut Uploader) -> Result<Self> {
        scene.settings.check()?;
        Lamps::check(&scene.lamps)?;
        let catalog = Catalog::new(scene)?;
        let scene = &catalog.scene;
        let mut user_shaders = UserShaders::default();
        user_shaders.add(gpu, scene.materials.iter().map(|material| &material.shader))?;
        let mut world = Self {
            gpu: gpu.clone(),
            user_shaders,
            materials: Materials::new(uploader)?,
            meshes: Meshes::default(),
            streamer: Streamer::default(),
            #[cfg(feature = "window")]
            arrival: None,
            texture_budget: 0,
            instances: Instances::new(),
            shaping: Shaping::new(scene)?,
            presses: Presses::default(),
            lamps: Lamps::default(),
            environment: None,
            features: Features::default(),
            tables: Tables::new(gpu)?,
            snow_set: SnowSet::new(uploader, &scene.settings.snow)?,
            descriptor_sets: Vec::new(),
            changes: ChangeLog::new(),
            reshapings: ChangeLog::new(),
            shader_origin: DVec3::ZERO,
            size: SIZE_OF_EMPTY_WORLD,
            is_unmeasured: false,
            catalog,
        };
        (0..world.scene().materials.len()).for_each(|index| world.materials.note_added(index));
        Ok(world)
    }

    /// `prepared` is of the world's own scene. Meshes that it has already are left as they are.
    fn add_prepared(&mut self, prepared: PreparedMeshes) {
        for (pieces, index) in prepared.by_mesh().zip(0..) {
            if self.meshes.pieces_of(index).is_empty() {
                self.meshes.add_prepared(index as usize, pieces);
            }
        }
        for (index, layer) in prepared.decal_layers {
            self.instances.set_decal_layer(index as usize, layer);
        }
        self.is_unmeasured = true;
    }

    fn fix_origin_and_size(&mut self, bounds: Bounds) {
        let center = self.scene().origin + bounds.center().as_dvec3();
        if center.length() > NEAR_ZERO {
            self.shader_origin = center;
        }
        if !bounds.is_empty() {
            self.size = 2.0 * bounds.half_size().length();
        }
    }

    /// The device that it is on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The scene, with every edit. What has been removed leaves an empty stand-in, so that indices hold.
    pub fn scene(&self) -> &Scene {
        &self.catalog.scene
    }

    /// Snow and light. A change costs nothing until the next frame, which writes one small buffer.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.catalog.scene.settings
    }

    /// The index in the scene's list of what `id` names. It fails if that has been removed.
    pub fn index_of<K: Kind>(&self, id: Id<K>) -> Result<u32> {
        self.catalog.ids.index_of(id).map(|index| index as u32)
    }

    /// The id of what is now at an index of the scene's list.
    pub fn id_at<K: Kind>(&self, index: u32) -> Option<Id<K>> {
        self.id_as_of(index, self.generation())
    }

    /// Adds an image for materials' textures to name. It takes GPU memory only while one does.
    pub fn add_texture(&mut self, image: impl Into<Arc<Image>>) -> Result<TextureId> {
        self.catalog.add_texture(image.into())
    }

    /// Removes an image that no material names.
    pub fn remove_texture(&mut self, id: TextureId) -> Result<()> {
        self.catalog.remove_texture(id)
    }

    /// Adds a material for primitives to name. A shader of its own is compiled now.
    pub fn add_material(&mut self, material: Material) -> Result<MaterialId> {
        self.catalog.check_material(&material)?;
        self.user_shaders.add(&self.gpu, [&material.shader].into_iter())?;
        let (id, index) = self.catalog.add_material(material);
        self.materials.note_added(index);
        Ok(id)
    }

    /// Removes a material that no mesh names.
    pub fn remove_material(&mut self, id: MaterialId) -> Result<()> {
        let (material, index) = self.catalog.remove_material(id)?;
        self.user_shaders.remove(&material.shader);
        self.materials.note_removed(index);
        Ok(())
    }

    /// Adds a mesh for instances to place.
    pub fn add_mesh(&mut self, mesh: Mesh) -> Result<MeshId> {
        let (id, index) = self.catalog.add_mesh(mesh)?;
        self.meshes.note_added(index);
        Ok(id)
    }

    /// Removes a mesh that no instance places.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<()> {
        let index = self.catalog.remove_mesh(id)?;
        self.meshes.remove(index, &mut self.tables);
        self.presses.note_mesh_removed(index);
        Ok(())
    }

    /// Places a mesh. The new instance may take the index of a removed one, but never its id.
    pub fn add_instance(&mut self, instance: Instance) -> Result<InstanceId> {
        let id = self.catalog.add_instance(instance)?;
        let mesh = instance.mesh as usize;
        self.meshes.note_instance_count(mesh, self.catalog.instance_count_of(mesh));
        self.instances.note_changed(id.index(), instance, instance.scene_from_mesh, true);
        Ok(id)
    }

    /// Gives an instance a new transform, relative to [`Scene::origin`].
    #[inline]
    pub fn move_instance(&mut self, id: InstanceId, scene_from_mesh: Affine3) -> Result<()> {
        let before = self.catalog.move_instance(id, scene_from_mesh)?;
        let has_new_basis = before.scene_from_mesh.matrix3 != scene_from_mesh.matrix3;
        self.instances.note_changed(
            id.index(),
            Instance { scene_from_mesh, ..before },
            before.scene_from_mesh,
            has_new_basis,
        );
        Ok(())
    }

    /// Takes an instance away. It stays in the scene's list, scaled to nothing.
    pub fn remove_instance(&mut self, id: InstanceId) -> Result<()> {
        let instance = self.scene().instances[self.index_of(id)? as usize];
        self.catalog.remove_instance(id)?;
        self.instances.note_removed(id.index(), instance, &self.meshes);
        self.presses.set_mover(id.index(), false);
        Ok(())
    }

    /// Adds the images, materials, meshes, instances and lamps of another scene, such as one from
    /// [`Scene::from_gltf_bytes`], at their own absolute positions. After an error nothing has been added.
    pub fn add_model(&mut self, scene: Scene) -> Result<Model> {
        check_scene(&scene)?;
        Lamps::check(&scene.lamps)?;
        let mut model = Model::default();
        match self.add_parts(scene, &mut model) {
            Ok(()) => Ok(model),
            Err(error) => self.remove_model(&model).and(Err(error)),
        }
    }

    fn add_parts(&mut self, mut scene: Scene, model: &mut Model) -> Result<()> {
        let backdrops = backdrops_of(&scene);
        for image in scene.images.drain(..) {
            model.textures.push(self.add_texture(image)?);
        }
        for mut material in scene.materials.drain(..) {
            for texture in material.textures_mut() {
                texture.image = self.index_of(model.textures[texture.image as usize])?;
            }
            model.materials.push(self.add_material(material)?);
        }
        for primitive in scene.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
            primitive.material = self.index_of(model.materials[primitive.material as usize])?;
        }
        let prepared = prepare(&self.gpu, &scene, &backdrops, self.scene());
        for (mesh, pieces) in scene.meshes.into_iter().zip(prepared.by_mesh()) {
            let (id, index) = self.catalog.add_mesh(mesh)?;
            self.meshes.add_prepared(index, pieces);
            model.meshes.push(id);
        }
        let shift = scene.origin - self.scene().origin;
        for mut instance in scene.instances {
            instance.mesh = self.index_of(model.meshes[instance.mesh as usize])?;
            instance.scene_from_mesh.translation =
                (instance.scene_from_mesh.translation.as_dvec3() + shift).as_vec3();
            model.instances.push(self.add_instance(instance)?);
        }
        for (index, layer) in prepared.decal_layers {
            self.instances.set_decal_layer(model.instances[index as usize].index(), layer);
        }
        if !scene.lamps.is_empty() {
            self.set_lamps([self.scene().lamps.as_slice(), &scene.lamps].concat())?;
            model.lamps = scene.lamps;
        }
        Ok(())
    }

    /// Removes what is left of a model. It stops at a part that something else has come to use.
    pub fn remove_model(&mut self, model: &Model) -> Result<()> {
        if !model.lamps.is_empty() {
            self.set_lamps(Lamp::all_but(&self.scene().lamps, &model.lamps))?;
        }
        self.remove_remaining(&model.instances, Self::remove_instance)?;
        self.remove_remaining(&model.meshes, Self::remove_mesh)?;
        self.remove_remaining(&model.materials, Self::remove_material)?;
        self.remove_remaining(&model.textures, Self::remove_texture)
    }

    fn remove_remaining<K: Kind + Copy>(
        &mut self,
        ids: &[Id<K>],
        remove: fn(&mut Self, Id<K>) -> Result<()>,
    ) -> Result<()> {
        ids.iter().try_for_each(|&id| if self.index_of(id).is_ok() { remove(self, id) } else { Ok(()) })
    }

    /// Replaces all lamps. The next frame that shows them sorts them all again.
    pub fn set_lamps(&mut self, lamps: Vec<Lamp>) -> Result<()> {
        Lamps::check(&lamps)?;
        self.catalog.scene.lamps = lamps;
        self.lamps.note_edit();
        Ok(())
    }

    /// Adds a zone, which wins over all before it.
    pub fn add_zone(&mut self, zone: Zone) -> Result<ZoneId> {
        self.shaping.add_zone(&mut self.catalog.scene, zone)
    }

    /// Takes a zone out of the scene's list, and returns it.
    pub fn remove_zone(&mut self, id: ZoneId) -> Result<Zone> {
        self.shaping.remove_zone(&mut self.catalog.scene, id)
    }

    /// Adds a track.
    pub fn add_track(&mut self, track: Track) -> Result<TrackId> {
        self.shaping.add_track(&mut self.catalog.scene, track)
    }

    /// Takes a track out of the scene's list, and returns it.
    pub fn remove_track(&mut self, id: TrackId) -> Result<Track> {
        self.shaping.remove_track(&mut self.catalog.scene, id)
    }

    /// Presses a mesh into `natural` snow, as if it had stood there. It need have no instance. Falling snow fills the
    /// mark again.
    pub fn press_snow(&mut self, shape: Instance) -> Result<()> {
        check_instance(self.scene(), &shape)?;
        self.catalog.ids.check::<kind::Mesh>(shape.mesh as usize)?;
        self.presses.press(shape);
        Ok(())
    }

    /// Whether an instance presses the snow wherever it goes. One that does shelters none, and has only caps on it.
    pub fn set_presses_snow(&mut self, id: InstanceId, presses: bool) -> Result<()> {
        let instance = self.scene().instances[self.index_of(id)? as usize];
        self.instances.set_presses_snow(id.index(), instance, presses, &self.meshes);
        self.presses.set_mover(id.index(), presses);
        Ok(())
    }

    /// The files of the materials' own shaders, and those that they include.
    pub fn shader_files(&self) -> &[PathBuf] {
        self.user_shaders.files()
    }

    /// Compiles the materials' own shaders again. After an error the old ones stay in use.
    pub fn reload_shaders(&mut self) -> Result<()> {
        self.user_shaders.reload(&self.gpu)
    }
}

/// The primitives of `scene` name the materials of `materials_from`.
fn prepare(gpu: &Gpu, scene: &Scene, backdrops: &[u32], materials_from: &Scene) -> PreparedMeshes {
    let source = Source { materials_from, ..Source::of(scene, backdrops) };
    PreparedMeshes::of(&source, cache_of(gpu).as_ref())
}

fn cache_of(gpu: &Gpu) -> Option<Cache> {
    Cache::of_user().filter(|_| gpu.caches_geometry())
}
