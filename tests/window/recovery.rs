//! What the program does when the driver loses its device or runs out of memory.

use crate::desktop::Desktop;
use crate::faults::Faults;
use crate::folder::{Folder, MIDDLE, SCENE, close, view};
use crate::tile::{BACKGROUND, RED, WHITE};
use snowcity::{Scene, SnowModel};
use std::fs;

const ON_DAB: [u32; 2] = [160, 190];
/// The small city takes more than this with all its detail, and less with the least.
const SHORT_MEBIBYTES: u64 = 150;

/// A window in which `slope` snow has been chosen, and a dab of it cleared.
fn window_with_work(folder: &Folder, faults: &Faults) -> Desktop {
    let mut desktop = view(faults.apply_to(&mut folder.snowcity("view tile.toml --size 320x240 --time 1")));
    desktop.until_pixel(MIDDLE, RED);
    desktop.xdotool("key 3");
    desktop.until_pixel(MIDDLE, WHITE);
    desktop.xdotool("key b mousemove 160 190 click 1");
    desktop.until_pixel(ON_DAB, RED);
    desktop.xdotool("key Escape");
    desktop
}

/// Returns once the window has given up the device for this `time`.
fn lose_device(desktop: &mut Desktop, faults: &Faults, time: usize) {
    faults.lose_device();
    desktop.until("the loss", |it| {
        // Each of these is answered with a present.
        it.xdotool("mousemove 5 5 mousemove 6 6");
        it.log().matches("starting again").count() == time
    });
}

#[test]
fn after_a_lost_device_the_window_goes_on_with_its_drawing_settings_view_and_undo() {
    let (folder, faults) = (Folder::new(""), Faults::new());
    let mut desktop = window_with_work(&folder, &faults);
    // The tile then ends under this pixel.
    let beyond_tile = [160, 40];
    desktop.xdotool("mousemove 160 220 mousedown 1 mousemove 160 20 mouseup 1");
    desktop.until_pixel(beyond_tile, BACKGROUND);
    let has_dab = |it: &Desktop| it.capture([320, 240]).pixels().any(|pixel| pixel.0 == RED);

    lose_device(&mut desktop, &faults, 1);
    // Only a new frame can show that the dab is gone.
    desktop.xdotool("key ctrl+z");
    desktop.until("the undo", |it| !has_dab(it) && it.capture([320, 240])[(160, 100)].0 == WHITE);
    desktop.until_pixel(beyond_tile, BACKGROUND);

    lose_device(&mut desktop, &faults, 2);
    desktop.xdotool("key ctrl+y");
    desktop.until("the redo", has_dab);
    desktop.xdotool("key ctrl+s");
    let saved = || Scene::open(folder.path("tile.toml")).unwrap();
    desktop.until("the save", |_| saved().zones.len() == 1);
    assert_eq!(saved().settings.snow.model, SnowModel::Slope);
    close(desktop);
}

#[test]
fn work_can_be_saved_while_a_broken_file_keeps_the_window_from_starting_again() {
    let (folder, faults) = (Folder::new(""), Faults::new());
    let mut desktop = window_with_work(&folder, &faults);
    let model = fs::read(folder.path("tile.glb")).unwrap();
    folder.write("tile.glb", "half of a file");
    desktop.until_logged("tile.glb");
    lose_device(&mut desktop, &faults, 1);
    desktop
        .until("the second failure", |it| it.log().lines().last().is_some_and(|it| it.contains("tile.glb")));

    // The dab meets nothing, and must not hold up the save.
    desktop.xdotool("key b mousemove 160 60 click 1 key ctrl+s Escape");
    desktop.until("the save", |_| fs::read_to_string(folder.path("tile.toml")).unwrap().contains("[[zone]]"));
    fs::write(folder.path("tile.glb"), model).unwrap();
    desktop.until_pixel(ON_DAB, RED);
    close(desktop);
}

#[test]
fn a_device_that_is_always_lost_ends_the_window_with_the_work_in_a_new_file() {
    let (folder, faults) = (Folder::new(""), Faults::new());
    let mut desktop = window_with_work(&folder, &faults);
    faults.lose_every_device();
    desktop.xdotool("mousemove 5 5");
    desktop.expect_exit(1);
    let log = desktop.log();
    assert_eq!(log.matches("starting again").count(), 3, "{log}");
    assert!(log.contains("again and again") && log.contains("tile-rescued.toml"), "{log}");
    let rescued = Scene::open(folder.path("tile-rescued.toml")).unwrap();
    assert_eq!((rescued.zones.len(), rescued.settings.snow.model), (1, SnowModel::Slope));
    assert_eq!(rescued.triangle_count(), 2);
    assert_eq!(fs::read_to_string(folder.path("tile.toml")).unwrap(), SCENE);
}

#[test]
fn a_window_whose_driver_runs_out_of_memory_goes_on_with_fewer_pixels() {
    let (folder, faults) = (Folder::new(""), Faults::new());
    let mut desktop = window_with_work(&folder, &faults);
    faults.limit_memory(100);
    // Its images alone would take more. Of the window, the screen shows the top left corner.
    desktop.xdotool("windowsize --sync WINDOW 3800 2100");
    desktop.until_logged("ran out of memory");
    desktop.xdotool("key 4");
    desktop.until_pixel([1020, 760], RED);
    desktop.xdotool("key 3 windowsize --sync WINDOW 320 240");
    desktop.until_pixel(MIDDLE, WHITE);
    desktop.until_pixel(ON_DAB, RED);
    desktop.xdotool("key Escape");
    close(desktop);
}

#[test]
fn a_render_whose_driver_runs_out_of_memory_loses_detail_or_at_last_fails() {
    let (folder, faults) = (Folder::new(""), Faults::new());
    let render = |mebibytes| {
        faults.limit_memory(mebibytes);
        let mut command =
            folder.snowcity("render --buildings 20 --camera street --size 320x240 -o still.png");
        let output = faults.apply_to(&mut command).output().unwrap();
        let log = String::from_utf8(output.stderr).unwrap();
        (output.status.code(), log.matches("ran out of memory").count(), log)
    };
    let still = || image::open(folder.path("still.png")).unwrap().into_rgb8();
    let (status, restarts, log) = render(4096);
    assert_eq!((status, restarts), (Some(0), 0), "{log}");
    let full = still();

    let (status, restarts, log) = render(SHORT_MEBIBYTES);
    assert!(status == Some(0) && restarts > 0, "{log}");
    let differences = full.iter().zip(still().into_raw()).map(|(a, b)| f64::from(a.abs_diff(b)));
    let mean_difference = differences.sum::<f64>() / full.len() as f64;
    assert!(mean_difference < 4.0, "{mean_difference}");

    let (status, restarts, log) = render(16);
    assert!((status, restarts) == (Some(1), 5) && log.contains("error: out of GPU memory"), "{log}");
}
