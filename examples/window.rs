//! Flies over the city in a window of your own: `cargo run --release --example window`.

use snowcity::{Camera, Gpu, GpuOptions, Presenter, RenderOptions, Renderer, Scene};
use std::{error::Error, sync::Arc, time::Instant};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

struct Game {
    gpu: Gpu,
    renderer: Renderer,
    camera: Camera,
    started: Instant,
    is_occluded: bool,
    window: Option<(Arc<Window>, Presenter)>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let gpu = Gpu::new(&GpuOptions { windowed: true, ..Default::default() })?;
    let scene = Scene::city(1000, 1)?;
    let camera = scene.camera(Some("flyover"))?;
    let renderer = Renderer::new(&gpu, scene, RenderOptions::default())?;
    let mut game = Game { gpu, renderer, camera, started: Instant::now(), is_occluded: false, window: None };
    Ok(EventLoop::new()?.run_app(&mut game)?)
}

impl Game {
    fn redraw(&mut self) -> snowcity::Result<()> {
        let Some((window, presenter)) = &mut self.window else { return Ok(()) };
        let size: [u32; 2] = window.inner_size().into();
        // A minimised or covered window gets a redraw when it comes back.
        if size.contains(&0) || self.is_occluded {
            return Ok(());
        }
        // On Wayland, only this tells that the window is hidden.
        if presenter.wait_until_ready() {
            let time = self.started.elapsed().as_secs_f64();
            let camera = self.renderer.scene().camera_at(&self.camera, time);
            self.renderer.set_options(RenderOptions { size, ..Default::default() })?;
            self.renderer.draw(&camera, time)?;
            presenter.present(&mut self.renderer, size)?;
        }
        window.request_redraw();
        Ok(())
    }
}

impl ApplicationHandler for Game {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let attributes = Window::default_attributes().with_title("A game with snowcity");
        let window = Arc::new(events.create_window(attributes).expect("cannot open a window"));
        let presenter = Presenter::new(&self.gpu, window.clone()).expect("cannot draw to the window");
        self.window = Some((window, presenter));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested => self.redraw().expect("cannot draw"),
            WindowEvent::Occluded(is_occluded) => {
                self.is_occluded = is_occluded;
                self.window.iter().for_each(|(window, _)| window.request_redraw());
            }
            WindowEvent::CloseRequested => events.exit(),
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.window = None;
    }
}
