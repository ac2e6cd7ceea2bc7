//! `info`, and the credits in what other commands write.

use crate::support::Folder;
use serde_json::json;

#[test]
fn info_counts_what_a_scene_holds_without_a_device() {
    let folder = Folder::with_cameras(["above", "\u{1b}[2J\""]);
    folder.write("lots.csv", "x,y,z\n500000,0,0\n500010,3,0");
    folder.write("town.toml", "[[model]]\nfile = 'tile.glb'\ninstances = 'lots.csv'");
    let info = folder.run_without_driver("info town.toml --json", 0).json();
    assert_eq!([&info["instances"], &info["triangles"]], [2, 4]);
    assert_eq!(info["bounds"], json!([[499_999.0, 0.0, -1.0], [500_011.0, 3.0, 1.0]]));
    assert_eq!([info.get("buildings"), info.get("origin")], [Some(&json!(null)); 2]);

    assert_eq!(folder.run("info tile.glb --json", 0).json()["cameras"], json!(["above", "\u{1b}[2J\""]));
    let outcome = folder.run("info tile.glb", 0);
    assert!(outcome.text().contains("above, \\u{1b}[2J\""), "{}", outcome.text());
    assert_eq!(outcome.stderr, "");
    folder.run("info missing.glb", 2).says("missing.glb");
}

#[cfg(feature = "places")]
mod of_a_place {
    use super::*;
    use crate::support::QUICK;

    /// It holds `tileset.json`, which puts the tile on the equator at 90° east.
    fn folder_with_credit(credit: &str) -> Folder {
        let folder = Folder::new();
        let transform = [-1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 6_378_137, 0, 1];
        let tileset = json!({
            "asset": { "version": "1.1", "copyright": credit },
            "root": { "transform": transform, "content": { "uri": "tile.glb" } },
        });
        folder.write("tileset.json", &tileset.to_string());
        folder
    }

    #[test]
    fn info_gives_its_origin_and_credits_and_counts_no_added_ground() {
        let outcome = folder_with_credit("Town").run_without_driver("info tileset.json --json", 0);
        let info = outcome.json();
        assert_eq!([&info["instances"], &info["triangles"]], [1, 2]);
        assert_eq!(info["credits"], json!(["Town"]));
        let origin: [f64; 2] = serde_json::from_value(info["origin"].clone()).unwrap();
        assert!(origin[0].hypot(origin[1] - 90.0) < 1e-6, "{origin:?}");
        assert_eq!(outcome.stderr, "", "progress is only for a terminal");
    }

    #[test]
    fn pictures_and_models_carry_its_credit() {
        const CREDIT: &str = "© 国土交通省";
        let folder = folder_with_credit(CREDIT);
        let read = |name: &str| std::fs::read(folder.path(name)).unwrap();
        for name in ["out.png", "out.exr"] {
            folder.run(&format!("render tileset.json -o {name} --set snow.model=none {QUICK}"), 0);
        }
        let png = png::Decoder::new(std::io::Cursor::new(read("out.png"))).read_info().unwrap();
        let chunk = &png.info().utf8_text[0];
        assert_eq!([chunk.keyword.clone(), chunk.get_text().unwrap()], ["Copyright", CREDIT]);
        let exr = exr::meta::MetaData::read_from_file(folder.path("out.exr"), false).unwrap();
        assert_eq!(exr.headers[0].own_attributes.owner.as_ref().unwrap().bytes(), CREDIT.as_bytes());

        folder.run("export tileset.json -o out.glb", 0);
        assert!(String::from_utf8_lossy(&read("out.glb")).contains(&format!("\"copyright\":\"{CREDIT}\"")));
    }
}
