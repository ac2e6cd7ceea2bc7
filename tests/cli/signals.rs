//! Signals that arrive while a file is being written.

use crate::support::Folder;
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, waitpid};
use nix::unistd::Pid;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};

const RENDER: &str = "render tile.glb -o out.png --shading unlit --set snow.model=none";

fn temporary_files(folder: &Folder) -> Vec<String> {
    folder.list(".").into_iter().filter(|name| name.starts_with('.')).collect()
}

/// Stops `child` at a moment when it has a temporary file, sends `signal`, and lets it go on.
fn signal_during_a_write(folder: &Folder, mut child: Child, signal: Signal) -> ExitStatus {
    let pid = Pid::from_raw(child.id() as i32);
    loop {
        assert_eq!(child.try_wait().unwrap(), None, "no temporary file was seen");
        if temporary_files(folder).is_empty() {
            continue;
        }
        kill(pid, Signal::SIGSTOP).unwrap();
        waitpid(pid, Some(WaitPidFlag::WUNTRACED)).unwrap();
        let is_writing = !temporary_files(folder).is_empty();
        if is_writing {
            kill(pid, signal).unwrap();
        }
        kill(pid, Signal::SIGCONT).unwrap();
        if is_writing {
            return child.wait().unwrap();
        }
    }
}

/// `snowcity` after a line of shell.
fn after(shell: &str, folder: &Folder, arguments: &str) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("{shell}; exec \"$0\" {arguments}"));
    command.arg(env!("CARGO_BIN_EXE_snowcity")).current_dir(folder.path("."));
    command
}

#[test]
fn a_signal_ends_the_program_and_leaves_only_whole_files() {
    let folder = Folder::new();
    let child = folder.command(&format!("{RENDER} --size 1024x1024 --frames 0..1000")).spawn().unwrap();
    let status = signal_during_a_write(&folder, child, Signal::SIGTERM);
    assert_eq!(status.signal(), Some(Signal::SIGTERM as i32));
    assert_eq!(temporary_files(&folder), [""; 0]);
    for name in folder.list(".").iter().filter(|name| name.ends_with(".png")) {
        assert_eq!(folder.image(name).dimensions(), (1024, 1024));
    }
}

#[test]
fn an_ignored_hangup_stays_ignored() {
    let folder = Folder::new();
    let arguments = format!("{RENDER} --size 64x64 --frames 0..60");
    let mut child = after("trap '' HUP", &folder, &arguments).spawn().unwrap();
    while !folder.path("out-0000.png").exists() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    // This fails only if the program has ended already.
    kill(Pid::from_raw(child.id() as i32), Signal::SIGHUP).ok();
    assert!(child.wait().unwrap().success());
    assert_eq!(folder.list(".").iter().filter(|name| name.ends_with(".png")).count(), 60);
}

#[test]
fn a_limit_on_file_size_is_an_error_that_leaves_no_file() {
    let folder = Folder::new();
    crate::support::expect(&mut after("ulimit -f 1", &folder, "export --buildings 1 -o out.glb"), 1);
    assert_eq!(folder.list("."), ["tile.glb"]);
}
