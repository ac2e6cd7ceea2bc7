//! Wayland's way to say that a window should draw again: a callback that comes with the display's next refresh.
//!
//! A hidden window gets none. With FIFO, drivers wait for one inside `vkQueuePresentKHR`, where no timeout
//! applies. So on Wayland we present with MAILBOX, which never waits, and ask for the callback ourselves.

use super::surface::Window;
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use raw_window_handle::{RawDisplayHandle, RawWindowHandle};
use std::sync::Arc;
use std::time::{Duration, Instant};
use wayland_backend::client::{Backend, ObjectId};
use wayland_client::protocol::wl_callback::{Event, WlCallback};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle};

pub(super) struct FrameCallback {
    surface: WlSurface,
    /// A queue of our own leaves the window library's events to it.
    queue: EventQueue<Awaited>,
    awaited: Awaited,
    /// Dropped last. It keeps the surface and the connection open.
    _window: Arc<dyn Window>,
}

/// When the callback that has not come yet was asked for.
struct Awaited(Option<Instant>);

impl Dispatch<WlCallback, ()> for Awaited {
    fn event(awaited: &mut Self, _: &WlCallback, _: Event, (): &(), _: &Connection, _: &QueueHandle<Self>) {
        awaited.0 = None;
    }
}

impl FrameCallback {
    /// `None` unless it is a Wayland window.
    pub fn of(window: &Arc<dyn Window>) -> Option<Self> {
        let handles = (window.display_handle().ok()?.as_raw(), window.window_handle().ok()?.as_raw());
        let (RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(handle)) = handles else {
            return None;
        };
        // SAFETY: these are a `wl_display` and a `wl_surface`, which are valid for as long as we hold the window.
        let (backend, id) = unsafe {
            let backend = Backend::from_foreign_display(display.display.as_ptr().cast());
            (backend, ObjectId::from_ptr(WlSurface::interface(), handle.surface.as_ptr().cast()).ok()?)
        };
        let connection = Connection::from_backend(backend);
        Some(Self {
            surface: WlSurface::from_id(&connection, id).ok()?,
            queue: connection.new_event_queue(),
            awaited: Awaited(None),
            _window: window.clone(),
        })
    }

    /// Asks for a callback, unless one is due. The request goes out with the next present.
    pub fn request(&mut self) {
        if self.awaited.0.is_none() {
            self.surface.frame(&self.queue.handle(), ());
            self.awaited.0 = Some(Instant::now());
        }
    }

    /// For when that present has failed.
    pub fn forget(&mut self) {
        self.awaited.0 = None;
    }

    /// For how long a callback has been due.
    pub fn delay(&self) -> Duration {
        self.awaited.0.map_or(Duration::ZERO, |asked| asked.elapsed())
    }

    /// Returns whether no callback is due any more.
    pub fn wait(&mut self, timeout: Duration) -> bool {
        let deadline = Instant::now() + timeout;
        while self.awaited.0.is_some() {
            let time_left = deadline.saturating_duration_since(Instant::now());
            if self.read_events(time_left).is_none() {
                // The connection has broken, which presenting will report.
                self.forget();
            }
            if time_left.is_zero() {
                break;
            }
        }
        self.awaited.0.is_none()
    }

    fn read_events(&mut self, timeout: Duration) -> Option<()> {
        // There is no guard if another reader of the connection has queued events for us already.
        if let Some(guard) = self.queue.prepare_read() {
            let mut socket = [PollFd::new(guard.connection_fd(), PollFlags::POLLIN)];
            // `poll` counts whole milliseconds, and would spin through the last one.
            let milliseconds = timeout.as_micros().div_ceil(1000);
            match poll(&mut socket, PollTimeout::try_from(milliseconds).ok()?) {
                Ok(0) | Err(Errno::EINTR) => {}
                // If reading fails for good, so does dispatching or the next present.
                Ok(_) => drop(guard.read()),
                Err(_) => return None,
            }
        }
        self.queue.dispatch_pending(&mut self.awaited).ok().map(drop)
    }
}
