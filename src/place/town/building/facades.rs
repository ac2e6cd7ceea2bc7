//! Paints the textures of walls with windows and doors. A real town has millions of windows, and in a texture
//! they cost no triangles.

use crate::city::models::Substance;
use crate::city::random::Random;
use crate::formats::srgb::{to_byte, to_texel};
use crate::scene::{Image, Material, Scene, Texture, Wrap};
use glam::{Affine2, Vec2, Vec3, vec3};
use rayon::prelude::*;
use std::sync::Arc;

/// A texture is this many bays wide and storeys high. Its lowest row is the ground floor.
pub const BAYS: usize = 8;
pub const STOREYS: usize = 8;
/// Only the lights need so many bays to look random. The other textures repeat after this many.
const PAINTED_BAYS: usize = 4;
/// Across a bay or up a storey.
const COLOR_TEXELS: usize = 96;
const OTHER_TEXELS: usize = 48;
/// Plaster is darker than white, so that frames can be lighter than it.
pub const PLASTER_BRIGHTNESS: f32 = 0.8;

/// The share of windows with a light behind them.
const LIT_ROOMS: f32 = 0.3;
const LIT_SHOPS: f32 = 0.7;
const ROOM_LIGHTS: [Vec3; 4] =
    [vec3(1.0, 0.5, 0.16), vec3(1.0, 0.6, 0.26), vec3(0.9, 0.38, 0.1), vec3(0.85, 0.7, 0.5)];
const OFFICE_LIGHT: Vec3 = vec3(0.6, 0.6, 0.52);
const GLASS: Vec3 = vec3(0.035, 0.055, 0.095);
const DOORS: [Vec3; 3] = [vec3(0.12, 0.06, 0.035), vec3(0.04, 0.09, 0.08), vec3(0.05, 0.06, 0.11)];
const SIGNS: [Vec3; 4] =
    [vec3(0.3, 0.04, 0.04), vec3(0.03, 0.12, 0.1), vec3(0.04, 0.07, 0.2), vec3(0.05, 0.05, 0.05)];
const SHUTTER: Vec3 = vec3(0.13, 0.24, 0.24);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Facade {
    Flats,
    /// Flats over shops.
    Shops,
    House,
    Office,
    Hall,
    Church,
}

impl Facade {
    pub const ALL: [Self; 6] =
        [Self::Flats, Self::Shops, Self::House, Self::Office, Self::Hall, Self::Church];

    /// In metres.
    pub fn bay_width(self) -> f64 {
        match self {
            Self::Flats | Self::Shops | Self::Office => 2.9,
            Self::House => 3.2,
            Self::Hall | Self::Church => 4.5,
        }
    }

    /// Its rows of windows, on a wall that is as high as so many usual `storeys`.
    pub fn storeys(self, storeys: usize) -> usize {
        match self {
            Self::Hall => storeys.div_ceil(2),
            Self::Church => storeys.div_ceil(4),
            _ => storeys,
        }
    }

    fn paint(self, cell: &mut Cell) {
        let is_ground_floor = cell.storey == 0;
        let has_door = is_ground_floor && cell.bay % PAINTED_BAYS == 1;
        if is_ground_floor {
            cell.fill([0.0, 0.0, 1.0, 0.16], plaster(0.45));
        }
        if !is_ground_floor && matches!(self, Self::Flats | Self::Shops) {
            // A string course under the sills, and its shadow.
            cell.fill([0.0, 0.19, 1.0, 0.215], plaster(0.7));
            cell.fill([0.0, 0.215, 1.0, 0.25], plaster(1.15));
        }
        match self {
            Self::Office => cell.ribbon_window(is_ground_floor),
            Self::Hall if has_door => cell.door(0.3, 0.68),
            Self::Hall => cell.window([0.2, 0.58, 0.8, 0.8], 4, 0.1),
            Self::Church if has_door => cell.door(0.2, 0.42),
            Self::Church => cell.arched_window(),
            _ if has_door => cell.door(0.19, 0.76),
            Self::Shops if is_ground_floor => cell.shop(),
            Self::House => {
                cell.shutters([0.34, 0.32, 0.66, 0.76]);
                cell.window([0.34, 0.32, 0.66, 0.76], 2, LIT_ROOMS);
            }
            Self::Flats | Self::Shops => cell.window([0.28, 0.28, 0.72, 0.8], 2, LIT_ROOMS),
        }
        if is_ground_floor && matches!(self, Self::Flats | Self::Shops) {
            cell.fill([0.0, 0.93, 1.0, 0.96], plaster(0.55));
            cell.fill([0.0, 0.96, 1.0, 1.0], plaster(1.15));
        }
    }

