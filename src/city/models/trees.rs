//! Conifers: solid, jagged tiers that are shallow enough to hold snow.

use super::builder::Builder;
use super::{GLOW, OAK, Stuff};
use crate::scene::Mesh;
use glam::{Vec2, Vec3, vec3};
use std::f32::consts::TAU;

const BOUGHS: usize = 8;

/// A spruce, a fir and a young pine.
pub fn conifers() -> [Mesh; 3] {
    [("spruce", 8, 2.9, 12.5, 0x2A4A34), ("fir", 7, 3.2, 10.5, 0x2F5344), ("pine", 5, 2.4, 7.0, 0x3C5A34)]
        .map(|(name, tiers, radius, height, green)| {
            let mut b = Builder::new(tiers as u64);
            conifer(&mut b, tiers, radius, height, green);
            b.finish(name)
        })
}

/// A large fir hung with lights.
pub fn market_tree() -> Mesh {
    let (mut b, light) = (Builder::new(4), Stuff::Light.painted(GLOW));
    for (index, tip) in conifer(&mut b, 9, 4.2, 14.0, 0x2A5038).into_iter().enumerate() {
        let paint = if index % 3 == 0 { Stuff::Metal.painted(0xB82626) } else { light };
        b.at(tip, 0.0, |b| b.lathe(paint, 4, &[(0.0, -0.5), (0.15, -0.28), (0.0, -0.06)]));
    }
    b.lathe(light, 4, &[(0.0, 13.7), (0.35, 14.3), (0.0, 14.9)]);
    b.finish("market tree")
}

/// Returns the tips of the boughs.
fn conifer(b: &mut Builder, tiers: usize, radius: f32, height: f32, green: u32) -> Vec<Vec3> {
    let (needles, mut tips) = (Stuff::Foliage.painted(green), Vec::new());
    let (lowest, highest) = (height * 0.17, height * 0.88);
    let step = (highest - lowest) / (tiers - 1) as f32;
    b.lathe(Stuff::Wood.painted(OAK), 5, &[(radius * 0.1, -0.4), (radius * 0.07, lowest)]);
    for tier in 0..tiers {
        let (y, reach) =
            (lowest + step * tier as f32, radius * (1.0 - 0.84 * tier as f32 / (tiers - 1) as f32));
        let (twist, paint) = (b.random.between(0.0, TAU), needles.shaded(b.random.between(0.8, 1.25)));
        // The rim alternates between drooping tips and the notches between them, all on one cone.
        let rim: Vec<Vec3> = (0..BOUGHS * 2)
            .map(|point| {
                let out =
                    if point % 2 == 0 { b.random.between(0.88, 1.12) } else { b.random.between(0.62, 0.74) };
                let along =
                    Vec2::from_angle(twist - TAU * point as f32 / (BOUGHS * 2) as f32) * (reach * out);
                vec3(along.x, y + reach * (0.8 - out) * 0.78, along.y)
            })
            .collect();
        let hem = rim.iter().map(|point| (*point * 0.9).with_y(point.y - step * 0.3)).collect::<Vec<_>>();
        let peak = if tier + 1 == tiers { height } else { y + reach * 0.62 };
        let axis = |y: f32| vec![Vec3::Y * y; rim.len()];
        tips.extend(hem.iter().step_by(2));
        b.skin(paint, &[axis(y - step * 0.9), hem, rim.clone(), axis(peak)]);
    }
    tips
}
