//! Triangulates the ground, and gives each face its cover and each corner its height.

use super::covers::{Cover, Covers, WATER_DEPTH};
use super::relief::Relief;
use super::uncross::uncrossed;
use super::{from_spade, lattice, to_spade};
use crate::formats::report::Checked;
use crate::geometry::UnionFind;
use crate::place::map::{Map, Rectangle};
use crate::place::polygon::{edges_of, signed_area};
use crate::place::roads::Roads;
use crate::place::top_view::{barycentric, lifted};
use glam::{DVec2, DVec3, FloatExt};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use spade::handles::{FaceHandle, FixedVertexHandle, InnerTag};
use spade::{
    CdtEdge, ConstrainedDelaunayTriangulation, HierarchyHintGenerator, Point2, PositionInTriangulation,
    Triangulation,
};

/// How many points the open land has: on terrain, more for a large town, without terrain, and on terrain alone.
const BASE_POINTS: usize = 40_000;
const POINTS_PER_BUILDING: usize = 1;
const PLAIN_POINTS: usize = 4000;
const LANDSCAPE_POINTS: usize = 200_000;
/// These are metres. Beside a road the ground returns to the land's height within this distance.
const VERGE_WIDTH: f64 = 9.0;
/// An outline is cut until it follows the ground within this height, but into no shorter edges.
const EDGE_TOLERANCE: f64 = 0.2;
const MIN_EDGE_LENGTH: f64 = 4.0;
/// Longer edges of the core would make slivers.
const MAX_EDGE_LENGTH: f64 = 80.0;
const MAX_HALVINGS: u32 = 10;
/// A shore is at least this high over its water, and one of the sea at most this.
const MIN_BANK_HEIGHT: f64 = 0.6;
const MAX_QUAY_HEIGHT: f64 = 3.0;

pub(super) type Mesh = ConstrainedDelaunayTriangulation<Point2<f64>, (), (), (), HierarchyHintGenerator<f64>>;
pub(super) type Face<'a> = FaceHandle<'a, InnerTag, Point2<f64>, (), CdtEdge<()>, ()>;

pub struct Ground {
    pub(super) mesh: Mesh,
    pub core: Rectangle,
    /// Of the dry ground at each vertex.
    heights: Vec<f64>,
    /// For each face.
    pub(super) covers: Vec<Cover>,
}

impl Ground {
    pub fn new(map: &Map, roads: &Roads, relief: &Relief, core: Rectangle) -> Checked<Self> {
        let budget = match relief {
            Relief::Terrain(_) if map.buildings.is_empty() && map.roads.is_empty() => LANDSCAPE_POINTS,
            Relief::Terrain(_) => BASE_POINTS + POINTS_PER_BUILDING * map.buildings.len(),
            Relief::Level(_) | Relief::Feet(_) => PLAIN_POINTS + POINTS_PER_BUILDING * map.buildings.len(),
        };
        let (covers, mut points) =
            rayon::join(|| Covers::new(map, roads, relief, core), || lattice::points(relief, core, budget));
        let is_clear_of_roads =
            |point: &DVec2| roads.nearest(*point).is_none_or(|(gap, _)| gap > MIN_EDGE_LENGTH);
        points = points.into_par_iter().filter(is_clear_of_roads).collect();
        points.extend(relief.fixed_points());

        let height_at = |point: DVec2| graded_height(point, roads, relief);
        let outlines = uncrossed(edges_of(&core.corners()).chain(covers.edges.iter().copied()));
        let pieces = outlines.into_par_iter().flat_map_iter(|edge| pieces_of(edge, core, &height_at));
        let (mesh, loose_ends) = triangulate(points, pieces.collect())?;

        let positions: Vec<DVec2> = mesh.vertices().map(|vertex| from_spade(vertex.position())).collect();
        let heights = positions.into_par_iter().map(height_at).collect();
        let mut ground = Self { covers: cover_faces(&mesh, &loose_ends, &covers), mesh, core, heights };
        ground.shape_shores(covers.sea_level);
        Ok(ground)
    }

    /// The y of the ground or water at `point`, and what it is. Beyond its edge it is land at 0.
    pub fn at(&self, point: DVec2) -> (f64, Cover) {
        let face = match self.mesh.locate(to_spade(point)) {
            PositionInTriangulation::OnFace(face) => Some(self.mesh.face(face)),
            PositionInTriangulation::OnEdge(edge) => self.mesh.directed_edge(edge).face().as_inner(),
            PositionInTriangulation::OnVertex(vertex) => {
                self.mesh.vertex(vertex).out_edges().find_map(|edge| edge.face().as_inner())
            }
            _ => None,
        };
        let Some(face) = face else { return (0.0, Cover::Land) };
        let cover = self.covers[face.index()];
        let heights = DVec3::from(face.vertices().map(|vertex| self.corner(vertex.fix(), cover).y));
        let height = barycentric(corners_of(face), point).dot(heights);
        // A sliver's weights are mostly rounding.
        (height.max(heights.min_element()).min(heights.max_element()), cover)
    }

    pub fn height_at(&self, point: DVec2) -> f64 {
        self.at(point).0
    }

    /// Where a vertex is, for a face with this cover.
    pub(super) fn corner(&self, vertex: FixedVertexHandle, cover: Cover) -> DVec3 {
        let dry = self.heights[vertex.index()];
        let y = match cover {
            Cover::Still(level) => level,
            Cover::Flowing => dry - WATER_DEPTH,
            Cover::Land | Cover::Grass | Cover::Square | Cover::Street => dry,
        };
        lifted(from_spade(self.mesh.vertex(vertex).position()), y)
    }

