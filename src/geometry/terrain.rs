//! Recognises terrain, roads and tiles by their shape.
//!
//! An error of a pixel does not show on a house. On these it does: as a crack between two tiles, or as
//! ground that comes up through a road.

use super::cluster::CLUSTER_TRIANGLES;
use super::indexed_mesh::IndexedMesh;
use super::topology::Parts;
use super::triangle::{area_normal, centroid};
use crate::scene::Bounds;
use glam::{DVec3, Vec3, Vec3Swizzles};

/// Seen from one side, a sheet covers this share of its own area. A house without a floor covers a fifth.
const MIN_SHEET_COVER: f32 = 0.5;
/// A sheet has at most this share of its area in walls. A wide, low hall has more.
const MAX_SHEET_WALLS: f32 = 0.1;
/// A face is a wall if the cosine to the axis is less.
const MAX_WALL_COSINE: f32 = 0.1;
/// The mean cosine to the axis from which a surface lies flat. That of a ball is a half.
const MIN_FLATNESS: f32 = 0.6;
/// A face slopes if the sine to the axis is more.
const MIN_SLOPE_SINE: f32 = 1e-3;
/// Ground is uneven if this share of its area slopes.
const MIN_UNEVEN_SHARE: f32 = 0.05;
/// Smaller parts are roofs and stones.
const MIN_GROUND_TRIANGLES: usize = 2 * CLUSTER_TRIANGLES;
/// Ground that is cut out as a block, or has skirts, has at most this share of its area in them.
const MAX_GROUND_WALLS: f32 = 0.25;
/// A part with this share of its mesh's area is more than a roof.
const MIN_GROUND_SHARE: f32 = 0.6;
/// Ground that carries other things covers this share of their box.
const MIN_FOOTPRINT_SHARE: f32 = 0.45;
/// A low thing is no higher than this share of its length.
const MAX_LOW_HEIGHT: f32 = 0.1;
/// Ground spans this share of its mesh.
const MIN_GROUND_SPAN: f32 = 0.5;

/// How the area of some triangles is spread over directions. Each share is of the whole area.
#[derive(Clone, Copy, Default)]
pub(super) struct Relief {
    /// The direction that most faces look along or against. For terrain it is up, whichever axis that is.
    axis: Vec3,
    /// The centre of the area.
    center: Vec3,
    pub area: f32,
    /// What faces along the axis, less what faces against it. It is zero for a closed surface.
    cover: f32,
    flatness: f32,
    wall_share: f32,
    slope_share: f32,
}

impl Relief {
    pub fn of(triangles: impl Iterator<Item = [Vec3; 3]> + Clone) -> Self {
        // Sums of millions of small areas need 64 bits.
        let normal_of = |corners| area_normal(corners).as_dvec3() / 2.0;
        let mut area = 0.0;
        let mut net = DVec3::ZERO;
        let mut along_axes = DVec3::ZERO;
        let mut moment = DVec3::ZERO;
        for corners in triangles.clone() {
            let normal = normal_of(corners);
            moment += centroid(corners).as_dvec3() * normal.length();
            area += normal.length();
            net += normal;
            along_axes += normal.abs();
        }
        let cover = (net.length() / area) as f32;
        let is_open = cover >= MIN_SHEET_COVER;
        let axis = if is_open { net.normalize() } else { DVec3::AXES[along_axes.max_position()] };

        let mut flat_area = 0.0;
        let mut wall_area = 0.0;
        let mut slope_area = 0.0;
        for normal in triangles.map(normal_of) {
            let face_area = normal.length();
            let projected_area = normal.dot(axis).abs();
            flat_area += projected_area;
            if projected_area < f64::from(MAX_WALL_COSINE) * face_area {
                wall_area += face_area;
            } else if normal.cross(axis).length() > f64::from(MIN_SLOPE_SINE) * face_area {
                slope_area += face_area;
            }
        }
        Self {
            axis: axis.as_vec3(),
            center: (moment / area).as_vec3(),
            area: area as f32,
            cover,
            flatness: (flat_area / area) as f32,
            wall_share: (wall_area / area) as f32,
            slope_share: (slope_area / area) as f32,
        }
    }

    /// Open, and facing one way: a tile, a road or a poster.
    pub fn is_sheet(&self) -> bool {
        self.cover >= MIN_SHEET_COVER && self.wall_share <= MAX_SHEET_WALLS
    }

    /// A sheet, or a slab with an underside.
    pub fn lies_flat(&self) -> bool {
        self.flatness >= MIN_FLATNESS
    }

    /// A sheet without a kerb or a skirt, which would hide a crack beside it.
    pub fn is_bare_sheet(&self) -> bool {
        self.is_sheet() && self.wall_share == 0.0
    }

    pub fn is_planar(&self) -> bool {
        self.is_bare_sheet() && self.slope_share == 0.0
    }

