//! Keeps the snow above the scene: its top where it is thin, and its underside everywhere.

use super::grid::NodeId;
use super::sheet::{Seam, Sheet};
use super::tolerance::Tolerance;
use crate::bake::chunk::Chunk;
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

/// The underside takes at most this share of the snow's height.
const MAX_LIFT_SHARE: f32 = 0.8;
/// A corner with less weight than this is not lifted further to make up for it.
const MIN_WEIGHT: f32 = 0.25;

/// The underside below one vertex of a sheet.
#[derive(Clone, Copy)]
pub struct Floor {
    pub position: Vec3,
    /// `None` under a rim, where the border holds the underside in place.
    pub gate: Option<Gate>,
    pub is_on_border: bool,
}

/// The heights between which the underside must stay at one x and z.
#[derive(Clone, Copy)]
pub struct Gate {
    pub place: Vec2,
    pub lowest: f32,
    pub highest: f32,
}

impl Gate {
    pub fn midpoint(self, other: Self) -> Self {
        Self {
            place: self.place.midpoint(other.place),
            lowest: self.lowest.midpoint(other.lowest),
            highest: self.highest.midpoint(other.highest),
        }
    }
}

/// The snow then ends in a low lip, and a dusting becomes a slab, which takes far fewer triangles than a wedge.
pub fn thicken_thin_snow(sheet: &mut Sheet, tolerance: Tolerance) {
    for vertex in sheet.vertices.iter_mut().filter(|vertex| vertex.is_on_top(tolerance.hair)) {
        vertex.position.y = vertex.position.y.max(vertex.foot.y + tolerance.min_thickness);
    }
}

/// Raises the triangles of a simplified sheet that come too near the scene, which would show through them.
pub fn raise_sunken_top(sheet: &mut Sheet, chunk: &Chunk, tolerance: Tolerance) {
    /// In details. A node whose top is farther from the triangle belongs to another layer.
    const MAX_ERROR: f32 = 2.0;
    let clearance = tolerance.min_thickness / 2.0;
    let may_rise = |index: usize| sheet.vertices[index].is_on_top(tolerance.hair);
    let lifts = lifts(sheet, chunk, may_rise, |id, between| {
        let node = chunk.node(id);
        let is_own = (node.top - between.top).abs() < MAX_ERROR * tolerance.detail;
        (is_own && node.thickness() > 0.0).then_some(node.support + clearance - between.top)
    });
    sheet.vertices.iter_mut().zip(lifts).for_each(|(vertex, lift)| vertex.position.y += lift);
}

/// The floor under each vertex of a simplified sheet.
pub fn floors(sheet: &Sheet, border: &[[u32; 2]], chunk: &Chunk, tolerance: Tolerance) -> Vec<Floor> {
    let mut is_on_border = vec![false; sheet.vertices.len()];
    border.iter().flatten().for_each(|&index| is_on_border[index as usize] = true);
    // A gap under the border would show, unless the next chunk hides it.
    let may_rise = |index: usize| {
        let vertex = &sheet.vertices[index];
        vertex.is_plumb(tolerance.hair) && (!is_on_border[index] || vertex.seam != Seam::None)
    };
    // Triangles between the feet would cut through the ridge of a thin roof, and show from the room below.
    let lifts = lifts(sheet, chunk, may_rise, |id, between| {
        // Other layers are above the snow, or below its floor.
        let is_under_top = chunk.node(id).support < between.top;
        if is_under_top { Some(crest_near(chunk, id)? - between.foot) } else { None }
    });

    let floor = |index: usize| {
        let vertex = &sheet.vertices[index];
        let max_lift = if may_rise(index) { MAX_LIFT_SHARE * vertex.height() } else { 0.0 };
        // Room to move up and down lets the underside do with fewer triangles.
        let slack =
            if is_on_border[index] { 0.0 } else { (tolerance.detail / 2.0).min(vertex.height() / 4.0) };
        let lift = (lifts[index] + slack).min(max_lift).max(tolerance.hair);
        let position = vertex.foot + Vec3::Y * lift;
        let gate = vertex.is_plumb(tolerance.hair).then(|| Gate {
            place: position.xz(),
            lowest: position.y - slack.max(tolerance.hair).min(lift),
            highest: position.y + ((vertex.height() - lift) / 2.0).clamp(0.0, tolerance.detail / 2.0),
        });
        Floor { position, gate, is_on_border: is_on_border[index] }
    };
    (0..sheet.vertices.len()).map(floor).collect()
}

