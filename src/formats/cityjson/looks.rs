//! Gives surfaces their colours and materials. They are the built-in city's materials, so the names are too.

use super::model::Model;
use super::roles::Role;
use super::surfaces::Surface;
use crate::city::models::paint::{COBBLES, GLASS, OAK, SLATE, TILE, WATER, WINTER_GRASS};
use crate::city::{self, Random, Substance};
use crate::formats::linked_files::LoadedImage;
use crate::formats::srgb::{self, Texel};
use crate::scene::{AlphaMode, Material, Texture, Wrap};
use glam::Vec4;
use std::collections::HashMap;

const WALL_COLORS: &[u32] =
    &[0xE4D9C3, 0xDCCDB0, 0xD9BC8C, 0xD6A868, 0xCBC4B8, 0xE8E2D6, 0xC79A82, 0xA9664C, 0xB9B8A4];
const ROOF_COLORS: &[u32] = &[TILE, 0x8A4A38, 0x66463A, SLATE, 0x5C5A58];
/// How far the brightness of a building's paint may stray.
const SHADES: [f32; 2] = [0.85, 1.1];

/// These are listed even if no surface has them, so that an override fits any file.
const ALWAYS_LISTED: [Role; 5] = [Role::Wall, Role::Roof, Role::Land, Role::Street, Role::Water];

/// What sets one material apart from the others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Look {
    role: Role,
    /// An index into the scene's images, and whether it has holes.
    image: Option<(u32, bool)>,
    wrap: Wrap,
    /// The emitted colour, and the opacity.
    glow: Texel,
}

impl Look {
    fn plain(role: Role) -> Self {
        let role = if role == Role::Base { Role::Land } else { role };
        Self { role, image: None, wrap: Wrap::Repeat, glow: [0, 0, 0, u8::MAX] }
    }

    pub fn is_textured(&self) -> bool {
        self.image.is_some()
    }
}

/// Finds the look of each surface.
pub struct Painter<'a> {
    pub model: &'a Model,
    /// For each of the model's textures, if it could be read.
    pub images: Vec<Option<LoadedImage>>,
}

impl Painter<'_> {
    /// Its look, and the colour of its vertices. All surfaces with one `seed` match.
    pub fn paint(&self, surface: &Surface, role: Role, seed: u64) -> (Look, Vec4) {
        let mut look = Look::plain(role);
        let mut color = None;
        if let Some(material) = surface.material.map(|index| &self.model.materials[index as usize]) {
            let [red, green, blue, _] = to_texel(material.emissive_color.as_deref()).unwrap_or_default();
            // Some writers mean the opposite by it, and nobody means a surface to be invisible.
            let transparency = material.transparency.filter(|&share| share < 1.0).unwrap_or(0.0);
            look.glow = [red, green, blue, srgb::to_byte(1.0 - transparency)];
            color = to_texel(material.diffuse_color.as_deref()).map(srgb::to_linear);
        }
        if let Some(texture) = surface.texture
            && let Some(image) = self.images[texture as usize]
        {
            look.image = Some((image.index, image.has_holes));
            look.wrap = self.model.textures[texture as usize].wrap();
            color = Some(Vec4::ONE);
        }
        (look, color.unwrap_or_else(|| plausible_color(role, seed)))
    }
}

fn to_texel(color: Option<&[f32]>) -> Option<Texel> {
    let &[red, green, blue] = color?.first_chunk()?;
    Some([red, green, blue, 1.0].map(srgb::to_byte))
}

/// What such a surface is made of, and its usual colours.
fn finish_of(role: Role) -> (Substance, &'static [u32]) {
    match role {
        Role::Wall => (Substance::Wall, WALL_COLORS),
        Role::Roof => (Substance::Roof, ROOF_COLORS),
        Role::Window => (Substance::Window, &[GLASS]),
        Role::Door => (Substance::Wood, &[OAK]),
        Role::Base | Role::Land => (Substance::Ground, &[WINTER_GRASS]),
        Role::Street => (Substance::Street, &[COBBLES]),
        Role::Water => (Substance::Water, &[WATER]),
        Role::Foliage => (Substance::Foliage, &[0x35503A, 0x44583A]),
        Role::Furniture => (Substance::Metal, &[0x3A3E42]),
    }
}

fn plausible_color(role: Role, seed: u64) -> Vec4 {
    let (substance, colors) = finish_of(role);
    let mut random = Random(seed).fork(role as i64);
    let paint = substance.painted(random.pick(colors));
    // Land and streets come in many pieces, which must not show.
    let shade = if colors.len() > 1 { random.between(SHADES[0], SHADES[1]) } else { 1.0 };
    paint.shaded(shade).color.extend(1.0)
}

/// A material for each look.
pub struct Materials {
    pub list: Vec<Material>,
    indices: HashMap<Look, u32>,
    of_city: Vec<Material>,
}

impl Materials {
    pub fn new() -> Self {
        let mut materials = Self { list: Vec::new(), indices: HashMap::new(), of_city: city::materials() };
        for role in ALWAYS_LISTED {
            materials.index_of(Look::plain(role));
        }
        materials
    }

    pub fn index_of(&mut self, look: Look) -> u32 {
        *self.indices.entry(look).or_insert_with(|| {
            let (substance, _) = finish_of(look.role);
            self.list.push(dressed(&self.of_city[substance as usize], look));
            self.list.len() as u32 - 1
        })
    }
}

fn dressed(plain: &Material, look: Look) -> Material {
    let glow = srgb::to_linear(look.glow);
    let texture = |(image, _)| Texture { image, wrap: [look.wrap; 2], ..Texture::default() };
    Material {
        base_color: plain.base_color.with_w(glow.w),
        base_color_texture: look.image.map(texture),
        emissive: glow.truncate(),
        alpha: match look.image {
            _ if glow.w < 1.0 => AlphaMode::Blend,
            Some((_, true)) => LoadedImage::CUT_OUT,
            _ => AlphaMode::Opaque,
        },
        // Many files have walls that are wound the wrong way round. A hall of them is still no sky box.
        double_sided: true,
        backdrop: Some(false),
        ..plain.clone()
    }
}