    /// Keeps shores above their water. Terrain files blur a cliff or a harbour, so the sea's are also kept low.
    fn shape_shores(&mut self, sea_level: Option<f64>) {
        for vertex in self.mesh.vertices() {
            let covers = || vertex.out_edges().map(|edge| self.covers[edge.face().index()]);
            let height = &mut self.heights[vertex.index()];
            for cover in covers() {
                let Cover::Still(level) = cover else { continue };
                *height = height.max(level + MIN_BANK_HEIGHT);
                if sea_level == Some(level) && covers().all(|cover| cover != Cover::Street) {
                    *height = height.min(level + MAX_QUAY_HEIGHT);
                }
            }
        }
    }
}

pub(super) fn corners_of(face: Face) -> [DVec2; 3] {
    face.positions().map(from_spade)
}

pub(super) fn center_of(face: Face) -> DVec2 {
    from_spade(face.center())
}

/// The land's height, with roads cut into it and banked up on it.
fn graded_height(point: DVec2, roads: &Roads, relief: &Relief) -> f64 {
    let land = relief.height_at(point);
    roads.nearest(point).map_or(land, |(gap, road)| road.lerp(land, (gap / VERGE_WIDTH).clamp(0.0, 1.0)))
}

/// Halves `edge` until its pieces follow the ground.
fn pieces_of(edge: [DVec2; 2], core: Rectangle, height_at: &impl Fn(DVec2) -> f64) -> Vec<[DVec2; 2]> {
    let mut pieces = Vec::new();
    let mut pending = vec![(edge, edge.map(height_at), 0)];
    while let Some(([from, to], [from_y, to_y], halvings)) = pending.pop() {
        let length = from.distance(to);
        let middle = from.midpoint(to);
        let may_halve =
            halvings < MAX_HALVINGS && length > (2.0 * MIN_EDGE_LENGTH).max(core.distance_to(middle));
        let middle_y = may_halve.then(|| height_at(middle));
        match middle_y
            .filter(|y| length > MAX_EDGE_LENGTH || (y - from_y.midpoint(to_y)).abs() > EDGE_TOLERANCE)
        {
            Some(y) => pending.extend([
                ([from, middle], [from_y, y], halvings + 1),
                ([middle, to], [y, to_y], halvings + 1),
            ]),
            None => pieces.push([from, to]),
        }
    }
    pieces
}

/// The constrained Delaunay triangulation of `points` and `edges`, and the ends of the edges that it had
/// to leave out because they still cross.
fn triangulate(points: Vec<DVec2>, edges: Vec<[DVec2; 2]>) -> Checked<(Mesh, Vec<FixedVertexHandle>)> {
    let mut vertices = Vec::new();
    let mut numbers = FxHashMap::default();
    let mut number_of = |point: DVec2| {
        let point = to_spade(point + 0.0);
        *numbers.entry([point.x.to_bits(), point.y.to_bits()]).or_insert_with(|| {
            vertices.push(point);
            vertices.len() - 1
        })
    };
    let edges: Vec<_> =
        edges.into_iter().map(|edge| edge.map(&mut number_of)).filter(|[a, b]| a != b).collect();
    points.into_iter().for_each(|point| _ = number_of(point));

    let mut loose_ends = Vec::new();
    let mesh = Mesh::try_bulk_load_cdt(vertices, edges, |edge| {
        loose_ends.extend(edge.map(FixedVertexHandle::from_index))
    });
    Ok((mesh.map_err(|error| format!("its ground cannot be cut into triangles: {error}"))?, loose_ends))
}

/// Faces that no outline separates have one cover, so only the largest of each region is looked up.
fn cover_faces(mesh: &Mesh, loose_ends: &[FixedVertexHandle], covers: &Covers) -> Vec<Cover> {
    let mut regions = UnionFind::new(mesh.num_all_faces());
    for edge in
        mesh.undirected_edges().filter(|edge| !edge.is_constraint_edge() && !edge.is_part_of_convex_hull())
    {
        let edge = edge.as_directed();
        regions.join(edge.face().index() as u32, edge.rev().face().index() as u32);
    }
    let mut largest: FxHashMap<u32, (f64, DVec2)> = FxHashMap::default();
    for face in mesh.inner_faces() {
        let area = signed_area(&corners_of(face));
        let known = largest.entry(regions.find(face.index() as u32)).or_insert((area, center_of(face)));
        if area > known.0 {
            *known = (area, center_of(face));
        }
    }
    let of_region: FxHashMap<u32, Cover> =
        largest.into_par_iter().map(|(region, (_, point))| (region, covers.at(point))).collect();
    // Where an outline has a gap, two covers have run together.
    let at_gaps = loose_ends.iter().flat_map(|&end| mesh.vertex(end).out_edges());
    let mixed: FxHashSet<u32> = at_gaps.map(|edge| regions.find(edge.face().index() as u32)).collect();
    let cover_of = |face: Face| {
        let region = regions.find(face.index() as u32);
        let within_map =
            || if mixed.contains(&region) { covers.at(center_of(face)) } else { of_region[&region] };
        covers.beyond_map(center_of(face)).unwrap_or_else(within_map)
    };
    // Face 0 is the outside.
    [Cover::Land].into_iter().chain(mesh.inner_faces().map(cover_of)).collect()
}