    /// Whether this part of a mesh is uneven ground. A roof may have the same shape, but has the rest beneath it.
    fn is_ground_of(&self, whole: &Self, size: Vec3) -> bool {
        let is_uneven = self.slope_share >= MIN_UNEVEN_SHARE;
        let is_most_of_it = self.area >= MIN_GROUND_SHARE * whole.area;
        let footprint = self.axis.abs().dot(size.yzx() * size.zxy());
        let is_beneath = (whole.center - self.center).dot(self.axis) >= 0.0;
        let carries_the_rest = self.is_sheet() && is_beneath && self.area >= MIN_FOOTPRINT_SHARE * footprint;
        let is_low = self.lies_flat() && self.wall_share <= MAX_GROUND_WALLS;
        is_uneven && is_low && (is_most_of_it || carries_the_rest || whole.is_sheet())
    }
}

/// What of a piece is like terrain.
pub(super) struct Terrain {
    /// Of the whole piece.
    pub relief: Relief,
    /// Its uneven ground, which simplification would move up and down.
    pub ground: Option<Ground>,
    /// Its mesh is so low that it may be a street with all that stands in it.
    pub is_low: bool,
    /// For each triangle.
    pub layings: Vec<Laying>,
    pub parts: Parts,
}

/// How a triangle bears on the ground.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Laying {
    Ground,
    /// It may be draped on the ground, as a road is.
    Lies,
    /// It is part of a house or the like, whose roof is no road, however near the ground it is.
    Stands,
}

pub(super) struct Ground {
    /// What lies within this distance is draped on it.
    pub drape_gap: f32,
}

impl Terrain {
    /// `mesh_bounds` are around all pieces of the mesh.
    pub fn of(mesh: &IndexedMesh, mesh_bounds: &Bounds) -> Self {
        let relief = Relief::of(mesh.triangles.iter().map(|triangle| triangle.positions(&mesh.vertices)));
        let size = mesh_bounds.half_size();
        let is_low = size.min_element() <= MAX_LOW_HEIGHT * size.max_element();
        let mut layings = vec![Laying::Lies; mesh.triangles.len()];
        let parts = Parts::of(mesh);
        if mesh.triangles.len() < MIN_GROUND_TRIANGLES {
            return Self { relief, ground: None, is_low, layings, parts };
        }
        let ground = Ground::find(mesh, &relief, &parts, &mut layings);
        for part in parts.iter().filter(|_| is_low || ground.is_some()) {
            if layings[part[0] as usize] != Laying::Ground && stands(mesh, part, size.min_position()) {
                part.iter().for_each(|&triangle| layings[triangle as usize] = Laying::Stands);
            }
        }
        Self { relief, ground, is_low, layings, parts }
    }
}

/// Whether a part is tall along the axis `up`, and has much wall.
fn stands(mesh: &IndexedMesh, part: &[u32], up: usize) -> bool {
    let size = mesh.bounds_of(part).half_size();
    if size[up] <= MAX_LOW_HEIGHT * size.max_element() {
        return false;
    }
    let mut area = 0.0;
    let mut wall_area = 0.0;
    for normal in part.iter().map(|&triangle| area_normal(mesh.positions(triangle))) {
        let face_area = normal.length();
        area += face_area;
        wall_area += if normal[up].abs() < MAX_WALL_COSINE * face_area { face_area } else { 0.0 };
    }
    wall_area > MAX_GROUND_WALLS * area
}

impl Ground {
    /// Marks its triangles in `layings`.
    fn find(mesh: &IndexedMesh, whole: &Relief, parts: &Parts, layings: &mut [Laying]) -> Option<Self> {
        let size = 2.0 * mesh.bounds().half_size();
        let mut triangle_count = 0;
        let mut area = 0.0;
        for part in parts.iter().filter(|part| part.len() >= MIN_GROUND_TRIANGLES) {
            let span = 2.0 * mesh.bounds_of(part).half_size().max_element();
            // A sheet may come in many pieces.
            if span < MIN_GROUND_SPAN * size.max_element() && !whole.is_sheet() {
                continue;
            }
            let relief = Relief::of(part.iter().map(|&triangle| mesh.positions(triangle)));
            if relief.is_ground_of(whole, size) {
                part.iter().for_each(|&triangle| layings[triangle as usize] = Laying::Ground);
                triangle_count += part.len();
                area += relief.area;
            }
        }
        (triangle_count > 0).then(|| Self { drape_gap: drape_gap(size.max_element(), area, triangle_count) })
    }
}

/// A mesh has no unit of length. People lift a road by a part of the terrain's grid, or of its size.
fn drape_gap(size: f32, area: f32, triangle_count: usize) -> f32 {
    const SHARE_OF_TRIANGLE: f32 = 0.5;
    const SHARE_OF_SIZE: f32 = 2e-3;
    let triangle_size = (area / triangle_count as f32).sqrt();
    (triangle_size * SHARE_OF_TRIANGLE).max(size * SHARE_OF_SIZE)
}
