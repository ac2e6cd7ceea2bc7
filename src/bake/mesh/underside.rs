//! Simplifies a solid's underside. meshoptimizer cannot do this: the underside may err only within the snow, and
//! the solid must stay manifold.

use super::editor::{Editor, is_narrower};
use super::lift::{Floor, Gate, barycentric};
use super::sheet::edges;
use super::solid::Solid;
use super::tolerance::Tolerance;
use glam::{Vec3, Vec3Swizzles};

/// Later sweeps over the mesh find little.
const MAX_SWEEPS: usize = 3;
/// These two bound the work for one vertex.
const MAX_TARGETS: usize = 6;
const MAX_FAN_TRIANGLES: usize = 48;
/// In hairs. So short an edge can always go.
const SHORT_EDGE: f32 = 2.5;
/// In hairs. So narrow a triangle has no area to speak of.
const NO_WIDTH: f32 = 0.02;

/// A triangle as a collapse would leave it.
struct Moved {
    triangle: usize,
    corners: [Vec3; 3],
}

struct Underside<'a> {
    mesh: Editor<'a>,
    /// Those that each triangle must pass through.
    gates: Vec<Vec<Gate>>,
    hair: f32,
}

pub fn lighten(solid: &mut Solid, floors: &[Floor], tolerance: Tolerance) {
    let first_floor = floors.len() as u32;
    let numbered = || (first_floor..).zip(floors);
    let gate_of = |vertex: u32| floors[vertex.checked_sub(first_floor)? as usize].gate;
    // Each edge gets a gate in its middle, from one of its two triangles.
    let gates_on_edges = |&triangle: &[u32; 3]| {
        let own_edges = edges(triangle).into_iter().filter(|[from, to]| from < to);
        own_edges.filter_map(|[from, to]| Some(gate_of(from)?.midpoint(gate_of(to)?))).collect()
    };
    let mut underside = Underside {
        gates: solid.triangles.iter().map(gates_on_edges).collect(),
        mesh: Editor::new(&solid.positions, std::mem::take(&mut solid.triangles)),
        hair: tolerance.hair,
    };
    for _ in 0..MAX_SWEEPS {
        for (vertex, floor) in numbered().filter(|(_, floor)| !floor.is_on_border) {
            underside.remove_inner(vertex, floor.gate);
        }
    }
    // Where a rim comes down to the surface, its walls go too.
    for (vertex, _) in numbered().filter(|(_, floor)| floor.is_on_border) {
        underside.remove_if_crowded(vertex);
    }
    for _ in 0..MAX_SWEEPS {
        underside.mesh.flip_slivers(NO_WIDTH * tolerance.hair);
    }
    solid.triangles = underside.mesh.finish();
}

impl Underside<'_> {
    fn remove_if_crowded(&mut self, vertex: u32) {
        let can_merge =
            |&target: &u32| self.is_short(vertex, target) && self.mesh.can_collapse(vertex, target);
        if let Some(target) = self.targets(vertex).into_iter().find(can_merge) {
            self.mesh.collapse(vertex, target);
        }
    }

    fn remove_inner(&mut self, vertex: u32, own_gate: Option<Gate>) {
        let fan = self.mesh.fan(vertex);
        if fan.len() > MAX_FAN_TRIANGLES {
            return;
        }
        let try_target = |target: u32| {
            let moved = |&triangle: &usize| {
                Some(Moved { triangle, corners: self.mesh.corners_after(triangle, vertex, target)? })
            };
            let mut moved: Vec<Moved> = fan.iter().filter_map(moved).collect();
            let is_tidy = self.is_short(vertex, target) || self.is_no_worse(fan, &moved);
            if !is_tidy || !self.mesh.can_collapse(vertex, target) {
                return None;
            }
            moved.retain(|moved| !self.is_sliver(moved.corners));
            let gates = own_gate.iter().chain(fan.iter().flat_map(|&triangle| &self.gates[triangle]));
            Some((target, pass_gates(gates, &moved)?))
        };
        if let Some((target, passed)) = self.targets(vertex).into_iter().find_map(try_target) {
            fan.iter().for_each(|&triangle| self.gates[triangle].clear());
            passed.into_iter().for_each(|(triangle, gate)| self.gates[triangle].push(gate));
            self.mesh.collapse(vertex, target);
        }
    }

    /// The nearest neighbours first.
    fn targets(&self, vertex: u32) -> Vec<u32> {
        let mut targets: Vec<u32> = self.mesh.neighbours(vertex).collect();
        targets.sort_by(|&a, &b| self.mesh.distance(vertex, a).total_cmp(&self.mesh.distance(vertex, b)));
        targets.truncate(MAX_TARGETS);
        targets
    }

    fn is_short(&self, a: u32, b: u32) -> bool {
        self.mesh.distance(a, b) < SHORT_EDGE * self.hair
    }

    /// Whether `moved` has no more slivers than `fan`, and no more area that is turned over.
    fn is_no_worse(&self, fan: &[usize], moved: &[Moved]) -> bool {
        let before = || fan.iter().map(|&triangle| self.mesh.corners(triangle));
        let after = || moved.iter().map(|moved| moved.corners);
        let turned_over = |corners| (-area_from_below(corners)).max(0.0);
        let is_sliver = |corners: &[Vec3; 3]| self.is_sliver(*corners);
        after().map(turned_over).sum::<f32>()
            <= before().map(turned_over).sum::<f32>() + self.hair * self.hair
            && after().filter(is_sliver).count() <= before().filter(is_sliver).count()
    }

    /// Seen from below.
    fn is_sliver(&self, corners: [Vec3; 3]) -> bool {
        is_narrower(corners.map(|corner| corner.with_y(0.0)), self.hair)
    }
}

/// The triangle that passes through each gate; `None` if one is missed.
fn pass_gates<'a>(gates: impl Iterator<Item = &'a Gate>, triangles: &[Moved]) -> Option<Vec<(usize, Gate)>> {
    if triangles.is_empty() {
        return Some(Vec::new());
    }
    let pass = |gate: &Gate| {
        let weights = |moved: &Moved| barycentric(moved.corners.map(|corner| corner.xz()), gate.place);
        let inwardness = |moved: &Moved| weights(moved).min_element();
        // Rounding can put a gate on an edge outside both its triangles.
        let nearest = || triangles.iter().max_by(|a, b| inwardness(a).total_cmp(&inwardness(b)));
        let moved = triangles.iter().find(|moved| inwardness(moved) >= 0.0).or_else(nearest)?;
        let heights = Vec3::from(moved.corners.map(|corner| corner.y));
        let height = heights.x + (heights - heights.x).dot(weights(moved));
        (gate.lowest..=gate.highest).contains(&height).then_some((moved.triangle, *gate))
    };
    gates.map(pass).collect()
}

/// It is negative for a triangle that faces up.
fn area_from_below([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).xz().perp_dot((c - a).xz()) / 2.0
}
