//! These run without a driver, so each also shows that bad input is reported ahead of a missing device.

use crate::support::Folder;

#[test]
fn bad_input_is_named_and_leaves_the_output_as_it_was() {
    let folder = Folder::new();
    folder.write("out.png", "old");
    folder.write("broken.glb", "not a model");
    for (arguments, named) in [
        ("missing.glb", "missing.glb"),
        ("broken.glb", "broken.glb"),
        ("tile.glb --camera below", "below"),
        ("--size 0x10", "--size"),
        ("--size 16385x10", "--size"),
        ("--size 640", "--size"),
        ("--buildings 40000000", "buildings"),
        ("--buildings -1", "--buildings"),
        ("--set snow.dept=1", "snow.dept"),
        ("--set snow.direction=[0,0,0]", "snow.direction"),
        ("--eye 1,2,3", "--target"),
        ("--eye 1,2,3 --target 1,2,3", "--eye"),
        ("--eye 1e30,2,3 --target 0,0,0", "--eye"),
        ("--eye nan,2,3 --target 0,0,0", "--eye"),
        ("--eye 1,2,3 --target 0,0,0 --fov 180", "--fov"),
        ("--eye 1,2,3 --target 0,0,0 --camera street", "--camera"),
        ("--time inf", "--time"),
        ("--frames 5..5", "--frames"),
        ("--disable shadows", "--disable"),
        ("--validate=all", "--validate"),
        ("--gpu-memory 0", "--gpu-memory"),
        ("--gpu-memory -5", "--gpu-memory"),
        ("--gpu-memory 1.5", "--gpu-memory"),
    ] {
        for command in ["render -o out.png", "bench --json out.png"] {
            folder.run_without_driver(&format!("{command} {arguments}"), 2).says(named);
        }
    }
    for (arguments, named) in [
        ("render -o out.png --samples 0", "--samples"),
        ("render -o out.png --frames 0..2 --fps 0", "--fps"),
        ("render -o out.png --frames 0..4000000000", "--frames"),
        ("render -o - --frames 0..2", "--frames"),
        ("render -o out.jpg", "out.jpg"),
        ("export -o out.gltf", "out.gltf"),
        ("export tile.glb -o ./tile.glb", "part of the scene"),
        ("bench tile.glb --json tile.glb", "part of the scene"),
        ("bench --frames 0", "--frames"),
        ("bench --json - --csv -", "only one"),
        ("bench tile.glb --move 2", "--move"),
    ] {
        folder.run_without_driver(arguments, 2).says(named);
    }
    assert_eq!(folder.text("out.png"), "old");
    assert_eq!(folder.list("."), ["broken.glb", "out.png", "tile.glb"]);
}

#[test]
fn an_unwritable_output_is_refused_before_the_device_is_needed() {
    let folder = Folder::new();
    for (arguments, named) in [
        ("render -o nowhere/out.png", "nowhere/out.png"),
        ("render -o nowhere/out.png --frames 7..9", "nowhere/out-0007.png"),
        ("render -o frames/ --frames 7..9", "frames/"),
        ("export -o nowhere/out.glb", "nowhere/out.glb"),
        ("bench --trace nowhere/out.json", "nowhere/out.json"),
        ("bench --svg .", "."),
        ("bench --png tile.glb", "tile.glb"),
        ("headers tile.glb", "tile.glb"),
    ] {
        folder.run_without_driver(arguments, 1).says(&format!("cannot write {named}"));
    }
}

#[test]
fn a_missing_driver_is_named() {
    let folder = Folder::new();
    for arguments in ["devices", "render --validate tile.glb -o out.png", "bench tile.glb"] {
        folder.run_without_driver(arguments, 1).says("Vulkan");
    }
    assert_eq!(folder.list("."), ["tile.glb"]);
}

#[test]
fn an_unknown_device_is_named_with_its_option() {
    Folder::new().run("render tile.glb -o out.png --device abacus", 2).says("--device").says("abacus");
}

#[test]
fn messages_carry_no_terminal_escapes() {
    let outcome = Folder::new().run_without_driver("render -o out.png \x1b[2J.glb", 2);
    assert!(!outcome.says("[2J.glb").stderr.contains('\x1b'));
}
