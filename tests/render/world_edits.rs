//! Meshes, materials, textures and models that come and go between frames.

use crate::device::with_new_gpu;
use crate::formulas::assert_follows_formulas;
use crate::scenes::*;
use crate::shapes::{blob, boulder, hut};
use crate::support::*;
use snowcity::glam::{Affine3, DVec3};
use snowcity::scene::{AlphaMode, Material, Mesh, Primitive, Texture};
use snowcity::{
    Error, Image, Instance, InstanceId, Model, Renderer, Result, Scene, Shading, SnowModel, World,
};

/// Adds a texture, a material, a mesh and an instance, each of which uses the one before.
fn add_thing(world: &mut World, seed: u32, shape: Primitive, scene_from_mesh: Affine3) -> Result<Model> {
    let texture = world.add_texture(Image::from_pixel(1 + seed, 2, speckles(seed)[(0, 0)]))?;
    let base_color_texture = Some(Texture { image: world.index_of(texture)?, ..Default::default() });
    let alpha = if seed.is_multiple_of(5) { AlphaMode::Mask(0.1) } else { AlphaMode::Opaque };
    let material = world.add_material(Material { base_color_texture, alpha, ..Default::default() })?;
    let primitives = vec![Primitive { material: world.index_of(material)?, ..shape }];
    let mesh = world.add_mesh(Mesh { primitives, ..Default::default() })?;
    let instance = world.add_instance(Instance { scene_from_mesh, mesh: world.index_of(mesh)? })?;
    let mut thing = Model::default();
    thing.instances.push(instance);
    thing.meshes.push(mesh);
    thing.materials.push(material);
    thing.textures.push(texture);
    Ok(thing)
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>) {
    assert!(matches!(result, Err(Error::Input(_))), "{result:?}");
}

#[test]
fn a_world_that_starts_empty_follows_the_formulas_through_random_edits() {
    with_renderer(empty(SnowModel::None), exact(shaded(Shading::Lambert)), |renderer| {
        let mut things = Vec::new();
        for step in 0..48 {
            let dice = random(step);
            let world = renderer.world_mut();
            if dice.w < 0.35 && !things.is_empty() {
                world.remove_model(&things.swap_remove(step as usize % things.len())).unwrap();
            } else {
                let shape =
                    if step % 2 == 0 { hut(1.0 + dice.y) } else { blob(1 + step as i32 % 3, |_| 1.5) };
                let place = at(16.0 * dice.x - 8.0, 3.0 * dice.y, 12.0 * dice.z - 7.0)
                    * turned(dice.truncate(), 50.0);
                things.push(add_thing(world, step, shape, place * scaled(0.6, 0.6, 0.6)).unwrap());
            }
            // Some edits meet a frame in flight, and some are undone before any frame sees them.
            if step % 3 == 0 {
                renderer.draw(&yard_camera(), 0.0).unwrap();
            }
            if step % 12 == 11 {
                assert_follows_formulas(renderer, &yard_camera(), 0.0, &format!("step {step}"));
            }
        }
    });
}

#[test]
fn a_stale_id_is_refused_and_leaves_its_successor_alone() {
    with_renderer(yard(SnowModel::None), shaded(Shading::Unlit), |renderer| {
        let world = renderer.world_mut();
        let old = add_thing(world, 1, hut(1.0), at(0.0, 0.0, 0.0)).unwrap();
        world.remove_model(&old).unwrap();
        let new = add_thing(world, 2, hut(2.0), at(1.0, 0.0, 0.0)).unwrap();
        assert_eq!(new.instances[0].index(), old.instances[0].index());

        assert_refused(world.move_instance(old.instances[0], at(9.0, 9.0, 9.0)));
        assert_refused(world.remove_instance(old.instances[0]));
        assert_eq!(world.scene().instances[new.instances[0].index()].scene_from_mesh, at(1.0, 0.0, 0.0));
        world.remove_instance(new.instances[0]).unwrap();
        assert_refused(world.remove_mesh(old.meshes[0]));
        world.remove_mesh(new.meshes[0]).unwrap();
        assert_refused(world.remove_material(old.materials[0]));
        world.remove_material(new.materials[0]).unwrap();
        assert_refused(world.remove_texture(old.textures[0]));
        world.remove_texture(new.textures[0]).unwrap();
        assert_refused(world.remove_instance(InstanceId::from(usize::MAX)));
    });
}

#[test]
fn what_is_in_use_stays_and_what_is_gone_cannot_be_named() {
    with_renderer(empty(SnowModel::None), shaded(Shading::Unlit), |renderer| {
        let world = renderer.world_mut();
        let thing = add_thing(world, 1, hut(1.0), at(0.0, 0.0, 0.0)).unwrap();
        assert_refused(world.remove_mesh(thing.meshes[0]));
        assert_refused(world.remove_material(thing.materials[0]));
        assert_refused(world.remove_texture(thing.textures[0]));

        world.remove_model(&thing).unwrap();
        assert_refused(world.add_instance(Instance { scene_from_mesh: Affine3::IDENTITY, mesh: 0 }));
        assert_refused(world.add_mesh(Mesh { primitives: vec![hut(1.0)], ..Default::default() }));
        assert_refused(
            world.add_material(Material {
                base_color_texture: Some(Texture::default()),
                ..Default::default()
            }),
        );
    });
}

#[test]
fn an_added_model_gets_the_snow_and_shadows_of_a_loaded_one_and_leaves_no_trace() {
    let add_rock =
        |scene: &mut Scene, x| scene.add(boulder(6), matte(SLATE), at(x, 1.5, 7.0) * scaled(2.0, 1.0, 1.0));
    let mut whole = yard(SnowModel::Natural);
    add_rock(&mut whole, 3.0);
    let mut model = Scene { origin: DVec3::X * 100.0, ..Default::default() };
    add_rock(&mut model, -97.0);

    let options = shaded(Shading::Full);
    let expected = with_renderer(whole, options.clone(), |renderer| still(renderer, &yard_camera()));
    with_renderer(yard(SnowModel::Natural), options, |renderer| {
        let before = still(renderer, &yard_camera());
        let model = renderer.world_mut().add_model(model).unwrap();
        assert_close(&still(renderer, &yard_camera()), &expected, 3.0, 20, "with the model");
        renderer.world_mut().remove_model(&model).unwrap();
        assert_close(&still(renderer, &yard_camera()), &before, 3.0, 20, "without it");
    });
}

#[test]
fn things_that_come_and_go_reuse_their_memory() {
    with_new_gpu(None, |gpu| {
        let renderer = &mut Renderer::new(gpu, yard(SnowModel::None), shaded(Shading::Unlit)).unwrap();
        let large = blob(24, |_| 1.0);
        let sizes = [0, 1, 2, 3].map(|round| {
            for step in 0..12 {
                let thing =
                    add_thing(renderer.world_mut(), round + step, large.clone(), at(0.0, 5.0, 0.0)).unwrap();
                next_frame(renderer, &yard_camera());
                renderer.world_mut().remove_model(&thing).unwrap();
            }
            (
                renderer.world().gpu().memory_bytes(),
                renderer.scene().meshes.len(),
                renderer.scene().images.len(),
            )
        });
        assert_eq!(sizes[0], sizes[3]);
    });
}
