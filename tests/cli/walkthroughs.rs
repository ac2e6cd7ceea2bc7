//! Follows `docs/walkthroughs.md` as a reader would: it runs the page's own commands and scene files.

use crate::support::{Folder, Outcome};
use snowcity::glam::{Affine3, DVec3, Vec3, vec3};
use snowcity::scene::{Material, Mesh, Primitive};
use snowcity::{Instance, Scene};
use std::fmt::Write;

const PAGE: &str = include_str!("../../docs/walkthroughs.md");
const README: &str = include_str!("../../README.md");

/// In metres.
const LAWN_HALF_SIDE: f32 = 6.0;
const ROOF_HEIGHT: f32 = 3.0;
const HILL_HEIGHT: i16 = 200;

/// The language and the text of each fenced block.
fn blocks(markdown: &str) -> impl Iterator<Item = (&str, &str)> {
    let fenced = markdown.split("```").skip(1).step_by(2);
    fenced.map(|block| block.split_once('\n').unwrap()).map(|(language, text)| (language.trim(), text))
}

/// Writes the scene files under `heading`, runs its commands, and returns what each printed.
fn follow(heading: &str, folder: &Folder) -> Vec<Outcome> {
    let section = PAGE.split("\n## ").find(|section| section.starts_with(heading)).expect(heading);
    let mut outcomes = Vec::new();
    for (language, text) in blocks(section) {
        match language {
            "sh" => outcomes.extend(text.lines().map(|line| run_briefly(line, folder))),
            "toml" => {
                let name = text.lines().next().and_then(|line| line.strip_prefix("# "));
                folder.write(name.expect("a scene file starts with its name"), text);
            }
            _ => panic!("a block of {language:?} is not followed"),
        }
    }
    outcomes
}

/// Adds only options that save time, or that make the outcome independent of it.
fn run_briefly(line: &str, folder: &Folder) -> Outcome {
    const FEW_FRAMES: &str = "--size 32x18 --frames 3 --warmup 0";
    let arguments = line.strip_prefix("snowcity ").expect(line);
    let added = match arguments.split_whitespace().collect::<Vec<_>>()[..] {
        ["render", ..] => "--size 96x54 --samples 1".into(),
        ["bench"] => format!("{FEW_FRAMES} --buildings 4"),
        ["bench", ..] => FEW_FRAMES.into(),
        ["compare", ..] => "--threshold 1000000".into(),
        // It gets as far as the device. The window has tests of its own.
        ["view", ..] => return folder.run_without_driver(arguments, 1),
        _ => String::new(),
    };
    folder.run(&format!("{arguments} {added}"), 0)
}

/// It holds `town.glb`: a green lawn, a red road across it, and a grey roof beside that.
fn folder_with_town() -> Folder {
    let level = |material: u32, center: Vec3, half_size: Vec3| {
        let corners = [[-1., 0., -1.], [-1., 0., 1.], [1., 0., 1.], [1., 0., -1.]];
        let positions = corners.map(|corner| center + Vec3::from(corner) * half_size).into();
        Primitive { positions, indices: vec![0, 1, 2, 0, 2, 3], material, ..Primitive::default() }
    };
    let material = |name: &str, color: Vec3| Material {
        name: name.into(),
        base_color: color.extend(1.),
        ..Material::default()
    };
    let primitives = vec![
        level(0, Vec3::ZERO, Vec3::splat(LAWN_HALF_SIDE)),
        level(1, vec3(0., 0.05, 0.), vec3(2., 0., LAWN_HALF_SIDE)),
        level(2, vec3(4., ROOF_HEIGHT, -3.), Vec3::ONE),
    ];
    let town = Scene {
        meshes: vec![Mesh { name: "town".into(), primitives }],
        materials: vec![
            material("Lawn", Vec3::Y),
            material("Road", Vec3::X),
            material("Roof", Vec3::splat(0.3)),
        ],
        instances: vec![Instance { scene_from_mesh: Affine3::IDENTITY, mesh: 0 }],
        ..Scene::default()
    };
    let folder = Folder::new();
    town.export(folder.path("town.glb")).unwrap();
    folder
}

/// It holds `map.osm`, with two houses in Monaco, and their terrain tile, which is a plateau.
fn folder_with_map() -> Folder {
    const HOUSE_DEGREES: f64 = 1e-4;
    const TILE_SAMPLES: usize = 1201 * 1201;
    let mut elements = String::new();
    for (way, longitude) in [(10, 7.4), (20, 7.4003)] {
        for (node, [north, east]) in (way..).zip([[0., 0.], [0., 1.], [1., 1.], [1., 0.]]) {
            let [lat, lon] = [43.7 + north * HOUSE_DEGREES, longitude + east * HOUSE_DEGREES];
            write!(elements, "<node id='{node}' lat='{lat}' lon='{lon}'/>").unwrap();
        }
        let ring = [0, 1, 2, 3, 0].map(|corner| format!("<nd ref='{}'/>", way + corner)).concat();
        write!(elements, "<way id='{way}'>{ring}<tag k='building' v='house'/></way>").unwrap();
    }
    let folder = Folder::new();
    folder.write("map.osm", &format!("<osm version='0.6'>{elements}</osm>"));
    std::fs::write(folder.path("N43E007.hgt"), HILL_HEIGHT.to_be_bytes().repeat(TILE_SAMPLES)).unwrap();
    folder
}