    /// Its colours, its roughness and its light. The same strokes paint each.
    fn images(self) -> [Image; 3] {
        let color: fn(&Coat) -> [u8; 4] = |coat| to_texel(coat.color.extend(1.0));
        let roughness: fn(&Coat) -> [u8; 4] = |coat| [0, to_byte(coat.roughness), 0, u8::MAX];
        let light: fn(&Coat) -> [u8; 4] = |coat| to_texel(coat.light.extend(1.0));
        let layers = [
            (color, COLOR_TEXELS, PAINTED_BAYS),
            (roughness, OTHER_TEXELS, PAINTED_BAYS),
            (light, OTHER_TEXELS, BAYS),
        ];
        layers.map(|(texel_of, size, bays)| {
            let background = texel_of(&plaster(1.0)).into();
            let mut image = Image::from_pixel((bays * size) as u32, (STOREYS * size) as u32, background);
            for (bay, storey) in (0..STOREYS).flat_map(|storey| (0..bays).map(move |bay| (bay, storey))) {
                let random = Random(self as u64).fork((storey * BAYS + bay) as i64);
                self.paint(&mut Cell { image: &mut image, texel_of, size, bay, storey, random });
            }
            image
        })
    }
}

/// Appends a material named `Wall` for each of [`Facade::ALL`]. Only those in use get their textures.
pub fn add_facade_materials(scene: &mut Scene, is_used: [bool; Facade::ALL.len()]) {
    let painted: Vec<_> =
        Facade::ALL.par_iter().map(|&it| is_used[it as usize].then(|| it.images())).collect();
    for images in painted {
        let mut material = scene.materials[Substance::Wall as usize].clone();
        if let Some(images) = images {
            let [color, roughness, light] = images.map(|image| {
                let bays = (image.width() * STOREYS as u32 / image.height()) as f32;
                let transform = Affine2::from_scale(Vec2::new(BAYS as f32 / bays, 1.0));
                scene.images.push(Arc::new(image));
                let image = scene.images.len() as u32 - 1;
                Some(Texture { image, transform, wrap: [Wrap::Repeat, Wrap::Clamp], ..Texture::default() })
            });
            material = Material {
                base_color_texture: color,
                roughness: 1.0,
                metallic_roughness_texture: roughness,
                emissive: Vec3::splat(0.75),
                emissive_texture: light,
                night_only: true,
                ..material
            };
        }
        scene.materials.push(material);
    }
}

#[derive(Clone, Copy)]
struct Coat {
    color: Vec3,
    roughness: f32,
    light: Vec3,
}

fn matte(color: Vec3) -> Coat {
    Coat { color, roughness: 0.9, light: Vec3::ZERO }
}

fn plaster(brightness: f32) -> Coat {
    matte(Vec3::splat((PLASTER_BRIGHTNESS * brightness).min(1.0)))
}

/// One bay of one storey. Rectangles are its left, bottom, right and top, from 0 to 1.
struct Cell<'a> {
    image: &'a mut Image,
    texel_of: fn(&Coat) -> [u8; 4],
    size: usize,
    bay: usize,
    storey: usize,
    random: Random,
}

