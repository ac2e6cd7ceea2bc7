//! A building from its eaves up.

use super::design::Design;
use super::planes::{Plane, quarter_circle};
use super::shell::{Facing, Finish, Shell};
use super::skeleton::Skeleton;
use crate::city::models::Substance;
use crate::place::map::RoofShape;
use crate::place::polygon::{Polygon, Ring, corners_of, edges_of, signed_area};
use crate::place::top_view::lifted;
use glam::{DVec2, DVec3, FloatExt, Vec3Swizzles};

/// These are metres. Lower roofs are flat, and lower gables are left out.
const MIN_RISE: f64 = 0.03;
/// A steep roof overhangs only until it is this far down the wall.
const MAX_EAVES_DROP: f64 = 0.4;
/// A deep block's roof slopes this far in, and is flat in the middle.
const MAX_RUN: f64 = 8.0;
/// A wider end of a wing keeps its hip.
const MAX_GABLE_WIDTH: f64 = 18.0;
/// A mansard's knee is this far in, at this share of its height.
const MANSARD_INSET: f64 = 1.2;
const MANSARD_KNEE: f64 = 0.75;
const DOME_STEPS: u32 = 6;
/// From the eaves to the tip: how far in, and how high.
const ONION: [[f64; 2]; 8] = [
    [0.0, 0.0],
    [-0.18, 0.1],
    [-0.24, 0.24],
    [-0.12, 0.38],
    [0.25, 0.52],
    [0.65, 0.66],
    [0.9, 0.82],
    [1.0, 1.0],
];

impl Design {
    fn overhang_at(&self, slope: f64) -> f64 {
        self.overhang.min(MAX_EAVES_DROP / slope)
    }

    fn roofing(&self) -> Finish {
        Finish { material: Substance::Roof as u32, color: self.roof_color }
    }
}

pub fn add(shell: &mut Shell, design: &Design) {
    let is_simple = design.frame.fits(&design.footprint);
    let has_holes = design.footprint.rings.len() > 1;
    let heights = [design.eaves, design.top];
    match design.shape {
        _ if design.top - design.eaves < MIN_RISE => add_flat(shell, design, &design.footprint, design.eaves),
        RoofShape::Flat => add_flat(shell, design, &design.footprint, design.eaves),
        RoofShape::Pyramidal if !has_holes => add_spire(shell, design, &[DVec2::ZERO, DVec2::ONE]),
        RoofShape::Dome if !has_holes => add_spire(shell, design, &quarter_circle(DOME_STEPS)),
        RoofShape::Onion if !has_holes => add_spire(shell, design, &ONION.map(DVec2::from)),
        RoofShape::Mansard => add_mansard(shell, design),
        RoofShape::Skillion | RoofShape::Round => add_ridged(shell, design),
        _ if is_simple => add_ridged(shell, design),
        _ => {
            for plateau in add_slopes(shell, design, &design.footprint, heights, MAX_RUN) {
                add_flat(shell, design, &plateau, design.top);
            }
        }
    }
}

fn add_flat(shell: &mut Shell, design: &Design, area: &Polygon, y: f64) {
    shell.drape(design.roofing(), &area.rings, Facing::Up, |_| y);
}

/// Shrinks the outline toward its middle. Each point of `profile` is how far in, and how high, from 0 to 1.
fn add_spire(shell: &mut Shell, design: &Design, profile: &[DVec2]) {
    let outline = design.footprint.outline();
    let moment: DVec2 = edges_of(outline).map(|[from, to]| (from + to) * from.perp_dot(to)).sum();
    let centroid = moment / (6.0 * signed_area(outline)).max(f64::MIN_POSITIVE);
    let centroid = centroid.clamp(design.footprint.bounds().min, design.footprint.bounds().max);
    for steps in profile.array_windows::<2>() {
        for edge in edges_of(outline) {
            let at = |step: DVec2| {
                edge.map(|end| lifted(end.lerp(centroid, step.x), design.eaves.lerp(design.top, step.y)))
            };
            shell.band(design.roofing(), at(steps[0]), at(steps[1]));
        }
    }
}

