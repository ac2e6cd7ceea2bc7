//! Gives a map's roads their heights: on the land, level across, and over each other at bridges.

use super::ground::Relief;
use super::map::{Rectangle, Road, RoadKind};
use super::polygon::share_nearest;
use super::top_view::lifted;
use glam::{DVec2, DVec3, Vec3Swizzles};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// These are metres. A road has a height at least this often, unless its nodes are very far apart.
const MAX_STEP: f64 = 12.0;
const MAX_STEPS_PER_EDGE: f64 = 200.0;
/// From a road to the deck of a bridge over it.
const CLEARANCE: f64 = 5.5;
/// A bridge rises by this grade from its ends, up to this height.
const ARCH_GRADE: f64 = 0.04;
const MAX_ARCH: f64 = 1.2;
/// The grades of the ramps to a bridge. A footbridge has stairs, which are part of it.
const RAMP_GRADE: f64 = 0.09;
const STAIR_GRADE: f64 = 0.5;

pub struct Roads {
    pub routes: Vec<Route>,
    /// The steps of the routes that [shape the ground](Route::shapes_ground), with the numbers of both.
    on_ground: RTree<Step>,
}

type Step = GeomWithData<Line<[f64; 2]>, [usize; 2]>;

pub struct Route {
    pub road: Road,
    /// Along its middle.
    pub line: Vec<DVec3>,
}

impl Route {
    pub fn is_bridge(&self) -> bool {
        self.road.bridge_layer > 0
    }

    pub fn shapes_ground(&self) -> bool {
        !self.is_bridge() && self.road.kind != RoadKind::Path
    }

    pub fn half_width(&self) -> f64 {
        f64::from(self.road.width) / 2.0
    }
}

impl Roads {
    pub fn new(roads: &[Road], relief: &Relief) -> Self {
        let on_land = |point: DVec2| lifted(point, relief.height_at(point));
        let route =
            |road: &Road| Route { road: road.clone(), line: in_steps(&road.path).map(on_land).collect() };
        let mut routes: Vec<Route> = roads.iter().map(route).collect();
        let on_ground = steps_of(&routes, Route::shapes_ground);
        if routes.iter().any(Route::is_bridge) {
            let mut network = Network::new(&routes);
            network.span_bridges();
            network.clear_crossings(&routes, &[&on_ground, &steps_of(&routes, Route::is_bridge)]);
            network.build_ramps();
            for point in routes.iter_mut().flat_map(|route| &mut route.line) {
                let node = &network.nodes[network.number_of(*point)];
                point.y = node.y + node.lift;
            }
        }
        Self { routes, on_ground }
    }

    /// How far `point` is outside the nearest road that shapes the ground, and that road's y there.
    pub fn nearest(&self, point: DVec2) -> Option<(f64, f64)> {
        let [route, step] = self.on_ground.nearest_neighbor(point.into())?.data;
        let route = &self.routes[route];
        let [from, to] = [route.line[step], route.line[step + 1]];
        let middle = from.lerp(to, share_nearest([from.xz(), to.xz()], point));
        Some((middle.xz().distance(point) - route.half_width(), middle.y))
    }
}

fn in_steps(path: &[DVec2]) -> impl Iterator<Item = DVec2> {
    let edge_points = |&[from, to]: &[DVec2; 2]| {
        let steps = (from.distance(to) / MAX_STEP).ceil().min(MAX_STEPS_PER_EDGE);
        (0..steps as usize).map(move |step| if step == 0 { from } else { from.lerp(to, step as f64 / steps) })
    };
    path.array_windows().flat_map(edge_points).chain(path.last().copied())
}

fn steps_of(routes: &[Route], is_wanted: fn(&Route) -> bool) -> RTree<Step> {
    let mut steps = Vec::new();
    for (number, route) in routes.iter().enumerate().filter(|(_, route)| is_wanted(route)) {
        for (step, [from, to]) in route.line.array_windows().enumerate() {
            steps.push(Step::new(Line::new(from.xz().into(), to.xz().into()), [number, step]));
        }
    }
    RTree::bulk_load(steps)
}

/// The routes as a graph.
#[derive(Default)]
struct Network {
    nodes: Vec<Node>,
    numbers: FxHashMap<[u64; 2], usize>,
}

struct Node {
    /// That of the land, or on a bridge that of the line between its ends.
    y: f64,
    /// How far it must rise above that, and how far it may.
    lift: f64,
    max_lift: f64,
    links: Vec<Link>,
}

#[derive(Clone, Copy)]
struct Link {
    to: usize,
    length: f64,
    is_bridge: bool,
    is_path: bool,
}

impl Node {
    /// Whether a bridge meets the land here.
    fn is_abutment(&self) -> bool {
        let bridges = self.links.iter().filter(|link| link.is_bridge).count();
        bridges == 1 || (bridges > 0 && bridges < self.links.len())
    }
}

/// Floats that are not negative have the order of their bits, which a heap can sort by.
fn sortable(metres: f64) -> u64 {
    metres.max(0.0).to_bits()
}

fn key_of(point: DVec3) -> [u64; 2] {
    [point.x.to_bits(), point.z.to_bits()]
}

