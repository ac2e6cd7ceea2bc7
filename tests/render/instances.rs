//! Instances that are added, moved and removed between frames.

use crate::scenes::*;
use crate::shapes::{boulder, cuboid};
use crate::support::*;
use snowcity::glam::{Affine3, Mat3, Vec3, dvec3, vec3};
use snowcity::{Camera, Error, Instance, InstanceId, RenderOptions, Renderer, Shading, Show, SnowModel};

fn assert_edits_match_a_fresh_renderer(model: SnowModel, options: RenderOptions) {
    let mut scene = town(model, 4);
    let unused = scene.add_mesh(boulder(8), matte(SLATE));
    let camera = Camera::look_at([14.0, 25.0, 33.0], [0.0; 3]);
    with_gpu(|gpu| {
        let mut renderer = Renderer::new(gpu, scene, options.clone()).unwrap();
        let mut last = next_frame(&mut renderer, &camera);
        let mut check = |what: &str, edit: &dyn Fn(&mut Renderer)| {
            edit(&mut renderer);
            renderer.draw(&camera, 0.0).unwrap();
            let mut scene = renderer.scene().clone();
            scene.instances.retain(|instance| instance.scene_from_mesh.matrix3 != Mat3::ZERO);
            let fresh = still(&mut Renderer::new(gpu, scene, options.clone()).unwrap(), &camera);
            let edited = still(&mut renderer, &camera);
            // Where two faces meet at one depth, the order of instances picks the winner.
            assert_close(&edited, &fresh, 1.0, 3, what);
            assert!(differences(&edited, &last, 1.0).len() > 50, "{what} changes nothing");
            last = edited;
        };
        let add = |renderer: &mut Renderer, mesh, scene_from_mesh| {
            renderer.add_instance(Instance { scene_from_mesh, mesh }).unwrap()
        };
        check("moving, tilting, adding and removing", &|renderer| {
            renderer.move_instance(0.into(), at(0.0, 30.0, 0.0)).unwrap();
            renderer.move_instance(0.into(), at(0.0, 0.0, 20.0)).unwrap();
            renderer
                .move_instance(15.into(), at(18.0, 3.0, 9.0) * turned(vec3(1.0, 0.0, 0.3), 80.0))
                .unwrap();
            renderer.move_instance(14.into(), lot(14, 4) * scaled(-1.0, 0.5, 1.0)).unwrap();
            renderer.remove_instance(10.into()).unwrap();
            renderer.remove_instance(9.into()).unwrap();
            add(renderer, 1, at(-10.0, 0.0, 20.0));
        });
        check("adding a mesh that had no instance", &|renderer| {
            _ = add(renderer, unused, at(9.0, 3.0, 20.0) * scaled(3.0, 3.0, 3.0))
        });
        check("adding more than there is spare room for", &|renderer| {
            for number in 0..900 {
                add(renderer, number % 2, scaled(0.15, 0.15, 0.15) * lot(number, 30));
            }
        });
    });
}

#[test]
fn edits_give_the_same_slope_snow_as_a_fresh_renderer() {
    assert_edits_match_a_fresh_renderer(SnowModel::Slope, exact(shaded(Shading::Lambert)));
}

#[test]
fn edits_give_the_same_natural_snow_as_a_fresh_renderer() {
    assert_edits_match_a_fresh_renderer(SnowModel::Natural, showing(Show::Snow));
}

#[test]
fn thousands_of_instances_can_leave_their_cells_in_one_frame() {
    let mut scene = empty(SnowModel::None);
    let block = scene.add_mesh(cuboid([-3.0, 0.0, -3.0], [3.0, 4.0, 3.0]), matte(BRICK));
    (0..4900).for_each(|number| scene.place(block, at(0.0, 0.0, 5000.0) * lot(number, 70)));
    let (camera, options) = (Camera::look_at([0.0, 700.0, 300.0], [0.0; 3]), exact(shaded(Shading::Unlit)));
    with_gpu(|gpu| {
        let mut renderer = Renderer::new(gpu, scene, options.clone()).unwrap();
        let before = next_frame(&mut renderer, &camera);
        (0..4900).for_each(|it| renderer.move_instance((it as usize).into(), lot(it, 70)).unwrap());
        let moved = next_frame(&mut renderer, &camera);
        let fresh = still(&mut Renderer::new(gpu, renderer.scene().clone(), options).unwrap(), &camera);
        assert_same(&moved, &fresh, "the moved blocks");
        assert!(differences(&moved, &before, 1.0).len() > 500, "{}", keep(&[&moved]));
    });
}

#[test]
fn shelter_follows_an_instance_within_a_few_frames() {
    let mut scene = town(SnowModel::Natural, 8);
    scene.instances.drain(..64);
    let roof = scene.add_mesh(cuboid([-3.0, 6.0, -3.0], [3.0, 6.3, 3.0]), matte(BRICK));
    let camera = Camera::look_at([0.0, 5.0, 14.0], [0.0; 3]);
    with_renderer(scene, showing(Show::Snow), |renderer| {
        let snowy = |renderer: &mut Renderer| {
            let image = (0..5).map(|_| next_frame(renderer, &camera)).last().unwrap();
            [-5.0, 5.0].map(|x| rgb_at(&camera, &image, dvec3(x, 0.0, 0.0)).x > 128.0)
        };
        assert_eq!(snowy(renderer), [true, true]);
        let id = renderer.add_instance(Instance { scene_from_mesh: at(-5.0, 0.0, 0.0), mesh: roof }).unwrap();
        assert_eq!(snowy(renderer), [false, true]);
        renderer.move_instance(id, at(5.0, 0.0, 0.0)).unwrap();
        assert_eq!(snowy(renderer), [true, false]);
        renderer.remove_instance(id).unwrap();
        assert_eq!(snowy(renderer), [true, true]);
    });
}

#[test]
fn impossible_edits_are_refused_and_change_nothing() {
    with_renderer(town(SnowModel::Slope, 2), shaded(Shading::Lambert), |renderer| {
        renderer.remove_instance(1.into()).unwrap();
        let before = renderer.scene().instances.clone();
        let results = [
            renderer.remove_instance(1.into()),
            renderer.move_instance(1.into(), Affine3::IDENTITY),
            renderer.move_instance(InstanceId::from(99), Affine3::IDENTITY),
            renderer.move_instance(0.into(), Affine3::from_translation(Vec3::NAN)),
            renderer.add_instance(Instance { scene_from_mesh: Affine3::IDENTITY, mesh: 99 }).map(drop),
        ];
        assert!(results.iter().all(|result| matches!(result, Err(Error::Input(_)))), "{results:?}");
        assert_eq!(renderer.scene().instances, before);
    });
}