fn add_ridged(shell: &mut Shell, design: &Design) {
    let planes = design.frame.planes(design.shape);
    let slope = (design.top - design.eaves) / design.frame.half_size.min_element();
    // The steep foot of a curved roof would reach far down.
    let is_curved = matches!(design.shape, RoofShape::Round | RoofShape::Gambrel);
    let covered = design.footprint.grown(if is_curved { 0.0 } else { design.overhang_at(slope) });
    let is_convex =
        covered.rings.len() == 1 && corners_of(covered.outline()).all(|corner| signed_area(&corner) >= 0.0);
    for plane in &planes {
        let height_at = |point: DVec2| design.eaves.lerp(design.top, plane.height_at(point));
        let rings: Vec<Ring> = covered.rings.iter().map(|ring| plane.clip(ring, &planes)).collect();
        // Clipping leaves seams of no width between the pieces of a concave outline.
        let pieces = if is_convex { vec![Polygon { rings }] } else { Polygon::from_rings(&rings) };
        pieces.iter().for_each(|piece| shell.drape(design.roofing(), &piece.rings, Facing::Up, height_at));
        for edge in design.footprint.edges() {
            let Some(part) = part_under(plane, &planes, edge) else { continue };
            let tops = part.map(|end| {
                if height_at(end) > design.eaves + MIN_RISE { height_at(end) } else { design.eaves }
            });
            let upper = [lifted(part[0], tops[0]), lifted(part[1], tops[1])];
            if tops != [design.eaves; 2] {
                shell.band(design.blank_wall(), part.map(|end| lifted(end, design.eaves)), upper);
            }
        }
    }
}

fn part_under(plane: &Plane, planes: &[Plane], [from, to]: [DVec2; 2]) -> Option<[DVec2; 2]> {
    let mut points = plane.clip(&[from, to], planes);
    points.sort_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)));
    Some([*points.first()?, *points.last()?]).filter(|[start, end]| start.distance(*end) > MIN_RISE)
}

fn add_mansard(shell: &mut Shell, design: &Design) {
    let knee = design.eaves.lerp(design.top, MANSARD_KNEE);
    for upper in add_slopes(shell, design, &design.footprint, [design.eaves, knee], MANSARD_INSET) {
        for plateau in add_slopes(shell, design, &upper, [knee, design.top], MAX_RUN) {
            add_flat(shell, design, &plateau, design.top);
        }
    }
}

/// A slope from each edge of `area`, which reaches at most `max_run` in. Returns what is left open at the top.
fn add_slopes(
    shell: &mut Shell,
    design: &Design,
    area: &Polygon,
    [low, high]: [f64; 2],
    max_run: f64,
) -> Vec<Polygon> {
    let Some(skeleton) = Skeleton::of(area, max_run) else {
        area.edges().for_each(|edge| _ = shell.wall(design.blank_wall(), edge, [low, high]));
        return vec![area.clone()];
    };
    let slope = (high - low) / skeleton.run;
    let mut nodes: Vec<DVec3> = skeleton.nodes.iter().map(|node| node.with_y(low + node.y * slope)).collect();
    let overhang = if design.shape == RoofShape::Mansard { 0.0 } else { design.overhang_at(slope) };
    for (node, corner) in nodes.iter_mut().zip(area.grown(overhang).corners()) {
        *node = lifted(corner, low - overhang * slope);
    }

    let mut is_gable = vec![false; skeleton.faces.len()];
    let mut is_moved = vec![false; nodes.len()];
    let has_gables = matches!(design.shape, RoofShape::Gabled | RoofShape::Gambrel);
    for ((face, edge), is_gable) in skeleton.faces.iter().zip(area.edges()).zip(&mut is_gable) {
        // A hip is a triangle. Its tip moves out over the wall.
        let &[start, end, tip] = &face[..] else { continue };
        if has_gables && !is_moved[tip] && edge[0].distance(edge[1]) <= MAX_GABLE_WIDTH {
            (*is_gable, is_moved[tip]) = (true, true);
            nodes[tip] = lifted(nodes[start].midpoint(nodes[end]).xz(), nodes[tip].y);
            let peak = lifted(edge[0].midpoint(edge[1]), nodes[tip].y);
            shell.band(design.blank_wall(), edge.map(|end| lifted(end, low)), [peak; 2]);
        }
    }
    for (face, _) in skeleton.faces.iter().zip(is_gable).filter(|(_, is_gable)| !is_gable) {
        shell.cover(design.roofing(), &[face.iter().map(|&node| nodes[node]).collect()], Facing::Up);
    }
    Polygon::from_rings(&skeleton.plateau)
}
