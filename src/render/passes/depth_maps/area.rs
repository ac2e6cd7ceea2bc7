//! Rectangles across a light's direction.

use glam::{DMat3, DVec2, DVec3};

#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub min: DVec2,
    pub max: DVec2,
}

impl Area {
    const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    /// What `points` cover along the first two of `axes`.
    pub fn around(points: impl IntoIterator<Item = DVec3>, axes: &DMat3) -> Self {
        let across =
            points.into_iter().map(|point| DVec2::new(point.dot(axes.x_axis), point.dot(axes.y_axis)));
        across.fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && self.max.cmpge(other.max).all()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && self.max.cmpge(other.min).all()
    }

    pub fn size(&self) -> DVec2 {
        self.max - self.min
    }

    pub fn center(&self) -> DVec2 {
        (self.min + self.max) / 2.0
    }
}
