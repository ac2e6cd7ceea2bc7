//! The straight skeleton (Aichholzer et al. 1995): the ridges and valleys of a roof over any footprint.
//!
//! All edges move inward at one speed. This *wavefront* changes when an edge shrinks to nothing, and when a
//! concave corner runs into an edge and splits it. Each edge sweeps one face of the roof.

use crate::city::random::Random;
use crate::place::polygon::{Polygon, Ring, mitre, signed_area};
use crate::place::top_view::lifted;
use glam::{DVec2, DVec3, Vec3Swizzles};

/// The time grows with the cube of this.
const MAX_CORNERS: usize = 160;
/// In metres. Corners are shaken by this much, so that no two events coincide and no two edges are parallel.
const JITTER: f64 = 1e-3;
/// The faces must add up to the footprint within this share of it.
const AREA_TOLERANCE: f64 = 0.005;

pub struct Skeleton {
    /// The y of each is its distance from the edges. The footprint's own corners come first.
    pub nodes: Vec<DVec3>,
    /// For each edge the nodes of its face, starting with its own two.
    pub faces: Vec<Vec<usize>>,
    /// The wavefront where it was stopped.
    pub plateau: Vec<Ring>,
    /// The distance that it has moved.
    pub run: f64,
}

/// A corner of the wavefront.
#[derive(Clone, Copy)]
struct Corner {
    /// The node that it started from.
    node: usize,
    velocity: DVec2,
    /// The edges before and after it, and the corners at their other ends.
    edges: [usize; 2],
    previous: usize,
    next: usize,
}

#[derive(Clone, Copy)]
enum Event {
    /// The edge after this corner vanishes.
    Collapse(usize),
    /// The first corner meets the edge after the second.
    Split(usize, usize),
}

#[derive(Default)]
struct Wavefront {
    time: f64,
    nodes: Vec<DVec3>,
    /// A unit vector along each edge.
    directions: Vec<DVec2>,
    /// For each edge the borders of its face, each from a node to a node.
    arcs: Vec<Vec<[usize; 2]>>,
    corners: Vec<Corner>,
    moving: Vec<usize>,
}

impl Skeleton {
    /// `None` for a footprint with too many corners, or one that rounding defeats.
    pub fn of(footprint: &Polygon, max_run: f64) -> Option<Self> {
        let corner_count = footprint.corners().count();
        if corner_count > MAX_CORNERS {
            return None;
        }
        let mut front = Wavefront::new(footprint);
        // A skeleton has fewer than two nodes for each corner, holes included.
        for _ in 0..2 * corner_count {
            let Some((time, event)) = front.next_event().filter(|(time, _)| *time < max_run) else { break };
            front.time = time;
            front.apply(event);
        }
        if !front.moving.is_empty() {
            front.time = max_run;
        }
        let plateau = front.stop();
        let faces: Vec<_> = front.arcs.iter().map(|arcs| chain(arcs)).collect::<Option<_>>()?;

        let area_of = |face: &Vec<usize>| {
            signed_area(&face.iter().map(|&node| front.nodes[node].xz()).collect::<Ring>())
        };
        let covered = faces.iter().map(|face| area_of(face).abs()).sum::<f64>()
            + plateau.iter().map(|ring| signed_area(ring)).sum::<f64>().abs();
        let is_right = (covered / footprint.area() - 1.0).abs() < AREA_TOLERANCE && front.time > 0.0;
        // A needle has no area, however far it reaches.
        let bounds = footprint.bounds();
        let stays_inside = front.nodes.iter().all(|node| bounds.distance_to(node.xz()) <= 2.0 * JITTER);
        (is_right && stays_inside).then_some(Self { nodes: front.nodes, faces, plateau, run: front.time })
    }
}

/// The nodes of a closed chain of arcs, from the first.
fn chain(arcs: &[[usize; 2]]) -> Option<Vec<usize>> {
    let mut nodes = arcs[0].to_vec();
    while nodes.len() <= arcs.len() {
        let [_, next] = *arcs.iter().find(|[from, _]| Some(from) == nodes.last())?;
        if next == nodes[0] {
            return Some(nodes);
        }
        nodes.push(next);
    }
    None
}

impl Wavefront {
    fn new(footprint: &Polygon) -> Self {
        let mut random = Random(0);
        let shaken = |corner| lifted(corner + random.direction().as_dvec2() * JITTER, 0.0);
        let mut front = Self { nodes: footprint.corners().map(shaken).collect(), ..Self::default() };
        let mut neighbours = Vec::new();
        for count in footprint.rings.iter().map(Vec::len) {
            let first = neighbours.len();
            neighbours
                .extend((0..count).map(|index| [index + count - 1, index + 1].map(|it| first + it % count)));
        }
        for (node, &[_, next]) in neighbours.iter().enumerate() {
            front.directions.push((front.nodes[next] - front.nodes[node]).xz().normalize_or(DVec2::X));
            front.arcs.push(vec![[node, next]]);
        }
        for (node, &[previous, next]) in neighbours.iter().enumerate() {
            front.start(node, [previous, node], previous, next);
        }
        front
    }

    fn position(&self, corner: usize, time: f64) -> DVec2 {
        let Corner { node, velocity, .. } = self.corners[corner];
        self.nodes[node].xz() + velocity * (time - self.nodes[node].y)
    }

