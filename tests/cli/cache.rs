//! The cache of prepared geometry, in a folder of the test's own. Only on Linux does a variable name that.
#![cfg(target_os = "linux")]

use crate::support::{Folder, expect};
use snowcity::glam::{Affine3, Vec4, vec3};
use snowcity::scene::{Material, Mesh, Primitive};
use snowcity::{Instance, Scene};
use std::fs;
use std::process::Command;

const CACHE: &str = "cache/snowcity/geometry";

fn render(folder: &Folder, arguments: &str) -> Command {
    let mut command = folder.command(&format!(
        "render ground.glb --size 64x48 --shading unlit --set snow.model=noise {arguments}"
    ));
    command.env("XDG_CACHE_HOME", folder.path("cache"));
    command
}

/// It has enough triangles to be worth keeping.
fn rolling_ground() -> Scene {
    const SIDE: u32 = 170;
    let point = |index: u32| {
        let [x, z] = [index % SIDE, index / SIDE].map(|step| step as f32);
        vec3(x, 9.0 * (x / 13.0).sin() * (z / 7.0).sin(), z)
    };
    let corners = (0..SIDE * (SIDE - 1)).filter(|corner| corner % SIDE < SIDE - 1);
    let ground = Primitive {
        positions: (0..SIDE * SIDE).map(point).collect(),
        indices: corners
            .flat_map(|corner| [0, SIDE, 1, 1, SIDE, SIDE + 1].map(|step| corner + step))
            .collect(),
        ..Primitive::default()
    };
    Scene {
        meshes: vec![Mesh { name: "ground".into(), primitives: vec![ground] }],
        materials: vec![Material { base_color: Vec4::new(0.1, 0.3, 0.1, 1.0), ..Material::default() }],
        instances: vec![Instance { scene_from_mesh: Affine3::IDENTITY, mesh: 0 }],
        ..Scene::default()
    }
}

#[test]
fn no_state_of_the_cache_changes_a_picture() {
    let folder = Folder::new();
    rolling_ground().export(folder.path("ground.glb")).unwrap();
    expect(&mut render(&folder, "--no-cache -o plain.png"), 0);
    assert!(!folder.path(CACHE).exists());
    let plain = folder.image("plain.png");

    let at_once =
        ["a.png", "b.png"].map(|name| (name, render(&folder, &format!("-o {name}")).spawn().unwrap()));
    for (name, mut run) in at_once {
        assert!(run.wait().unwrap().success());
        assert!(folder.image(name) == plain, "{name}");
    }
    let [name] = &folder.list(CACHE)[..] else { panic!("{:?}", folder.list(CACHE)) };
    let entry = folder.path(CACHE).join(name);
    let whole = fs::read(&entry).unwrap();
    let inode = || std::os::unix::fs::MetadataExt::ino(&fs::metadata(&entry).unwrap());

    let before = inode();
    expect(&mut render(&folder, "-o cached.png"), 0);
    assert!(folder.image("cached.png") == plain);
    assert_eq!(inode(), before, "it was prepared again");

    let mut damaged = whole.clone();
    damaged[whole.len() / 2] ^= 1;
    fs::write(&entry, &damaged).unwrap();
    expect(&mut render(&folder, "-o mended.png"), 0);
    assert!(folder.image("mended.png") == plain);
    assert_ne!(inode(), before, "the damaged entry was kept");

    fs::remove_dir_all(folder.path(CACHE)).unwrap();
    folder.write(CACHE, "a file in the folder's place");
    expect(&mut render(&folder, "-o blocked.png"), 0);
    assert!(folder.image("blocked.png") == plain);
}
