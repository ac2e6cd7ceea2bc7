//! The part of a tileset's JSON that says what to draw where.

use crate::formats::report::Checked;
use serde::Deserialize;
use serde_json::Value;

/// Extensions that a tileset may require. Those of metadata and of point clouds change nothing that is drawn.
const SUPPORTED: &[&str] = &[
    "3DTILES_batch_table_hierarchy",
    "3DTILES_bounding_volume_S2",
    "3DTILES_content_gltf",
    "3DTILES_draco_point_compression",
    "3DTILES_implicit_tiling",
    "3DTILES_metadata",
    "3DTILES_multiple_contents",
];

/// Some writers list their models' extensions too. The glTF reader judges those.
const GLTF_PREFIXES: [&str; 3] = ["CESIUM_", "EXT_", "KHR_"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a tileset object")]
pub struct Tileset {
    pub asset: Value,
    extensions_required: Option<Vec<String>>,
    /// A glTF file has none.
    pub root: Option<Tile>,
}

impl Tileset {
    pub fn check_extensions(&self) -> Checked<()> {
        let is_known = |name: &str| {
            SUPPORTED.contains(&name) || GLTF_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        };
        match self.extensions_required.iter().flatten().find(|name| !is_known(name)) {
            Some(name) => Err(format!("the required extension {name:?} is not supported")),
            None => Ok(()),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a tile object")]
pub struct Tile {
    pub bounding_volume: Option<Box<BoundingVolume>>,
    pub transform: Option<Box<[f64; 16]>>,
    pub refine: Option<String>,
    pub children: Option<Vec<Tile>>,
    content: Option<Box<Content>>,
    contents: Option<Vec<Content>>,
    implicit_tiling: Option<Box<ImplicitTiling>>,
    extensions: Option<Box<TileExtensions>>,
}

impl Tile {
    /// The URI of each content, and its own volume if it has one. In an implicit tile a URI is a template.
    pub fn contents(&self) -> impl Iterator<Item = (&str, Option<&BoundingVolume>)> {
        let multiple = self.extensions.iter().flat_map(|all| &all.multiple).flat_map(|list| &list.contents);
        let all = self.content.as_deref().into_iter().chain(self.contents.iter().flatten()).chain(multiple);
        all.filter_map(|content| {
            let uri = content.uri.as_deref().or(content.url.as_deref()).filter(|uri| !uri.is_empty())?;
            Some((uri, content.bounding_volume.as_deref()))
        })
    }

    pub fn implicit_tiling(&self) -> Option<&ImplicitTiling> {
        self.implicit_tiling.as_deref().or_else(|| self.extensions.as_ref()?.implicit.as_ref())
    }
}

#[derive(Deserialize)]
pub struct BoundingVolume {
    pub region: Option<Vec<f64>>,
    #[serde(rename = "box")]
    pub oriented_box: Option<Vec<f64>>,
    pub sphere: Option<Vec<f64>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Content {
    bounding_volume: Option<Box<BoundingVolume>>,
    uri: Option<String>,
    /// Its name before version 1.0.
    url: Option<String>,
}

/// How version 1.0 writes what 1.1 has keys for.
#[derive(Deserialize)]
struct TileExtensions {
    #[serde(rename = "3DTILES_implicit_tiling")]
    implicit: Option<ImplicitTiling>,
    #[serde(rename = "3DTILES_multiple_contents")]
    multiple: Option<MultipleContents>,
}

#[derive(Deserialize)]
struct MultipleContents {
    #[serde(alias = "content")]
    contents: Vec<Content>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ImplicitTiling {
    pub subdivision_scheme: Scheme,
    pub subtree_levels: u32,
    pub subtrees: Subtrees,
    available_levels: Option<u32>,
    /// The extension's first draft has this instead.
    maximum_level: Option<u32>,
}

impl ImplicitTiling {
    pub fn levels(&self) -> Option<u32> {
        self.available_levels.or(self.maximum_level.map(|level| level.saturating_add(1)))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Scheme {
    Quadtree,
    Octree,
}

#[derive(Deserialize)]
pub struct Subtrees {
    pub uri: String,
}