    fn next_event(&self) -> Option<(f64, Event)> {
        let is_concave = |&&corner: &&usize| {
            let [before, after] = self.corners[corner].edges;
            self.directions[before].perp_dot(self.directions[after]) < 0.0
        };
        let collapses = self
            .moving
            .iter()
            .filter_map(|&corner| Some((self.collapse_time(corner)?, Event::Collapse(corner))));
        let splits = self.moving.iter().filter(is_concave).flat_map(|&corner| {
            let split =
                move |&start: &usize| Some((self.split_time(corner, start)?, Event::Split(corner, start)));
            self.moving.iter().filter_map(split)
        });
        collapses.chain(splits).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn collapse_time(&self, corner: usize) -> Option<f64> {
        let Corner { next, velocity, edges, .. } = self.corners[corner];
        let direction = self.directions[edges[1]];
        let length = direction.dot(self.position(next, self.time) - self.position(corner, self.time));
        let shrinking = direction.dot(velocity - self.corners[next].velocity);
        (shrinking > 0.0).then(|| self.time + length.max(0.0) / shrinking)
    }

    fn split_time(&self, corner: usize, start: usize) -> Option<f64> {
        let Corner { next: end, edges: [_, edge], .. } = self.corners[start];
        let direction = self.directions[edge];
        let distance = direction.perp_dot(self.position(corner, self.time) - self.position(start, self.time));
        let closing = 1.0 - direction.perp_dot(self.corners[corner].velocity);
        if self.corners[corner].edges.contains(&edge) || distance < 0.0 || closing <= 0.0 {
            return None;
        }
        let time = self.time + distance / closing;
        let [from, hit, to] = [start, corner, end].map(|it| direction.dot(self.position(it, time)));
        (from <= hit && hit <= to).then_some(time)
    }

    fn apply(&mut self, event: Event) {
        match event {
            Event::Collapse(first) => {
                let second = self.corners[first].next;
                // The slower of the two has gathered less rounding.
                let speed = |corner: usize| self.corners[corner].velocity.length_squared();
                let node = self.add_node(if speed(first) < speed(second) { first } else { second });
                let [before, after] = [first, second].map(|corner| self.end(corner, node));
                self.join(node, [before.edges[0], after.edges[1]], before.previous, after.next);
            }
            Event::Split(corner, start) => {
                let node = self.add_node(corner);
                let Corner { edges: [before, after], previous, next, .. } = self.end(corner, node);
                let Corner { edges: [_, hit], next: end, .. } = self.corners[start];
                self.join(node, [before, hit], previous, end);
                self.join(node, [hit, after], start, next);
            }
        }
    }

    /// A node where `corner` is now.
    fn add_node(&mut self, corner: usize) -> usize {
        self.nodes.push(lifted(self.position(corner, self.time), self.time));
        self.nodes.len() - 1
    }

    /// Starts a corner between two others. If those are one, the loop has no area left and ends there.
    fn join(&mut self, node: usize, edges: [usize; 2], previous: usize, next: usize) {
        if previous == next {
            self.end(next, node);
        } else {
            let corner = self.start(node, edges, previous, next);
            self.corners[previous].next = corner;
            self.corners[next].previous = corner;
        }
    }

    fn start(&mut self, node: usize, edges: [usize; 2], previous: usize, next: usize) -> usize {
        let velocity = mitre(edges.map(|edge| self.directions[edge].perp()));
        self.moving.push(self.corners.len());
        self.corners.push(Corner { node, velocity, edges, previous, next });
        self.corners.len() - 1
    }

    /// Ends a corner at `node`. Its path borders the faces of both of its edges.
    fn end(&mut self, corner: usize, node: usize) -> Corner {
        self.moving.retain(|&other| other != corner);
        let ended = self.corners[corner];
        self.arcs[ended.edges[0]].push([ended.node, node]);
        self.arcs[ended.edges[1]].push([node, ended.node]);
        ended
    }

    /// Ends all corners where they are, and returns their loops.
    fn stop(&mut self) -> Vec<Ring> {
        let mut rings = Vec::new();
        while let Some(&first) = self.moving.first() {
            let mut ring = Ring::new();
            let first_node = self.nodes.len();
            let mut corner = first;
            while self.moving.contains(&corner) {
                let node = self.add_node(corner);
                ring.push(self.nodes[node].xz());
                let Corner { edges, next, .. } = self.end(corner, node);
                self.arcs[edges[1]].push([if next == first { first_node } else { node + 1 }, node]);
                corner = next;
            }
            rings.push(ring);
        }
        rings
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::place::map::Rectangle;
    use crate::place::polygon::nearest_on;

    /// Unions of boxes on a grid have the parallel walls and simultaneous events that are hardest.
    #[test]
    fn every_node_of_a_random_block_is_as_high_as_it_is_far_from_its_wall() {
        let mut random = Random(15);
        let mut some_box = || {
            let mut point = || {
                DVec2::new(random.between(0.0, 12.0).into(), random.between(0.0, 12.0).into()).floor() * 3.0
            };
            let corner = point();
            Polygon { rings: vec![Rectangle::around([corner, point() + 1.0]).corners().into()] }
        };
        let blocks: Vec<Polygon> =
            (0..300).flat_map(|_| Polygon::union(&[(); 5].map(|()| some_box()))).collect();
        for (block, max_run) in blocks.iter().zip([100.0, 2.2].into_iter().cycle()) {
            let skeleton = Skeleton::of(block, max_run).unwrap_or_else(|| panic!("{block:?}"));
            for (face, [from, to]) in skeleton.faces.iter().zip(block.edges()) {
                for node in face.iter().map(|&node| skeleton.nodes[node]) {
                    let to_wall = (to - from).normalize().perp_dot(node.xz() - from);
                    let to_nearest =
                        block.edges().map(|edge| nearest_on(edge, node.xz()).distance(node.xz()));
                    assert!((to_wall - node.y).abs() < 0.1, "{node} of {block:?}");
                    assert!(to_nearest.fold(f64::MAX, f64::min) > node.y - 0.1, "{node} of {block:?}");
                }
            }
        }
    }
}
