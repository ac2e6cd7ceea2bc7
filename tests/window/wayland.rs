//! Hidden windows on Wayland, where they get no word from the display.

use crate::desktop::Desktop;
use crate::faults::Faults;
use crate::folder::Folder;
use crate::presenter::{IS_CHILD, open_window, red_tile};
use snowcity::{Gpu, GpuOptions, Presenter};
use std::cell::Cell;
use std::process::{Command, Stdio};

/// Only a software driver can present to a compositor that has no GPU.
const DEVICE: &str = "llvmpipe";
/// A window that draws does so many times within this many looks.
const QUIET_LOOKS: u32 = 50;

/// The system's own drivers are built for Wayland. Others, such as conda-forge's, may not be.
fn with_system_driver(command: &mut Command) -> &mut Command {
    command.env_remove("VK_DRIVER_FILES").env_remove("VK_LAYER_PATH").env_remove("LD_LIBRARY_PATH")
}

fn until_drawing(desktop: &mut Desktop, faults: &Faults) {
    let enough = faults.submissions() + 50;
    desktop.until("frames", |_| faults.submissions() > enough);
}

fn until_idle(desktop: &mut Desktop, faults: &Faults) {
    let (last, looks) = (Cell::new(0), Cell::new(0));
    desktop.until("an idle GPU", |_| {
        let is_same = last.replace(faults.submissions()) == last.get();
        looks.set(if is_same { looks.get() + 1 } else { 0 });
        looks.get() == QUIET_LOOKS
    });
}

#[test]
fn a_hidden_viewer_leaves_the_gpu_alone_comes_back_and_closes() {
    for vsync in ["", " --no-vsync"] {
        let (folder, faults, mut desktop) = (Folder::new(""), Faults::new(), Desktop::wayland());
        // The timeline plays, so it draws whenever it can.
        let mut command = folder.snowcity(&format!("view tile.toml --device {DEVICE}{vsync}"));
        desktop.start(faults.apply_to(with_system_driver(&mut command)));
        desktop.until("the scene", |it| it.swaymsg("-t get_tree").contains("tile.toml"));
        until_drawing(&mut desktop, &faults);
        desktop.swaymsg("workspace 2");
        until_idle(&mut desktop, &faults);

        desktop.swaymsg("workspace 1");
        faults.lose_device();
        desktop.until_logged("starting again");
        until_drawing(&mut desktop, &faults);
        desktop.swaymsg("workspace 2");
        until_idle(&mut desktop, &faults);
        desktop.swaymsg("[title=snowcity] kill");
        desktop.expect_exit(0);
    }
}

#[test]
fn a_presenter_returns_from_a_hidden_window() {
    if std::env::var_os(IS_CHILD).is_some() {
        return present().unwrap();
    }
    let (mut desktop, mut command) = (Desktop::wayland(), Command::new(std::env::current_exe().unwrap()));
    let (input, keep_open) = std::io::pipe().unwrap();
    command.args(["a_presenter_returns_from", "--nocapture"]).env(IS_CHILD, "1").stdin(Stdio::from(input));
    desktop.start(with_system_driver(&mut command));
    for (workspace, state) in [(1, "shown"), (2, "hidden"), (1, "shown"), (2, "hidden")] {
        desktop.swaymsg(&format!("workspace {workspace}"));
        desktop.until(state, |it| it.log().ends_with(&format!("{state}\n").repeat(3)));
    }
    drop(keep_open);
    desktop.expect_exit(0);
}

/// Presents until standard input ends, whether or not anyone sees it.
fn present() -> Result<(), Box<dyn std::error::Error>> {
    let (_events, window) = open_window()?;
    let validation = Some(Default::default());
    let gpu = Gpu::new(&GpuOptions {
        windowed: true,
        device: Some(DEVICE.into()),
        validation,
        ..Default::default()
    })?;
    let mut presenter = Presenter::new(&gpu, window)?;
    let (mut renderer, camera) = red_tile(&gpu)?;
    let input = std::thread::spawn(|| std::io::read_to_string(std::io::stdin()));
    while !input.is_finished() {
        renderer.draw(&camera, 0.0)?;
        let is_shown = presenter.present(&mut renderer, [120, 80])?;
        match (is_shown, presenter.wait_until_ready()) {
            (true, true) => println!("shown"),
            (false, false) => println!("hidden"),
            _ => println!("changing"),
        }
    }
    drop((renderer, presenter));
    Ok(gpu.close()?)
}
