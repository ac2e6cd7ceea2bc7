//! Times the building of levels of detail, the start of a renderer, and a frame.
//! Building is linear if both sizes of a mesh have the same throughput.

#[allow(dead_code)]
#[path = "../tests/render/shapes.rs"]
mod shapes;

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use snowcity::scene::{Material, Mesh};
use snowcity::{Gpu, RenderOptions, Renderer, Scene, Shading, build_levels_of_detail};
use std::cell::LazyCell;
use std::time::Duration;

fn levels_of_detail(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("levels of detail");
    let meshes = [
        ("kit", shapes::panel_tower(5, 8)),
        ("kit", shapes::panel_tower(10, 40)),
        ("dense", shapes::boulder(46)),
        ("dense", shapes::boulder(145)),
    ];
    for (name, primitive) in meshes {
        let mesh = Mesh { primitives: vec![primitive], ..Default::default() };
        let triangles = mesh.triangle_count();
        let scene = Scene { meshes: vec![mesh], materials: vec![Material::default()], ..Default::default() };
        group.throughput(Throughput::Elements(triangles as u64));
        group.bench_function(BenchmarkId::new(name, triangles), |bencher| {
            bencher.iter(|| build_levels_of_detail(&scene).expect("a valid scene"));
        });
    }
    group.finish();
}

/// What a mesh costs however small it is: a program may add a hundred in every frame.
fn small_meshes(criterion: &mut Criterion) {
    let mesh = Mesh { primitives: vec![shapes::hut(1.0)], ..Default::default() };
    let scene = Scene { meshes: vec![mesh; 100], materials: vec![Material::default()], ..Default::default() };
    criterion.bench_function("levels of detail/100 small meshes", |bencher| {
        bencher.iter(|| build_levels_of_detail(&scene).expect("a valid scene"));
    });
}

fn renderer(criterion: &mut Criterion) {
    let gpu = LazyCell::new(|| Gpu::new(&Default::default()).expect("a Vulkan device"));
    let city = LazyCell::new(|| Scene::city(10_000, 1).expect("a city"));
    let options = RenderOptions { size: [640, 360], shading: Shading::Unlit, ..Default::default() };
    let open = |scene| Renderer::new(&gpu, scene, options.clone()).expect("a renderer");

    criterion.bench_function("renderer/new", |bencher| {
        bencher.iter_batched(|| city.clone(), open, BatchSize::PerIteration);
    });
    let mut renderer = LazyCell::new(|| open(city.clone()));
    criterion.bench_function("renderer/frame", |bencher| {
        let (renderer, camera) = (&mut *renderer, city.camera(Some("skyline")).expect("a camera"));
        let mut frame = || renderer.draw(&camera, 0.0).and_then(|()| renderer.finish()).expect("a frame");
        // The first frame builds the pipelines.
        frame();
        bencher.iter(frame);
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300));
    targets = levels_of_detail, small_meshes, renderer
}
criterion_main!(benches);
