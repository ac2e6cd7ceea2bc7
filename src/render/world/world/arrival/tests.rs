//! A city is drawn while it arrives, and ends up as one that was there from the start.

use super::*;
use crate::{Camera, GpuOptions, RenderOptions, Shading, View};

/// The instances that a frame draws, and their triangles.
fn drawn(world: &mut World, view: &mut View, camera: &Camera) -> (u64, u64) {
    let mut commands = CommandBuffer::new(world.gpu()).unwrap();
    commands.submit(|encoder| view.record(encoder, world, camera, 0.0)).unwrap();
    commands.wait().unwrap();
    let counts = view.take_reports().pop().unwrap().counts;
    (counts.instances, counts.triangles)
}

#[test]
fn each_frame_shows_the_meshes_that_have_arrived() {
    let options = GpuOptions { validation: Some(Default::default()), no_cache: true, ..Default::default() };
    let gpu = Gpu::new(&options).unwrap();
    let mut scene = Scene::city(12, 1).unwrap();
    scene.settings.snow.model = crate::SnowModel::None;
    let camera = scene.camera(Some("aerial")).unwrap();
    let optimizations = crate::Optimizations::EXACT;
    let options =
        RenderOptions { size: [160, 90], shading: Shading::Unlit, optimizations, ..Default::default() };
    let mut view = View::new(options).unwrap();
    let whole = drawn(&mut World::new(&gpu, scene.clone()).unwrap(), &mut view, &camera);

    // Without patience it takes in one mesh, however quickly the others are ready.
    let mut world = World::arriving_within(&gpu, scene, Extras::default(), Duration::ZERO).unwrap();
    let mut frames = vec![drawn(&mut world, &mut view, &camera)];
    while world.is_arriving() {
        assert!(world.expects_more());
        world.take_next_arrival();
        frames.push(drawn(&mut world, &mut view, &camera));
    }
    assert!(frames.is_sorted(), "{frames:?}");
    assert!(frames.iter().any(|&(instances, _)| 0 < instances && instances < whole.0), "{frames:?}");
    assert_eq!(frames.last(), Some(&whole));
    drop((world, view));
    gpu.close().unwrap();
}
