//! The cache of prepared geometry, in a folder of the test's own. Only on Linux does a variable name that.
#![cfg(target_os = "linux")]

use crate::support::{Folder, expect};
use snowcity::Scene;
use std::fs;
use std::process::Command;

const CACHE: &str = "cache/snowcity/geometry";

fn render(folder: &Folder, arguments: &str) -> Command {
    let mut command = folder
        .command(&format!("render city.glb --size 64x48 --shading unlit --set snow.model=noise {arguments}"));
    command.env("XDG_CACHE_HOME", folder.path("cache"));
    command
}

#[test]
fn no_state_of_the_cache_changes_a_picture() {
    let folder = Folder::new();
    let mut city = Scene::city(40, 3).unwrap();
    // Enough to be worth keeping.
    while city.meshes.iter().map(|mesh| mesh.triangle_count()).sum::<usize>() < 50_000 {
        city.meshes.extend_from_within(..);
    }
    city.export(folder.path("city.glb")).unwrap();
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
