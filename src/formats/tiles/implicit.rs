//! Spells out an implicit quadtree or octree, whose tiles are named by their coordinates.

use super::failure::{Failure, Outcome};
use super::schema::{ImplicitTiling, Scheme};
use super::subtree::Subtree;
use super::tree::{Context, Node};
use super::walk::Walker;
use super::{files, limits};
use crate::formats::gltf::limits::check_count;
use glam::{DVec3, U64Vec3};
use std::path::Path;

/// The tree under a tile with `tiling`. `templates` are the URIs of its contents.
pub fn expand(
    walker: &mut Walker,
    tiling: &ImplicitTiling,
    templates: Vec<&str>,
    tileset: &Path,
    root: Context,
) -> Outcome<Node> {
    let levels = tiling.levels().ok_or("its implicit tiling lacks `availableLevels`")?;
    if tiling.subtree_levels == 0 {
        return Err("its implicit tiling has subtrees of 0 levels".into());
    }
    let longest_uri = templates.iter().map(|uri| uri.len()).fold(tiling.subtrees.uri.len(), usize::max);
    for (count, limit, things) in [
        (levels.into(), limits::MAX_IMPLICIT_LEVELS.into(), "levels of implicit tiles"),
        (tiling.subtree_levels.into(), limits::MAX_SUBTREE_LEVELS.into(), "levels of a subtree"),
        (templates.len() as u64, limits::MAX_IMPLICIT_CONTENTS, "contents of an implicit tile"),
        (longest_uri as u64, limits::MAX_URI_BYTES, "bytes of a URI"),
    ] {
        check_count(count, limit, things).map_err(Failure::Refused)?;
    }
    let tree = Tree { tiling, templates, tileset, root, levels };
    tree.enter_subtree(walker, Coordinates::default())
}

/// Which tile of the whole tree.
#[derive(Clone, Copy, Default)]
struct Coordinates {
    level: u32,
    cell: U64Vec3,
}

impl Coordinates {
    /// Bits 0, 1 and 2 of `number` choose the high half in x, y and z.
    fn child(self, number: u64) -> Self {
        let half = U64Vec3::new(number, number >> 1, number >> 2) & 1;
        Self { level: self.level + 1, cell: 2 * self.cell + half }
    }

    fn fill_in(self, template: &str) -> String {
        let Self { level, cell } = self;
        let variables = [("{level}", level.into()), ("{x}", cell.x), ("{y}", cell.y), ("{z}", cell.z)];
        variables.iter().fold(template.into(), |uri, (name, value)| uri.replace(name, &value.to_string()))
    }
}

struct Tree<'a> {
    tiling: &'a ImplicitTiling,
    templates: Vec<&'a str>,
    tileset: &'a Path,
    root: Context,
    levels: u32,
}

impl Tree<'_> {
    fn child_count(&self) -> u64 {
        match self.tiling.subdivision_scheme {
            Scheme::Quadtree => 4,
            Scheme::Octree => 8,
        }
    }

    fn context_at(&self, tile: Coordinates) -> Context {
        let side = 0.5_f64.powi(tile.level as i32);
        let share = match self.tiling.subdivision_scheme {
            Scheme::Quadtree => DVec3::new(side, side, 1.0),
            Scheme::Octree => DVec3::splat(side),
        };
        let volume = self.root.volume.part(tile.cell.as_dvec3() * share, share);
        Context { volume, depth: self.root.depth + tile.level as usize, ..self.root }
    }

    /// The node of a tile that is the root of a subtree.
    fn enter_subtree(&self, walker: &mut Walker, tile: Coordinates) -> Outcome<Node> {
        let node = walker.begin_tile(&self.context_at(tile))?;
        if node.is_pruned {
            return Ok(node);
        }
        let path = files::resolve(&tile.fill_in(&self.tiling.subtrees.uri), self.tileset)?;
        let subtree = Subtree::read(&path, &mut walker.reader).map_err(|failure| failure.in_file(&path))?;
        self.visit(walker, &subtree, tile, 0)
    }

    /// `morton` is the tile's place among those of its level in `subtree`, along the Z-order curve.
    fn visit(&self, walker: &mut Walker, subtree: &Subtree, tile: Coordinates, morton: u64) -> Outcome<Node> {
        let level_in_subtree = tile.level % self.tiling.subtree_levels;
        let tiles_above = (self.child_count().pow(level_in_subtree) - 1) / (self.child_count() - 1);
        let bit = tiles_above + morton;
        if tile.level >= self.levels || !subtree.tiles.has(bit) {
            return Ok(Node::default());
        }
        let context = self.context_at(tile);
        let mut node = walker.begin_tile(&context)?;
        if node.is_pruned {
            return Ok(node);
        }
        for (template, available) in self.templates.iter().zip(&subtree.contents) {
            if available.has(bit) {
                walker.add_content(&mut node, &tile.fill_in(template), self.tileset, context)?;
            }
        }

        let is_last_level = level_in_subtree + 1 == self.tiling.subtree_levels;
        for number in 0..self.child_count() {
            let child = tile.child(number);
            let child_morton = morton * self.child_count() + number;
            let visited = if !is_last_level {
                self.visit(walker, subtree, child, child_morton)
            } else if child.level < self.levels && subtree.child_subtrees.has(child_morton) {
                self.enter_subtree(walker, child)
            } else {
                continue;
            };
            node.children.extend(walker.losses.tolerate(visited)?.filter(|child| !child.is_empty()));
        }
        Ok(node)
    }
}
