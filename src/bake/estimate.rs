//! Guesses the size of a bake from the scene alone, so that one that is too large is refused at once.

use super::options::BakeOptions;
use crate::scene::{Bounds, Mesh, Primitive};
use crate::{Error, Instance, Scene, Snow};
use glam::{DVec2, Vec3Swizzles};
use rayon::prelude::*;
use std::ops::Range;

const GIB: f64 = (1u64 << 30) as f64;
/// What a `.glb` can hold.
pub(super) const MAX_BYTES: f64 = 4.0 * GIB;
/// The most points at which the snow is computed. A fast GPU takes about a quarter of an hour for them.
const MAX_NODES: f64 = 1e10;
/// Advice aims this far below the limits, since the guess is rough.
const ADVICE_MARGIN: f64 = 0.5;
/// Three indices and half a vertex.
const BYTES_PER_TRIANGLE: f64 = 28.0;
const SPACING_PER_DETAIL: f64 = 6.25;

/// The densities of triangles below were measured on cities at this detail.
const MEASURED_DETAIL: f64 = 0.02;
const TRIANGLES_PER_SQUARE_METRE: f64 = 0.5;
/// Where the snow lies in patches, whose outlines take most.
const PATCHY_TRIANGLES_PER_SQUARE_METRE: f64 = 20.0;
/// For each metre of [`MeshSummary::edge_length`].
const TRIANGLES_PER_METRE: f64 = 11.0;
/// However finely a model is made, its snow has no more triangles for each square metre under it.
const MAX_TRIANGLES_PER_SQUARE_METRE: f64 = 120.0;

struct MeshSummary {
    bounds: Bounds,
    /// The sum of the square roots of its triangles' areas. Snow takes its triangles along edges.
    edge_length: f64,
}

pub(super) struct Estimator<'a> {
    scene: &'a Scene,
    meshes: Vec<MeshSummary>,
    triangles_per_square_metre: f64,
    /// Scales every guess.
    correction: f64,
}

impl<'a> Estimator<'a> {
    pub fn new(scene: &'a Scene, snow: &Snow) -> Self {
        let summarize = |mesh: &Mesh| MeshSummary {
            bounds: mesh.bounds(),
            edge_length: mesh.primitives.iter().map(edge_length).sum(),
        };
        let meshes = scene.meshes.par_iter().map(summarize).collect();
        let triangles_per_square_metre =
            if is_patchy(snow) { PATCHY_TRIANGLES_PER_SQUARE_METRE } else { TRIANGLES_PER_SQUARE_METRE };
        Self { scene, meshes, triangles_per_square_metre, correction: 1.0 }
    }

    /// Takes note that this job really takes `bytes`.
    pub fn correct(&mut self, area: [DVec2; 2], detail: f32, bytes: f64) {
        self.correction *= bytes / self.bytes(area, detail);
    }

    /// Whether the job is within the limits. `area` is relative to the scene's origin.
    pub fn allows(&self, area: [DVec2; 2], detail: f32) -> bool {
        self.share_of_limits(area, detail) <= 1.0
    }

    /// Says why the job is too large, and what would do.
    pub fn refusal(&self, area: [DVec2; 2], detail: f32) -> Error {
        let bytes = self.bytes(area, detail);
        let cause = if bytes > MAX_BYTES {
            format!("the snow would take about {} GiB, and a .glb holds 4 GiB", (bytes / GIB).ceil())
        } else {
            let size = (area[1] - area[0]) / 1000.0;
            format!("{:.1} by {:.1} km of snow would take too long at this detail", size.x, size.y)
        };
        Error::BakeTooLarge {
            cause,
            area: self.smaller_area(area, detail),
            detail: self.coarser_detail(area, detail),
        }
    }

    /// A square in the middle of `area`, in whole absolute metres.
    fn smaller_area(&self, [min, max]: [DVec2; 2], detail: f32) -> [DVec2; 2] {
        const SHRINKING: f64 = 0.8;
        let origin = self.scene.origin.xz();
        let center = min.midpoint(max);
        let mut reach = (max - min).max_element() / 2.0;
        loop {
            reach *= SHRINKING;
            let square =
                [(origin + min.max(center - reach)).floor(), (origin + max.min(center + reach)).ceil()];
            if reach < 1.0
                || self.share_of_limits(square.map(|corner| corner - origin), detail) <= ADVICE_MARGIN
            {
                return square;
            }
        }
    }

    fn coarser_detail(&self, area: [DVec2; 2], detail: f32) -> Option<f32> {
        let doublings = std::iter::successors(Some(2.0 * detail), |detail| Some(2.0 * detail));
        let mut allowed = doublings.take_while(|&detail| detail <= BakeOptions::MAX_DETAIL);
        allowed.find(|&detail| self.share_of_limits(area, detail) <= ADVICE_MARGIN)
    }

    fn share_of_limits(&self, area: [DVec2; 2], detail: f32) -> f64 {
        let nodes = square_metres(area) / (SPACING_PER_DETAIL * f64::from(detail)).powi(2);
        (self.bytes(area, detail) / MAX_BYTES).max(nodes / MAX_NODES)
    }

    fn bytes(&self, area: [DVec2; 2], detail: f32) -> f64 {
        let instances = self.scene.instances.par_iter();
        let on_models: f64 = instances.filter_map(|instance| self.triangles_on(instance, area)).sum();
        let triangles = on_models + square_metres(area) * self.triangles_per_square_metre;
        // The error of a flat triangle on a curved surface grows with its area.
        let fineness = MEASURED_DETAIL / f64::from(detail);
        triangles * fineness * BYTES_PER_TRIANGLE * self.correction
    }

    /// The triangles of the snow on the part of an instance that is in `area`.
    fn triangles_on(&self, instance: &Instance, [min, max]: [DVec2; 2]) -> Option<f64> {
        let mesh = self.meshes.get(instance.mesh as usize)?;
        let bounds = mesh.bounds.transformed(&instance.scene_from_mesh);
        let footprint = [bounds.min, bounds.max].map(|corner| corner.xz().as_dvec2());
        let inside = square_metres([footprint[0].max(min), footprint[1].min(max)]);
        (inside > 0.0).then(|| {
            let scale = f64::from(instance.scene_from_mesh.matrix3.determinant().abs().cbrt());
            let density = mesh.edge_length * scale * TRIANGLES_PER_METRE / square_metres(footprint);
            inside * density.min(MAX_TRIANGLES_PER_SQUARE_METRE)
        })
    }
}

fn is_patchy(snow: &Snow) -> bool {
    const DUSTING: Range<f32> = 0.005..0.035;
    const THAW: Range<f32> = 0.35..0.75;
    DUSTING.contains(&snow.depth) || THAW.contains(&snow.melt)
}

pub(super) fn square_metres([min, max]: [DVec2; 2]) -> f64 {
    (max - min).max(DVec2::ZERO).element_product()
}

fn edge_length(primitive: &Primitive) -> f64 {
    let root_of_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| primitive.positions.get(index as usize));
        let area = (b? - a?).cross(c? - a?).length() / 2.0;
        Some(f64::from(area.sqrt()))
    };
    primitive.indices.as_chunks().0.iter().filter_map(root_of_area).sum()
}
