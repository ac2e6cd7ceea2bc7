//! A bounding volume hierarchy over numbered items.

use super::spatial_sort::{first_half_length, sort_into_runs};
use crate::scene::Bounds;
use glam::Vec3;
use std::ops::{ControlFlow, Range};

/// What suits a tree that is searched often.
pub(super) const SMALL_LEAF: usize = 4;

struct Node {
    bounds: Bounds,
    /// The node after all of this one's descendants.
    skip_to: u32,
    /// Empty unless it is a leaf.
    items: Range<u32>,
}

pub(super) struct BoxTree {
    /// Each is followed by its descendants, so a search needs no stack.
    nodes: Vec<Node>,
    items: Vec<u32>,
}

impl BoxTree {
    /// `items` are centres and numbers.
    pub fn new(items: &mut [(Vec3, u32)], leaf_items: usize, bounds_of: impl Fn(u32) -> Bounds) -> Self {
        sort_into_runs(items, leaf_items);
        let mut tree = Self {
            nodes: Vec::with_capacity(2 * items.len().div_ceil(leaf_items)),
            items: items.iter().map(|&(_, number)| number).collect(),
        };
        if !items.is_empty() {
            tree.add_node(0..items.len(), leaf_items, &bounds_of);
        }
        tree
    }

    fn add_node(
        &mut self,
        items: Range<usize>,
        leaf_items: usize,
        bounds_of: &impl Fn(u32) -> Bounds,
    ) -> Bounds {
        let index = self.nodes.len();
        self.nodes.push(Node { bounds: Bounds::EMPTY, skip_to: 0, items: 0..0 });
        let bounds = if items.len() <= leaf_items {
            self.nodes[index].items = items.start as u32..items.end as u32;
            self.items[items].iter().map(|&item| bounds_of(item)).fold(Bounds::EMPTY, Bounds::union)
        } else {
            let middle = items.start + first_half_length(items.len(), leaf_items);
            let low = self.add_node(items.start..middle, leaf_items, bounds_of);
            let high = self.add_node(middle..items.end, leaf_items, bounds_of);
            low.union(high)
        };
        self.nodes[index].bounds = bounds;
        self.nodes[index].skip_to = self.nodes.len() as u32;
        bounds
    }

    pub fn bounds(&self) -> Bounds {
        self.nodes.first().map_or(Bounds::EMPTY, |root| root.bounds)
    }

    pub fn items(&self) -> &[u32] {
        &self.items
    }

    /// Visits the items of all leaves whose boxes pass `is_wanted`, until `visit` breaks.
    pub fn search(
        &self,
        is_wanted: impl Fn(&Bounds) -> bool,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            if !is_wanted(&node.bounds) {
                index = node.skip_to as usize;
                continue;
            }
            for item in node.items.clone() {
                visit(self.items[item as usize])?;
            }
            index += 1;
        }
        ControlFlow::Continue(())
    }
}

#[inline]
pub(super) fn boxes_meet(a: &Bounds, b: &Bounds) -> bool {
    a.min.cmple(b.max).all() && b.min.cmple(a.max).all()
}
