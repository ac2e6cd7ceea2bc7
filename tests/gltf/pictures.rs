//! Small files that other renderers got wrong, drawn under the validation layer by both rasterisers.

use crate::builder::*;
use crate::device::with_gpu;
use crate::mutation::mutated_file;
use crate::support::*;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};
use snowcity::glam::{DVec3, Vec3};
use snowcity::scene::{Image, Projection};
use snowcity::{Camera, Error, Gpu, Raster, RenderOptions, Renderer, Scene, Shading, Show, SnowModel};

const SIDE: u32 = 96;
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// Draws pictures with one rasteriser.
struct Studio<'a> {
    gpu: &'a Gpu,
    raster: Raster,
}

/// Runs `test` with each rasteriser, and fails on any message from the layer.
fn with_studio(test: impl Fn(Studio)) {
    with_gpu(|gpu| {
        for raster in [Raster::Compute, Raster::Hardware] {
            test(Studio { gpu, raster });
        }
    });
}

impl Studio<'_> {
    fn try_draw(
        &self,
        scene: Scene,
        camera: &Camera,
        shading: Shading,
        show: Show,
    ) -> snowcity::Result<Image> {
        let options = RenderOptions {
            size: [SIDE; 2],
            shading,
            show,
            raster: self.raster,
            samples: 1,
            ..RenderOptions::default()
        };
        Renderer::new(self.gpu, scene, options)?.render(camera, 0.0)
    }

    /// Unlit, with snow on what is within 66 degrees of level if `snowy`.
    fn draw(&self, mut scene: Scene, camera: &Camera, show: Show, snowy: bool) -> Image {
        let snow = &mut scene.settings.snow;
        (snow.model, snow.level, snow.thickness) =
            (if snowy { SnowModel::Slope } else { SnowModel::None }, 0.3, 0.0);
        self.try_draw(scene, camera, Shading::Unlit, show).unwrap()
    }
}

/// The pixel that shows `point`.
fn at(image: &Image, camera: &Camera, point: [f64; 3]) -> [u8; 4] {
    let seen = camera.rotation.inverse() * (DVec3::from(point) - camera.eye);
    let half_height = match camera.projection {
        Projection::Perspective { fov } => -seen.z * (fov.to_radians() / 2.0).tan(),
        Projection::Orthographic { half_height } => half_height,
    };
    let [x, y] =
        [seen.x, -seen.y].map(|offset| ((offset / half_height + 1.0) / 2.0 * f64::from(SIDE)) as u32);
    image[(x, y)].0
}

#[track_caller]
fn assert_normal(pixel: [u8; 4], expected: [f32; 3]) {
    let found = Vec3::from([0, 1, 2].map(|i| f32::from(pixel[i]) / 127.5 - 1.0));
    assert!(found.abs_diff_eq(Vec3::from(expected).normalize(), 0.02), "{found} is not along {expected:?}");
}

/// How many pixels differ by more than rounding.
fn differences(a: &Image, b: &Image) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 8)).count()
}

fn paint(file: &mut File, color: [u8; 4]) -> usize {
    let pbr = json!({ "baseColorFactor": color.map(|byte| byte / 255), "metallicFactor": 0 });
    file.add("materials", json!({ "pbrMetallicRoughness": pbr }))
}

/// A mesh of flat, convex faces with normals.
fn faces(file: &mut File, faces: &[Vec<Vec3>], color: [u8; 4]) -> usize {
    let (mut positions, mut normals) = (Vec::new(), Vec::new());
    for face in faces {
        let normal = (face[1] - face[0]).cross(face[2] - face[0]).normalize();
        for edge in face[1..].windows(2) {
            positions.extend([face[0], edge[0], edge[1]].map(|corner| corner.to_array()));
            normals.extend([normal.to_array(); 3]);
        }
    }
    let attributes = json!({ "POSITION": file.floats(&positions), "NORMAL": file.floats(&normals) });
    let material = paint(file, color);
    file.mesh(json!({ "attributes": attributes, "material": material }))
}

/// A red hut, 2 m wide and deep. Its ridge runs along Z at 2 m, and its eaves are at 1 m, times `stretch`.
fn hut(file: &mut File, stretch: f32) -> usize {
    let outline = [[-1., 0.], [1., 0.], [1., 1.], [0., 2.], [-1., 1.]];
    let [front, back] = [1.0, -1.0].map(|z| outline.map(|[x, y]| Vec3::new(x, y * stretch, z)));
    let mut all = vec![front.to_vec(), back.into_iter().rev().collect()];
    all.extend((0..5).map(|i| vec![front[i], back[i], back[(i + 1) % 5], front[(i + 1) % 5]]));
    faces(file, &all, RED)
}

