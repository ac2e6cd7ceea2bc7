//! Lets a signal end the program only while it has no temporary file.

use nix::sys::signal::{SigSet, Signal, raise};
use snowcity::output;

/// What users, terminals and limits on resources send to end a program.
const ENDING_SIGNALS: [Signal; 6] =
    [Signal::SIGHUP, Signal::SIGINT, Signal::SIGQUIT, Signal::SIGTERM, Signal::SIGXCPU, Signal::SIGXFSZ];

/// Call this before any thread starts, because a thread inherits the signals that its parent blocks.
pub fn defer_during_writes() {
    let signals = SigSet::from_iter(ENDING_SIGNALS);
    if signals.thread_block().is_err() {
        return;
    }
    std::thread::spawn(move || {
        while let Ok(signal) = signals.wait() {
            output::between_writes(|| deliver(signal)).ok();
        }
    });
}

/// Lets `signal` do what it would have done: end the program or, as under `nohup`, nothing.
fn deliver(signal: Signal) -> nix::Result<()> {
    let only_this = SigSet::from(signal);
    only_this.thread_unblock()?;
    raise(signal)?;
    only_this.thread_block()
}
