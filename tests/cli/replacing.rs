//! What an output may replace: an earlier one of its own kind, and nothing else.

use crate::support::{Folder, QUICK};
use std::fs;

const BENCH: &str = "bench tile.glb --camera above --frames 1 --warmup 0";
const OPTIONS: [&str; 4] = ["--json", "--csv", "--trace", "--svg"];

/// Files that users keep beside their results. Most have the extension of a result.
const USERS_FILES: [(&str, &str); 7] = [
    ("lots.csv", "x,y,z\n1,2,3\n"),
    ("tileset.json", r#"{"asset": {"version": "1.1"}, "root": {}}"#),
    ("city.json", r#"{"type": "CityJSON", "format": 1, "runs": []}"#),
    ("chrome.json", r#"{"displayTimeUnit":"ms","traceEvents":[]}"#),
    ("logo.svg", r#"<svg width="1100"></svg>"#),
    ("scene.toml", "[snow]\ndepth = 1\n"),
    ("notes", "Buy a shovel."),
];

#[track_caller]
fn assert_left_alone(folder: &Folder, arguments: &str, name: &str) {
    let before = fs::read(folder.path(name)).unwrap();
    folder.run_without_driver(arguments, 2).says(name);
    assert_eq!(fs::read(folder.path(name)).unwrap(), before, "{arguments}");
}

#[test]
fn a_benchmark_replaces_no_file_of_the_users() {
    let folder = Folder::new();
    fs::copy(folder.path("tile.glb"), folder.path("town.glb")).unwrap();
    for option in OPTIONS {
        assert_left_alone(&folder, &format!("{BENCH} {option} town.glb"), "town.glb");
        for (name, text) in USERS_FILES {
            folder.write(name, text);
            assert_left_alone(&folder, &format!("{BENCH} {option} {name}"), name);
        }
    }
}

#[test]
fn each_result_replaces_an_empty_file_and_its_own_kind_only() {
    let folder = Folder::new();
    let names = ["result", "frames", "trace", "chart"];
    let all = format!("{BENCH} {QUICK} --json result --csv frames --trace trace --svg chart --png .");
    names.iter().for_each(|name| folder.write(name, ""));
    folder.run(&all, 0);
    let first = names.map(|name| folder.text(name));
    folder.run(&format!("{all} --camera aside"), 0);
    for (index, name) in names.into_iter().enumerate() {
        assert_ne!(folder.text(name), first[index]);
        for option in OPTIONS.into_iter().filter(|&option| option != OPTIONS[index]) {
            assert_left_alone(&folder, &format!("{BENCH} {option} {name}"), name);
        }
    }

    folder.write("history", &folder.text("result").repeat(2));
    assert_left_alone(&folder, &format!("{BENCH} --json history"), "history");
    folder.write("result", include_str!("format-1-saved.json"));
    folder.run(&all, 0);
}

#[test]
fn pictures_and_models_replace_their_own_kind_only() {
    let folder = Folder::new();
    for (arguments, name) in [
        ("render tile.glb -o notes", "notes"),
        ("render tile.glb -o photo.png", "photo.png"),
        ("render tile.glb -o fly.png --frames 0..9", "fly-0008.png"),
        ("export tile.glb -o notes", "notes"),
        ("bench tile.glb --png .", "aside.png"),
    ] {
        folder.write(name, "Something else.");
        assert_left_alone(&folder, arguments, name);
    }
    for _ in 0..2 {
        folder.run(&format!("render tile.glb -o picture {QUICK}"), 0);
        folder.run("export tile.glb -o model", 0);
    }
    assert_left_alone(&folder, "render tile.glb -o model", "model");
    assert_left_alone(&folder, "export tile.glb -o picture", "picture");
}

#[cfg(unix)]
#[test]
fn links_hide_neither_another_kind_nor_two_outputs_in_one_file() {
    use std::os::unix::fs::symlink;
    let folder = Folder::new();
    fs::copy(folder.path("tile.glb"), folder.path("town.glb")).unwrap();
    symlink("town.glb", folder.path("soft.png")).unwrap();
    fs::hard_link(folder.path("town.glb"), folder.path("hard.json")).unwrap();
    assert_left_alone(&folder, "render tile.glb -o soft.png", "soft.png");
    assert_left_alone(&folder, &format!("{BENCH} --json hard.json"), "hard.json");

    symlink(".", folder.path("here")).unwrap();
    symlink("new", folder.path("latest")).unwrap();
    for outputs in ["--json new --csv here/new", "--json new --svg latest", "--json above.png --png here"] {
        folder.run_without_driver(&format!("{BENCH} {outputs}"), 2).says("only one");
    }
}
