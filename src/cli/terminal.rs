//! Standard output, messages and progress. None of it panics when a pipe closes.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use snowcity::output::printable;
use snowcity::{Error, Result};
use std::io::{self, BufWriter, Write};

/// Lets `fill` write to standard output. A reader that has left, such as `head`, is no failure.
pub fn print(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match fill(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Output(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Puts the name of an option before a complaint about its value, since the library knows no options.
pub fn blame(option: &str, error: Error) -> Error {
    match error {
        Error::Input(message) => Error::Input(format!("{option}: {message}")),
        other => other,
    }
}

/// Writes `text` to standard error as it is.
pub fn print_aside(text: &str) {
    // There is nowhere left to report a failure.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Writes `kind: message` to standard error.
pub fn say(kind: &str, message: &str) {
    print_aside(&labelled(kind, message));
}

fn labelled(kind: &str, message: &str) -> String {
    let lines: Vec<String> = message.lines().map(printable).collect();
    format!("{kind}: {}\n", lines.join("\n"))
}

/// A progress bar on standard error, if that is a terminal.
pub fn progress_bar(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left  {wide_msg}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear);
    // Show it now: on a software driver the first step can take half a minute.
    bar.tick();
    bar
}
