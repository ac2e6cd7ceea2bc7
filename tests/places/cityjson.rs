//! CityJSON's geometry: its types, levels of detail, templates and faults.

use crate::cityjson_files::{FILE, Town, area_of, assert_near, extent, geometry};
use crate::support::{Folder, assert_refused, faces, top_at, with_warnings};
use serde_json::{Value, json};
use snowcity::glam::dvec3;

#[test]
fn every_type_with_surfaces_gives_the_same_house() {
    let types = [
        ("MultiSurface", 0),
        ("CompositeSurface", 0),
        ("Solid", 1),
        ("MultiSolid", 2),
        ("CompositeSolid", 2),
    ];
    for (kind, wrappings) in types {
        let mut town = Town::new();
        let boundaries = (0..wrappings).fold(town.block([500.0, 900.0], 6.0), |inner, _| json!([inner]));
        let points = geometry("MultiPoint", "3", json!([0, 1]));
        let lines = geometry("MultiLineString", "3", json!([[0, 1, 2]]));
        town.add("house", "Building", &[points, geometry(kind, "1", boundaries), lines]);
        let scene = town.load();
        assert_eq!(
            ["Wall", "Roof", "Ground"].map(|name| area_of(&scene, name)),
            [240.0, 100.0, 100.0],
            "{kind}"
        );
        assert_eq!(extent(&scene), [dvec3(-5.0, 0.0, -5.0), dvec3(5.0, 6.0, 5.0)]);
        assert_eq!((scene.place.origin, scene.place.buildings), (None, Some(1)));
    }
}

#[test]
fn holes_and_bays_stay_open_and_a_reversed_roof_faces_up() {
    let mut town = Town::new();
    let clockwise = [[-10, -10], [-10, 10], [0, 10], [0, 0], [10, 0], [10, -10], [-10, -10]];
    let outline = town.ring(&clockwise.map(|[x, y]| [x.into(), y.into(), 8.0]));
    let hole = town.square([-5.0, -5.0, 8.0], 2.0);
    town.add("hall", "Building", &[geometry("MultiSurface", "2", json!([[outline, hole]]))]);
    let scene = town.load();
    assert_near(area_of(&scene, "Roof"), 296.0);
    assert!(faces(&scene).all(|face| face.is_surroundings || face.area_normal().y >= 0.0));
    let is_roofed = |point: [f64; 2]| top_at(&scene, point).is_some_and(|(_, name)| name == "Roof");
    assert_eq!([[5.0, 5.0], [5.0, -5.0], [-5.0, 5.0]].map(is_roofed), [true, false, false]);
}

#[test]
fn only_the_finest_shell_of_a_family_is_drawn_and_once() {
    let mut town = Town::new();
    let footprint = geometry("MultiSurface", "0", json!([[town.square([0.0; 3], 30.0)]]));
    town.add("house", "Building", &[footprint])["children"] = json!(["wing"]);
    let coarse = geometry("Solid", "1.3", json!([town.block([0.0; 2], 9.0)]));
    let mut fine = geometry("Solid", "", json!([town.block([0.0; 2], 6.0)]));
    fine["lod"] = json!(2.2);
    let again = geometry("MultiSurface", "2.2", town.block([0.0; 2], 6.0));
    town.add("wing", "BuildingPart", &[fine, coarse, again]);
    let room = geometry("Solid", "3", json!([town.block([0.0; 2], 3.0)]));
    town.add("room", "BuildingRoom", &[room])["parents"] = json!(["wing"]);
    let canopy = geometry("MultiSurface", "3", json!([[town.square([0.0, 0.0, 7.0], 1.0)]]));
    town.add("canopy", "BuildingInstallation", &[canopy])["parents"] = json!(["wing"]);
    let scene = town.load();
    assert_eq!(["Wall", "Roof", "Ground"].map(|name| area_of(&scene, name)), [240.0, 101.0, 100.0]);
    assert_eq!(scene.place.buildings, Some(1));
}

/// A triangle that stands 1 m east of its anchor, and `copies` of it.
fn with_template(copies: &[([f64; 3], Value)]) -> Town {
    let mut town = Town::new();
    town.0["geometry-templates"] = json!({
        "templates": [geometry("MultiSurface", "2", json!([[[0, 1, 2]]]))],
        "vertices-templates": [[0, 0, 0], [1, 0, 0], [0, 0, 1.5]],
    });
    for (number, (anchor, matrix)) in copies.iter().enumerate() {
        let copy = json!({
            "type": "GeometryInstance", "template": 0, "boundaries": town.ring(&[*anchor]), "transformationMatrix": matrix,
        });
        town.add(&format!("tree {number}"), "SolitaryVegetationObject", &[copy]);
    }
    town
}

