//! The tiles of a tileset and of all those under it, and the choice of the finest level.

use super::failure::{Losses, Outcome};
use super::files;
use super::volume::Volume;
use glam::{DAffine3, DMat3, DVec3};
use std::path::PathBuf;

/// What a tile's children do to its content.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Refine {
    Add,
    #[default]
    Replace,
}

/// The axis that is up in a tileset's models. In tiles it is Z.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum UpAxis {
    X,
    #[default]
    Y,
    Z,
}

impl UpAxis {
    /// The quarter turn that makes it Z.
    pub fn turn(self) -> DMat3 {
        match self {
            Self::X => DMat3::from_cols(DVec3::Z, DVec3::Y, DVec3::NEG_X),
            Self::Y => DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y),
            Self::Z => DMat3::IDENTITY,
        }
    }
}

/// What a tile has from those above it, unless it has its own.
#[derive(Clone, Copy)]
pub struct Context {
    pub world_from_tile: DAffine3,
    pub volume: Volume,
    pub refine: Refine,
    pub up: UpAxis,
    pub depth: usize,
}

impl Context {
    pub const TOP: Self = Self {
        world_from_tile: DAffine3::IDENTITY,
        volume: Volume::Unknown,
        refine: Refine::Replace,
        up: UpAxis::Y,
        depth: 0,
    };
}

/// A file that holds models, where one tile puts it.
pub struct Content {
    pub path: PathBuf,
    pub context: Context,
}

#[derive(Default)]
pub struct Node {
    pub contents: Vec<Content>,
    pub children: Vec<Node>,
    pub refine: Refine,
    /// Set in place of all else if it lies beyond the site.
    pub is_pruned: bool,
}

/// A content whose file is there.
pub struct Selected<'a> {
    pub content: &'a Content,
    pub identity: PathBuf,
}

impl Node {
    pub fn is_empty(&self) -> bool {
        self.contents.is_empty() && self.children.is_empty() && !self.is_pruned
    }

    /// Adds the contents of the finest level to `selected`, and says whether this tile or one under it has any.
    pub fn select<'a>(&'a self, selected: &mut Vec<Selected<'a>>, losses: &mut Losses) -> Outcome<bool> {
        // A coarse parent must not stand in for children that are not wanted.
        let mut has_content = self.is_pruned;
        for child in &self.children {
            has_content |= child.select(selected, losses)?;
        }
        if has_content && self.refine == Refine::Replace {
            return Ok(true);
        }
        for content in &self.contents {
            let found = files::identity(&content.path).map_err(|failure| failure.in_file(&content.path));
            if let Some(identity) = losses.tolerate(found)? {
                selected.push(Selected { content, identity });
                has_content = true;
            }
        }
        Ok(has_content)
    }
}
