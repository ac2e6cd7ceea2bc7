//! A line on standard error that says what a long step is doing, if that is a terminal.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use snowcity::output::printable;
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// A step that ends sooner shows nothing.
const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// It is hidden between steps.
static LINE: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("{spinner} {elapsed:>3}  {wide_msg}");
    ProgressBar::hidden().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
});

/// Runs `work` under `title`, which stands until there is a message.
pub fn during<T>(title: &str, work: impl FnOnce() -> T) -> T {
    LINE.reset();
    set_message(title);
    thread::scope(|scope| {
        let (_running, ended) = mpsc::channel();
        scope.spawn(move || spin_until(&ended));
        work()
    })
}

/// Returns when the channel closes.
fn spin_until(ended: &Receiver<()>) {
    let goes_on_after = |pause| ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout);
    if !goes_on_after(DELAY) {
        return;
    }
    LINE.set_draw_target(ProgressDrawTarget::stderr());
    while goes_on_after(TICK) {
        LINE.tick();
    }
    LINE.finish_and_clear();
    LINE.set_draw_target(ProgressDrawTarget::hidden());
}

pub fn set_message(message: &str) {
    LINE.set_message(printable(message));
}

/// Takes the line away while `print` writes to the terminal.
pub fn suspend(print: impl FnOnce()) {
    LINE.suspend(print);
}
