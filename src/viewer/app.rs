//! The event loop: joins winit, egui and the screen to a [`Session`].

use super::loading::Source;
use super::options::ViewerOptions;
use super::recovery::Recovery;
use super::session::Session;
use super::worker_events::EventSender;
use super::{controls, panel};
use crate::gpu::{Overlay, Screen};
use crate::{Error, Gpu, Result};
use egui::ViewportId;
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

/// How soon to try again when the window could not take a picture.
const RETRY_DELAY: Duration = Duration::from_millis(100);

pub(super) fn run(gpu: &Gpu, source: Source, options: ViewerOptions) -> Result<()> {
    options.render.check()?;
    let events = EventLoop::new().map_err(no_window)?;
    let proxy = events.create_proxy();
    // Waking fails only once the loop has ended.
    let (sender, worker_events) = EventSender::new(move || proxy.send_event(()).unwrap_or_default());
    let session = Session::new(gpu, source, &options, sender, worker_events);
    let recovery = Recovery::new(gpu);
    let mut app = App { view: None, session, recovery, size: options.render.size, outcome: Ok(()) };
    let ran = events.run_app(&mut app).map_err(no_window);
    app.end(ran)
}

fn no_window(error: impl std::fmt::Display) -> Error {
    // winit starts some messages with a place in its own source.
    let text = error.to_string();
    let cause = match text.split_once(": ") {
        Some((place, cause)) if place.starts_with("os error at ") => cause,
        _ => &text,
    };
    Error::Device(format!("cannot open a window: {cause}"))
}

/// Any event ends the sleep early.
fn sleep_for(events: &ActiveEventLoop, delay: Duration) {
    let deadline = Instant::now().checked_add(delay);
    events.set_control_flow(deadline.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
}

struct App {
    view: Option<View>,
    session: Session,
    recovery: Recovery,
    size: [u32; 2],
    outcome: Result<()>,
}

/// What exists while the window does.
struct View {
    /// Made by the first redraw on each device.
    screen: Option<Screen>,
    egui: egui_winit::State,
    overlay: Overlay,
    title: String,
    is_occluded: bool,
    /// Whether the window took the last picture.
    is_shown: bool,
    window: Arc<Window>,
}

impl App {
    /// Starts again after an error, or else ends the loop.
    fn handle_error(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if let Err(error) = result
            && self.outcome.is_ok()
        {
            self.outcome = if Recovery::may_mend(&error) { self.start_again(error) } else { Err(error) };
            if self.outcome.is_err() {
                events.exit();
            }
        }
    }

    fn start_again(&mut self, error: Error) -> Result<()> {
        if let Some(view) = &mut self.view {
            view.screen = None;
            view.window.request_redraw();
        }
        self.session.leave_device();
        self.recovery.mend(error)?;
        self.session.start_again(self.recovery.gpu());
        Ok(())
    }

    fn end(self, ran: Result<()>) -> Result<()> {
        let Self { view, mut session, recovery, outcome, .. } = self;
        let outcome = outcome.and(ran);
        if outcome.is_err() {
            session.state.rescue();
        }
        drop((view, session));
        outcome.and(recovery.close())
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.view.is_none() {
            let opened = View::open(events, self.size).map(|view| self.view = Some(view));
            self.handle_error(events, opened);
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if let StartCause::ResumeTimeReached { .. } = cause {
            events.set_control_flow(ControlFlow::Wait);
            self.user_event(events, ());
        }
    }

    /// Another thread has sent an event. A hidden window gets no redraw, so it is read here as well.
    fn user_event(&mut self, events: &ActiveEventLoop, (): ()) {
        let read = self.session.read_events();
        self.handle_error(events, read);
        if let Some(view) = &self.view {
            view.window.request_redraw();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(view) = &mut self.view else { return };
        let wants_redraw = view.egui.on_window_event(&view.window, &event).repaint;
        match event {
            WindowEvent::RedrawRequested if self.outcome.is_ok() => {
                let redrawn = view.redraw(&mut self.session).map(|delay| sleep_for(events, delay));
                return self.handle_error(events, redrawn);
            }
            WindowEvent::CloseRequested => self.session.state.close(),
            WindowEvent::Destroyed => {
                // winit panics if a redraw asks for the size of a destroyed window.
                self.view = None;
                return events.exit();
            }
            WindowEvent::DroppedFile(path) => self.session.open(path),
            WindowEvent::Occluded(is_occluded) => view.is_occluded = is_occluded,
            _ => {}
        }
        if wants_redraw && !self.session.state.is_closing {
            view.window.request_redraw();
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.session.state.is_closing {
            // A screenshot that was asked for just before is still written.
            self.session.send_jobs();
            events.exit();
        }
    }

    /// The window goes at once, while the display is still there; the threads may take longer.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.view = None;
    }
}

impl View {
    fn open(events: &ActiveEventLoop, [width, height]: [u32; 2]) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("snowcity")
            .with_inner_size(LogicalSize::new(width, height));
        let window = Arc::new(events.create_window(attributes).map_err(no_window)?);
        let scale = window.scale_factor() as f32;
        let context = egui::Context::default();
        panel::set_style(&context);
        window.request_redraw();
        Ok(Self {
            screen: None,
            egui: egui_winit::State::new(context, ViewportId::ROOT, &window, Some(scale), None, None),
            overlay: Overlay::default(),
            title: String::new(),
            is_occluded: false,
            is_shown: true,
            window,
        })
    }

    /// Returns how long the next redraw can wait if nothing happens.
    fn redraw(&mut self, session: &mut Session) -> Result<Duration> {
        let size: [u32; 2] = self.window.inner_size().into();
        if size.contains(&0) || self.is_occluded {
            return Ok(Duration::MAX);
        }
        if self.screen.as_mut().is_some_and(|screen| !screen.wait_until_ready()) {
            return Ok(RETRY_DELAY);
        }
        session.state.window_size = size;
        let delay = self.run_interface(session);
        // Nothing new is drawn for a window that takes no pictures.
        if self.is_shown {
            session.advance()?;
        }
        let title = session.state.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        let screen = match &mut self.screen {
            Some(screen) => screen,
            none => none.insert(Screen::new(&session.state.gpu, self.window.clone())?),
        };
        screen.vsync = session.state.vsync;
        self.is_shown = screen.show(size, session.picture.as_ref(), Some(&mut self.overlay))?;
        Ok(if self.is_shown { delay.min(session.next_step()) } else { RETRY_DELAY })
    }

    fn run_interface(&mut self, session: &mut Session) -> Duration {
        let input = self.egui.take_egui_input(&self.window);
        let context = self.egui.egui_ctx().clone();
        // egui takes the focus from a text field before it reports the Escape that did so.
        let was_typing = context.text_edit_focused();
        let mut output = context.run_ui(input, |ui| {
            controls::read(ui, &mut session.state, was_typing);
            panel::show(ui, &mut session.state);
        });
        self.egui.handle_platform_output(&self.window, output.platform_output);
        self.overlay.primitives = context.tessellate(output.shapes, output.pixels_per_point);
        self.overlay.pixels_per_point = output.pixels_per_point;
        // A new screen has no font yet.
        if !output.textures_delta.is_empty() || self.screen.is_none() {
            self.overlay.font_atlas = Some(context.fonts(|fonts| fonts.image()));
            output.textures_delta.clear();
        }
        output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay)
    }
}
