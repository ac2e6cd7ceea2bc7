//! `snowcity headers`.

use crate::support::Folder;

const PUBLIC: [&str; 3] = ["snow.glsl", "snow_block.glsl", "snow_formulas.glsl"];
const FORMULAS: &str = include_str!("../../glsl/include/snow_formulas.glsl");

#[test]
fn only_the_public_headers_are_written() {
    let folder = Folder::new();
    assert!(folder.run("headers my/include", 0).text().contains("snow.glsl"));
    assert_eq!(folder.list("my/include"), PUBLIC);
    assert!(folder.text("my/include/snow_formulas.glsl").starts_with(FORMULAS));

    folder.write("maths.glsl", "// Mine.");
    folder.run("headers .", 0);
    assert_eq!(folder.text("maths.glsl"), "// Mine.");
}

#[test]
fn unedited_headers_of_any_version_are_replaced() {
    let folder = Folder::new();
    folder.run("headers .", 0);
    let written = PUBLIC.map(|name| folder.text(name));
    let stamp = "// Written by snowcity, which replaces this file unless it is edited. CRC-32: ";
    // The checksum is CRC-32's published check value.
    folder.write("snow.glsl", &format!("123456789{stamp}cbf43926\n"));
    folder.write("snow_block.glsl", include_str!("snow_block-0.1.0.glsl"));
    folder.write("snow_formulas.glsl", &written[2].replace('\n', "\r\n"));
    folder.run("headers .", 0);
    assert_eq!(PUBLIC.map(|name| folder.text(name)), written);
}

#[test]
fn a_users_own_or_edited_header_is_refused_before_anything_is_written() {
    let folder = Folder::new();
    folder.run("headers fresh", 0);
    let written = folder.text("fresh/snow_formulas.glsl");
    for text in ["// Mine.\n".into(), written.replacen("float", "double", 1), written + "// Mine.\n"] {
        folder.write("snow_formulas.glsl", &text);
        folder.run("headers .", 2).says("snow_formulas.glsl");
        assert_eq!(folder.text("snow_formulas.glsl"), text);
        assert_eq!(folder.list("."), ["fresh", "snow_formulas.glsl", "tile.glb"]);
    }
}
