//! The documented formulas of the classic snow models and of plain shading, evaluated on the CPU.

use crate::ray_caster::{Hit, Ray, Triangle, cast, triangles};
use crate::support::{keep, pixels, rgb};
use snowcity::glam::{DVec2, DVec3, DVec4, Vec2, Vec3Swizzles, Vec4, Vec4Swizzles};
use snowcity::scene::{AlphaMode, Texture};
use snowcity::settings::Count;
use snowcity::{Camera, Image, Light, RenderOptions, Renderer, Scene, Shading, Show, Snow, SnowModel};

/// Of 255.
const TOLERANCE: f64 = 2.5;
/// In pixels. Rasterisers snap vertices, so an edge this close to a pixel's centre may fall either way.
const SLACK: f64 = 1.0 / 32.0;
/// Drivers filter textures with eight bits, and the snow formulas magnify the difference.
const FILTER_ERROR: f64 = 2.0 / 255.0;

pub fn linear_from_srgb(value: f64) -> f64 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// From 0 to 255.
pub fn srgb_from_linear(color: DVec3) -> DVec3 {
    let encode = |it: f64| if it <= 0.003_130_8 { it * 12.92 } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 };
    color.clamp(DVec3::ZERO, DVec3::ONE).map(encode) * 255.0
}

/// Bilinear and repeating.
fn sample(image: &Image, uv: DVec2, is_srgb: bool) -> DVec4 {
    let size = DVec2::new(image.width().into(), image.height().into());
    let place = uv * size - 0.5;
    let texel = |right: f64, down: f64| {
        let at = (place.floor() + DVec2::new(right, down)).rem_euclid(size);
        let value = DVec4::from(image[(at.x as u32, at.y as u32)].0.map(f64::from)) / 255.0;
        if is_srgb { value.xyz().map(linear_from_srgb).extend(value.w) } else { value }
    };
    let share = place - place.floor();
    let row = |down| texel(0.0, down).lerp(texel(1.0, down), share.x);
    row(0.0).lerp(row(1.0), share.y)
}

fn uv(hit: &Hit, set: &[Vec2]) -> Option<DVec2> {
    hit.attribute(set, |uv| uv.as_dvec2().extend(0.0).extend(0.0)).map(DVec4::xy)
}

struct Surface {
    albedo: DVec3,
    alpha: f64,
    normal: DVec3,
    cover: f64,
}

struct Reference<'a> {
    scene: &'a Scene,
    options: &'a RenderOptions,
    triangles: &'a [Triangle<'a>],
    snow: &'a Snow,
    light: &'a Light,
    time: f64,
    /// Added to the red and green of noise and normal maps.
    filter_error: DVec2,
}

