//! `snowcity view`, used as a person would.

use crate::desktop::Desktop;
use crate::folder::{Folder, MIDDLE, SCENE, close, view};
use crate::tile::{BACKGROUND, BLUE, GREEN, RED, WHITE, tile};
use snowcity::glam::{Vec3, dvec3};
use snowcity::{Scene, SnowModel};
use std::fs;

fn shader(albedo: &str) -> String {
    let body = format!("    s.albedo = {albedo};\n    apply_snow(at, s);");
    format!("#include \"snow.glsl\"\nvoid surface(SurfaceInput at, inout Surface s) {{\n{body}\n}}\n")
}

#[test]
fn it_draws_changes_a_setting_resizes_and_reloads_a_shader() {
    let folder = Folder::new("[material.Paint]\nshader = \"paint.glsl\"\n");
    folder.write("paint.glsl", &shader("vec3(0, 1, 0)"));
    let mut desktop = view(&mut folder.snowcity("view tile.toml --size 320x240"));
    desktop.until_pixel(MIDDLE, GREEN);
    desktop.until_pixel([2, 2], BACKGROUND);

    desktop.xdotool("key 3");
    desktop.until_pixel(MIDDLE, WHITE);
    desktop.xdotool("key 4 v");
    desktop.until_pixel(MIDDLE, GREEN);

    // The one pixel that is left shows the middle of the picture. The panel is open meanwhile.
    desktop.xdotool("key h windowsize --sync WINDOW 1 1");
    desktop.until_pixel([0, 0], GREEN);
    desktop.xdotool("key h windowunmap --sync WINDOW windowsize WINDOW 400 100 windowmap --sync WINDOW");
    desktop.until_pixel([399, 99], BACKGROUND);
    desktop.focus("snowcity");
    desktop.xdotool("windowsize --sync WINDOW 320 240");
    desktop.until_pixel(MIDDLE, GREEN);

    // The message appears along the bottom, and the last good shader goes on drawing.
    let (on_message, on_tile) = ([20, 225], [160, 20]);
    folder.write("paint.glsl", &shader("no_such_color"));
    desktop.until_logged("paint.glsl:3");
    desktop.until("the message", |it| it.capture([320, 240])[(on_message[0], on_message[1])][2] < 64);
    desktop.until_pixel(on_tile, GREEN);
    folder.write_by_renaming("paint.glsl", &shader("vec3(0, 0, 1)"));
    desktop.until_pixel(MIDDLE, BLUE);
    desktop.until_pixel(on_message, BACKGROUND);
    close(desktop);
}

#[test]
fn it_reloads_models_and_the_scene_file_and_saves_settings() {
    let folder = Folder::new("");
    let mut desktop = view(&mut folder.snowcity("view tile.toml --size 320x240 --time 1"));
    desktop.until_pixel(MIDDLE, RED);
    tile(Vec3::Z).export(folder.path("tile.glb")).unwrap();
    desktop.until_pixel(MIDDLE, BLUE);

    desktop.xdotool("key 3");
    desktop.until_pixel(MIDDLE, WHITE);
    folder.write("tile.toml", &format!("{SCENE}backgrund = [0, 1, 0]\n"));
    desktop.until_logged("tile.toml:10");
    folder.write_by_renaming("tile.toml", &format!("{SCENE}background = [0, 1, 0]\n"));
    desktop.until_pixel([2, 2], GREEN);
    desktop.until_pixel(MIDDLE, WHITE);

    // 200 points are one radian around the middle of the tile, which is 2 m away.
    desktop.xdotool("mousemove 160 220 mousedown 1 mousemove 160 20 mouseup 1");
    desktop.until_pixel([160, 40], GREEN);
    desktop.xdotool("key ctrl+s");
    let saved = || Scene::open(folder.path("tile.toml")).unwrap();
    desktop.until("the saved model", |_| saved().settings.snow.model == SnowModel::Slope);
    let eye = saved().camera(Some("saved")).unwrap().eye;
    assert!(eye.abs_diff_eq(2.0 * dvec3(0.0, 1_f64.cos(), 1_f64.sin()), 1e-4), "{eye}");
    assert!(fs::read_to_string(folder.path("tile.toml")).unwrap().starts_with("# Mine."));
    close(desktop);
}

#[test]
fn after_an_override_and_a_failed_reload_only_the_windows_change_is_saved() {
    let keyframes = "\n[[keyframe]]\ntime = 5\nsnow.depth = 1\n";
    let folder = Folder::new(keyframes);
    let options = "--size 320x240 --set snow.depth=2 --set model.scale=1 --eye 0,2,0 --target 0,0,0";
    let mut desktop = view(&mut folder.snowcity(&format!("view tile.toml {options}")));
    desktop.until_pixel(MIDDLE, RED);

    let more = "haze = 3\n\n[material.Misspelt]\nsnow = 0\n";
    let edited = format!("{SCENE}{more}{keyframes}\n[[keyframe]]\ntime = 9\nsnow.melt = 1\n");
    folder.write_by_renaming("tile.toml", &edited);
    desktop.until_logged("Misspelt");
    desktop.xdotool("key 3 ctrl+s");
    let saved = || fs::read_to_string(folder.path("tile.toml")).unwrap();
    desktop.until("the save", |_| saved() != edited);
    assert_eq!(saved(), edited.replace("none", "slope"));
    close(desktop);
}

