//! Shows what the library reports while it works: warnings, and how far a load has come.

use crate::{spinner, terminal};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::FormatFields;
use tracing_subscriber::fmt::format::{DefaultFields, Writer};
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::prelude::*;

const PROGRESS_TARGET: &str = "snowcity::progress";
const NOTE_TARGET: &str = "snowcity::note";

pub fn listen() {
    // winit warns of things that no user can mend.
    let ours = Targets::new().with_target("snowcity", Level::WARN).with_target(PROGRESS_TARGET, Level::INFO);
    tracing_subscriber::registry().with(Listener).with(ours).init();
}

struct Listener;

impl<S: Subscriber> Layer<S> for Listener {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let mut message = String::new();
        // Writing to a string does not fail.
        let _ = DefaultFields::new().format_fields(Writer::new(&mut message), event);
        if event.metadata().target() == PROGRESS_TARGET {
            spinner::set_message(&message);
            #[cfg(feature = "window")]
            snowcity::viewer::show_progress(&message);
        } else {
            let kind = if event.metadata().target() == NOTE_TARGET { "note" } else { "warning" };
            spinner::suspend(|| terminal::say(kind, &message));
        }
    }
}
