//! Gathers the materials that the scene uses, and fits their UV sets into our two.

use super::data::Data;
use super::material::Reader;
use super::nodes::Shape;
use super::schema::{self, Int};
use super::textures::Textures;
use super::{Checked, Within, label, limits, primitive, warn_once};
use crate::scene::Material;
use std::collections::{BTreeSet, HashMap};

/// What a primitive needs to know of its material.
#[derive(Clone, Copy, Default)]
pub struct Binding {
    /// An index into [`Materials::list`].
    pub material: u32,
    /// The `TEXCOORD_n` that its textures read through each of our two UV sets.
    pub uv_sets: [Option<usize>; 2],
}

#[derive(Default)]
pub struct Materials<'a> {
    pub list: Vec<Material>,
    pub textures: Textures<'a>,
    bindings: HashMap<Option<usize>, Binding>,
}

impl Materials<'_> {
    /// `None` is glTF's default material.
    pub fn binding(&self, material: Option<Int>) -> Binding {
        self.bindings[&material.map(|index| index.0)]
    }
}

/// The materials of the `shapes`' triangles, in the file's order.
pub fn convert<'a>(data: &Data<'a>, shapes: &[Shape]) -> Checked<Materials<'a>> {
    let document = data.document;
    let count = limits::total(shapes.iter().map(|shape| document.meshes[shape.mesh].primitives.len() as u64));
    limits::check_count(count, limits::PRIMITIVES, "primitives")?;
    let mut used = BTreeSet::new();
    for shape in shapes {
        let mesh = &document.meshes[shape.mesh];
        for primitive in mesh.primitives.iter().filter(|part| primitive::is_drawn(part)) {
            let exists = primitive.material.map(|index| index.pick(&document.materials, "material"));
            exists.transpose().within(|| label("mesh", shape.mesh, &mesh.name))?;
            used.insert(primitive.material.map(|index| index.0));
        }
    }

    let (mut materials, mut notes, default) = (Materials::default(), Vec::new(), schema::Material::default());
    for index in used {
        let source = index.map_or(&default, |index| &document.materials[index]);
        let part = || label("material", index.unwrap_or(0), &source.name);
        let mut material =
            Reader { document, textures: &mut materials.textures }.material(source).within(part)?;
        let (uv_sets, fit) = assign_uv_sets(&mut material);
        if !fit {
            notes.push(format!(
                "{}: its textures use more than two UV sets; the extra ones read set 0",
                part()
            ));
        }
        materials.bindings.insert(index, Binding { material: materials.list.len() as u32, uv_sets });
        materials.list.push(material);
    }
    warn_once(data.path, notes);
    Ok(materials)
}

/// Fits the file's UV sets into our two. Sets 0 and 1 keep their places. Also says whether all fitted.
fn assign_uv_sets(material: &mut Material) -> ([Option<usize>; 2], bool) {
    let named = |set: usize| material.textures().any(|texture| texture.uv_set as usize == set);
    let (mut sets, mut fit) = ([0, 1].map(|set| named(set).then_some(set)), true);
    for texture in material.textures_mut() {
        let set = Some(texture.uv_set as usize);
        let place = [set, None].iter().find_map(|wanted| sets.iter().position(|held| held == wanted));
        match place {
            Some(place) => sets[place] = set,
            None => fit = false,
        }
        texture.uv_set = place.unwrap_or(0) as u32;
    }
    (sets, fit)
}
