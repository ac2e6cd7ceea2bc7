//! Textures are wrapped and filtered as the Vulkan specification says, whatever their sizes.

use crate::formulas::{linear_from_srgb, srgb_from_linear};
use crate::scenes::*;
use crate::shapes::{ground, rectangle};
use crate::support::*;
use snowcity::glam::{Affine2, DVec2, DVec3, Vec2, Vec3, vec2};
use snowcity::scene::{AlphaMode, Material, MinFilter, Primitive, Texture, Wrap};
use snowcity::{Camera, Image, RenderOptions, Scene, Shading, SnowModel};

/// In pixels.
const PANEL_SIDE: u32 = 32;
/// Of 255. GPUs filter with weights of eight bits, which shows in a dark texel beside a bright one.
const TOLERANCE: f64 = 5.0;
const WHITE: [u8; 4] = [255; 4];

/// Squares side by side, each with a material of its own and texture coordinates from 0 to 1.
struct Panels {
    scene: Scene,
}

impl Panels {
    fn new() -> Self {
        let mut scene = empty(SnowModel::None);
        scene.settings.light.background = Vec3::ZERO;
        Self { scene }
    }

    /// A texture that a panel shows from the texel `corner` on, at `scale` texels a pixel.
    fn texture(&mut self, image: Image, corner: Vec2, scale: f32) -> Texture {
        let size = vec2(image.width() as f32, image.height() as f32);
        let transform =
            Affine2::from_scale_angle_translation(scale * PANEL_SIDE as f32 / size, 0.0, corner / size);
        Texture { transform, ..self.scene.add_texture(image).unwrap() }
    }

    fn add(&mut self, texture: Texture, alpha: AlphaMode) {
        let square = rectangle(Vec3::ZERO, Vec3::X / 2.0, Vec3::Y / 2.0);
        let material = Material { base_color_texture: Some(texture), alpha, ..Default::default() };
        self.scene.add(square, material, at(self.scene.materials.len() as f32, 0.0, 0.0));
    }

    fn render(&self) -> Image {
        let count = self.scene.materials.len() as u32;
        let middle = f64::from(count - 1) / 2.0;
        let camera = orthographic(Camera::look_at([middle, 0.0, 5.0], [middle, 0.0, 0.0]), 0.5);
        let options = RenderOptions { size: [count * PANEL_SIDE, PANEL_SIDE], ..shaded(Shading::Unlit) };
        with_renderer(self.scene.clone(), exact(options), |renderer| still(renderer, &camera))
    }

    /// `expected` gives linear light from a panel's texture, its image, and a pixel's texture coordinates.
    #[track_caller]
    fn assert_shows(&self, expected: impl Fn(&Texture, &Image, DVec2) -> DVec3) {
        let picture = self.render();
        for (x, y) in pixels(&picture) {
            let texture = self.scene.materials[(x / PANEL_SIDE) as usize].base_color_texture.unwrap();
            let in_panel = (vec2((x % PANEL_SIDE) as f32, y as f32) + 0.5) / PANEL_SIDE as f32;
            let uv = texture.transform.transform_point2(in_panel).as_dvec2();
            let right = srgb_from_linear(expected(&texture, &self.scene.images[texture.image as usize], uv));
            let actual = rgb(&picture, x, y);
            let is_right = actual.abs_diff_eq(right, TOLERANCE);
            assert!(is_right, "({x}, {y}) is {actual}, not {right}, for {texture:?}; {}", keep(&[&picture]));
        }
    }
}

fn noise(width: u32, height: u32) -> Image {
    let texel = |x, y| random(y * width + x).to_array().map(|share| (60.0 + 195.0 * share) as u8);
    Image::from_fn(width, height, |x, y| texel(x, y).into())
}

fn wrapped(index: f64, length: u32, wrap: Wrap) -> u32 {
    let length = f64::from(length);
    let in_two_copies = index.rem_euclid(2.0 * length);
    match wrap {
        Wrap::Repeat => index.rem_euclid(length) as u32,
        Wrap::Clamp => index.clamp(0.0, length - 1.0) as u32,
        Wrap::Mirror => in_two_copies.min(2.0 * length - 1.0 - in_two_copies) as u32,
    }
}

