//! A `Presenter` on a window of the test's own.

use crate::desktop::Desktop;
use crate::tile::{BACKGROUND, RED, tile};
use snowcity::glam::Vec3;
use snowcity::{Camera, Error, Gpu, GpuOptions, Presenter, RenderOptions, Renderer, Shading, SnowModel};
use std::process::{Command, Stdio};
use std::sync::Arc;
use winit::dpi::PhysicalSize;
use winit::event_loop::EventLoop;
use winit::platform::x11::EventLoopBuilderExtX11;
use winit::window::Window;

pub const IS_CHILD: &str = "SNOWCITY_TEST_PRESENTS";

/// winit finds its display in the environment, so the test starts itself again on the virtual one.
#[test]
fn it_pauses_without_area_and_then_shows_the_picture() {
    if std::env::var_os(IS_CHILD).is_some() {
        return present().unwrap();
    }
    let (mut desktop, mut command) = (Desktop::new(), Command::new(std::env::current_exe().unwrap()));
    let (input, keep_open) = std::io::pipe().unwrap();
    desktop.start(
        command.args(["it_pauses_without_area", "--nocapture"]).env(IS_CHILD, "1").stdin(Stdio::from(input)),
    );
    desktop.until_pixel([60, 40], RED);
    desktop.until_pixel([119, 79], BACKGROUND);
    drop(keep_open);
    desktop.expect_exit(0);
}

pub fn open_window() -> Result<(EventLoop<()>, Arc<Window>), Box<dyn std::error::Error>> {
    let events = EventLoop::builder().with_any_thread(true).build()?;
    #[expect(deprecated, reason = "the test needs no running loop")]
    let window =
        events.create_window(Window::default_attributes().with_inner_size(PhysicalSize::new(120, 80)));
    Ok((events, Arc::new(window?)))
}

pub fn red_tile(gpu: &Gpu) -> snowcity::Result<(Renderer, Camera)> {
    let mut scene = tile(Vec3::X);
    scene.settings.snow.model = SnowModel::None;
    let camera = scene.camera(None)?;
    let options = RenderOptions { size: [60, 40], shading: Shading::Unlit, ..Default::default() };
    Ok((Renderer::new(gpu, scene, options)?, camera))
}

fn present() -> Result<(), Box<dyn std::error::Error>> {
    let (_events, window) = open_window()?;
    let headless = Gpu::new(&GpuOptions::default())?;
    assert!(matches!(Presenter::new(&headless, window.clone()), Err(Error::Input(_))));

    let gpu =
        Gpu::new(&GpuOptions { windowed: true, validation: Some(Default::default()), ..Default::default() })?;
    let mut presenter = Presenter::new(&gpu, window)?;
    let (mut stranger, _) = red_tile(&headless)?;
    assert!(presenter.present(&mut stranger, [120, 80]).is_err_and(|it| it.to_string().contains("share")));
    let (mut renderer, camera) = red_tile(&gpu)?;
    assert!(presenter.present(&mut renderer, [120, 80]).is_err_and(|it| it.to_string().contains("nothing")));

    for (size, vsync) in [([120, 80], true), ([0, 0], true), ([120, 0], true), ([120, 80], false)] {
        presenter.set_vsync(vsync);
        // More frames than a swapchain has images, so that each semaphore is used again.
        let mut is_shown = false;
        for _ in 0..8 {
            renderer.draw(&camera, 0.0)?;
            is_shown |= presenter.present(&mut renderer, size)?;
        }
        assert_eq!(is_shown, !size.contains(&0));
    }
    std::io::read_to_string(std::io::stdin())?;
    drop((renderer, presenter));
    Ok(gpu.close()?)
}