/// The heights of a triangle of the sheet, and of the one between its feet, at one place.
struct Between {
    top: f32,
    foot: f32,
}

/// How far each vertex must rise to make up for the `shortfall` at every node under its triangles.
fn lifts(
    sheet: &Sheet,
    chunk: &Chunk,
    may_rise: impl Fn(usize) -> bool,
    shortfall: impl Fn(NodeId, Between) -> Option<f32>,
) -> Vec<f32> {
    let mut lifts = vec![0f32; sheet.vertices.len()];
    for &triangle in &sheet.triangles {
        let corners = sheet.corners(triangle);
        let feet = Vec3::from(corners.map(|vertex| vertex.foot.y));
        let tops = Vec3::from(corners.map(|vertex| vertex.position.y));
        let rises = Vec3::from(triangle.map(|index| f32::from(may_rise(index as usize))));
        let mut lift = 0f32;
        for_nodes_in(chunk, corners.map(|vertex| vertex.foot.xz() / chunk.spacing), |node, weights| {
            if let Some(shortfall) =
                shortfall(node, Between { top: tops.dot(weights), foot: feet.dot(weights) })
            {
                lift = lift.max(shortfall / rises.dot(weights).max(MIN_WEIGHT));
            }
        });
        for index in triangle.map(|index| index as usize).into_iter().filter(|&index| may_rise(index)) {
            lifts[index] = lifts[index].max(lift);
        }
    }
    lifts
}

/// The support at a node, plus as much as a ridge between it and the next nodes can be higher.
fn crest_near(chunk: &Chunk, node: NodeId) -> Option<f32> {
    let [_, along_x, along_z, _] = chunk.full_square(node)?;
    let support = |id: NodeId| chunk.node(id).support;
    let bulge = |after: NodeId| {
        let before = NodeId { at: node.at.checked_sub(after.at - node.at)?, ..node };
        chunk.full_square(before).filter(|corners| corners.contains(&node))?;
        Some(support(node) - (support(before) + support(after)) / 2.0)
    };
    Some(support(node) + [along_x, along_z].into_iter().filter_map(bulge).fold(0.0, f32::max))
}

/// Visits the nodes of all layers inside a triangle, with their weights. `corners` are in squares.
fn for_nodes_in(chunk: &Chunk, corners: [Vec2; 3], mut visit: impl FnMut(NodeId, Vec3)) {
    let [a, b, c] = corners;
    let min = a.min(b).min(c).ceil().as_uvec2();
    let max = a.max(b).max(c).floor().as_uvec2().min(chunk.squares());
    let layers = chunk.layers();
    for z in min.y..=max.y {
        for x in min.x..=max.x {
            let at = UVec2::new(x, z);
            let weights = barycentric(corners, at.as_vec2());
            if weights.cmpge(Vec3::ZERO).all() {
                (0..layers).for_each(|layer| visit(NodeId { at, layer }, weights));
            }
        }
    }
}

/// The weights of a triangle's corners at `point`. They are not finite if it has no area.
pub fn barycentric([a, b, c]: [Vec2; 3], point: Vec2) -> Vec3 {
    let areas =
        Vec3::new((c - b).perp_dot(point - b), (a - c).perp_dot(point - c), (b - a).perp_dot(point - a));
    areas / (b - a).perp_dot(c - a)
}