impl Reference<'_> {
    fn read(&self, texture: Option<Texture>, uv: Option<DVec2>, is_srgb: bool) -> Option<DVec4> {
        Some(sample(&self.scene.images[texture?.image as usize], uv?, is_srgb))
    }

    fn normal(&self, hit: &Hit) -> DVec3 {
        let Triangle { primitive, material, world_from_mesh, indices, corners: [a, b, c], .. } =
            *hit.triangle;
        let (normal, side) =
            (hit.blend(hit.triangle.normals).normalize(), if hit.is_front { 1.0 } else { -1.0 });
        let Some(texel) = self.read(material.normal_texture, uv(hit, &primitive.uv0), false) else {
            return normal * side;
        };
        let (right, handedness) = match hit.attribute(&primitive.tangents, Vec4::as_dvec4) {
            Some(it) => (world_from_mesh * it.xyz(), it.w * world_from_mesh.determinant().signum()),
            None => {
                let [to_b, to_c] =
                    [1, 2].map(|it| (primitive.uv0[indices[it]] - primitive.uv0[indices[0]]).as_dvec2());
                let area = to_b.perp_dot(to_c);
                // A normal map's green points up the image, where v falls.
                (((b - a) * to_c.y - (c - a) * to_b.y) / area, -area.signum())
            }
        };
        let (right, bent) = (
            right.reject_from(normal).normalize(),
            (texel.xyz() + self.filter_error.extend(0.0)) * 2.0 - 1.0,
        );
        let aside = right * bent.x + normal.cross(right) * handedness * bent.y;
        (aside * f64::from(material.normal_scale) + normal * bent.z).normalize() * side
    }

    fn surface(&self, hit: &Hit) -> Surface {
        let (Triangle { primitive, material, .. }, snow) = (hit.triangle, self.snow);
        let own = &material.snow;
        let texel = self.read(material.base_color_texture, uv(hit, &primitive.uv0), true);
        let tint = hit.attribute(&primitive.colors, Vec4::as_dvec4);
        let (factor, paint) =
            (material.base_color.as_dvec4(), [texel, tint].iter().flatten().product::<DVec4>());
        let (base, normal) = (factor * paint, self.normal(hit));
        let (direction, color) =
            (snow.direction.as_dvec3().normalize(), own.color.unwrap_or(snow.color).as_dvec3());
        let (cover, albedo) = match snow.model {
            SnowModel::None => (0.0, base.xyz()),
            SnowModel::Slope => {
                let is_snowy = normal.dot(direction) > 1.0 - 2.0 * f64::from(snow.level);
                let cover = f64::from(is_snowy) * f64::from(own.amount);
                (cover, base.xyz().lerp(color, cover))
            }
            SnowModel::Noise => {
                let control = own.control.unwrap_or(snow.control).as_dvec4();
                let own_uv1 = uv(hit, &primitive.uv1);
                let uv1 = own_uv1.unwrap_or(hit.blend(hit.triangle.corners).xz() / 32.0);
                let noise = own.noise_texture.as_ref().or(snow.noise_texture.as_ref()).expect("known noise");
                let [red, green] = [0, 1]
                    .map(|it| sample(&noise.pixels, uv1 * control[it], false)[it] + self.filter_error[it]);
                let n = red * green;
                let up =
                    DVec3::from(hit.triangle.normals.map(|it| it.dot(direction).max(0.0))).dot(hit.weights);
                let count = match snow.count {
                    Count::Fixed(count) => f64::from(count),
                    Count::Pulse => 30.0 * (0.15 * self.time).sin().abs(),
                };
                let cover = ((n * up * count - control.w) / (1.0 - control.w)).clamp(0.0, 1.0)
                    * f64::from(own.amount);
                let texture = own.texture.as_ref().or(snow.texture.as_ref());
                let grain = texture.map_or(DVec3::ONE, |it| sample(&it.pixels, uv1 * control.z, true).xyz());
                let baked = self
                    .read(material.base_color_texture, own_uv1, true)
                    .filter(|_| material.alpha == AlphaMode::Opaque);
                let strength = f64::from(own.self_shadow.unwrap_or(snow.self_shadow));
                let shadow = baked.map_or(1.0, |it| 1.0 + (it.w - 1.0) * strength);
                (cover, factor.xyz() * paint.xyz().lerp(color * grain, cover) * shadow)
            }
            SnowModel::Natural => panic!("natural snow has no formula"),
        };
        Surface { albedo, alpha: base.w, normal, cover }
    }

    fn lit(&self, surface: &Surface) -> DVec3 {
        let Light { sun, sun_color, ambient, .. } = *self.light;
        let facing = surface.normal.dot(sun.as_dvec3().normalize()).max(0.0);
        match self.options.shading {
            Shading::Unlit => surface.albedo,
            Shading::Lambert => surface.albedo * (ambient.as_dvec3() + sun_color.as_dvec3() * facing),
            Shading::Full => panic!("full shading has no formula"),
        }
    }

    /// From 0 to 255.
    fn pixel(&self, camera: &Camera, place: DVec2) -> DVec3 {
        let hits = cast(self.triangles, &Ray::through(camera, self.options.size, place));
        let layers: Vec<_> = hits
            .iter()
            .map(|hit| (hit.triangle.material.alpha, self.surface(hit)))
            .filter(|(mode, it)| !matches!(mode, AlphaMode::Mask(cutoff) if it.alpha + self.filter_error.x < f64::from(*cutoff)))
            .collect();
        let nearest = layers.first().map(|(_, surface)| surface);
        let over = |behind: DVec3, (mode, surface): &(AlphaMode, Surface)| {
            behind.lerp(self.lit(surface), if *mode == AlphaMode::Blend { surface.alpha } else { 1.0 })
        };
        match self.options.show {
            Show::Snow => nearest.map_or(DVec3::ZERO, |it| DVec3::splat(it.cover * 255.0)),
            Show::Normal => nearest.map_or(DVec3::ZERO, |it| (it.normal * 0.5 + 0.5) * 255.0),
            _ => srgb_from_linear(layers.iter().rev().fold(self.light.background.as_dvec3(), over)),
        }
    }
}

/// Renders a still, checks every pixel of it against the formulas, and returns it.
#[track_caller]
pub fn assert_follows_formulas(renderer: &mut Renderer, camera: &Camera, time: f64, what: &str) -> Image {
    let image = renderer.render(camera, time).unwrap();
    let (scene, options) = (renderer.scene(), renderer.options());
    assert_eq!(<[u32; 2]>::from(image.dimensions()), options.size);
    let (snow, light) = &scene.settings.at(time);
    let triangles = &triangles(scene, snow);
    let expected = |x: u32, y: u32, error: DVec2| {
        let reference =
            Reference { scene, options, triangles, snow, light, time, filter_error: error * FILTER_ERROR };
        reference.pixel(camera, DVec2::new(x.into(), y.into()) + 0.5 + error * SLACK)
    };
    // A pixel is right if it lies among the colours that small errors lead to.
    let is_wrong = |&(x, y): &(u32, u32)| {
        let (actual, mut low, mut high) = (rgb(&image, x, y), DVec3::MAX, DVec3::MIN);
        let around = (0..8).map(|step| DVec2::from_angle(f64::from(step) * std::f64::consts::FRAC_PI_4));
        ![DVec2::ZERO].into_iter().chain(around).any(|error| {
            let color = expected(x, y, error);
            (low, high) = (low.min(color), high.max(color));
            actual.abs_diff_eq(actual.clamp(low, high), TOLERANCE)
        })
    };
    let wrong: Vec<_> = pixels(&image).filter(is_wrong).collect();
    if let Some(&(x, y)) = wrong.get(wrong.len() / 2) {
        let right = Image::from_fn(image.width(), image.height(), |x, y| {
            expected(x, y, DVec2::ZERO).round().extend(255.0).to_array().map(|it| it as u8).into()
        });
        let (count, ours, theirs) = (wrong.len(), rgb(&image, x, y), rgb(&right, x, y));
        panic!(
            "{what}: {count} pixels are wrong; ({x}, {y}) is {ours}, not {theirs}; {}",
            keep(&[&image, &right])
        );
    }
    image
}
