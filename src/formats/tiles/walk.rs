//! Follows a tileset's tiles, and the tilesets that they name, into one tree. No model is read.

use super::failure::{Failure, Losses, Outcome};
use super::files::{self, IndexReader};
use super::limits::{self, check_amount};
use super::schema::{Tile, Tileset};
use super::tree::{Content, Context, Node, Refine, UpAxis};
use super::volume::Volume;
use super::{credits, implicit, payload};
use crate::formats::gltf::affine;
use crate::formats::uri::read_file;
use crate::place::Site;
use crate::scene::Place;
use std::path::{Path, PathBuf};

/// Files with these extensions are not opened to see whether they are tilesets.
const MODEL_EXTENSIONS: [&str; 6] = ["b3dm", "i3dm", "cmpt", "pnts", "glb", "gltf"];

/// What a walk has found.
pub struct Index {
    pub root: Node,
    /// It holds the credits of the tilesets.
    pub place: Place,
    pub sources: Vec<PathBuf>,
    pub losses: Losses,
}

/// `path` is a tileset or one tile. With a `site`, what lies beyond it is not followed.
pub fn walk(path: &Path, site: Option<&Site>) -> Outcome<Index> {
    let mut walker = Walker { site, ..Walker::default() };
    let mut root = Node::default();
    walker.add_file(&mut root, path, Context::TOP)?;
    Ok(Index { root, place: walker.place, sources: walker.reader.sources, losses: walker.losses })
}

#[derive(Default)]
pub struct Walker<'a> {
    pub reader: IndexReader,
    pub losses: Losses,
    site: Option<&'a Site>,
    place: Place,
    /// The identities of the tilesets above the current tile.
    ancestors: Vec<PathBuf>,
    tile_count: u64,
    content_count: u64,
}

impl Walker<'_> {
    /// The node of one more tile, still without contents and children.
    pub fn begin_tile(&mut self, context: &Context) -> Outcome<Node> {
        self.tile_count += 1;
        check_amount(self.tile_count, limits::MAX_TILES, "tiles")?;
        if context.depth > limits::MAX_DEPTH {
            return Err(Failure::Refused(format!(
                "its tiles are more than {} levels deep",
                limits::MAX_DEPTH
            )));
        }
        let is_pruned = self.site.is_some_and(|site| context.volume.is_outside(site));
        Ok(Node { refine: context.refine, is_pruned, ..Node::default() })
    }

    /// Gives `node` what `uri` names in the tileset `parent`.
    pub fn add_content(
        &mut self,
        node: &mut Node,
        uri: &str,
        parent: &Path,
        context: Context,
    ) -> Outcome<()> {
        self.content_count += 1;
        check_amount(self.content_count, limits::MAX_CONTENTS, "contents of tiles")?;
        let path = files::resolve(uri, parent)?;
        let added = self.add_file(node, &path, context).map_err(|failure| failure.in_file(&path));
        self.losses.tolerate(added)?;
        Ok(())
    }

    /// A tileset's root becomes a child of `node`, and any other file its content.
    fn add_file(&mut self, node: &mut Node, path: &Path, context: Context) -> Outcome<()> {
        let tileset = self.read_tileset(path)?;
        let Some(root) = &tileset.root else {
            node.contents.push(Content { path: path.into(), context });
            return Ok(());
        };
        tileset.check_extensions()?;
        credits::add_from_asset(&mut self.place, &tileset.asset);
        let up = match tileset.asset["gltfUpAxis"].as_str() {
            Some("X" | "x") => UpAxis::X,
            Some("Y" | "y") => UpAxis::Y,
            Some("Z" | "z") => UpAxis::Z,
            _ => context.up,
        };

        let identity = files::identity(path)?;
        if self.ancestors.contains(&identity) {
            return Err(Failure::Refused("this tileset contains itself, in a cycle of tilesets".into()));
        }
        self.ancestors.push(identity);
        let child = self.visit(root, path, Context { up, ..context });
        self.ancestors.pop();
        node.children.push(child?);
        Ok(())
    }

    /// It has no root if the file is something else.
    fn read_tileset(&mut self, path: &Path) -> Outcome<Tileset> {
        let extension = path.extension().unwrap_or_default();
        if MODEL_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            return Ok(Tileset::default());
        }
        let is_named_json = extension.eq_ignore_ascii_case("json");
        if !is_named_json && payload::has_magic(&read_file(path, Some(payload::HEADER_BYTES as u64))?) {
            return Ok(Tileset::default());
        }
        let bytes = self.reader.read(path)?;
        if payload::has_magic(&bytes) {
            return Ok(Tileset::default());
        }
        let tileset: Tileset = files::parse_json(&bytes)?;
        if tileset.root.is_none() && tileset.asset["version"] != "2.0" {
            return Err("this is not a tileset: `root` is missing".into());
        }
        Ok(tileset)
    }

    fn visit(&mut self, tile: &Tile, tileset: &Path, parent: Context) -> Outcome<Node> {
        let context = context_of(tile, parent);
        if let Some(tiling) = tile.implicit_tiling() {
            let templates = tile.contents().map(|(uri, _)| uri).collect();
            return implicit::expand(self, tiling, templates, tileset, context);
        }
        let mut node = self.begin_tile(&context)?;
        if node.is_pruned {
            return Ok(node);
        }
        for (uri, own_volume) in tile.contents() {
            let volume = own_volume.map_or(context.volume, |own| Volume::new(own, &context.world_from_tile));
            self.add_content(&mut node, uri, tileset, Context { volume, ..context })?;
        }
        for child in tile.children.iter().flatten() {
            let visited = self.visit(child, tileset, context);
            node.children.extend(self.losses.tolerate(visited)?);
        }
        Ok(node)
    }
}

fn context_of(tile: &Tile, parent: Context) -> Context {
    let mut context = Context { depth: parent.depth + 1, ..parent };
    if let Some(matrix) = &tile.transform {
        context.world_from_tile *= affine(matrix);
    }
    if let Some(volume) = &tile.bounding_volume {
        context.volume = Volume::new(volume, &context.world_from_tile);
    }
    if let Some(refine) = &tile.refine {
        context.refine = if refine.eq_ignore_ascii_case("ADD") { Refine::Add } else { Refine::Replace };
    }
    context
}
