//! A queue that overflows grows, and no geometry is lost.

use super::{small_city, validated_gpu};
use crate::Renderer;
use crate::glsl::RASTER_QUEUES;
use crate::render::passes::raster::Capacities;

fn shrink_queues(renderer: &mut Renderer, batches: u32) {
    let tiny = Capacities { entries: vec![2; RASTER_QUEUES as usize], batches };
    renderer.view.passes.rasterizer.capacities = Some(tiny);
}

#[test]
fn tiny_queues_overflow_grow_and_give_the_same_picture() {
    let gpu = validated_gpu();
    let mut renderer = small_city(&gpu);
    let camera = renderer.scene().camera(Some("skyline")).unwrap();
    let expected = renderer.render(&camera, 0.0).unwrap();
    let cases = [(1, true, true), (4, true, true), (1, false, true), (4, false, true), (4, false, false)];
    for (batches, is_still, atomics64) in cases {
        let what = format!("{batches} batches, still: {is_still}, 64-bit atomics: {atomics64}");
        let mut options = renderer.options().clone();
        options.optimizations.atomics64 = atomics64;
        renderer.set_options(options).unwrap();
        shrink_queues(&mut renderer, batches);
        renderer.take_reports();
        let image = match is_still {
            true => renderer.render(&camera, 0.0),
            false => renderer.draw(&camera, 0.0).and_then(|()| renderer.read_image()),
        };
        assert!(image.unwrap() == expected, "{what}: the picture differs");
        let complete: Vec<bool> = renderer.take_reports().iter().map(|report| report.complete).collect();
        assert!(matches!(complete[..], [false, .., true]), "{what}: {complete:?}");
        assert_eq!(renderer.view.passes.rasterizer.capacities.as_ref().unwrap().batches, batches);
    }
    drop(renderer);
    gpu.close().unwrap();
}

#[test]
fn a_pick_from_a_frame_with_holes_is_made_again() {
    let gpu = validated_gpu();
    let mut renderer = small_city(&gpu);
    let camera = renderer.scene().camera(Some("skyline")).unwrap();
    let [width, height] = renderer.options().size;
    let pixel = [width / 2, height * 3 / 4];
    renderer.draw(&camera, 0.0).unwrap();
    let expected = renderer.pick(pixel).unwrap();
    assert!(expected.is_some());

    shrink_queues(&mut renderer, 1);
    renderer.take_reports();
    assert_eq!(renderer.pick(pixel).unwrap(), expected);
    let complete: Vec<bool> = renderer.take_reports().iter().map(|report| report.complete).collect();
    assert!(matches!(complete[..], [false, .., true]), "{complete:?}");
    drop(renderer);
    gpu.close().unwrap();
}
