//! The city's materials and colours. Colours are sRGB, written `0xRRGGBB`.

use crate::scene::{Material, MaterialSnow, Shader};
use glam::Vec3;

/// Near enough to the sRGB curve.
const GAMMA: f32 = 2.2;

/// A material, by its index in [`materials`].
#[derive(Clone, Copy, PartialEq)]
pub enum Substance {
    Wall,
    Roof,
    Wood,
    Metal,
    Window,
    Light,
    Ground,
    Street,
    Water,
    Foliage,
    Lantern,
}

/// The city's materials. They are white; vertex colours paint them.
pub fn materials() -> Vec<Material> {
    let material = |name: &str, shader, roughness, amount| Material {
        name: name.into(),
        shader,
        roughness,
        snow: MaterialSnow { amount, ..MaterialSnow::default() },
        ..Material::default()
    };
    vec![
        material("Wall", Shader::Building, 0.9, 1.0),
        material("Roof", Shader::Building, 0.7, 1.0),
        material("Wood", Shader::Building, 0.8, 1.0),
        material("Metal", Shader::Building, 0.45, 1.0),
        material("Window", Shader::Building, 0.12, 1.0),
        Material {
            emissive: Vec3::new(0.75, 0.36, 0.1),
            night_only: true,
            ..material("Light", Shader::Building, 0.3, 0.0)
        },
        material("Ground", Shader::Ground, 0.95, 1.0),
        material("Street", Shader::Ground, 0.8, 0.38),
        Material { metallic: 1.0, ..material("Water", Shader::Building, 0.09, 0.0) },
        material("Foliage", Shader::Foliage, 0.9, 1.0),
        Material {
            emissive: Vec3::new(5.0, 2.9, 1.2),
            night_only: true,
            ..material("Lantern", Shader::Building, 0.3, 0.0)
        },
    ]
}

/// A material and a linear colour.
#[derive(Clone, Copy)]
pub struct Paint {
    pub substance: Substance,
    pub color: Vec3,
}

impl Substance {
    pub fn painted(self, srgb: u32) -> Paint {
        let [_, color @ ..] = srgb.to_be_bytes();
        Paint { substance: self, color: Vec3::from(color.map(|byte| (f32::from(byte) / 255.0).powf(GAMMA))) }
    }
}

impl Paint {
    pub fn shaded(self, brightness: f32) -> Self {
        Self { color: (self.color * brightness).min(Vec3::ONE), ..self }
    }
}

pub const CREAM: u32 = 0xE2D7C0;
pub const STONE: u32 = 0x968A78;
pub const OAK: u32 = 0x4E3322;
pub const IRON: u32 = 0x26292C;
pub const GOLD: u32 = 0xD9A936;
pub const GLOW: u32 = 0xB98438;
pub const TILE: u32 = 0x9C4730;
pub const SLATE: u32 = 0x48505C;
pub const COPPER: u32 = 0x3F7D6C;
pub const BRICK: u32 = 0x9E4B36;
pub const GLASS: u32 = 0x2C3A4A;
pub const PAVING: u32 = 0x9A9286;
pub const COBBLES: u32 = 0x605C5A;
pub const CANAL_WALL: u32 = 0x6F655C;
pub const WATER: u32 = 0x465860;
pub const WINTER_GRASS: u32 = 0x7A7354;
