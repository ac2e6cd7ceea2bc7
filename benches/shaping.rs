//! What zones, tracks and presses add to a frame of the built-in city and to its loading, and what a brush adds:
//! `cargo bench --bench shaping [-- FRAMES]`.

mod support;

use snowcity::bench::{Plan, Route, Stat, measure};
use snowcity::glam::{Affine3, DVec2, Quat, Vec3, dvec2, vec3};
use snowcity::scene::{Area, Mesh, Primitive, Track, TrackKind, Zone};
use snowcity::{Camera, Gpu, Instance, RenderOptions, Renderer, Result, Scene};
use std::f64::consts::TAU;
use std::time::Instant;
use support::{frames_argument, scatter};

const BUILDINGS: usize = 100_000;
const DEFAULT_FRAMES: u32 = 500;
/// Each comes with 100 m of track.
const ZONE_COUNTS: [u32; 4] = [0, 1_000, 10_000, 30_000];
const STEPS_PER_TRACK: u32 = 10;
/// In metres.
const TRACK_STEP: f64 = 10.0;
/// Each zone has so many square metres of the town to itself.
const AREA_PER_ZONE: f64 = 900.0;
const PRESSES_PER_FRAME: u32 = 1_000;
/// The walkers who press keep within so many metres of the market.
const CROWD_SIDES: [f64; 2] = [40.0, 400.0];
const MARKET: DVec2 = dvec2(0.0, -30.0);
const PAVEMENT_HEIGHT: f32 = 0.15;
/// In metres a frame.
const WALKING_SPEED: f32 = 0.025;

fn main() -> Result<()> {
    let frames = frames_argument().unwrap_or(DEFAULT_FRAMES);
    let gpu = Gpu::new(&Default::default())?;
    let mut city = Scene::city(BUILDINGS, 1)?;
    city.zones.clear();
    city.tracks.clear();
    let mut cameras = city.cameras.clone();
    cameras.push(Camera { name: "market".into(), ..Camera::look_at([14.0, 1.7, -16.0], [0.0, 0.0, -30.0]) });
    let names: Vec<_> = cameras.iter().map(|camera| camera.name.as_str()).collect();
    println!("{}\nMean ms a frame, from {}", gpu.info().name, names.join(", "));

    for count in ZONE_COUNTS {
        time_zones(&gpu, &city, &cameras, frames, count)?;
    }
    time_presses(&gpu, &city, &cameras, frames, 0, 0.0)?;
    for side in CROWD_SIDES {
        time_presses(&gpu, &city, &cameras, frames, PRESSES_PER_FRAME, side)?;
    }
    Ok(())
}

/// Prints a row for `count` zones and as many tracks.
fn time_zones(gpu: &Gpu, city: &Scene, cameras: &[Camera], frames: u32, count: u32) -> Result<()> {
    let side = (f64::from(count) * AREA_PER_ZONE).sqrt();
    let mut scene = city.clone();
    scene.zones = (0..count).map(|number| zone(number, side)).collect();
    scene.tracks = (0..count).map(|number| track(number, side)).collect();
    let started = Instant::now();
    let mut renderer = Renderer::new(gpu, scene, RenderOptions::default())?;
    renderer.draw(&cameras[0], 0.0)?;
    let load = started.elapsed().as_secs_f64();
    let track_km = f64::from(count * STEPS_PER_TRACK) * TRACK_STEP / 1000.0;
    print!("{count:>6} zones, {track_km:>4} km of tracks:");
    for camera in cameras {
        let plan = Plan { frames: Some(frames), ..Plan::default() };
        let run = measure(&mut renderer, &Route::Steady(camera.clone()), &plan)?.summary();
        print!(" {:7.3}", run.frame_ms.mean);
    }
    println!(", loaded in {load:.2} s; a brush adds {:.3}", time_brush(&mut renderer, &cameras[0], frames)?);
    Ok(())
}

