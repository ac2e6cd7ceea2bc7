//! Several views of one world.

use crate::scenes::*;
use crate::support::*;
use snowcity::{InstanceId, RenderOptions, Renderer, Shading, SnowModel, View};

#[test]
fn each_view_draws_what_a_renderer_of_its_own_would() {
    let street = shaded(Shading::Full);
    let map = RenderOptions { size: [70, 90], ..shaded(Shading::Lambert) };
    let map_camera = orthographic(yard_camera(), 20.0);
    let moved = at(3.0, 0.0, 14.0);
    // The map misses the frame in which the house moves.
    let run = |gpu: &_, options: &RenderOptions, camera: &_, frames_after: u32| {
        let mut renderer = Renderer::new(gpu, town(SnowModel::Natural, 4), options.clone()).unwrap();
        let mut image = next_frame(&mut renderer, camera);
        renderer.move_instance(InstanceId::from(5), moved).unwrap();
        (0..frames_after).for_each(|_| image = next_frame(&mut renderer, camera));
        image
    };
    with_gpu(|gpu| {
        let mut renderer = Renderer::new(gpu, town(SnowModel::Natural, 4), street.clone()).unwrap();
        let mut view = View::new(map.clone()).unwrap();
        next_frame(&mut renderer, &street_camera());
        renderer.draw_view(&mut view, &map_camera, 0.0).unwrap();
        renderer.read_view(&mut view).unwrap();
        renderer.move_instance(InstanceId::from(5), moved).unwrap();
        next_frame(&mut renderer, &street_camera());
        renderer.draw(&street_camera(), 0.0).unwrap();
        renderer.draw_view(&mut view, &map_camera, 0.0).unwrap();
        assert_same(&renderer.read_view(&mut view).unwrap(), &run(gpu, &map, &map_camera, 1), "the map");
        assert_same(&renderer.read_image().unwrap(), &run(gpu, &street, &street_camera(), 2), "the street");
    });
}

#[test]
fn a_view_can_pass_from_one_world_to_another() {
    let options = shaded(Shading::Lambert);
    with_gpu(|gpu| {
        let mut view = View::new(options.clone()).unwrap();
        for scene in [town(SnowModel::Natural, 4), yard(SnowModel::Natural)] {
            let mut renderer = Renderer::new(gpu, scene, options.clone()).unwrap();
            renderer.draw_view(&mut view, &yard_camera(), 0.0).unwrap();
            let seen = renderer.read_view(&mut view).unwrap();
            assert_same(&seen, &next_frame(&mut renderer, &yard_camera()), "the visiting view");
        }
    });
}
