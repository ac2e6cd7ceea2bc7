//! Times loading each shape of scene, and joining many model files, at a tenth of its size and in full.
//! Loading is linear if both have the same throughput.

#[allow(dead_code)]
#[path = "../tests/gltf/builder.rs"]
mod builder;
#[path = "../tests/gltf/shapes.rs"]
mod shapes;

use builder::{File, TRIANGLE, png};
use criterion::measurement::WallTime;
use criterion::{
    BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use serde_json::json;
use snowcity::Scene;
use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::time::Duration;

fn quick_group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    group
}

fn loading(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut group = quick_group(criterion, "load");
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

/// A scene file that names `count` small models, each with eight textured materials: its own, or the same as all
/// the others.
fn write_models(folder: &Path, count: usize, are_shared: bool) -> PathBuf {
    const MATERIALS: usize = 8;
    let mut tables = String::new();
    for model in 0..count {
        let mut file = File::new();
        let attributes =
            json!({ "POSITION": file.floats(&TRIANGLE), "TEXCOORD_0": file.floats(&[[0.0; 2]; 3]) });
        for material in 0..MATERIALS {
            let number = if are_shared { material } else { model * MATERIALS + material };
            // Only the last texel tells the images apart.
            let mut texels = [[200; 4]; 1024];
            texels[1023] = (number as u32).to_le_bytes();
            let texture = json!({ "index": file.texture(&png(&texels)) });
            file.add("materials", json!({ "pbrMetallicRoughness": { "baseColorTexture": texture } }));
            file.draw(json!({ "attributes": attributes, "material": material }));
        }
        std::fs::write(folder.join(format!("{model}.glb")), file.glb()).expect("room for the model");
        tables += &format!("[[model]]\nfile = '{model}.glb'\n");
    }
    let path = folder.join("scene.toml");
    std::fs::write(&path, tables).expect("room for the scene file");
    path
}

fn joining(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut group = quick_group(criterion, "join");
    for (name, are_shared) in [("distinct", false), ("shared", true)] {
        for count in [300, 3000] {
            let path = LazyCell::new(|| write_models(folder.path(), count, are_shared));
            group.throughput(Throughput::Elements(count as u64));
            group.bench_function(BenchmarkId::new(name, count), |bencher| {
                let path = &*path;
                bencher.iter(|| Scene::open(path).expect("a valid scene"));
            });
        }
    }
    group.finish();
}

criterion_group!(benches, loading, joining);
criterion_main!(benches);
