//! Wavefront OBJ and its materials.

use crate::cityjson_files::{area_of, assert_near, extent, png};
use crate::mutation::survives_damage;
use crate::support::{Folder, assert_refused, faces, with_warnings};
use snowcity::Scene;
use snowcity::glam::{Vec2, Vec3, Vec4, dvec3};
use snowcity::scene::{AlphaMode, Material};

/// An L of 3 m² that faces up. A fan from its first corner would cover the bay.
const ELL: &str = "v 2 0 -1\nv 1 0 -1\nv 1 0 -2\nv 0 0 -2\nv 0 0 0\nv 2 0 0\nusemtl Tôle\nf 1 2 3 4 5 6\n";
const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 0.75\nvn 0 0 2\n";
const FACE: &str = "f 1/1/1 2/2/1 3/3/1\n";

fn load(text: impl AsRef<[u8]>) -> Scene {
    Folder::new().load("model.obj", text, &[]).unwrap()
}

fn material<'a>(scene: &'a Scene, name: &str) -> &'a Material {
    scene.materials.iter().find(|material| material.name == name).unwrap()
}

#[test]
fn a_concave_face_is_the_same_however_it_is_saved() {
    let variants: [Vec<u8>; 7] = [
        ELL.into(),
        format!("\u{feff}{}", ELL.replace('\n', "\r\n")).into(),
        ELL.chars().map(|letter| letter as u8).collect(),
        ELL.replace('\n', "\r").replace(' ', "\t").into(),
        ELL.replace("f 1 2 3 4 5 6", "  f -6 -5 -4 \\\n -3 -2 -1 # roof").into(),
        ELL.replace("v 2 0 -1", "# C:\\models\\\nv 2,0 0,0 -1,0 1,0").into(),
        ELL.trim_end().into(),
    ];
    for bytes in variants {
        let scene = load(bytes);
        assert_near(area_of(&scene, "Tôle"), 3.0);
        assert!(faces(&scene).all(|face| face.area_normal().y >= 0.0));
    }
}

#[test]
fn map_coordinates_keep_their_millimetres() {
    let text =
        "v 2683000.001 1247000.002 400.003\nv 2683010 1247000.002 401\nv 2683005 1247020 402\nf 1 2 3\n";
    let (scene, warnings) = with_warnings(|| load(text));
    assert!(extent(&scene)[0].abs_diff_eq(dvec3(2_683_000.001, 1_247_000.002, 400.003), 1e-5));
    assert!(matches!(&warnings[..], [only] if only.contains("model.up")), "{warnings:?}");
}

#[test]
fn faces_with_and_without_attributes_mix() {
    let scene = load(format!("{TRIANGLE}v 0 0 1 255 0 0\n{FACE}f 4 1 2\n"));
    let [plain, full] = &scene.meshes[0].primitives[..] else { panic!("not two primitives") };
    assert_eq!((full.normals[0], full.uv0[2]), (Vec3::Z, Vec2::new(0.0, 0.25)));
    assert!(plain.normals.is_empty() && plain.uv0.is_empty());
    assert_eq!(plain.colors[..2], [Vec4::new(1.0, 0.0, 0.0, 1.0), Vec4::ONE]);
}

#[test]
fn materials_keep_their_names_colours_and_maps() {
    let folder = Folder::new();
    folder.write("maps/red brick.png", png([[200, 0, 0, 255]; 2]));
    folder.write("mask.png", png([[0, 0, 0, 255], [255; 4]]));
    let library = "newmtl Old brick\nKd 0 0 0\nmap_Kd -s 2 3 1 -o 0.5 -clamp on maps\\Red Brick.png\n\
        newmtl Glass\n\tKd 0.5\n\tTr 0.75\n\tKe 1 2 3\n\tKs spectral glass.rfl\n\
        newmtl Leaf\nd 1\nmap_kd maps/red brick.png\nmap_d C:\\Users\\me\\mask.png\n";
    folder.write("my town.mtl", library);
    let faces = ["Old brick", "Glass", "Leaf"].map(|name| format!("usemtl {name}\n{FACE}")).concat();
    let scene = folder.load("model.obj", format!("{TRIANGLE}{faces}mtllib my town.mtl\n"), &[]).unwrap();

    let brick = material(&scene, "Old brick");
    let bottom_left = brick.base_color_texture.unwrap().transform.transform_point2(Vec2::Y);
    assert_eq!(
        (brick.base_color, brick.alpha, bottom_left),
        (Vec4::ONE, AlphaMode::Opaque, Vec2::new(0.5, 1.0))
    );
    let glass = material(&scene, "Glass");
    assert_eq!((glass.base_color, glass.alpha), (Vec4::new(0.5, 0.5, 0.5, 0.25), AlphaMode::Blend));
    assert_eq!(glass.emissive, Vec3::new(1.0, 2.0, 3.0));
    let leaf = material(&scene, "Leaf");
    assert_eq!(leaf.alpha, AlphaMode::Mask(0.5));
    let image = &scene.images[leaf.base_color_texture.unwrap().image as usize];
    assert_eq!(image.as_raw(), &[200, 0, 0, 0, 200, 0, 0, 255]);
    assert_eq!(scene.sources.len(), 4);

    survives_damage(&folder, "model.obj", "model.obj");
    survives_damage(&folder, "model.obj", "my town.mtl");
}

#[test]
fn what_is_missing_or_broken_costs_only_itself() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl Tôle\nKd 1 0 0\nmap_Kd lost.png\n");
    let text = format!("mtllib a.mtl b.mtl\n{ELL}v 1.#QNAN\nf 1 2 7\nf 1 2 99\nf 1 2\n");
    let (scene, warnings) = with_warnings(|| folder.load("model.obj", text, &[]).unwrap());
    assert_near(area_of(&scene, "Tôle"), 3.0);
    assert_eq!(material(&scene, "Tôle").base_color, Vec4::new(1.0, 0.0, 0.0, 1.0));
    let expected = ["line 11: a broken face is left out (and 2 more", "b.mtl", "lost.png"];
    assert!(
        warnings.len() == 3 && warnings.iter().zip(expected).all(|(it, part)| it.contains(part)),
        "{warnings:?}"
    );
}

#[test]
fn files_that_cannot_be_drawn_are_refused_with_the_cause() {
    let remote = format!("mtllib https://models.invalid/a.mtl\n{ELL}");
    let cases = [
        (&ELL[..22], "truncated"),
        (TRIANGLE, "no faces"),
        ("d\u{86}\u{3}\0\0.text", "not text"),
        (&remote, "nothing is downloaded"),
    ];
    for (text, cause) in cases {
        assert_refused(Folder::new().load("model.obj", text, &[]), &["model.obj", cause]);
    }
}
