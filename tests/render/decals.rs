//! Of faces in one plane, the one that is like a decal wins in every pixel.

use crate::scenes::*;
use crate::shapes::{cuboid, ground, hut, inside_out, join, rectangle, transformed};
use crate::support::*;
use snowcity::glam::{Affine3, Vec3, vec3};
use snowcity::scene::{Material, Primitive};
use snowcity::{Camera, Image, RenderOptions, Scene, Shading, SnowModel};

const GREY: [f32; 3] = [0.2; 3];
const YELLOW: [f32; 3] = [1.0, 1.0, 0.0];
const BLUE: [f32; 3] = [0.0, 0.0, 1.0];

/// A model, and where it lies on the base.
#[derive(Clone)]
struct Part {
    shape: Primitive,
    material: Material,
    placement: Affine3,
}

fn part(shape: Primitive, color: [f32; 3], placement: Affine3) -> Part {
    Part { shape, material: matte(color), placement }
}

/// A level rectangle of `cells` by `cells` separate pieces. Many make small triangles, and one makes large ones.
fn patch(width: f32, length: f32, cells: u32) -> Primitive {
    let half_cell = vec3(width, 0.0, length) / (2 * cells) as f32;
    join((0..cells * cells).map(|cell| {
        let steps =
            vec3((2 * (cell % cells) + 1) as f32, 0.0, (2 * (cell / cells) + 1) as f32) - cells as f32;
        let mut piece = rectangle(Vec3::ZERO, Vec3::X, Vec3::NEG_Z);
        piece.positions.iter_mut().for_each(|corner| *corner = (*corner + steps) * half_cell);
        piece
    }))
}

fn as_instances(parts: &[Part], placement: Affine3) -> Scene {
    let mut scene = empty(SnowModel::None);
    for part in parts {
        scene.add(part.shape.clone(), part.material.clone(), placement * part.placement);
    }
    scene
}

fn as_one_mesh(parts: &[Part], placement: Affine3) -> Scene {
    let mut scene = empty(SnowModel::None);
    scene.meshes.push(Default::default());
    for (part, material) in parts.iter().zip(0..) {
        let shape = transformed(part.shape.clone(), placement * part.placement);
        scene.meshes[0].primitives.push(Primitive { material, ..shape });
        scene.materials.push(part.material.clone());
    }
    scene.place(0, Affine3::IDENTITY);
    scene
}

/// From close, grazing, far and parallel, toward the origin of the base.
fn cameras(placement: Affine3) -> Vec<Camera> {
    let from = |eye: [f32; 3]| {
        Camera::look_at(placement.transform_point3(eye.into()).as_dvec3(), placement.translation.as_dvec3())
    };
    vec![
        from([6.0, 8.0, 14.0]),
        from([0.3, 1.2, 1.0]),
        from([-3.0, 0.8, 25.0]),
        from([20.0, 70.0, -60.0]),
        with_lens(from([300.0, 500.0, 800.0]), 1.5),
        orthographic(from([40.0, 30.0, 10.0]), 12.0),
    ]
}

fn pictures(scene: Scene, cameras: &[Camera]) -> Vec<Image> {
    with_renderer(scene, exact(shaded(Shading::Unlit)), |renderer| {
        let mut images = Vec::new();
        for raster in RASTERISERS {
            change_options(renderer, |options| options.raster = raster);
            images.extend(cameras.iter().map(|camera| still(renderer, camera)));
        }
        images
    })
}

/// The pixels of the last part in `image` that are missing, of those that it has when it is alone.
fn missing_pixels(image: &Image, alone: &Image) -> usize {
    let is_yellow = |image: &Image, at: (u32, u32)| image[at].0 == [255, 255, 0, 255];
    pixels(alone).filter(|&at| is_yellow(alone, at) && !is_yellow(image, at)).count()
}

