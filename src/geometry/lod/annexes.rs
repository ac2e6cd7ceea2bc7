//! Simplifies a town by merging wings, porches and chimneys into the houses that they stand against.
//!
//! Collapsing edges cannot: each is a small solid of its own, which shrinks before it vanishes, and so does the house.
//! Here the house keeps its shape, and grows to cover the land that they covered together.

use crate::geometry::box_tree::{BoxTree, SMALL_LEAF, boxes_meet};
use crate::geometry::indexed_mesh::IndexedMesh;
use crate::geometry::material_sampler::MaterialSampler;
use crate::geometry::topology::Parts;
use crate::geometry::triangle::{Triangle, TriangleFlags, area};
use crate::geometry::vertex::Vertex;
use crate::scene::Bounds;
use glam::{Vec3, Vec4};
use std::ops::ControlFlow;

/// Otherwise the piece is no town, and collapsing edges will do better.
const MIN_MERGED_SHARE: f32 = 0.4;
/// An annex has its middle within its house's box, grown by this share of its size.
const MAX_REACH: f32 = 0.25;
/// A house is looked for among this many parts, so that a heap cannot take quadratic time.
const MAX_TESTS: usize = 256;
/// A house stays as it is if it would otherwise change its mean colour by this much, as by losing its windows.
const MAX_COLOR_DRIFT: f32 = 0.04;

/// Triangles that hang together.
struct Part<'a> {
    triangles: &'a [u32],
    bounds: Bounds,
    area: f32,
    /// Times the area.
    color: Vec4,
}

pub(super) struct Merged {
    /// It has new vertices after the old ones.
    pub mesh: IndexedMesh,
    pub error: f32,
}

/// `None` unless that saves much. `is_locked` is by weld, and `up` is an axis.
pub(super) fn merge_annexes(
    mesh: &IndexedMesh,
    is_locked: &[bool],
    up: usize,
    sampler: &MaterialSampler,
) -> Option<Merged> {
    let connected = Parts::of(mesh);
    let is_fixed = |&index: &u32| {
        let triangle = &mesh.triangles[index as usize];
        triangle.flags.has(TriangleFlags::SEE_THROUGH)
            || triangle.welds(&mesh.vertices).iter().any(|&weld| is_locked[weld as usize])
    };
    let (fixed, loose): (Vec<&[u32]>, Vec<&[u32]>) =
        connected.iter().partition(|part| part.iter().any(is_fixed));
    let mut parts: Vec<Part> =
        loose.into_iter().map(|triangles| Part::new(mesh, triangles, sampler)).collect();
    parts.sort_by(|a, b| b.area.total_cmp(&a.area));

    let mut by_house: Vec<(usize, &Part)> = houses_of(&parts).into_iter().zip(&parts).collect();
    by_house.sort_by_key(|&(house, _)| house);
    let mut kept = fixed;
    let mut buildings = Vec::new();
    for members in by_house.chunk_by(|(a, _), (b, _)| a == b) {
        let members: Vec<&Part> = members.iter().map(|&(_, part)| part).collect();
        match members.split_first().filter(|(house, annexes)| keeps_its_color(house, annexes)) {
            Some((_, [_, ..])) => buildings.push(members),
            _ => kept.extend(members.iter().map(|part| part.triangles)),
        }
    }
    let annexes = || buildings.iter().flat_map(|members| &members[1..]);
    let merged_count: usize = annexes().map(|annex| annex.triangles.len()).sum();
    if (merged_count as f32) < MIN_MERGED_SHARE * mesh.triangles.len() as f32 {
        return None;
    }

    let triangles = kept.into_iter().flatten().map(|&index| mesh.triangles[index as usize]).collect();
    let mut grower = Grower {
        old: mesh,
        new: IndexedMesh { vertices: mesh.vertices.clone(), triangles },
        new_index_of: vec![None; mesh.vertices.len()],
        bounds: Bounds::around(mesh.triangles.iter().flat_map(|triangle| triangle.positions(&mesh.vertices))),
        up,
    };
    buildings.iter().for_each(|members| grower.add(members[0], &members[1..]));
    let errors =
        buildings.iter().flat_map(|members| members[1..].iter().map(|annex| error_of(annex, members[0])));
    Some(Merged { mesh: grower.new, error: errors.fold(0.0, f32::max) })
}

