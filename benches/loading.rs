//! Times `Scene::from_gltf` on each shape of scene, at a tenth of its size and in full.
//! Loading is linear if both have the same throughput.

#[allow(dead_code)]
#[path = "../tests/gltf/builder.rs"]
mod builder;
#[path = "../tests/gltf/shapes.rs"]
mod shapes;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use snowcity::Scene;
use std::cell::LazyCell;
use std::time::Duration;

fn loading(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut group = criterion.benchmark_group("load");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    for shape in &shapes::SHAPES {
        for size in [shape.full_size / 10, shape.full_size] {
            let path = LazyCell::new(|| {
                let path = folder.path().join("scene.glb");
                std::fs::write(&path, (shape.build)(size).glb()).expect("room for the scene");
                path
            });
            group.throughput(Throughput::Elements(size as u64));
            group.bench_function(BenchmarkId::new(shape.name, size), |bencher| {
                let path = &*path;
                bencher.iter(|| Scene::from_gltf(path).expect("a valid scene"));
            });
        }
    }
    group.finish();
}

criterion_group!(benches, loading);
criterion_main!(benches);