/// The yellow parts must look as they do without the others, as instances and within one mesh.
#[track_caller]
fn assert_yellow_wins(parts: &[Part], placement: Affine3, what: &str) {
    let mut yellow = parts.to_vec();
    yellow.retain(|part| part.material.base_color.truncate() == Vec3::from(YELLOW));
    let cameras = cameras(placement);
    for (build, form) in
        [(as_instances as fn(&[Part], Affine3) -> Scene, "instances"), (as_one_mesh, "one mesh")]
    {
        let alone = pictures(build(&yellow, placement), &cameras);
        for (view, (image, alone)) in
            pictures(build(parts, placement), &cameras).iter().zip(&alone).enumerate()
        {
            assert!(missing_pixels(&Image::new(160, 120), alone) > 0, "{what}: view {view} shows no decal");
            let missing = missing_pixels(image, alone);
            assert!(
                missing == 0,
                "{what} as {form}, view {view}: {missing} pixels; {}",
                keep(&[image, alone])
            );
        }
    }
}

fn sloped() -> Affine3 {
    at(31.7, 5.3, -12.9) * turned(vec3(1.0, 0.4, 0.3), 33.0)
}

#[test]
fn a_road_wins_over_the_ground_whichever_comes_first() {
    let base = part(ground(30.0), GREY, Affine3::IDENTITY);
    let road = |cells| part(patch(2.0, 18.0, cells), YELLOW, turned(Vec3::Y, 10.0));
    assert_yellow_wins(&[base.clone(), road(1)], Affine3::IDENTITY, "level");
    assert_yellow_wins(&[road(24), base.clone()], sloped(), "sloped, with small triangles");
    assert_yellow_wins(
        &[road(1), part(patch(60.0, 60.0, 60), GREY, Affine3::IDENTITY)],
        sloped(),
        "on fine ground",
    );
    let lifted = Part { placement: at(0.0, 0.001, 0.0), ..road(1) };
    assert_yellow_wins(&[lifted, base], Affine3::IDENTITY, "a millimetre above");
}

#[test]
fn a_poster_wins_over_a_wall() {
    let wall = part(cuboid([-8.0, -3.0, -6.0], [8.0, 0.0, 6.0]), GREY, Affine3::IDENTITY);
    let poster = part(ground(0.5), YELLOW, scaled(3.0, 1.0, 4.0));
    let upright = at(5.0, 6.0, 2.0) * turned(Vec3::Y, 25.0) * turned(Vec3::X, 90.0);
    assert_yellow_wins(&[poster.clone(), wall.clone()], upright, "a poster");
    let reversed = Part {
        shape: inside_out(poster.shape),
        material: Material { double_sided: true, ..poster.material },
        ..poster
    };
    assert_yellow_wins(&[reversed, wall], upright, "a double-sided poster that faces the wall");
}

#[test]
fn a_marking_wins_over_a_road_that_wins_over_the_ground() {
    let base = part(ground(30.0), GREY, Affine3::IDENTITY);
    let road = part(patch(6.0, 50.0, 1), BLUE, turned(Vec3::Y, 5.0));
    let marking = part(patch(1.0, 9.0, 1), YELLOW, turned(Vec3::Y, 7.0));
    assert_yellow_wins(&[marking, road, base], sloped(), "three layers");
}

#[test]
fn a_long_road_wins_over_smaller_tiles() {
    let road = part(patch(3.0, 200.0, 1), YELLOW, Affine3::IDENTITY);
    let tiles = (-2..=2).map(|step| part(ground(9.9), GREY, at(0.0, 0.0, 20.0 * step as f32)));
    assert_yellow_wins(&[vec![road], tiles.collect()].concat(), sloped(), "tiles");
}

#[test]
fn of_equal_faces_the_later_wins() {
    let slab = |color, x| part(ground(5.0), color, at(x, 0.0, 0.0) * turned(Vec3::Y, x));
    assert_yellow_wins(&[slab(GREY, 3.0), slab(YELLOW, 0.0)], sloped(), "slabs");
}

