//! Adds 100 new meshes to a city of 100,000 buildings in every frame, and removes 100 older ones:
//! `cargo bench --bench changing_world [-- FRAMES]`.

mod support;

use snowcity::glam::{Affine3, Vec3, vec3};
use snowcity::scene::{Material, Mesh, Primitive};
use snowcity::{Gpu, Instance, InstanceId, MeshId, RenderOptions, Renderer, Result, Scene, World, bench};
use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::time::Instant;
use support::{frames_argument, scatter};

const BUILDINGS: usize = 100_000;
const DEFAULT_FRAMES: u32 = 10_000;
const MESHES_PER_FRAME: u32 = 100;
/// A mesh stays for this many frames.
const LIFETIME: u32 = 20;
const WARM_UP_FRAMES: u32 = 2 * LIFETIME;
const ROWS: u32 = 10;
/// New towers stand within this many metres of the middle.
const SPREAD: f32 = 400.0;
const MEBIBYTE: f64 = 1_048_576.0;

fn main() -> Result<()> {
    let frames = frames_argument().unwrap_or(DEFAULT_FRAMES);
    let gpu = Gpu::new(&Default::default())?;
    let scene = Scene::city(BUILDINGS, 1)?;
    let camera = scene.camera(Some("aerial"))?;
    let mut renderer = Renderer::new(&gpu, scene, RenderOptions::default())?;
    let material = renderer.world_mut().add_material(Material::default())?;
    let material = renderer.world().index_of(material)?;
    let mut towers = Towers { material, made: 0, standing: VecDeque::new() };
    let mut draw = |frame: u32| -> Result<f64> {
        let started = Instant::now();
        towers.replace_oldest(renderer.world_mut())?;
        renderer.draw(&camera, f64::from(frame) / 60.0)?;
        Ok(started.elapsed().as_secs_f64() * 1000.0)
    };

    println!("{}\n frames   median ms   p99 ms   worst ms   peak resident MiB   GPU MiB", gpu.info().name);
    (0..WARM_UP_FRAMES).try_for_each(|frame| draw(frame).map(drop))?;
    let mut times = Vec::new();
    let frames_in_row = (frames / ROWS).max(1);
    for frame in 1..=frames {
        times.push(draw(WARM_UP_FRAMES + frame)?);
        if frame % frames_in_row == 0 {
            print_row(&frame.to_string(), &times[(frame - frames_in_row) as usize..], &gpu);
        }
    }
    print_row("all", &times, &gpu);
    Ok(())
}

fn print_row(label: &str, times: &[f64], gpu: &Gpu) {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    let [median, p99, worst] = [50, 99, 100].map(|percent| {
        let rank = (sorted.len() * percent).div_ceil(100);
        sorted.get(rank.saturating_sub(1)).copied().unwrap_or(f64::NAN)
    });
    let resident = bench::peak_resident_bytes().unwrap_or(f64::NAN) / MEBIBYTE;
    let on_gpu = gpu.memory_bytes() as f64 / MEBIBYTE;
    println!("{label:>7} {median:11.2} {p99:8.2} {worst:10.2} {resident:19.1} {on_gpu:9.1}");
}

struct Towers {
    material: u32,
    made: u32,
    standing: VecDeque<(MeshId, InstanceId)>,
}

impl Towers {
    fn replace_oldest(&mut self, world: &mut World) -> Result<()> {
        for _ in 0..MESHES_PER_FRAME {
            self.made += 1;
            let mesh = world.add_mesh(tower(self.made, self.material))?;
            let place = vec3(scatter(self.made, 0) as f32 - 0.5, 0.0, scatter(self.made, 1) as f32 - 0.5)
                * 2.0
                * SPREAD;
            let instance =
                Instance { scene_from_mesh: Affine3::from_translation(place), mesh: world.index_of(mesh)? };
            self.standing.push_back((mesh, world.add_instance(instance)?));
        }
        let excess = self.standing.len().saturating_sub((LIFETIME * MESHES_PER_FRAME) as usize);
        for (mesh, instance) in self.standing.drain(..excess) {
            world.remove_instance(instance)?;
            world.remove_mesh(mesh)?;
        }
        Ok(())
    }
}

/// A pointed tower of 4 to 19 sides, unlike any other.
fn tower(number: u32, material: u32) -> Mesh {
    let sides = 4 + (16.0 * scatter(number, 2) as f32) as u32;
    let radius = 2.0 + 3.0 * scatter(number, 3) as f32;
    let eaves = Vec3::Y * (10.0 + 30.0 * scatter(number, 4) as f32);
    let tip = eaves + Vec3::Y * radius;
    let corner = |side: u32| {
        let (sine, cosine) = ((side % sides) as f32 / sides as f32 * TAU).sin_cos();
        vec3(sine, 0.0, cosine) * radius
    };
    let mut positions = Vec::new();
    for side in 0..sides {
        let left = corner(side);
        let right = corner(side + 1);
        positions.extend([left, right, right + eaves, left, right + eaves, left + eaves]);
        positions.extend([left + eaves, right + eaves, tip]);
    }
    let indices = (0..positions.len() as u32).collect();
    Mesh {
        primitives: vec![Primitive { positions, indices, material, ..Default::default() }],
        ..Default::default()
    }
}
