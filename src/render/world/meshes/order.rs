//! Fetches or makes the parts of a piece that the GPU is to get. This needs no device, so any thread can do it.

use super::piece::PieceId;
use super::room::Room;
use crate::Result;
use crate::geometry::MaterialSampler;
use crate::geometry::caps::{Cap, Orientation};
use crate::geometry::impostor::{self, Impostor};
use crate::geometry::packed::{Body, PackedPiece};
use crate::glsl::NodeRow;
use rayon::prelude::*;
use std::sync::Arc;

/// What only some frames need of a mesh.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Extras {
    /// For rays.
    pub trees: bool,
    /// For the `slope` model.
    pub welds: bool,
}

/// The parts that one piece is to get.
pub(super) struct Order {
    pub id: PieceId,
    pub packed: Arc<PackedPiece>,
    /// An index of the piece's details. 0 is the full one.
    pub detail: usize,
    pub body: bool,
    pub caps: Vec<Orientation>,
    pub extras: Extras,
    pub impostor: bool,
}

/// Those parts, ready to be uploaded.
pub(super) struct Delivery {
    pub order: Order,
    pub body: Option<Body>,
    pub caps: Vec<(Orientation, Cap)>,
    pub tree: Option<Vec<NodeRow>>,
    pub welds: Option<Vec<u32>>,
    pub impostor: Option<Impostor>,
}

impl Order {
    /// All of one detail.
    pub fn whole(
        id: PieceId,
        packed: Arc<PackedPiece>,
        detail: usize,
        caps: Vec<Orientation>,
        extras: Extras,
    ) -> Self {
        let caps = if detail == 0 { caps } else { Vec::new() };
        Self { id, packed, detail, body: true, caps, extras, impostor: false }
    }

    pub fn whole_room(&self) -> Room {
        Room::of(&self.packed.summary.details[self.detail])
    }

    /// About what it adds to the tables.
    pub fn room(&self) -> Room {
        let whole = self.whole_room();
        Room {
            blocks: if self.body { whole.blocks } else { 0 },
            nodes: if self.extras.trees { whole.nodes } else { 0 },
        }
    }

    fn fulfil(self, sampler: &MaterialSampler) -> Result<Delivery> {
        let packed = &self.packed;
        let (body, stored_cap, tree) = if self.detail == 0 {
            let (body, cap) = packed.read_body_and_cap()?;
            (body, Some(cap), self.extras.trees.then(|| packed.read_tree()).transpose()?)
        } else {
            let (body, tree) = packed.coarsened(&packed.summary.details[self.detail], self.extras.trees)?;
            (body, None, tree)
        };
        let welds = self.extras.welds.then(|| packed.welds(&body)).transpose()?;

        let stored = packed.summary.orientation;
        let mut caps =
            Vec::from_iter(stored_cap.filter(|_| self.caps.contains(&stored)).map(|cap| (stored, cap)));
        let mut impostor = None;
        if self.impostor || caps.len() < self.caps.len() {
            let geometry = packed.unpack()?;
            let others = self.caps.par_iter().filter(|&&orientation| orientation != stored);
            caps.par_extend(
                others.map(|&orientation| (orientation, Cap::build(&geometry, orientation, sampler))),
            );
            impostor = self.impostor.then(|| impostor::bake(&geometry, sampler)).flatten();
        }
        Ok(Delivery { body: self.body.then_some(body), caps, tree, welds, impostor, order: self })
    }
}

pub(super) fn fulfil_all(orders: Vec<Order>, sampler: &MaterialSampler) -> Result<Vec<Delivery>> {
    orders.into_par_iter().map(|order| order.fulfil(sampler)).collect()
}