#[test]
fn a_chain_of_overlapping_pieces_never_runs_out_of_layers() {
    // Each piece overlaps the next by half of its length, and the overlaps are seen from straight above.
    let color = |step: i32| if step % 2 == 0 { YELLOW } else { BLUE };
    let piece =
        |step: i32| part(patch(4.0, 2.0, 1), color(step), at(0.01 * step as f32, 0.0, (step - 20) as f32));
    let parts: Vec<_> = (0..40).map(piece).collect();
    let placed = |point: Vec3| sloped().transform_point3(point).as_dvec3();
    let camera = orthographic(Camera::look_at(placed(vec3(0.0, 50.0, 1.0)), placed(Vec3::ZERO)), 22.0);
    for scene in [as_instances(&parts, sloped()), as_one_mesh(&parts, sloped())] {
        let options = RenderOptions { size: [400, 400], ..shaded(Shading::Unlit) };
        let image = with_renderer(scene, options, |renderer| still(renderer, &camera));
        for overlap in -20..19 {
            let point = |index: i32| {
                vec3(0.3 * (index % 9 - 4) as f32, 0.0, overlap as f32 + 0.3 + 0.2 * (index / 9) as f32)
            };
            let colors: Vec<_> = (0..27).map(|index| rgb_at(&camera, &image, placed(point(index)))).collect();
            assert!(colors.iter().all(|color| *color == colors[0]), "overlap {overlap}; {}", keep(&[&image]));
        }
    }
}

#[test]
fn a_decal_does_not_show_through_what_lies_just_above_it() {
    let base = part(ground(30.0), GREY, Affine3::IDENTITY);
    let road = part(patch(6.0, 18.0, 1), BLUE, Affine3::IDENTITY);
    let plate = part(patch(9.0, 9.0, 1), YELLOW, at(0.0, 0.02, 0.0));
    assert_yellow_wins(&[plate, road, base], sloped(), "a plate 2 cm above");
}

#[test]
fn decals_win_on_impostors_and_as_impostors() {
    let sign = transformed(rectangle(Vec3::ZERO, Vec3::X * 1.5, Vec3::Y), at(0.0, 1.5, 2.0));
    let mut signs = as_one_mesh(
        &[part(hut(1.0), GREY, Affine3::IDENTITY), part(sign, YELLOW, Affine3::IDENTITY)],
        Affine3::IDENTITY,
    );
    signs.instances.clear();
    let mut dashes = empty(SnowModel::None);
    dashes.add_mesh(patch(2.0, 4.0, 1), matte(YELLOW));
    for mut scene in [signs, dashes] {
        (0..100).for_each(|number| {
            scene.place(0, at(9.0 * (number % 10 - 5) as f32, 0.0, 9.0 * (number / 10 - 5) as f32))
        });
        scene.add(ground(100.0), matte(GREY), Affine3::IDENTITY);
        let camera = Camera::look_at([10.0, 90.0, 110.0], [0.0; 3]);
        with_renderer(scene, RenderOptions { size: [400, 300], ..shaded(Shading::Unlit) }, |renderer| {
            let count_yellow = |image: &Image| missing_pixels(&Image::new(400, 300), image) as f64;
            let baked = count_yellow(&still(renderer, &camera));
            assert_eq!(renderer.take_reports().last().unwrap().counts.impostors, 100);
            change_options(renderer, |options| *options = exact(options.clone()));
            let full = count_yellow(&still(renderer, &camera));
            assert!(full > 500.0 && (baked / full - 1.0).abs() < 0.15, "{baked} pixels, not {full}");
        });
    }
}

#[test]
fn heaps_of_copies_slivers_and_flattened_instances_give_one_picture() {
    // Corners on a coarse lattice make many triangles coplanar, equal or without area.
    let corner = |seed: u32| (random(seed).truncate() * vec3(6.0, 2.0, 6.0)).floor();
    let mut scene = empty(SnowModel::Natural);
    for (number, size) in (0..).zip([1.0, 1.0, 1e-12, 1e3]) {
        let positions = (0..600).map(|index| corner(600 * number + index) * size).collect();
        let heap = Primitive { positions, indices: (0..600).collect(), ..Default::default() };
        let color = random(number).truncate().into();
        let mesh = scene.add_mesh(heap, Material { double_sided: number % 2 == 0, ..matte(color) });
        for copy in 0..30 {
            let scale = corner(copy) - vec3(1.0, 0.0, 1.0);
            scene.place(mesh, at(0.0, 0.0, -size) * Affine3::from_scale(scale));
        }
    }
    let camera = Camera::look_at([9.0, 8.0, 14.0], [0.0; 3]);
    let options = RenderOptions { size: [40, 30], ..shaded(Shading::Unlit) };
    let [first, second] = [scene.clone(), scene]
        .map(|scene| with_renderer(scene, options.clone(), |renderer| still(renderer, &camera)));
    assert_same(&first, &second, "two loads of one scene");
}