/// A texel of a mip level, as the mean of a block of the image. The block's side must divide the image's.
fn mip_texel(texture: &Texture, image: &Image, level: u32, index: DVec2) -> DVec3 {
    let left = wrapped(index.x, image.width() >> level, texture.wrap[0]) << level;
    let top = wrapped(index.y, image.height() >> level, texture.wrap[1]) << level;
    let side = 1 << level;
    let block = (0..side * side).map(|texel| rgb(image, left + texel % side, top + texel / side));
    block.map(|color| (color / 255.0).map(linear_from_srgb)).sum::<DVec3>() / f64::from(side * side)
}

fn in_texels(image: &Image, level: u32, uv: DVec2) -> DVec2 {
    uv * DVec2::new((image.width() >> level).into(), (image.height() >> level).into())
}

fn nearest(texture: &Texture, image: &Image, level: u32, uv: DVec2) -> DVec3 {
    mip_texel(texture, image, level, in_texels(image, level, uv).floor())
}

fn bilinear(texture: &Texture, image: &Image, level: u32, uv: DVec2) -> DVec3 {
    let position = in_texels(image, level, uv) - 0.5;
    let share = position - position.floor();
    let texel = |right, down| mip_texel(texture, image, level, position.floor() + DVec2::new(right, down));
    let row = |down| texel(0.0, down).lerp(texel(1.0, down), share.x);
    row(0.0).lerp(row(1.0), share.y)
}

const WRAPS: [[Wrap; 2]; 3] =
    [[Wrap::Repeat, Wrap::Clamp], [Wrap::Clamp, Wrap::Mirror], [Wrap::Mirror, Wrap::Repeat]];

#[test]
fn magnified_textures_have_no_seams_at_their_edges_or_inside() {
    let mut panels = Panels::new();
    for wrap in WRAPS {
        // The atlas cuts large textures at multiples of 512.
        let views = [(1, 1, -3.0), (3, 2, -3.0), (1030, 517, -3.0), (1030, 517, 510.0), (1030, 1027, 1023.0)];
        for (width, height, corner) in views {
            let texture = panels.texture(noise(width, height), Vec2::splat(corner), 0.3);
            panels.add(Texture { wrap, ..texture }, AlphaMode::Opaque);
        }
    }
    panels.assert_shows(|texture, image, uv| bilinear(texture, image, 0, uv));
}

#[test]
fn minified_textures_follow_their_filter_and_have_no_seams() {
    const LEVEL: f32 = 1.3;
    let mut panels = Panels::new();
    let filters = [
        MinFilter::Nearest,
        MinFilter::Linear,
        MinFilter::NearestMipmapNearest,
        MinFilter::LinearMipmapNearest,
        MinFilter::NearestMipmapLinear,
        MinFilter::LinearMipmapLinear,
    ];
    // The second view shows a cut through each of the first two levels, and an edge.
    for (width, corner) in [(24, vec2(-20.1, -20.1)), (1040, vec2(990.25, -20.1))] {
        let texture = panels.texture(noise(width, 40), corner, LEVEL.exp2());
        for wrap in WRAPS {
            for min_filter in filters {
                panels.add(Texture { wrap, min_filter, ..texture }, AlphaMode::Opaque);
            }
        }
    }
    panels.assert_shows(|texture, image, uv| {
        let nearest = |level| nearest(texture, image, level, uv);
        let bilinear = |level| bilinear(texture, image, level, uv);
        match texture.min_filter {
            MinFilter::Nearest => nearest(0),
            MinFilter::Linear => bilinear(0),
            MinFilter::NearestMipmapNearest => nearest(1),
            MinFilter::LinearMipmapNearest => bilinear(1),
            MinFilter::NearestMipmapLinear => nearest(1).lerp(nearest(2), LEVEL.fract().into()),
            MinFilter::LinearMipmapLinear => bilinear(1).lerp(bilinear(2), LEVEL.fract().into()),
        }
    });
}

#[test]
fn square_texels_stay_sharp_among_any_number_of_sizes() {
    let mut panels = Panels::new();
    for size in 1..=40 {
        let texture = panels.texture(noise(size, 3 * size + 1), Vec2::splat(-2.0), 0.25);
        panels.add(Texture { nearest: true, ..texture }, AlphaMode::Opaque);
    }
    panels.assert_shows(|texture, image, uv| nearest(texture, image, 0, uv));
}

#[test]
fn a_distant_chequer_of_any_size_is_half_the_light() {
    let mut panels = Panels::new();
    for (width, height, scale) in [(64, 64, 1e6), (75, 38, 20.0), (1026, 6, 9.0)] {
        let chequer = Image::from_fn(width, height, |x, y| [((x + y) % 2 * 255) as u8; 4].into());
        let texture = panels.texture(chequer, Vec2::ZERO, scale);
        panels.add(texture, AlphaMode::Opaque);
    }
    panels.assert_shows(|_, _, _| DVec3::splat(0.5));
}