impl<'a> Part<'a> {
    fn new(mesh: &IndexedMesh, triangles: &'a [u32], sampler: &MaterialSampler) -> Self {
        let mut part = Self { triangles, bounds: mesh.bounds_of(triangles), area: 0.0, color: Vec4::ZERO };
        for triangle in triangles.iter().map(|&index| &mesh.triangles[index as usize]) {
            let [first_corner, ..] = triangle.vertices(&mesh.vertices);
            let area = area(triangle.positions(&mesh.vertices));
            part.area += area;
            part.color += area * sampler.color(triangle.flags, first_corner);
        }
        part
    }
}

/// For each part, the index of the largest house that it stands against, or else its own. The largest are first.
fn houses_of(parts: &[Part]) -> Vec<usize> {
    let reach_of = |index: u32| {
        let bounds = parts[index as usize].bounds;
        let margin = 2.0 * MAX_REACH * bounds.half_size();
        Bounds { min: bounds.min - margin, max: bounds.max + margin }
    };
    let mut centers: Vec<_> = parts.iter().map(|part| part.bounds.center()).zip(0..).collect();
    let tree = BoxTree::new(&mut centers, SMALL_LEAF, reach_of);
    let mut houses: Vec<usize> = Vec::with_capacity(parts.len());
    for (index, part) in parts.iter().enumerate() {
        let center = Bounds::around([part.bounds.center()]);
        let mut house = index;
        let mut tests = 0;
        let _ = tree.search(
            |node| boxes_meet(node, &center),
            |other| {
                let is_larger_house = (other as usize) < house && houses[other as usize] == other as usize;
                let touches = boxes_meet(&parts[other as usize].bounds, &part.bounds);
                if is_larger_house && touches && boxes_meet(&reach_of(other), &center) {
                    house = other as usize;
                }
                tests += 1;
                if tests < MAX_TESTS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
        houses.push(house);
    }
    houses
}

fn keeps_its_color(house: &Part, annexes: &[&Part]) -> bool {
    let area = house.area + annexes.iter().map(|annex| annex.area).sum::<f32>();
    let color = house.color + annexes.iter().map(|annex| annex.color).sum::<Vec4>();
    (color / area).abs_diff_eq(house.color / house.area, MAX_COLOR_DRIFT)
}

/// How far the annex stands out of the house, or else half its width: a door is missed too.
fn error_of(annex: &Part, house: &Part) -> f32 {
    let overhang =
        (house.bounds.min - annex.bounds.min).max(annex.bounds.max - house.bounds.max).max_element();
    let half_size = annex.bounds.half_size();
    let half_width = half_size.element_sum() - half_size.min_element() - half_size.max_element();
    overhang.max(half_width)
}

struct Grower<'a> {
    old: &'a IndexedMesh,
    new: IndexedMesh,
    new_index_of: Vec<Option<u32>>,
    /// Nothing may leave them, which culling relies on.
    bounds: Bounds,
    up: usize,
}

impl Grower<'_> {
    fn add(&mut self, house: &Part, annexes: &[&Part]) {
        let level = Vec3::ONE - Vec3::AXES[self.up];
        let plan_area = |bounds: Bounds| (bounds.half_size() * level + Vec3::AXES[self.up]).element_product();
        let center = house.bounds.center();
        let own_area = plan_area(house.bounds).max(f32::MIN_POSITIVE);
        let mut area = own_area;
        let mut moment = Vec3::ZERO;
        for annex in annexes {
            let shared = Bounds {
                min: annex.bounds.min.max(house.bounds.min),
                max: annex.bounds.max.min(house.bounds.max),
            };
            let added = plan_area(annex.bounds) - plan_area(shared);
            area += added;
            moment += added * (annex.bounds.center() - center);
        }
        let growth = (area / own_area).sqrt() - 1.0;
        let grown = |position: Vec3| position + level * (growth * (position - center) + moment / area);

        for &Triangle { corners, flags } in
            house.triangles.iter().map(|&index| &self.old.triangles[index as usize])
        {
            let corners = corners.map(|index| {
                *self.new_index_of[index as usize].get_or_insert_with(|| {
                    let vertex = self.old.vertices[index as usize];
                    let position = grown(vertex.position).max(self.bounds.min).min(self.bounds.max);
                    self.new.vertices.push(Vertex { position, ..vertex });
                    self.new.vertices.len() as u32 - 1
                })
            });
            self.new.triangles.push(Triangle { corners, flags });
        }
    }
}