impl Network {
    fn new(routes: &[Route]) -> Self {
        let mut network = Self::default();
        for route in routes {
            for &[from, to] in route.line.array_windows() {
                let length = from.xz().distance(to.xz());
                let [from, to] = [from, to].map(|point| network.add_node(point));
                let link = Link {
                    to,
                    length,
                    is_bridge: route.is_bridge(),
                    is_path: route.road.kind == RoadKind::Path,
                };
                network.nodes[from].links.push(link);
                network.nodes[to].links.push(Link { to: from, ..link });
            }
        }
        network
    }

    fn add_node(&mut self, point: DVec3) -> usize {
        *self.numbers.entry(key_of(point)).or_insert_with(|| {
            self.nodes.push(Node { y: point.y, lift: 0.0, max_lift: f64::INFINITY, links: Vec::new() });
            self.nodes.len() - 1
        })
    }

    fn number_of(&self, point: DVec3) -> usize {
        self.numbers.get(&key_of(point)).copied().unwrap_or_default()
    }

    /// Draws each bridge straight between its two nearest abutments, which Dijkstra's search finds.
    fn span_bridges(&mut self) {
        let abutments = (0..self.nodes.len()).filter(|&node| self.nodes[node].is_abutment());
        let mut frontier: BinaryHeap<_> =
            abutments.map(|node| Reverse((sortable(0.0), node, node))).collect();
        let mut nearest: FxHashMap<usize, Vec<(f64, usize)>> = FxHashMap::default();
        while let Some(Reverse((distance, node, abutment))) = frontier.pop() {
            let distance = f64::from_bits(distance);
            let found = nearest.entry(node).or_default();
            if found.len() < 2 && found.iter().all(|&(_, known)| known != abutment) {
                found.push((distance, abutment));
                let onward = self.nodes[node].links.iter().filter(|link| link.is_bridge);
                frontier.extend(
                    onward.map(|link| Reverse((sortable(distance + link.length), link.to, abutment))),
                );
            }
        }
        let land: Vec<f64> = self.nodes.iter().map(|node| node.y).collect();
        for (node, found) in nearest {
            let node = &mut self.nodes[node];
            let [(near, near_end), (far, far_end)] = [found[0], found[found.len() - 1]];
            let share = near / (near + far).max(f64::MIN_POSITIVE);
            node.y = node.y.max(land[near_end] + (land[far_end] - land[near_end]) * share);
            node.lift = (near * ARCH_GRADE).min(MAX_ARCH);
            if node.links.iter().all(|link| link.is_path || !link.is_bridge) {
                node.max_lift = near * STAIR_GRADE;
            }
        }
    }

    /// Lifts each bridge where it passes over one of `others` in a lower layer.
    fn clear_crossings(&mut self, routes: &[Route], others: &[&RTree<Step>]) {
        for bridge in routes.iter().filter(|route| route.is_bridge()) {
            for &ends in bridge.line.array_windows::<2>() {
                let span = ends.map(|end| end.xz());
                let nearby = |steps: &&RTree<Step>| {
                    let found = steps.locate_in_envelope_intersecting(Rectangle::around(span).into());
                    found.map(|step| step.data).collect::<Vec<_>>()
                };
                for [route, step] in others.iter().flat_map(nearby) {
                    let Route { road, line } = &routes[route];
                    let layers_between = bridge.road.bridge_layer.saturating_sub(road.bridge_layer);
                    if layers_between > 0 && crosses(span, [line[step].xz(), line[step + 1].xz()]) {
                        let deck = line[step].y + CLEARANCE * f64::from(road.bridge_layer + 1);
                        for end in ends {
                            let number = self.number_of(end);
                            let node = &mut self.nodes[number];
                            node.lift = node.lift.max(deck - node.y).min(node.max_lift);
                        }
                    }
                }
            }
        }
    }

    /// Spreads each lift along the roads, falling by their grade, from the highest down.
    fn build_ramps(&mut self) {
        let lifted = self.nodes.iter().enumerate().filter(|(_, node)| node.lift > 0.0);
        let mut frontier: BinaryHeap<_> =
            lifted.map(|(number, node)| (sortable(node.lift), number)).collect();
        while let Some((lift, number)) = frontier.pop() {
            for link in self.nodes[number].links.clone().iter().filter(|link| link.is_bridge || !link.is_path)
            {
                let next = &mut self.nodes[link.to];
                let lift = (f64::from_bits(lift) - link.length * RAMP_GRADE).min(next.max_lift);
                if lift > next.lift {
                    next.lift = lift;
                    frontier.push((sortable(lift), link.to));
                }
            }
        }
    }
}

/// Segments that only touch at an end do not cross.
fn crosses(first: [DVec2; 2], second: [DVec2; 2]) -> bool {
    let separates = |[from, to]: [DVec2; 2], [a, b]: [DVec2; 2]| {
        (to - from).perp_dot(a - from) * (to - from).perp_dot(b - from) <= 0.0
    };
    let meet_at_end = first.iter().any(|end| second.contains(end));
    !meet_at_end && separates(first, second) && separates(second, first)
}