fn fence(clear: [u8; 4]) -> Image {
    Image::from_fn(100, 60, |x, y| if x % 20 < 3 || y % 30 == 7 { WHITE } else { clear }.into())
}

#[test]
fn a_white_cut_out_is_white_at_its_edges_and_at_any_distance() {
    let mut panels = Panels::new();
    let scales = [0.23, 1.7, 7.3, 171.3];
    // A half-clear texel means its colour, so from close by that tints the edge, as glTF has it.
    for (clear, scales) in
        [([0, 0, 0, 0], &scales[..]), ([0, 0, 0, 4], &scales), ([255, 0, 0, 100], &scales[2..])]
    {
        for &scale in scales {
            let texture = panels.texture(fence(clear), Vec2::ZERO, scale);
            panels.add(texture, AlphaMode::Mask(0.5));
        }
    }
    let picture = panels.render();
    let drawn: Vec<_> = pixels(&picture).filter(|&(x, y)| rgb(&picture, x, y) != DVec3::ZERO).collect();
    assert!(drawn.len() > picture.pixels().len() / 10, "{}", keep(&[&picture]));
    assert!(drawn.iter().all(|&pixel| picture[pixel].0 == WHITE), "{}", keep(&[&picture]));
}

#[test]
fn the_colour_of_clear_texels_does_not_show_through_a_blended_surface() {
    let [over_black, over_white] = [[0, 0, 0, 0], [255, 255, 255, 0]].map(|clear| {
        let mut panels = Panels::new();
        for scale in [0.23, 1.7, 7.3, 171.3] {
            let texture = panels.texture(fence(clear), Vec2::ZERO, scale);
            panels.add(texture, AlphaMode::Blend);
        }
        panels.render()
    });
    assert!(over_white.pixels().any(|pixel| pixel.0 == WHITE));
    assert_same(&over_black, &over_white, "black and white clear texels");
}

#[test]
fn an_opaque_material_keeps_the_colour_under_zero_alpha() {
    let mut panels = Panels::new();
    let stripes =
        Image::from_fn(64, 64, |x, _| if x % 2 == 0 { [255, 0, 0, 255] } else { [0, 0, 255, 0] }.into());
    let texture = panels.texture(stripes, Vec2::ZERO, 8.0);
    panels.add(texture, AlphaMode::Opaque);
    panels.assert_shows(|_, _, _| DVec3::new(0.5, 0.0, 0.5));
}

/// A floor seen at a grazing angle has long footprints, and in the atlas green lies among red.
#[test]
fn no_angle_or_coordinate_reads_another_texture() {
    const GREEN: [u8; 4] = [0, 255, 0, 255];
    let mut scene = empty(SnowModel::None);
    scene.settings.light.background = Vec3::Y;
    for side in 1..40 {
        let base_color_texture = scene.add_texture(Image::from_pixel(side, side, [255, 0, 0, 255].into()));
        scene.add_mesh(ground(1.0), Material { base_color_texture, ..Default::default() });
    }
    let green = scene.add_texture(Image::from_pixel(21, 13, GREEN.into())).unwrap();
    for (lane, scale) in [1.0, 30.0, 1e4, 1e12, 1e38].into_iter().enumerate() {
        for (part, wrap) in WRAPS.into_iter().enumerate() {
            let transform = Affine2::from_scale(Vec2::splat(scale));
            let base_color_texture = Some(Texture { transform, wrap, ..green });
            let strip = rectangle(Vec3::ZERO, Vec3::X / 2.0, Vec3::NEG_Z * 100.0);
            let strip = Primitive { uv0: strip.uv0.iter().map(|&uv| uv * 20.0 - 10.0).collect(), ..strip };
            let material = Material { base_color_texture, ..Default::default() };
            scene.add(strip, material, at((3 * lane + part) as f32 - 7.0, 0.0, -100.0));
        }
    }
    let camera = Camera::look_at([0.0, 1.0, 0.0], [0.0, 0.0, -20.0]);
    let picture = with_renderer(scene, exact(shaded(Shading::Unlit)), |renderer| still(renderer, &camera));
    assert!(picture.pixels().all(|pixel| pixel.0 == GREEN), "{}", keep(&[&picture]));
}
