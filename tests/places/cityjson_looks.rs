//! CityJSON's semantics, materials and textures.

use crate::cityjson_files::{FILE, Town, area_of, assert_near, geometry, png};
use crate::support::{Folder, assert_refused, faces, with_warnings};
use serde_json::json;
use snowcity::Scene;
use snowcity::glam::{Vec2, Vec4};
use snowcity::scene::{AlphaMode, Primitive, Wrap};

fn primitives(scene: &Scene) -> impl Iterator<Item = &Primitive> {
    scene.meshes[0].primitives.iter()
}

#[test]
fn semantics_come_before_the_type_and_the_slope() {
    let mut town = Town::new();
    let mut solid = geometry("Solid", "2", json!([town.block([0.0; 2], 6.0)]));
    solid["semantics"] = json!({
        "surfaces": [{ "type": "RoofSurface" }, { "type": "Window" }, { "type": "+Panel" }],
        "values": [[null, null, 0, 1, 2, null]],
    });
    town.add("house", "Building", &[solid]);
    for (kind, side) in [("Road", 2.0), ("WaterBody", 3.0), ("TINRelief", 4.0)] {
        let square = geometry("CompositeSurface", "1", json!([[town.square([side * 10.0, 0.0, 0.0], side)]]));
        town.add(kind, kind, &[square]);
    }
    let scene = town.load();
    let names = ["Roof", "Window", "Wall", "Street", "Water", "Ground"];
    assert_eq!(names.map(|name| area_of(&scene, name)), [160.0, 60.0, 120.0, 4.0, 9.0, 116.0]);
    let snow_on =
        |name: &str| faces(&scene).find(|it| it.material.name == name).unwrap().material.snow.amount;
    assert!(snow_on("Water") == 0.0 && snow_on("Street") < snow_on("Roof"));
}

#[test]
fn five_names_can_be_overridden_in_any_file() {
    let mut town = Town::new();
    town.add_house("house", [0.0; 2], 6.0);
    for name in ["Wall", "Roof", "Ground", "Street", "Water"] {
        let scene = town.load_with(&[&format!("material.{name}.snow=2")]).unwrap();
        assert!(scene.materials.iter().any(|material| material.name == name && material.snow.amount == 2.0));
    }
}

/// A roof whose texture is `image` in the default theme, and one of red glass.
fn painted_town(image: &str) -> Town {
    let mut town = Town::new();
    let squares = json!([[town.square([0.0, 0.0, 5.0], 2.0)], [town.square([4.0, 0.0, 5.0], 2.0)]]);
    let mut roofs = geometry("MultiSurface", "2", squares);
    roofs["material"] = json!({ "paint": { "values": [null, 0] } });
    roofs["texture"] = json!({
        "autumn": { "values": [[[null]], [[null]]] },
        "winter": { "values": [[[0, 0, 1, 2, 3]], [[null]]] },
    });
    town.add("house", "Building", &[roofs]);
    town.0["appearance"] = json!({
        "default-theme-texture": "winter",
        "materials": [{ "name": "glass", "diffuseColor": [1, 0, 0], "transparency": 0.6 }],
        "textures": [{ "type": "PNG", "image": image, "wrapMode": "mirror" }],
        "vertices-texture": [[0, 0], [1, 0], [1, 1], [0, 1]],
    });
    town
}

#[test]
fn textures_and_materials_reach_their_surfaces() {
    let folder = Folder::new();
    folder.write("appearance/roof tiles.png", png([[200, 0, 0, 255]; 2]));
    let scene = folder.load(FILE, painted_town("Appearance\\Roof Tiles.PNG").0.to_string(), &[]).unwrap();
    let material_of = |primitive: &Primitive| &scene.materials[primitive.material as usize];

    let textured = primitives(&scene).find(|primitive| !primitive.uv0.is_empty()).unwrap();
    assert_eq!(material_of(textured).base_color_texture.unwrap().wrap, [Wrap::Mirror; 2]);
    assert_eq!((material_of(textured).name.as_str(), textured.colors[0]), ("Roof", Vec4::ONE));
    let north_west =
        textured.positions.iter().map(|it| it.x + it.z).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
    assert_eq!(textured.uv0[north_west.unwrap().0], Vec2::ZERO);

    let glass = primitives(&scene).find(|primitive| primitive.uv0.is_empty()).unwrap();
    assert_eq!(
        (glass.colors[0], material_of(glass).alpha),
        (Vec4::new(1.0, 0.0, 0.0, 1.0), AlphaMode::Blend)
    );
    assert_near(material_of(glass).base_color.w.into(), 0.4);
    assert_eq!(scene.sources.len(), 2);
    crate::mutation::survives_damage(&folder, FILE, FILE);
}

#[test]
fn a_missing_texture_is_a_warning_and_a_remote_one_a_refusal() {
    let (scene, warnings) = with_warnings(|| painted_town("lost.jpg").load());
    assert_eq!((area_of(&scene, "Roof"), scene.images.len()), (8.0, 0));
    assert!(matches!(&warnings[..], [only] if only.contains("lost.jpg")), "{warnings:?}");
    assert_refused(painted_town("https://tiles.invalid/a.jpg").load_with(&[]), &["nothing is downloaded"]);
}

#[test]
fn a_texture_from_another_folder_is_noted() {
    let folder = Folder::new();
    folder.write("private.png", png([[9; 4]; 2]));
    let scene = folder.load("town/a.city.json", painted_town("../private.png").0.to_string(), &[]).unwrap();
    assert_refused(scene.check_outside_files(), &["private.png"]);
}

#[test]
fn the_credit_is_the_title_and_the_maker() {
    let mut town = Town::new();
    town.add_house("house", [0.0; 2], 6.0);
    town.0["metadata"] = json!({ "title": "Old town", "pointOfContact": { "contactName": "City survey" } });
    assert_eq!(town.load().place.credits, ["Old town, City survey"]);
}
