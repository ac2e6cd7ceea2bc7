//! The linear colours of walls and roofs, from the names of colours and materials.

use super::tags::look_up;
use crate::formats::srgb;
use glam::Vec3;

/// No paint is darker or brighter.
const MIN_ALBEDO: f32 = 0.02;
const MAX_ALBEDO: f32 = 0.85;
/// How far "light" and "dark" move a colour toward white and black.
const SHADING: f32 = 0.4;

/// Who types "red" means brick or paint, and not the red of a screen. CSS lacks the last few.
#[rustfmt::skip]
const PAINTS: &[(&str, u32)] = &[
    ("red", 0xa8483a), ("green", 0x557a5a), ("blue", 0x52729c), ("yellow", 0xe3c873), ("orange", 0xd68c4e),
    ("brown", 0x7a5540), ("pink", 0xdcaea8), ("purple", 0x77587c), ("maroon", 0x70342e),
    ("cream", 0xefe4c8), ("ochre ocher", 0xc8994c), ("sand", 0xd4c19c), ("terracotta", 0xb5623f),
];
#[rustfmt::skip]
const MATERIALS: &[(&str, u32)] = &[
    ("brick bricks masonry", 0x9c5a44), ("roof_tiles tiles tile clay", 0xa5573c),
    ("plaster stucco render plastic vinyl", 0xddd5c4), ("concrete cement cement_block reinforced_concrete", 0xa9a7a0),
    ("stone granite gravel", 0x9b958a), ("sandstone limestone adobe mud rammed_earth", 0xcbb894),
    ("marble", 0xe2dfd8), ("wood timber timber_framing logs wood_shingles", 0x86643f),
    ("glass mirror acrylic_glass", 0x6f8796), ("metal steel metal_sheet metal_plates tin zinc aluminium", 0x8d9296),
    ("copper", 0x66a08c), ("gold", 0xd4af37), ("bronze", 0x8c6a3c), ("thatch reed", 0x9a8455),
    ("slate lead eternit asbestos", 0x565b62), ("tar_paper asphalt bitumen asphalt_shingle shingle", 0x444446),
    ("grass plants", 0x5d7345), ("solar_panels", 0x27324a),
];

/// A name or code of CSS, hex digits without their "#", or a shade such as "light_brown". Of a list, the first.
pub fn of_name(text: &str) -> Option<Vec3> {
    let name = first_of(text).replace(['_', '-', ' '], "");
    let shade = |prefix, toward| Some(plain(name.strip_prefix(prefix)?)?.lerp(toward, SHADING));
    let color = plain(&name).or_else(|| shade("light", Vec3::ONE)).or_else(|| shade("dark", Vec3::ZERO))?;
    Some(color.clamp(Vec3::splat(MIN_ALBEDO), Vec3::splat(MAX_ALBEDO)))
}

pub fn of_material(text: &str) -> Option<Vec3> {
    look_up(MATERIALS, &first_of(text).replace(' ', "_")).map(from_hex)
}

fn first_of(list: &str) -> &str {
    list.split(';').next().unwrap_or(list).trim()
}

fn plain(name: &str) -> Option<Vec3> {
    let css = || csscolorparser::parse(name).ok().filter(|color| color.a > 0.0);
    let paint = look_up(PAINTS, name).map(from_hex);
    paint.or_else(|| Some(srgb::to_linear(css()?.to_rgba8()).truncate())).or_else(|| of_material(name))
}

fn from_hex(code: u32) -> Vec3 {
    let [_, red, green, blue] = code.to_be_bytes();
    srgb::to_linear([red, green, blue, u8::MAX]).truncate()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_and_names_give_linear_colours() {
        for grey in ["#808080", "808080", "grey", "gray;red", "rgb(128, 128, 128)"] {
            assert!(of_name(grey).unwrap().abs_diff_eq(Vec3::splat(0.216), 1e-3), "{grey}");
        }
        assert_eq!(of_name("light_grey"), of_name("#d3d3d3"));
        assert!(of_name("light brown").unwrap().cmpgt(of_name("brown").unwrap()).all());
        assert_eq!(of_name("white"), Some(Vec3::splat(MAX_ALBEDO)));
        assert_eq!(["", "nice", "transparent", "#12", "#ééé"].map(of_name), [None; 5]);
    }

    #[test]
    fn bricks_are_red_and_copper_is_green() {
        assert_eq!(["brick", "copper"].map(|name| of_material(name).unwrap().max_position()), [0, 1]);
    }
}
