//! The `noise` and `slope` models and plain shading, pixel by pixel against their formulas.

use crate::formulas::assert_follows_formulas;
use crate::scenes::*;
use crate::shapes::{blob, ground, hut, wall};
use crate::support::*;
use snowcity::glam::{Vec3, Vec4, vec2, vec3, vec4};
use snowcity::scene::{AlphaMode, Material, MaterialSnow, Primitive};
use snowcity::settings::Count;
use snowcity::{Camera, Image, Scene, Shading, Show, SnowModel};

/// Level tiles in rows of three, each of which fills its own part of [`tile_camera`]'s picture.
fn add_tile(scene: &mut Scene, primitive: Primitive, material: Material) {
    let number = scene.instances.len();
    let place = at((number % 3) as f32 * 4.2 - 4.2, 0.0, (number / 3) as f32 * 4.2 - 2.1);
    scene.add(primitive, material, place * turned(Vec3::Z, 8.0 * number as f32 - 20.0));
}

fn tile_camera() -> Camera {
    Camera::look_at([0.3, 9.0, 2.1], [0.0, 0.0, 0.0])
}

fn textured_tiles() -> Scene {
    let mut scene = empty(SnowModel::Noise);
    let uv1 = ground(2.0).uv0.iter().map(|uv| vec2(uv.y * 0.8 - 0.3, uv.x * 1.1 + 0.2)).collect();
    let two_sets = Primitive { uv1, ..ground(2.0) };
    let colors =
        vec![vec4(1.0, 0.4, 0.2, 1.0), vec4(0.2, 1.0, 0.6, 1.0), Vec4::ONE, vec4(0.4, 0.2, 1.0, 1.0)];
    let painted = Material { base_color_texture: scene.add_texture(speckles(1)), ..matte([0.9, 0.7, 0.8]) };
    let own_snow = MaterialSnow {
        amount: 1.0,
        color: Some(vec3(1.0, 0.6, 0.3)),
        control: Some(vec4(0.7, 1.4, 2.0, 0.1)),
        self_shadow: Some(0.9),
        noise_texture: image_file(speckles(2)),
        texture: image_file(speckles(3)),
    };
    let half_snow = MaterialSnow { amount: 0.5, ..Default::default() };
    add_tile(&mut scene, two_sets.clone(), painted.clone());
    add_tile(&mut scene, ground(2.0), painted.clone());
    add_tile(&mut scene, Primitive { colors, ..two_sets.clone() }, painted.clone());
    add_tile(&mut scene, two_sets.clone(), Material { snow: own_snow, ..painted.clone() });
    add_tile(&mut scene, two_sets.clone(), Material { snow: half_snow, ..painted.clone() });
    add_tile(&mut scene, two_sets, Material { alpha: AlphaMode::Mask(0.1), ..painted });
    let snow = &mut scene.settings.snow;
    (snow.noise_texture, snow.texture) = (image_file(speckles(4)), image_file(speckles(5)));
    snow.count = Count::Fixed(2.0);
    scene
}

#[test]
fn noise_follows_its_formula_with_textures_uv_sets_vertex_colors_and_overrides() {
    with_renderer(textured_tiles(), exact(shaded(Shading::Unlit)), |renderer| {
        assert_follows_formulas(renderer, &tile_camera(), 0.0, "default control");
        let snow = &mut renderer.settings_mut().snow;
        (snow.control, snow.color, snow.self_shadow) = (vec4(2.0, 0.5, 1.5, 0.5), vec3(0.6, 0.8, 1.0), 1.0);
        assert_follows_formulas(renderer, &tile_camera(), 0.0, "own control, colour and self-shadow");
        renderer.settings_mut().snow.noise_texture = image_file(speckles(6));
        assert_follows_formulas(renderer, &tile_camera(), 0.0, "another noise texture");
    });
}

#[test]
fn noise_cover_follows_count_pulse_and_direction() {
    let mut scene = yard(SnowModel::Noise);
    scene.settings.snow.noise_texture = image_file(speckles(4));
    scene.settings.snow.control = vec4(1.5, 0.8, 1.0, 0.3);
    with_renderer(scene, exact(showing(Show::Snow)), |renderer| {
        for (count, time) in
            [(Count::Fixed(0.0), 0.0), (Count::Fixed(2.0), 0.0), (Count::Pulse, 0.4), (Count::Pulse, 21.5)]
        {
            renderer.settings_mut().snow.count = count;
            assert_follows_formulas(renderer, &yard_camera(), time, &format!("{count:?} at {time} s"));
        }
        renderer.settings_mut().snow.direction = vec3(2.0, 1.5, 1.0);
        assert_follows_formulas(renderer, &yard_camera(), 0.5, "a tilted direction");
    });
}

#[test]
fn the_built_in_noise_gives_snow_in_patches() {
    let mut scene = empty(SnowModel::Noise);
    scene.add(ground(30.0), matte(GRASS), at(0.0, 0.0, 0.0));
    let camera = Camera::look_at([0.0, 30.0, 0.0], [0.0; 3]);
    let image = with_renderer(scene, exact(showing(Show::Snow)), |renderer| still(renderer, &camera));
    let cover = mean(image.pixels().map(|pixel| f64::from(pixel[0]) / 255.0));
    assert!((0.3..0.99).contains(&cover), "the mean cover is {cover}");
}