#[test]
fn templates_are_instances_with_their_matrix_by_rows() {
    let plain = json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
    let turned_north_doubled_and_lifted = json!([0, -2, 0, 0, 2, 0, 0, 0, 0, 0, 2, 5, 0, 0, 0, 1]);
    let scene =
        with_template(&[([-20.0, 0.0, 1.0], plain), ([20.0, 0.0, 1.0], turned_north_doubled_and_lifted)])
            .load();
    assert_eq!(scene.instances[0].mesh, scene.instances[1].mesh);
    assert_eq!(extent(&scene), [dvec3(-20.0, 1.0, -2.0), dvec3(20.0, 9.0, 0.0)]);
    assert_near(area_of(&scene, "Foliage"), 0.75 + 3.0);
}

#[test]
fn template_bombs_are_refused() {
    let mut town = with_template(&[([0.0; 3], Value::Null)]);
    let copy = town.0["CityObjects"]["tree 0"]["geometry"][0].clone();
    town.0["geometry-templates"]["templates"][0] = copy.clone();
    assert_refused(town.load_with(&[]), &[FILE, "itself an instance"]);

    town.0["geometry-templates"]["templates"][0] = geometry("MultiSurface", "2", json!([[vec![0; 600_000]]]));
    town.add("wood", "PlantCover", &vec![copy; 20_000]);
    assert_refused(town.load_with(&[]), &[FILE, "instances of templates", "limit"]);
}

#[test]
fn a_sequence_has_the_transform_of_its_first_line() {
    let mut lines = vec![Town::in_system("EPSG:7415", [85_000.0, 447_000.0]).0];
    for (id, east) in [("a", 0.0), ("b", 30.0)] {
        let mut town = Town::new();
        town.add_house(id, [east, 0.0], 6.0);
        lines.push(json!({
            "type": "CityJSONFeature", "id": id, "CityObjects": town.0["CityObjects"], "vertices": town.0["vertices"],
        }));
    }
    let text = |lines: &[Value]| lines.iter().map(|line| format!("{line}\r\n\r\n")).collect::<String>();
    let folder = Folder::new();
    let scene = folder.load("town.city.jsonl", text(&lines), &[]).unwrap();
    assert_eq!((scene.place.buildings, area_of(&scene, "Roof").round()), (Some(2), 200.0));
    crate::mutation::survives_damage(&folder, "town.city.jsonl", "town.city.jsonl");
    assert_refused(folder.load("town.city.jsonl", text(&lines[1..]), &[]), &["first line", "missing"]);
}

#[test]
fn files_as_people_save_them_give_the_same_house() {
    let mut town = Town::new();
    town.add_house("Zürich \"NaN\\", [0.0; 2], 6.0)["attributes"] = json!({ "height": "unknown" });
    let text = town.0.to_string();
    let mut without_transform = Town(town.0.clone());
    without_transform.0.as_object_mut().unwrap().remove("transform");
    without_transform.0["version"] = json!("1.0");
    let variants: [Vec<u8>; 5] = [
        format!("\u{feff}{:#}", town.0).into(),
        text.replace("\"unknown\"", "NaN").into(),
        text.chars().map(|letter| letter as u8).collect(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        without_transform.0.to_string().replace("000", ".0").into(),
    ];
    for bytes in variants {
        assert_near(area_of(&Folder::new().load(FILE, bytes, &[]).unwrap(), "Wall"), 240.0);
    }
}

#[test]
fn bad_polygons_cost_only_themselves_with_one_warning() {
    let mut town = Town::new();
    let mut surfaces = town.block([0.0; 2], 6.0);
    surfaces.as_array_mut().unwrap().extend([
        json!([[0, 1, 99]]),
        json!([[0, 1]]),
        json!([[2, 2, 2]]),
        json!(null),
    ]);
    town.add("house", "Building", &[geometry("MultiSurface", "2", surfaces)]);
    let (scene, warnings) = with_warnings(|| town.load());
    assert_near(area_of(&scene, "Wall"), 240.0);
    assert!(
        matches!(&warnings[..], [only] if only.contains("\"house\"") && only.contains("3 more")),
        "{warnings:?}"
    );
}

#[test]
fn broken_files_are_refused_with_the_cause() {
    let mut town = Town::new();
    town.add_house("house", [0.0; 2], 6.0);
    let text = town.0.to_string();
    let cases = [
        (text[..text.len() / 2].to_owned(), "truncated"),
        (String::new(), "empty"),
        (text.replace("2.0", "3.0"), "version 3.0"),
        (text.replace("\"CityJSON\"", "\"Topology\""), "not CityJSON"),
    ];
    for (text, cause) in cases {
        assert_refused(Folder::new().load(FILE, text, &[]), &[FILE, cause]);
    }
}

#[test]
fn damaged_templates_do_no_harm() {
    let mut town =
        with_template(&[([3.0, 4.0, 0.0], json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]))]);
    town.0["metadata"] = json!({ "referenceSystem": "EPSG:3414" });
    town.add_house("house", [0.0; 2], 6.0)["children"] = json!(["tree 0"]);
    let folder = Folder::new();
    folder.write(FILE, town.0.to_string());
    crate::mutation::survives_damage(&folder, FILE, FILE);
}
