//! `--quality`, and what the window does by itself on a slow device.

use crate::desktop::Desktop;
use crate::faults::Faults;
use crate::folder::{Folder, MIDDLE, close, view};
use crate::tile::{BACKGROUND, RED};
use std::process::Command;

/// Without anti-aliasing, only a stretched picture has a colour between the tile's and the background's.
fn is_stretched(desktop: &Desktop, size: [u32; 2]) -> bool {
    let is_between =
        |color: [u8; 3]| BACKGROUND[0] < color[0] && color[0] < RED[0] && color[1] < BACKGROUND[1];
    desktop.capture(size).pixels().any(|pixel| is_between(pixel.0))
}

#[test]
fn a_slow_device_has_fewer_pixels_only_while_the_view_moves() {
    let (folder, faults) = (Folder::new(""), Faults::new());
    faults.slow_down();
    // The timeline plays, which is no movement.
    let mut desktop = view(faults.apply_to(&mut folder.snowcity("view tile.toml --size 640x480")));
    desktop.until_pixel([320, 240], RED);
    assert!(!is_stretched(&desktop, [640, 480]));
    for pause in ["key space", "key space"] {
        desktop.xdotool(&format!("{pause} mousemove 20 240 mousedown 1"));
        desktop.until("fewer pixels", |it| {
            it.xdotool("mousemove_relative 2 0");
            is_stretched(it, [640, 480])
        });
        desktop.xdotool("mouseup 1");
        desktop.until("the full picture", |it| !is_stretched(it, [640, 480]));
    }
    close(desktop);
}

#[test]
fn low_quality_stretches_the_window_but_not_its_screenshots() {
    let folder = Folder::new("");
    let mut desktop = view(&mut folder.snowcity("view tile.toml --size 320x240 --time 1 --quality low"));
    desktop.until_pixel(MIDDLE, RED);
    desktop.until("a stretched picture", |it| is_stretched(it, [320, 240]));
    desktop.xdotool("key p");
    desktop.until("the screenshot", |_| folder.path("snowcity-0001.png").exists());
    assert_eq!(image::image_dimensions(folder.path("snowcity-0001.png")).unwrap(), (320, 240));
    close(desktop);
}

#[test]
fn render_gives_up_only_effects_and_bench_pixels_too() {
    let folder = Folder::new("");
    let run = |arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_snowcity"));
        command.args(arguments.split(' ')).args(["tile.toml", "--size", "64x48"]);
        let output = command.current_dir(folder.path("")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    let still = |options: &str| run(&format!("render -o - --samples 1 {options}"));
    let (default, low) = (still("--time 0"), still("--quality low"));
    assert!(default == still("--quality high") && default != low);
    assert!(low == still("--disable bounce,lamp-shadows,lamp-glow,reflections,bloom"));

    run("bench --frames 1 --warmup 1 --shading lambert --quality medium --json result.json");
    let result: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.path("result.json")).unwrap()).unwrap();
    assert_eq!(result["size"], serde_json::json!([48, 36]));
}
