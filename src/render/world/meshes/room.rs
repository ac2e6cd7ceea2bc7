//! Amounts of the two tables that hold the bulk of the geometry.

use crate::geometry::packed::{Block, Detail, Summary};
use crate::glsl::NodeRow;
use std::iter::Sum;
use std::ops::{Add, Sub};

#[derive(Clone, Copy, Default)]
pub(super) struct Room {
    pub blocks: u64,
    pub nodes: u64,
}

impl Room {
    pub fn of(detail: &Detail) -> Self {
        Self { blocks: detail.blocks.into(), nodes: detail.nodes.into() }
    }

    pub fn at_full_detail(piece: &Summary) -> Self {
        Self::of(&piece.details[0])
    }

    #[cfg(feature = "window")]
    pub fn typical_of(triangle_count: usize) -> Self {
        const OF_A_THOUSAND: Room = Room { blocks: 560, nodes: 50 };
        OF_A_THOUSAND.times(triangle_count as f64 / 1000.0)
    }

    pub fn bytes(self) -> u64 {
        self.blocks * size_of::<Block>() as u64 + self.nodes * size_of::<NodeRow>() as u64
    }

    pub fn holds(self, other: Self) -> bool {
        other.blocks <= self.blocks && other.nodes <= self.nodes
    }

    pub fn times(self, factor: f64) -> Self {
        let scaled = |rows: u64| (rows as f64 * factor) as u64;
        Self { blocks: scaled(self.blocks), nodes: scaled(self.nodes) }
    }

    pub fn max(self, other: Self) -> Self {
        Self { blocks: self.blocks.max(other.blocks), nodes: self.nodes.max(other.nodes) }
    }

    pub fn min(self, other: Self) -> Self {
        Self { blocks: self.blocks.min(other.blocks), nodes: self.nodes.min(other.nodes) }
    }
}

impl Add for Room {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { blocks: self.blocks + other.blocks, nodes: self.nodes + other.nodes }
    }
}

impl Sub for Room {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { blocks: self.blocks - other.blocks, nodes: self.nodes - other.nodes }
    }
}

impl Sum for Room {
    fn sum<I: Iterator<Item = Self>>(rooms: I) -> Self {
        rooms.fold(Self::default(), Self::add)
    }
}
