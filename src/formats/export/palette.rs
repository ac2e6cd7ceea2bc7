//! Turns flat vertex colours into a palette texture, because many programs ignore `COLOR_0`.

use crate::formats::gltf::to_texel;
use crate::scene::{Image, Material, Primitive, Scene, Texture};
use glam::{UVec2, Vec2};
use std::collections::BTreeSet;

const WIDTH: usize = 64;
const MOST_COLORS: usize = WIDTH * WIDTH;

#[derive(Default)]
pub struct Palette {
    /// Whether each material reads the palette.
    materials: Vec<bool>,
    /// Sorted sRGB texels.
    colors: Vec<[u8; 4]>,
}

impl Palette {
    /// Takes in each material that has no textures, if its triangles have one colour each and no UVs.
    pub fn new(scene: &Scene) -> Self {
        let mut flat = vec![None; scene.materials.len()];
        let primitives =
            || scene.meshes.iter().flat_map(|mesh| &mesh.primitives).filter(|part| part.indices.len() >= 3);
        for primitive in primitives() {
            if let Some(flat) = flat.get_mut(primitive.material as usize) {
                *flat = Some(flat.unwrap_or(true) && has_flat_colors(primitive));
            }
        }
        let takes_in =
            |(flat, material): (_, &Material)| flat == Some(true) && material.textures().next().is_none();
        let mut palette = Self {
            materials: flat.into_iter().zip(&scene.materials).map(takes_in).collect(),
            colors: Vec::new(),
        };
        let colors = primitives().filter(|part| palette.serves(part.material)).flat_map(|part| &part.colors);
        palette.colors = colors.map(|&color| to_texel(color)).collect::<BTreeSet<_>>().into_iter().collect();
        if palette.colors.len() > MOST_COLORS { Self::default() } else { palette }
    }

    fn serves(&self, material: u32) -> bool {
        self.materials.get(material as usize) == Some(&true)
    }

    /// The image, if any material reads it.
    pub fn image(&self) -> Option<Image> {
        let texel =
            |x, y| self.colors.get(y as usize * WIDTH + x as usize).copied().unwrap_or([255; 4]).into();
        (!self.colors.is_empty()).then(|| Image::from_fn(WIDTH as u32, WIDTH as u32, texel))
    }

    /// The base colour texture of a material that reads the palette, which is image number `image`.
    pub fn texture(&self, material: u32, image: u32) -> Option<Texture> {
        self.serves(material).then(|| Texture { image, nearest: true, ..Texture::default() })
    }

    /// The UVs that replace a primitive's colours.
    pub fn uvs(&self, primitive: &Primitive) -> Option<Vec<Vec2>> {
        let uv = |&color| {
            let cell = self.colors.binary_search(&to_texel(color)).unwrap_or_default();
            (UVec2::new((cell % WIDTH) as u32, (cell / WIDTH) as u32).as_vec2() + 0.5) / WIDTH as f32
        };
        self.serves(primitive.material).then(|| primitive.colors.iter().map(uv).collect())
    }
}

fn has_flat_colors(primitive: &Primitive) -> bool {
    let flat = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| primitive.colors.get(index as usize));
        a.is_some() && a == b && b == c
    };
    let triangles = primitive.indices.as_chunks().0;
    primitive.uv0.is_empty() && primitive.uv1.is_empty() && triangles.iter().all(flat)
}