fn square(file: &mut File, reach: f32, color: [u8; 4]) -> usize {
    let corners = [[-1., -1.], [-1., 1.], [1., 1.], [1., -1.]].map(|[x, z]| Vec3::new(x, 0.0, z) * reach);
    faces(file, &[corners.into()], color)
}

/// A hut on the ground, under a chain of nodes with these members, the innermost first.
fn hut_under(stretch: f32, chain: impl FnOnce(&mut File) -> Vec<Value>) -> Scene {
    let mut file = File::new();
    let (ground, hut) = (square(&mut file, 20.0, BLUE), hut(&mut file, stretch));
    let mut inner = ("mesh", json!(hut));
    for mut node in chain(&mut file) {
        node[inner.0] = inner.1;
        inner = ("children", json!([file.add("nodes", node)]));
    }
    file.root(json!({ inner.0: inner.1 }));
    file.root(json!({ "mesh": ground }));
    file.load()
}

#[test]
fn mirrored_huts_are_solid_and_snowy_in_every_pass() {
    let plain = hut_under(1.0, |_| vec![]);
    let mirrored = [
        hut_under(1.0, |_| vec![json!({ "scale": [-1, 1, 1] })]),
        hut_under(1.0, |_| vec![json!({ "scale": [1, 1, -1] }), json!({ "scale": [-1, 1, 1] })]),
        hut_under(1.0, |file| {
            let attributes = json!({ "SCALE": file.floats(&[[-1.0, 1.0, 1.0]]) });
            vec![json!({ "extensions": { "EXT_mesh_gpu_instancing": { "attributes": attributes } } })]
        }),
    ];
    let camera = Camera::look_at([3.0, 4.0, 4.0], [0.0, 1.0, 0.0]);
    with_studio(|studio| {
        // A low sun from behind and slanting snow put the hut's shadow and lee in view.
        let lit = |scene: &Scene| {
            let mut scene = scene.clone();
            scene.settings.light.sun = Vec3::new(-0.6, 0.5, 0.1);
            scene.settings.snow.direction = Vec3::new(0.0, 1.0, -0.6);
            (scene.settings.snow.depth, scene.settings.snow.fall) = (0.1, 0.0);
            studio.try_draw(scene, &camera, Shading::Full, Show::Color).unwrap()
        };
        let expected = lit(&plain);
        for scene in &mirrored {
            let normals = studio.draw(scene.clone(), &camera, Show::Normal, false);
            assert_normal(at(&normals, &camera, [0.5, 1.5, 0.0]), [1.0, 1.0, 0.0]);
            assert_normal(at(&normals, &camera, [0.0, 0.5, 1.0]), [0.0, 0.0, 1.0]);
            let colors = studio.draw(scene.clone(), &camera, Show::Color, true);
            assert_eq!(
                [[0.5, 1.5, 0.0], [0.0, 0.5, 1.0]].map(|point| at(&colors, &camera, point)),
                [[255; 4], RED]
            );
            let different = differences(&lit(scene), &expected);
            assert!(different < 50, "{different} pixels differ from the hut that is not mirrored");
        }
    });
}

#[test]
fn a_stretched_node_tilts_normals_as_stretched_vertices_do() {
    let huts = [hut_under(1.0, |_| vec![json!({ "scale": [1, 3, 1] })]), hut_under(3.0, |_| vec![])];
    let (camera, roof) = (Camera::look_at([8.0, 6.0, 3.0], [0.0, 3.0, 0.0]), [0.5, 4.5, 0.0]);
    with_studio(|studio| {
        for scene in &huts {
            let normals = studio.draw(scene.clone(), &camera, Show::Normal, false);
            assert_normal(at(&normals, &camera, roof), [0.949, 0.316, 0.0]);
            assert_eq!(at(&studio.draw(scene.clone(), &camera, Show::Color, true), &camera, roof), RED);
        }
    });
}

