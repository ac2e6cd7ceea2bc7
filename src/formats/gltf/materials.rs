//! Gathers the materials that the scene uses, and fits their UV sets into our two.

use super::bake::Bake;
use super::chart::{Chart, Layer};
use super::data::Data;
use super::images::pixel_bytes;
use super::limits;
use super::material::{self, Converted};
use super::nodes::Shape;
use super::schema::{self, Document, Int};
use super::textures::{ImageFiles, Textures};
use crate::formats::report::{Checked, Within, label};
use crate::scene::batches::BATCH;
use crate::scene::{Material, Mesh, Primitive, Texture, Wrap};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// A chart that misreads a larger share of its triangles gets a warning.
const MAX_MISREAD_SHARE: f32 = 0.02;

/// The `TEXCOORD_n` that a material's textures read through each of our two UV sets.
pub type UvSets = [Option<usize>; 2];

/// What a primitive needs to know of its material.
#[derive(Clone, Copy)]
pub struct Binding {
    /// An index into [`Materials::list`].
    pub material: u32,
    pub uv_sets: UvSets,
    /// See [`Converted::vertex_cutoff`].
    pub vertex_cutoff: Option<f32>,
}

#[derive(Default)]
pub struct Materials<'a> {
    pub list: Vec<Material>,
    pub textures: Textures<'a>,
    /// By the file's index.
    bindings: FxHashMap<Option<usize>, Binding>,
    /// The textures that are still to be made, each with its material's index in `list`.
    unaligned: Vec<(usize, Bake)>,
}

impl Materials<'_> {
    /// `None` is glTF's default material.
    pub fn binding(&self, material: Option<Int>) -> &Binding {
        &self.bindings[&material.map(Int::get)]
    }

    /// Gives materials the textures whose inputs lie differently on their triangles, which are in `meshes`.
    pub fn chart_unaligned(&mut self, data: &Data, meshes: &[Mesh], files: &ImageFiles) -> Checked<()> {
        if self.unaligned.is_empty() {
            return Ok(());
        }
        let mut users: Vec<Vec<&Primitive>> = vec![Vec::new(); self.list.len()];
        for primitive in meshes.iter().flat_map(|mesh| &mesh.primitives) {
            users[primitive.material as usize].push(primitive);
        }
        let mut warnings = Vec::new();
        let mut bytes = 0;
        for &(index, bake) in &self.unaligned {
            let layers: Vec<Layer> =
                bake.textures().map(|&texture| Layer { texture, size: files.size(&texture) }).collect();
            let chart = Chart::best(&layers, &users[index]);
            bytes += pixel_bytes(chart.size);
            limits::check_bytes(bytes, limits::MAX_IMAGE_BYTES, "the converted textures")?;

            let material = &mut self.list[index];
            if chart.misread_share > MAX_MISREAD_SHARE {
                let cause =
                    "both of its UV sets overlap, so some triangles misread a specular or glass texture";
                warnings.push(format!("material {:?}: {cause}", material.name));
            }
            *bake.rule.slot(material) = Some(Texture {
                uv_set: chart.uv_set,
                transform: chart.image_from_uv(),
                wrap: [Wrap::Clamp; 2],
                image: self.textures.charted(bake, chart),
                ..layers[0].texture
            });
        }
        warnings.dedup();
        data.warn(warnings);
        Ok(())
    }
}

/// The materials of the `shapes`' triangles, in the file's order.
pub fn convert<'a>(data: &Data<'a>, shapes: &[Shape]) -> Checked<Materials<'a>> {
    let document = data.document;
    let default = schema::Material::default();
    let mut materials = Materials::default();
    let mut warnings = Vec::new();
    for index in used_materials(document, shapes)? {
        let source = index.map_or(&default, |index| &document.materials[index]);
        let part = || label("material", index.unwrap_or(0), &source.name);
        let mut converted = material::convert(document, source, &mut materials.textures).within(part)?;
        let (uv_sets, all_fit) = assign_uv_sets(&mut converted);
        if !all_fit {
            warnings.push(format!(
                "{}: its textures use more than two UV sets; the extra ones read set 0",
                part()
            ));
        }
        let Converted { material, unaligned, vertex_cutoff } = converted;
        let position = materials.list.len();
        materials.bindings.insert(index, Binding { material: position as u32, uv_sets, vertex_cutoff });
        materials.unaligned.extend(unaligned.into_iter().map(|bake| (position, bake)));
        materials.list.push(material);
    }
    data.warn(warnings);
    Ok(materials)
}

/// Their indices in the file; `None` is the default material.
fn used_materials(document: &Document, shapes: &[Shape]) -> Checked<BTreeSet<Option<usize>>> {
    let shapes = shapes.par_iter().with_min_len(BATCH);
    let count = shapes.clone().map(|shape| document.meshes[shape.mesh].primitives.len() as u64).sum();
    limits::check_count(count, limits::MAX_PRIMITIVES, "primitives")?;

    let add_shape = |mut used: BTreeSet<Option<usize>>, shape: &Shape| {
        let mesh = &document.meshes[shape.mesh];
        for primitive in mesh.primitives.iter().filter(|primitive| primitive.is_drawn()) {
            if let Some(index) = primitive.material {
                index
                    .pick(&document.materials, "material")
                    .within(|| label("mesh", shape.mesh, &mesh.name))?;
            }
            used.insert(primitive.material.map(Int::get));
        }
        Ok(used)
    };
    shapes.try_fold(BTreeSet::new, add_shape).try_reduce(BTreeSet::new, |first, second| Ok(&first | &second))
}

/// Fits the file's UV sets into our two. Sets 0 and 1 keep their places. Also says whether all fitted.
fn assign_uv_sets(converted: &mut Converted) -> (UvSets, bool) {
    let inputs = converted.unaligned.iter_mut().flat_map(|bake| bake.inputs.iter_mut().flatten());
    let textures: Vec<&mut Texture> = inputs.chain(converted.material.textures_mut()).collect();
    let is_named = |set: usize| textures.iter().any(|texture| texture.uv_set as usize == set);
    let mut sets = [0, 1].map(|set| is_named(set).then_some(set));
    let mut all_fit = true;
    for texture in textures {
        let set = Some(texture.uv_set as usize);
        let own_place = sets.iter().position(|held| *held == set);
        let place = own_place.or(sets.iter().position(Option::is_none));
        match place {
            Some(place) => sets[place] = set,
            None => all_fit = false,
        }
        texture.uv_set = place.unwrap_or(0) as u32;
    }
    (sets, all_fit)
}