#[test]
fn on_a_dense_display_the_window_and_a_screenshot_have_the_bytes_of_a_render() {
    let folder = Folder::new("");
    tile(Vec3::new(0.02, 0.3, 0.7)).export(folder.path("tile.glb")).unwrap();
    let camera = "tile.toml --eye 1,2,3 --target 0,0,0";
    assert!(
        folder.snowcity(&format!("render {camera} --size 320x240 -o still.png")).status().unwrap().success()
    );
    let read = |name| image::open(folder.path(name)).ok().map(|image| image.into_rgb8());
    let still = read("still.png").unwrap();

    folder.write("snowcity-0001.png", "an earlier screenshot");
    let mut command = folder.snowcity(&format!("view {camera} --size 160x120"));
    let mut desktop = view(command.env("WINIT_X11_SCALE_FACTOR", "2"));
    desktop.until("the same picture", |it| it.capture([320, 240]) == still);
    desktop.xdotool("key p");
    desktop.until("the screenshot", |_| read("snowcity-0002.png").as_ref() == Some(&still));
    assert_eq!(fs::read(folder.path("snowcity-0001.png")).unwrap(), b"an earlier screenshot");
    close(desktop);
}

#[test]
fn a_click_in_the_panel_changes_the_snow() {
    let folder = Folder::new("");
    let mut desktop = view(&mut folder.snowcity("view tile.toml --size 800x400 --time 1"));
    desktop.until_pixel([400, 200], RED);
    // The model picker's `slope`.
    desktop.xdotool("mousemove 218 84 click 1");
    desktop.until_pixel([400, 200], WHITE);
    close(desktop);
}

#[test]
fn what_is_painted_is_saved_survives_a_reload_and_is_rendered_the_same() {
    // `slope` snow is white, and a zone that clears it leaves the tile red.
    let folder = Folder::new("");
    let scene = SCENE.replace("none", "slope");
    folder.write("tile.toml", &scene);
    let mut desktop = view(&mut folder.snowcity("view tile.toml --size 320x240 --time 1"));
    desktop.until_pixel(MIDDLE, WHITE);
    let (on_stroke, on_dab) = ([130, 60], [160, 190]);
    desktop.xdotool("key b mousemove 110 60 mousedown 1 mousemove 160 60 mousemove 210 60");
    desktop.until_pixel(on_stroke, RED);
    desktop.xdotool("mouseup 1 mousemove 160 190 click 1");
    desktop.until_pixel(on_dab, RED);

    let edited = format!("{scene}background = [0, 1, 0] # grass\n");
    folder.write_by_renaming("tile.toml", &edited);
    desktop.until_pixel([2, 2], GREEN);
    desktop.until_pixel(on_dab, RED);
    desktop.xdotool("key t mousemove 80 140 click 1 mousemove 160 150 click 1 mousemove 240 140 click 1");
    desktop.xdotool("key BackSpace Return Escape Escape");
    desktop.until_logged("not saved");
    desktop.xdotool("key ctrl+s");
    let saved = || Scene::open(folder.path("tile.toml")).unwrap();
    desktop.until("the save", |_| saved().zones.len() == 2);
    assert_eq!((saved().zones[0].area.points().len(), saved().tracks[0].path.len()), (2, 2));

    desktop.xdotool("key ctrl+z ctrl+z ctrl+z ctrl+y");
    desktop.until_pixel(on_dab, WHITE);
    desktop.xdotool("key ctrl+s");
    desktop.until("the second save", |_| saved().zones.len() == 1 && saved().tracks.is_empty());
    assert!(fs::read_to_string(folder.path("tile.toml")).unwrap().starts_with(&edited));

    let mut render = folder.snowcity("render tile.toml --size 320x240 -o still.png");
    assert!(render.status().unwrap().success());
    let still = image::open(folder.path("still.png")).unwrap().into_rgb8();
    assert_eq!(still[(on_stroke[0], on_stroke[1])].0, RED);
    desktop.until("the same picture", |it| it.capture([320, 240]) == still);
    close(desktop);
}

#[test]
fn it_bakes_the_snow_that_it_shows_into_a_new_file() {
    let folder = Folder::new("");
    folder.write("snow-0001.glb", "an earlier bake");
    let mut desktop = view(&mut folder.snowcity("view tile.toml --size 800x400 --time 1"));
    desktop.until_pixel([400, 200], RED);
    desktop.xdotool("key ctrl+b");
    desktop.until_logged("snow.model");

    // The Bake button.
    desktop.xdotool("key 1 mousemove 215 30 click 1");
    desktop.until("the baked file", |_| folder.path("snow-0002.glb").exists());
    assert!(Scene::open(folder.path("snow-0002.glb")).unwrap().triangle_count() > 0);
    assert_eq!(fs::read(folder.path("snow-0001.glb")).unwrap(), b"an earlier bake");
    close(desktop);
}

#[test]
fn bad_input_is_refused_with_or_without_a_display() {
    let (folder, mut desktop) = (Folder::new("[material.Paint]\nshader = \"paint.glsl\"\n"), Desktop::new());
    folder.write("paint.glsl", &shader("no_such_color"));
    for (arguments, words) in [
        ("view missing.glb", "missing.glb"),
        ("view tile.glb --camera below", "below"),
        ("view tile.toml", "paint.glsl:3"),
    ] {
        desktop.start(&mut folder.snowcity(&format!("{arguments} --size 64x64")));
        desktop.expect_exit(2);
        assert!(desktop.log().contains(words), "{}", desktop.log());
    }
    for (arguments, code, words) in [("view missing.glb", 2, "missing.glb"), ("view tile.glb", 1, "DISPLAY")]
    {
        let output = folder.snowcity(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output();
        let (status, text) = output.map(|it| (it.status, String::from_utf8(it.stderr).unwrap())).unwrap();
        assert!(status.code() == Some(code) && text.contains(words), "{status}: {text}");
    }
}