#[test]
fn slope_follows_its_formula_at_any_level_direction_and_thickness() {
    with_renderer(yard(SnowModel::Slope), exact(shaded(Shading::Lambert)), |renderer| {
        let cases = [
            (0.3, 0.1, Vec3::Y),
            (0.0, 1.0, Vec3::Y),
            (0.2, 2.0, vec3(1.0, 2.0, 0.5)),
            (0.85, 0.4, vec3(0.1, 3.0, 0.2)),
        ];
        for (level, thickness, direction) in cases {
            let snow = &mut renderer.settings_mut().snow;
            (snow.level, snow.thickness, snow.direction) = (level, thickness, direction);
            let what = format!("level {level}, thickness {thickness}, direction {direction}");
            assert_follows_formulas(renderer, &yard_camera(), 0.0, &what);
        }
        let light = &mut renderer.settings_mut().light;
        (light.sun, light.sun_color) = (vec3(-3.0, 1.0, 2.0), vec3(1.0, 0.6, 0.3));
        (light.ambient, light.background) = (vec3(0.05, 0.1, 0.3), vec3(0.4, 0.0, 0.1));
        let from_behind = Camera::look_at([-9.0, 4.0, -13.0], [0.0, 2.0, 0.0]);
        assert_follows_formulas(renderer, &from_behind, 0.0, "another light and camera");
    });
}

#[test]
fn slope_thickness_is_in_metres_at_any_scale_and_follows_the_material() {
    let mut scene = empty(SnowModel::Slope);
    (scene.settings.snow.thickness, scene.settings.snow.level) = (1.0, 0.4);
    for (x, scale, amount) in [(-7.5, 0.01, 1.0), (-2.5, 100.0, 1.0), (2.5, 1.0, 0.5), (7.5, 1.0, 0.0)] {
        let mut house = hut(1.0);
        house.positions.iter_mut().for_each(|position| *position /= scale);
        let material = Material { snow: MaterialSnow { amount, ..Default::default() }, ..matte(BRICK) };
        scene.add(house, material, at(x, 0.0, 0.0) * scaled(scale, scale, scale));
    }
    with_renderer(scene, exact(shaded(Shading::Lambert)), |renderer| {
        assert_follows_formulas(renderer, &Camera::look_at([0.2, 8.0, 14.0], [0.0, 2.0, 0.0]), 0.0, "huts");
    });
}

#[test]
fn normal_maps_bend_normals_and_slope_snow_with_and_without_tangents() {
    let mut scene = empty(SnowModel::Slope);
    (scene.settings.snow.level, scene.settings.snow.thickness) = (0.08, 0.0);
    let mut bumps: Image = speckles(7);
    bumps.pixels_mut().for_each(|texel| texel[2] = 220);
    let bumpy = Material { normal_texture: scene.add_texture(bumps), ..matte(BRICK) };
    let with_tangents = |tangent| Primitive { tangents: vec![tangent; 4], ..ground(2.0) };
    let mirrored_uv = ground(2.0).uv0.iter().map(|uv| vec2(1.0 - uv.x, uv.y)).collect();
    add_tile(&mut scene, ground(2.0), bumpy.clone());
    add_tile(&mut scene, with_tangents(vec4(1.0, 0.0, 0.0, 1.0)), bumpy.clone());
    add_tile(
        &mut scene,
        with_tangents(vec4(0.6, 0.0, 0.8, -1.0)),
        Material { normal_scale: 0.5, ..bumpy.clone() },
    );
    add_tile(&mut scene, Primitive { uv0: mirrored_uv, ..ground(2.0) }, bumpy);
    scene.place(0, at(0.0, 0.0, 2.1) * scaled(-1.0, 1.0, 1.0));
    scene.place(1, at(4.2, 0.0, 2.1) * turned(Vec3::Y, 90.0) * scaled(-1.0, 1.0, 1.0));
    with_renderer(scene, exact(showing(Show::Normal)), |renderer| {
        assert_follows_formulas(renderer, &tile_camera(), 0.0, "normals");
        renderer.set_options(exact(shaded(Shading::Lambert))).unwrap();
        assert_follows_formulas(renderer, &tile_camera(), 0.0, "snow and light");
    });
}

#[test]
fn normals_are_right_on_stretched_mirrored_flat_and_double_sided_surfaces() {
    let mut scene = yard(SnowModel::Slope);
    let sheet = Material { double_sided: true, ..matte(SLATE) };
    scene.add(wall(3.0, 3.0), sheet, at(-3.0, 0.0, 7.0) * turned(Vec3::Y, 160.0));
    scene.add(
        blob(2, |_| 1.0),
        matte(SLATE),
        at(4.0, 1.0, 7.0) * turned(Vec3::X, 30.0) * scaled(-2.0, 0.5, 1.0),
    );
    with_renderer(scene, exact(showing(Show::Normal)), |renderer| {
        assert_follows_formulas(renderer, &yard_camera(), 0.0, "the yard");
    });
}