#[test]
fn a_cube_of_eight_vertices_without_normals_is_flat() {
    let mut file = File::new();
    let positions = file.floats(&std::array::from_fn::<_, 8, _>(|i| {
        [1, 2, 4].map(|bit| if i & bit == 0 { -1.0 } else { 1.0 })
    }));
    let quads = [[1, 3, 7, 5], [0, 4, 6, 2], [2, 6, 7, 3], [0, 1, 5, 4], [4, 5, 7, 6], [0, 2, 3, 1]];
    let indices = file.indices(quads.map(|[a, b, c, d]| [a, b, c, a, c, d]).as_flattened());
    let material = paint(&mut file, RED);
    file.draw(json!({ "attributes": { "POSITION": positions }, "indices": indices, "material": material }));
    let camera = Camera::look_at([2.5, 3.0, 3.0], [0.0; 3]);
    with_studio(|studio| {
        let normals = studio.draw(file.load(), &camera, Show::Normal, false);
        let colors = studio.draw(file.load(), &camera, Show::Color, true);
        // Near the corner where the three faces meet, smooth normals would be most wrong.
        for (axis, color) in [RED, [255; 4], RED].into_iter().enumerate() {
            let point = [0, 1, 2].map(|other| if other == axis { 1.0 } else { 0.8 });
            assert_normal(at(&normals, &camera, point), Vec3::AXES[axis].into());
            assert_eq!(at(&colors, &camera, point), color);
        }
    });
}

#[test]
fn a_georeferenced_scene_looks_as_it_would_at_zero() {
    let build = |at: DVec3| {
        let mut file = File::new();
        let meshes = [square(&mut file, 4.0, BLUE), square(&mut file, 1.0, RED), hut(&mut file, 1.0)];
        for (mesh, offset) in meshes.into_iter().zip([[0.0; 3], [2.3, 0.026, 0.0], [-1.1, 0.0, 0.0]]) {
            file.root(json!({ "mesh": mesh, "translation": (at + DVec3::from(offset)).to_array() }));
        }
        let camera = Camera::look_at(at + DVec3::new(3.0, 4.0, 6.0), at);
        let lens = file.add("cameras", json!({ "type": "perspective", "perspective": { "yfov": 1.0 } }));
        file.root(json!({ "camera": lens, "translation": camera.eye.to_array(), "rotation": camera.rotation.to_array() }));
        file.load()
    };
    with_studio(|studio| {
        let draw = |scene: &Scene| studio.draw(scene.clone(), &scene.cameras[0], Show::Color, false);
        let near = build(DVec3::ZERO);
        let expected = draw(&near);
        for step in 0..100 {
            let point = [1.5 + 0.17 * f64::from(step % 10), 0.026, -0.8 + 0.17 * f64::from(step / 10)];
            assert_eq!(at(&expected, &near.cameras[0], point), RED);
        }
        for far in [[6_543_210.125, 0.0, -3_456_789.47], [-11e6, 12e6, 11.5e6]] {
            assert!(differences(&draw(&build(far.into())), &expected) <= 2);
        }
    });
}

/// Checks that a scene like [`File::textured`] shows a red and blue image from left to right.
fn assert_red_then_blue(scene: &Scene) {
    let camera = Camera::look_at([0.5, 0.5, 1.5], [0.5, 0.5, 0.0]);
    with_studio(|studio| {
        let image = studio.draw(scene.clone(), &camera, Show::Color, false);
        assert_eq!([0.25, 0.75].map(|x| at(&image, &camera, [x, 0.1, 0.0])), [RED, BLUE]);
    });
}

#[test]
fn a_texture_on_a_missing_uv_set_is_drawn_with_set_0() {
    let mut file = File::textured(&png(&[RED, RED, BLUE, BLUE]));
    file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = json!(1);
    assert_red_then_blue(&file.load());
}

#[test]
fn an_image_with_an_escaped_name_is_drawn() {
    let mut file = File::textured(&[]);
    file.json["images"] = json!([{ "uri": "%E9%9B%AA%20map.png" }]);
    assert_red_then_blue(&load_with(&file.glb(), &[("雪 map.png", &png(&[RED, RED, BLUE, BLUE]))]).unwrap());
}

#[test]
fn mutated_files_that_load_are_drawn_without_a_layer_message() {
    with_studio(|studio| {
        let draw = |file: File| {
            if let Ok(scene) = load_with(&file.glb(), &[]) {
                let camera = scene.camera(None).unwrap();
                let drawn = studio.try_draw(scene, &camera, Shading::Full, Show::Color);
                assert!(matches!(drawn, Ok(_) | Err(Error::Input(_))), "{:?}", drawn.err());
            }
            Ok(())
        };
        TestRunner::new(seeded(20)).run(&mutated_file(), draw).unwrap();
    });
}
