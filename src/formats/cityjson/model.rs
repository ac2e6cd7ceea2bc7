//! Gathers what the documents of a file hold into one model, still in the file's coordinates.

use super::detail::{Outline, Relations};
use super::roles::Class;
use super::schema::{self, Appearance, Document, Geometry, GeometryKind, Vertex, parsed};
use super::surfaces::{Scope, Surfaces, resolve};
use crate::formats::polygons::is_in_range;
use crate::formats::report::{Checked, warn_once};
use crate::messages::shortened;
use glam::{DAffine3, DMat4, DVec3};
use rayon::prelude::*;
use std::ops::Range;
use std::path::Path;

#[derive(Default)]
pub struct Model {
    pub vertices: Vec<DVec3>,
    pub objects: Vec<Object>,
    /// Their corners are in `template_vertices`.
    pub templates: Vec<Surfaces>,
    pub template_vertices: Vec<DVec3>,
    pub materials: Vec<schema::Material>,
    pub textures: Vec<schema::Texture>,
}

pub struct Object {
    pub id: String,
    pub class: Class,
    pub is_building: bool,
    /// The index of the object at the top of its family.
    pub root: usize,
    pub surfaces: Surfaces,
    pub copies: Vec<TemplateCopy>,
}

/// A `GeometryInstance`.
pub struct TemplateCopy {
    pub template: u32,
    /// The vertex that it stands at.
    pub anchor: u32,
    pub anchor_from_template: DAffine3,
}

impl Model {
    pub fn gather(mut documents: Vec<Document>, path: &Path) -> Checked<Self> {
        let mut model = Self::default();
        let mut appearances: Vec<Appearance> =
            documents.iter_mut().map(|document| document.appearance.take().unwrap_or_default()).collect();
        let mut templates = Vec::new();
        let mut scopes = Vec::new();
        let mut header_scope = Scope::default();
        let mut transform = None;
        for (document, appearance) in documents.iter_mut().zip(&mut appearances) {
            if !document.is_feature() {
                header_scope = Scope::default();
                transform = document.transform;
            }
            let mut scope = model.add_appearance(appearance, header_scope.clone());
            scope.vertices = model.add_vertices(document, document.transform.or(transform));
            if let Some(own) = document.templates.take() {
                scope.templates = model.add_templates(&own.templates, &own.vertices, &scope)?;
                templates.extend(own.templates);
            }
            if !document.is_feature() {
                header_scope = scope.clone();
            }
            scopes.push(scope);
        }
        model.objects = read_objects(&documents, &scopes, &templates, path);
        Ok(model)
    }

    fn add_vertices(
        &mut self,
        document: &mut Document,
        transform: Option<schema::Transform>,
    ) -> Range<usize> {
        let scale = transform.map_or(DVec3::ONE, |transform| transform.scale.into());
        let offset = transform.map_or(DVec3::ZERO, |transform| transform.translate.into());
        let vertices = std::mem::take(&mut document.vertices);
        append(&mut self.vertices, vertices.into_iter().map(|Vertex(vertex)| vertex * scale + offset))
    }

    /// What a feature's appearance lacks, it has from the header's `scope`.
    fn add_appearance<'a>(&mut self, appearance: &'a mut Appearance, mut scope: Scope<'a>) -> Scope<'a> {
        if let Some(materials) = appearance.materials.take() {
            scope.materials = append(&mut self.materials, materials);
        }
        if let Some(textures) = appearance.textures.take() {
            scope.textures = append(&mut self.textures, textures);
        }
        scope.uvs = appearance.vertices_texture.as_deref().unwrap_or(scope.uvs);
        scope.material_theme = appearance.default_theme_material.as_deref().or(scope.material_theme);
        scope.texture_theme = appearance.default_theme_texture.as_deref().or(scope.texture_theme);
        scope
    }

    fn add_templates(
        &mut self,
        shapes: &[Geometry],
        vertices: &[Vertex],
        scope: &Scope,
    ) -> Checked<Range<usize>> {
        if shapes.iter().any(|shape| shape.kind == GeometryKind::GeometryInstance) {
            return Err("a geometry template is itself an instance of a template".into());
        }
        let vertices = append(&mut self.template_vertices, vertices.iter().map(|vertex| vertex.0));
        let scope = Scope { vertices, ..scope.clone() };
        let read = |shape: &Geometry| {
            let mut surfaces = Surfaces::default();
            surfaces.add(shape, &scope);
            surfaces
        };
        Ok(append(&mut self.templates, shapes.iter().map(read)))
    }
}

/// Returns where the items went.
fn append<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Range<usize> {
    let start = list.len();
    list.extend(items);
    start..list.len()
}

fn read_objects(
    documents: &[Document],
    scopes: &[Scope],
    templates: &[Geometry],
    path: &Path,
) -> Vec<Object> {
    let mut entries = Vec::new();
    for (document, scope) in documents.iter().zip(scopes) {
        entries.extend(document.objects.iter().map(|(id, &text)| (id, text, scope)));
    }
    let (outlines, failures): (Vec<Outline>, Vec<Option<String>>) = entries
        .par_iter()
        .map(|&(id, text, scope)| {
            let object = serde_json::from_str(text.get());
            let failure =
                object.as_ref().err().map(|it| format!("object {:?} is left out: {it}", shortened(id)));
            (Outline::new(id, object.unwrap_or_default(), &templates[scope.templates.clone()]), failure)
        })
        .unzip();
    warn_once(Some(path), failures.into_iter().flatten());

    let Relations { roots, is_drawn } = Relations::of(&outlines);
    let read = |(index, outline): (usize, Outline)| {
        let (.., scope) = entries[index];
        let mut object = Object::new(&outline, roots[index]);
        if is_drawn[index] {
            outline.geometries.iter().for_each(|geometry| object.add(geometry, scope));
        }
        object
    };
    outlines.into_par_iter().enumerate().map(read).collect()
}

impl Object {
    fn new(outline: &Outline, root: usize) -> Self {
        Self {
            id: outline.id.into(),
            class: Class::of(&outline.object.kind),
            is_building: outline.object.kind == "Building",
            root,
            surfaces: Surfaces::default(),
            copies: Vec::new(),
        }
    }

    fn add(&mut self, geometry: &Geometry, scope: &Scope) {
        if geometry.kind != GeometryKind::GeometryInstance {
            return self.surfaces.add(geometry, scope);
        }
        match TemplateCopy::read(geometry, scope) {
            Some(copy) => self.copies.push(copy),
            None => self.surfaces.bad_polygons += 1,
        }
    }
}

impl TemplateCopy {
    fn read(geometry: &Geometry, scope: &Scope) -> Option<Self> {
        let [anchor] = parsed(geometry.boundaries)?;
        let matrix = match &geometry.matrix {
            Some(rows) => DMat4::from_cols_array(rows.as_slice().try_into().ok()?).transpose(),
            None => DMat4::IDENTITY,
        };
        let anchor_from_template = DAffine3::from_mat4(matrix);
        let columns = anchor_from_template.to_cols_array_2d();
        let is_possible = columns.into_iter().map(DVec3::from).all(is_in_range);
        is_possible.then_some(Self {
            template: resolve(&scope.templates, geometry.template?)?,
            anchor: resolve(&scope.vertices, anchor)?,
            anchor_from_template,
        })
    }
}
