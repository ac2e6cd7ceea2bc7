//! Conifers: solid, jagged tiers that are shallow enough to hold snow.

use super::builder::Builder;
use super::paint::{GLOW, OAK, Substance};
use crate::scene::Mesh;
use glam::{Vec2, Vec3, vec3};
use std::f32::consts::TAU;

const BOUGHS: usize = 8;
const BAUBLE: u32 = 0xB82626;

struct Conifer {
    tiers: usize,
    radius: f32,
    height: f32,
    green: u32,
}

const SPRUCE: Conifer = Conifer { tiers: 8, radius: 2.9, height: 12.5, green: 0x2A4A34 };
const FIR: Conifer = Conifer { tiers: 7, radius: 3.2, height: 10.5, green: 0x2F5344 };
const YOUNG_PINE: Conifer = Conifer { tiers: 5, radius: 2.4, height: 7.0, green: 0x3C5A34 };
const MARKET_FIR: Conifer = Conifer { tiers: 9, radius: 4.2, height: 14.0, green: 0x2A5038 };

pub fn conifers() -> [Mesh; 3] {
    [("spruce", SPRUCE), ("fir", FIR), ("pine", YOUNG_PINE)].map(|(name, conifer)| {
        let mut builder = Builder::new(conifer.tiers as u64);
        conifer.build(&mut builder);
        builder.finish(name)
    })
}

/// A large fir hung with lights.
pub fn market_tree() -> Mesh {
    let mut builder = Builder::new(4);
    let light = Substance::Light.painted(GLOW);
    for (index, tip) in MARKET_FIR.build(&mut builder).into_iter().enumerate() {
        let paint = if index % 3 == 0 { Substance::Metal.painted(BAUBLE) } else { light };
        builder.at(tip, 0.0, |builder| builder.lathe(paint, 4, &[(0.0, -0.5), (0.15, -0.28), (0.0, -0.06)]));
    }
    builder.lathe(light, 4, &[(0.0, 13.7), (0.35, 14.3), (0.0, 14.9)]);
    builder.finish("market tree")
}

impl Conifer {
    /// Returns the tips of the boughs.
    fn build(&self, builder: &mut Builder) -> Vec<Vec3> {
        let Self { tiers, radius, height, green } = *self;
        let lowest = height * 0.17;
        let highest = height * 0.88;
        let step = (highest - lowest) / (tiers - 1) as f32;
        builder.lathe(Substance::Wood.painted(OAK), 5, &[(radius * 0.1, -0.4), (radius * 0.07, lowest)]);
        let mut tips = Vec::new();
        for tier in 0..tiers {
            let y = lowest + step * tier as f32;
            let reach = radius * (1.0 - 0.84 * tier as f32 / (tiers - 1) as f32);
            let twist = builder.random.between(0.0, TAU);
            let paint = Substance::Foliage.painted(green).shaded(builder.random.between(0.8, 1.25));
            let rim = rim(builder, y, reach, twist);
            let hem: Vec<Vec3> =
                rim.iter().map(|point| (*point * 0.9).with_y(point.y - step * 0.3)).collect();
            let peak = if tier + 1 == tiers { height } else { y + reach * 0.62 };
            let on_axis = |y: f32| vec![Vec3::Y * y; 2 * BOUGHS];
            tips.extend(hem.iter().step_by(2));
            builder.skin(paint, &[on_axis(y - step * 0.9), hem, rim, on_axis(peak)]);
        }
        tips
    }
}

/// The edge of a tier. It alternates between drooping tips and the notches between them, all on one cone.
fn rim(builder: &mut Builder, y: f32, reach: f32, twist: f32) -> Vec<Vec3> {
    const POINTS: usize = 2 * BOUGHS;
    let point = |index: usize| {
        let is_tip = index.is_multiple_of(2);
        let share =
            if is_tip { builder.random.between(0.88, 1.12) } else { builder.random.between(0.62, 0.74) };
        let out = Vec2::from_angle(twist - TAU * index as f32 / POINTS as f32) * (reach * share);
        vec3(out.x, y + reach * (0.8 - share) * 0.78, out.y)
    };
    (0..POINTS).map(point).collect()
}