impl Cell<'_> {
    fn fill(&mut self, [left, bottom, right, top]: [f32; 4], coat: Coat) {
        let texel = (self.texel_of)(&coat).into();
        let start = Vec2::new(self.bay as f32, (STOREYS - self.storey) as f32);
        let corner = |x: f32, y: f32| ((start + Vec2::new(x, -y)) * self.size as f32).round().as_uvec2();
        let [first, end] = [corner(left, top), corner(right, bottom)];
        for y in first.y..end.y {
            (first.x..end.x).for_each(|x| self.image.put_pixel(x, y, texel));
        }
    }

    fn glass(&mut self, lit_share: f32, lights: &[Vec3]) -> Coat {
        let light = self.random.pick(lights) * self.random.between(0.45, 1.0);
        let light = if self.random.chance(lit_share) { light } else { Vec3::ZERO };
        Coat { color: GLASS * self.random.between(0.6, 1.7), roughness: 0.12, light }
    }

    /// Panes in a frame, over a sill.
    fn window(&mut self, [left, bottom, right, top]: [f32; 4], columns: usize, lit_share: f32) {
        const FRAME: f32 = 0.035;
        const HALF_BAR: f32 = 0.011;
        const TRANSOM: f32 = 0.7;
        let glass = self.glass(lit_share, &ROOM_LIGHTS);
        self.fill([left - FRAME, bottom - FRAME, right + FRAME, top + FRAME], plaster(1.25));
        self.fill([left - FRAME, bottom - 2.0 * FRAME, right + FRAME, bottom - FRAME], plaster(0.5));
        self.fill([left, bottom, right, top], glass);
        for x in (1..columns).map(|column| left + (right - left) * column as f32 / columns as f32) {
            self.fill([x - HALF_BAR, bottom, x + HALF_BAR, top], plaster(1.1));
        }
        let transom = bottom + (top - bottom) * TRANSOM;
        self.fill([left, transom - HALF_BAR, right, transom + HALF_BAR], plaster(1.1));
        // The shadow of the lintel makes it look sunk into the wall.
        self.fill([left, top - 2.0 * HALF_BAR, right, top], plaster(0.2));
    }

    fn shutters(&mut self, [left, bottom, right, top]: [f32; 4]) {
        const WIDTH: f32 = 0.17;
        self.fill([left - WIDTH, bottom, right + WIDTH, top], matte(SHUTTER));
    }

    fn door(&mut self, half_width: f32, top: f32) {
        const FRAME: f32 = 0.04;
        let [left, right] = [0.5 - half_width, 0.5 + half_width];
        let leaf = self.random.pick(&DOORS);
        let fanlight = self.glass(LIT_SHOPS, &ROOM_LIGHTS);
        self.fill([left - FRAME, 0.03, right + FRAME, top + FRAME], plaster(1.2));
        self.fill([left, 0.03, right, top], matte(leaf));
        self.fill([0.49, 0.03, 0.51, top], matte(leaf * 0.4));
        self.fill([left + FRAME, top * 0.84, right - FRAME, top * 0.96], fanlight);
    }

    fn shop(&mut self) {
        let sign = matte(self.random.pick(&SIGNS));
        let display = self.glass(LIT_SHOPS, &ROOM_LIGHTS);
        self.fill([0.08, 0.16, 0.92, 0.88], sign);
        self.fill([0.12, 0.22, 0.485, 0.72], display);
        self.fill([0.515, 0.22, 0.88, 0.72], display);
    }

    fn ribbon_window(&mut self, is_ground_floor: bool) {
        let glass = self.glass(if is_ground_floor { LIT_SHOPS } else { LIT_ROOMS }, &[OFFICE_LIGHT]);
        let glass = Coat { color: glass.color + GLASS, ..glass };
        let bottom = if is_ground_floor { 0.16 } else { 0.3 };
        self.fill([0.0, bottom, 1.0, 0.9], plaster(0.25));
        self.fill([0.03, bottom + 0.02, 0.485, 0.88], glass);
        self.fill([0.515, bottom + 0.02, 0.97, 0.88], glass);
    }

    fn arched_window(&mut self) {
        const STEPS: usize = 8;
        const SPRING: f32 = 0.74;
        let glass = self.glass(LIT_SHOPS, &ROOM_LIGHTS);
        for (radii, bottom, coat) in
            [(Vec2::new(0.2, 0.09), 0.28, plaster(1.25)), (Vec2::new(0.16, 0.07), 0.3, glass)]
        {
            for step in 0..STEPS {
                let corner =
                    Vec2::from_angle((step as f32 + 0.5) / STEPS as f32 * std::f32::consts::FRAC_PI_2)
                        * radii;
                self.fill([0.5 - corner.x, bottom, 0.5 + corner.x, SPRING + corner.y], coat);
            }
        }
        self.fill([0.49, 0.3, 0.51, SPRING], plaster(0.6));
    }
}