/// The mean ms that recording a frame takes longer while a stroke grows in it, as one does in the window.
fn time_brush(renderer: &mut Renderer, camera: &Camera, frames: u32) -> Result<f64> {
    let on_spiral = |step: u32| MARKET + DVec2::from_angle(f64::from(step).sqrt()) * f64::from(step).sqrt();
    let mut stroke = None;
    let [resting, brushing] = [false, true].map(|is_brushing| -> Result<f64> {
        renderer.finish()?;
        renderer.take_reports();
        for frame in 0..frames {
            let world = renderer.world_mut();
            stroke.take().map(|id| world.remove_zone(id)).transpose()?;
            let zone = Zone::new(Area::Path { points: (0..frame + 2).map(on_spiral).collect(), width: 1.0 });
            stroke = is_brushing.then(|| world.add_zone(zone)).transpose()?;
            renderer.draw(camera, 0.0)?;
        }
        renderer.finish()?;
        let times = renderer.take_reports().into_iter().map(|report| report.cpu.as_secs_f64() * 1000.0);
        Ok(Stat::of(times).unwrap_or_default().mean)
    });
    Ok(brushing? - resting?)
}

/// Prints a row for so many `presses` a frame, in a square of this `side`.
fn time_presses(
    gpu: &Gpu,
    city: &Scene,
    cameras: &[Camera],
    frames: u32,
    presses: u32,
    side: f64,
) -> Result<()> {
    let mut renderer = Renderer::new(gpu, city.clone(), RenderOptions::default())?;
    let sole = renderer.world_mut().add_mesh(sole())?;
    let sole = renderer.world().index_of(sole)?;
    print!("{presses:>6} presses within {side:>3} m:     ");
    let walkers: Vec<_> = (0..presses).map(|number| walker(number, side)).collect();
    for camera in cameras {
        let mut times = Vec::new();
        for frame in 0..2 * frames {
            let started = Instant::now();
            for start in &walkers {
                let scene_from_mesh =
                    *start * Affine3::from_translation(Vec3::X * WALKING_SPEED * frame as f32);
                renderer.world_mut().press_snow(Instance { scene_from_mesh, mesh: sole })?;
            }
            renderer.draw(camera, f64::from(frame) / 60.0)?;
            times.push(started.elapsed().as_secs_f64() * 1000.0);
        }
        let after_warm_up = Stat::of(times.split_off(frames as usize)).unwrap_or_default();
        let reports = renderer.take_reports();
        let on_gpu = reports.iter().rev().take(frames as usize).filter_map(|report| report.gpu.as_ref());
        let on_gpu = Stat::of(on_gpu.map(|times| times.total_ms)).unwrap_or_default();
        print!(" {:7.3} ({:.3} on the GPU)", after_warm_up.mean, on_gpu.mean);
    }
    println!();
    Ok(())
}

/// Ploughed paths and cleared yards in turn, in a square of this `side`.
fn zone(number: u32, side: f64) -> Zone {
    let center = place(number, side);
    let corner = |turns: f64| center + DVec2::from_angle(TAU * (turns + scatter(number, 2))) * 6.0;
    let area = match number % 2 {
        0 => Area::Path { points: vec![corner(0.0), center, corner(0.4)], width: 1.5 },
        _ => Area::Polygon([0.0, 0.2, 0.5, 0.7].map(corner).into()),
    };
    Zone { banks: true, ..Zone::new(area) }
}

fn track(number: u32, side: f64) -> Track {
    let mut path = vec![place(number, side)];
    for step in 0..STEPS_PER_TRACK {
        let heading = TAU * scatter(number, 3) + f64::from(step) * 0.2 * (scatter(number, 4) - 0.5);
        path.push(path[step as usize] + DVec2::from_angle(heading) * TRACK_STEP);
    }
    Track::new(TrackKind::ALL[number as usize % TrackKind::ALL.len()], path)
}

/// Where one starts. It goes straight on along its own x.
fn walker(number: u32, side: f64) -> Affine3 {
    let heading = TAU * scatter(number, 2);
    let at = place(number, side);
    let position = vec3(at.x as f32, PAVEMENT_HEIGHT, at.y as f32);
    Affine3::from_rotation_translation(Quat::from_rotation_y(-heading as f32), position)
}

/// An oval of 30 by 12 cm.
fn sole() -> Mesh {
    const CORNERS: u32 = 12;
    let corner = |index: u32| {
        let turn = Quat::from_rotation_y(std::f32::consts::TAU * index as f32 / CORNERS as f32);
        turn * Vec3::X * vec3(0.15, 0.0, 0.06)
    };
    let positions = (0..CORNERS).map(corner).collect();
    let indices = (2..CORNERS).flat_map(|index| [0, index, index - 1]).collect();
    Mesh { primitives: vec![Primitive { positions, indices, ..Default::default() }], ..Default::default() }
}

fn place(number: u32, side: f64) -> DVec2 {
    MARKET + (dvec2(scatter(number, 0), scatter(number, 1)) - 0.5) * side
}
