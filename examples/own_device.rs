//! Draws a snowy city inside an engine that has its own Vulkan device, and then the engine's own ribbon,
//! which winds between the houses: `cargo run --release --example own_device [-- --validate]` writes
//! `own-device.png`.

#[path = "own_device/engine.rs"]
mod engine;
#[path = "own_device/ribbon.rs"]
mod ribbon;

use engine::{Engine, Result};
use ribbon::Ribbon;
use snowcity::glam::{DMat4, DVec3, DVec4, dvec4};
use snowcity::{Gpu, Image, InFlight, RenderOptions, Scene, View, ViewCamera, World, output::write_png};

const SIZE: [u32; 2] = [640, 360];
/// Anti-aliasing and shadows build up over a few frames.
const FRAMES: u32 = 8;

fn main() -> Result<()> {
    let validates = std::env::args().any(|argument| argument == "--validate");
    let engine = Engine::new(validates)?;
    let picture = draw(&engine)?;
    engine.close()?;
    Ok(write_png("own-device.png".as_ref(), &picture)?)
}

fn draw(engine: &Engine) -> Result<Image> {
    // SAFETY: the engine made its device as snowcity asks, has one thread, and outlives this function.
    let gpu = unsafe { Gpu::borrow(engine.objects.clone())? };
    let scene = Scene::city(200, 1)?;
    let center = scene.origin;
    let mut world = World::new(&gpu, scene)?;
    let mut view = View::new(RenderOptions { size: SIZE, ..Default::default() })?;
    // An engine with several frames in flight has one of these for each.
    let mut in_flight = InFlight::new(&gpu);
    let ribbon = Ribbon::new(&engine.objects.device)?;

    let view_from_world = looking_at(center + DVec3::new(70.0, 45.0, 90.0), center);
    let clip_from_view = reversed_perspective();
    let clip_from_ribbon = clip_from_view * view_from_world * DMat4::from_translation(center);
    let camera = ViewCamera::Matrices { view_from_world, clip_from_view };

    let mut color = None;
    for frame in 0..FRAMES {
        engine.submit_and_wait(|commands| {
            // SAFETY: the last frame has finished, and the engine submits these commands once.
            let mut encoder = unsafe { in_flight.begin(commands) };
            let targets = view.record(&mut encoder, &mut world, camera.clone(), f64::from(frame) / 60.0)?;
            let depth = targets.depth.ok_or("a camera of matrices gives depth")?;
            // SAFETY: the commands are recording, and `in_flight` keeps the images.
            unsafe { ribbon.draw(commands, &targets.color, &depth, clip_from_ribbon.as_mat4()) };
            color = Some(targets.color);
            Ok(())
        })?;
    }
    let bytes = engine.read(&color.ok_or("no frame was drawn")?)?;
    Ok(Image::from_raw(SIZE[0], SIZE[1], bytes).ok_or("the picture has another size")?)
}

fn looking_at(eye: DVec3, target: DVec3) -> DMat4 {
    let back = (eye - target).normalize();
    let right = DVec3::Y.cross(back).normalize();
    let up = back.cross(right);
    DMat4::from_cols(right.extend(0.0), up.extend(0.0), back.extend(0.0), eye.extend(1.0)).inverse()
}

/// Depth is 1 at the near plane and 0 at infinity, and y points down, as in many Vulkan engines.
fn reversed_perspective() -> DMat4 {
    const NEAR: f64 = 0.1;
    const FIELD_OF_VIEW: f64 = 45.0;
    let scale_y = 1.0 / (FIELD_OF_VIEW / 2.0).to_radians().tan();
    let scale_x = scale_y * f64::from(SIZE[1]) / f64::from(SIZE[0]);
    DMat4::from_cols(DVec4::X * scale_x, DVec4::NEG_Y * scale_y, dvec4(0.0, 0.0, 0.0, -1.0), DVec4::Z * NEAR)
}