/// The share of a picture's pixels for which `is_wanted` holds.
fn share(folder: &Folder, name: &str, is_wanted: fn(Vec3) -> bool) -> f32 {
    let image = folder.image(name);
    let colors = image.pixels().map(|pixel| Vec3::from(pixel.0.map(f32::from)) / 255.);
    colors.filter(|&color| is_wanted(color)).count() as f32 / image.pixels().len() as f32
}

fn is_red(color: Vec3) -> bool {
    color.x > 2. * color.y.max(color.z)
}

fn is_white(color: Vec3) -> bool {
    color.min_element() > 0.6
}

/// The least and the greatest corner of a file's snow, in absolute coordinates.
fn snow_bounds(scene: &Scene) -> [DVec3; 2] {
    let is_snow = |part: &Primitive| scene.materials[part.material as usize].name == "Snow";
    let mut snow = scene.clone();
    snow.instances.retain(|instance| scene.meshes[instance.mesh as usize].primitives.iter().all(is_snow));
    [snow.bounds().min, snow.bounds().max].map(|corner| scene.origin + corner.as_dvec3())
}

#[test]
fn a_gltf_town_gets_snow_and_its_scene_file_clears_the_road() {
    let folder = folder_with_town();
    let outcomes = follow("Your own town", &folder);
    assert!(outcomes[0].text().contains("Road") && outcomes[0].text().contains("12.0 m"));
    let [snowed_in, cleared] = ["town.png", "winter.png"].map(|name| share(&folder, name, is_red));
    assert!(snowed_in < 0.002 && cleared > 0.01, "the road is {snowed_in} and then {cleared} of the picture");
    outcomes.last().unwrap().says("Vulkan");
}

#[test]
fn a_map_becomes_a_snowy_town_on_its_terrain() {
    let folder = folder_with_map();
    let outcomes = follow("A real city", &folder);
    let info = outcomes[0].text();
    for words in ["buildings  2", "origin     43.70", "skyline", "OpenStreetMap"] {
        assert!(info.contains(words), "{words:?} is not in: {info}");
    }
    let white = share(&folder, "map.png", is_white);
    assert!(white > 0.3, "{white} of the picture is white");
    assert_ne!(folder.image("skyline.png"), folder.image("map.png"));

    let on_terrain = Scene::open(folder.path("map.toml")).unwrap();
    assert!(on_terrain.camera(Some("skyline")).unwrap().eye.y > f64::from(HILL_HEIGHT));
    let sun = on_terrain.settings.light.sun.normalize();
    assert!(sun.x < 0. && sun.z > 0. && (0.1..0.3).contains(&sun.y), "{sun} is not low in the south-west");
}

#[test]
fn baked_snow_lies_on_the_model_and_keeps_to_its_area() {
    let folder = folder_with_town();
    follow("Snow for an engine", &folder);
    let [snow, square] = ["snow.glb", "square.glb"].map(|name| Scene::open(folder.path(name)).unwrap());
    let has_road = |scene: &Scene| scene.materials.iter().any(|material| material.name == "Road");
    assert_eq!([has_road(&snow), has_road(&square)], [false, true]);

    for (scene, half_side, depth) in [(snow, f64::from(LAWN_HALF_SIDE), 0.25), (square, 5., 0.5)] {
        let [min, max] = snow_bounds(&scene);
        assert!((min.x + half_side).abs() < 0.2 && (max.x - half_side).abs() < 0.2, "{min} to {max}");
        let on_roof = max.y - f64::from(ROOF_HEIGHT);
        assert!((0.7 * depth..1.2 * depth).contains(&on_roof), "{on_roof} m for a depth of {depth}");
    }
}

#[test]
fn two_benchmarks_are_compared_pass_by_pass() {
    let folder = folder_with_town();
    let outcomes = follow("The benchmark", &folder);
    let (of_city, comparison) = (outcomes[0].text(), outcomes.last().unwrap().text());
    assert!(["street", "skyline", "aerial", "flyover", "shade"].iter().all(|name| of_city.contains(name)));
    assert!(comparison.contains("overview") && comparison.contains("shade"), "{comparison}");

    let has_probes = |name| folder.text(name).contains("\"probes\"");
    assert_eq!(["old.json", "new.json"].map(has_probes), [true, false]);
    assert!(folder.text("new.svg").contains("shade"));
}

#[test]
fn the_readme_runs_only_commands_of_the_walkthroughs() {
    let lines = blocks(README).flat_map(|(_, text)| text.lines());
    let commands: Vec<_> = lines.filter_map(|line| line.strip_prefix("scripts/run ")).collect();
    assert!(!commands.is_empty());
    for command in commands {
        let arguments = command.split('#').next().unwrap().trim();
        assert!(PAGE.lines().any(|line| line.strip_prefix("snowcity ") == Some(arguments)), "{arguments}");
    }
}
