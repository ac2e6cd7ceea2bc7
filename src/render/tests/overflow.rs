//! A queue that overflows grows, and no geometry is lost.

use super::{small_city, validated_gpu};
use crate::Renderer;
use crate::render::queues::{Capacities, Queues};

fn shrink_queues(renderer: &mut Renderer, batches: u32) {
    let gpu = &renderer.gpu;
    renderer.queues = Queues::new(gpu, Capacities::tiny(batches)).unwrap();
    renderer.sets[2] = renderer.targets.descriptor_set(gpu, &renderer.queues, &renderer.edits).unwrap();
    renderer.maps.forget();
}

#[test]
fn tiny_queues_overflow_grow_and_give_the_same_picture() {
    let gpu = validated_gpu();
    let mut renderer = small_city(&gpu);
    let camera = renderer.scene().camera(Some("skyline")).unwrap();
    let expected = renderer.render(&camera, 0.0).unwrap();
    for (batches, is_still) in [(1, true), (4, true), (1, false), (4, false)] {
        let what = format!("{batches} batches, still: {is_still}");
        shrink_queues(&mut renderer, batches);
        renderer.take_reports();
        let image = match is_still {
            true => renderer.render(&camera, 0.0),
            false => renderer.draw(&camera, 0.0).and_then(|()| renderer.read_image()),
        };
        assert!(image.unwrap() == expected, "{what}: the picture differs");
        let complete: Vec<bool> = renderer.take_reports().iter().map(|report| report.complete).collect();
        assert!(matches!(complete[..], [false, .., true]), "{what}: {complete:?}");
        assert_eq!(renderer.queues.capacities.batches, batches);
    }
    drop(renderer);
    gpu.close().unwrap();
}
