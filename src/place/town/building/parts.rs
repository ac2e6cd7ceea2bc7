//! Decides what is drawn of buildings that have parts.

use crate::place::map::{Building, Map};
use crate::place::polygon::Polygon;
use crate::place::town::footprints::Footprints;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::borrow::Cow;

/// An outline is drawn only if its parts leave this share of it uncovered.
const MIN_UNCOVERED_SHARE: f64 = 0.15;
/// In square metres. Smaller remains of an outline are slivers between it and its parts.
const MIN_REMAINDER_AREA: f64 = 4.0;

/// A building or a part that is drawn.
pub struct Block<'a> {
    pub building: Cow<'a, Building>,
    /// The building that it belongs to, or itself. All of a building stands at one level, and has one colour.
    pub whole: &'a Building,
    pub is_part: bool,
}

pub fn blocks_of<'a>(map: &'a Map, footprints: &Footprints) -> Vec<Block<'a>> {
    // An outline that is tagged as a part too is drawn as that part, and has no parts of its own.
    let part_keys: FxHashSet<_> = map.parts.iter().map(key_of).collect();
    let is_outline = |building: &Building| !part_keys.contains(&key_of(building));
    let owner_of = |part: &Building| {
        let around = footprints.at(part.footprints.first()?.inner_point()?);
        let outlines = around.filter(|&(number, _)| is_outline(&map.buildings[number]));
        outlines.min_by(|a, b| a.1.area().total_cmp(&b.1.area())).map(|(number, _)| number)
    };
    let owners: Vec<Option<usize>> = map.parts.par_iter().map(owner_of).collect();
    let mut parts_by_building = vec![Vec::new(); map.buildings.len()];
    let mut parts = Vec::new();
    for (part, owner) in map.parts.iter().zip(owners) {
        if let Some(owner) = owner.filter(|&owner| share_heights(part, &map.buildings[owner])) {
            parts_by_building[owner].push(part);
        }
        let whole = owner.map_or(part, |owner| &map.buildings[owner]);
        parts.push(Block { building: Cow::Owned(inheriting(part, whole)), whole, is_part: true });
    }
    let outlines = map.buildings.par_iter().zip(parts_by_building).filter(|(whole, _)| is_outline(whole));
    let outlines = outlines.filter_map(|(whole, parts)| {
        let building =
            if parts.is_empty() { Cow::Borrowed(whole) } else { Cow::Owned(remainder(whole, &parts)?) };
        Some(Block { building, whole, is_part: false })
    });
    outlines.chain(parts).collect()
}

/// Ids alone may repeat, in different files.
fn key_of(building: &Building) -> (i64, Option<[u64; 2]>) {
    let first_corner = building.footprints.iter().flat_map(Polygon::corners).next();
    (building.id, first_corner.map(|corner| corner.to_array().map(f64::to_bits)))
}

/// A part that lies wholly above or below an outline replaces nothing of it.
fn share_heights(part: &Building, whole: &Building) -> bool {
    let starts_below_top =
        |one: &Building, other: &Building| one.min_height.unwrap_or(0.0) < other.height.unwrap_or(f32::MAX);
    starts_below_top(part, whole) && starts_below_top(whole, part)
}

fn inheriting(part: &Building, whole: &Building) -> Building {
    let mut part = part.clone();
    if part.height.or(part.levels).is_none() {
        (part.height, part.levels) = (whole.height, whole.levels);
    }
    if part.kind == Default::default() {
        part.kind = whole.kind;
    }
    part.wall_color = part.wall_color.or(whole.wall_color);
    part.roof.color = part.roof.color.or(whole.roof.color);
    part
}

/// What is left of `whole` beside its parts. Mappers often draw only a tower or a dome as a part.
fn remainder(whole: &Building, parts: &[&Building]) -> Option<Building> {
    let without = |is_wanted: fn(&Building) -> bool| -> Vec<Polygon> {
        let taken = || parts.iter().filter(|part| is_wanted(part)).flat_map(|part| &part.footprints);
        let left = whole.footprints.iter().flat_map(|footprint| footprint.without(taken()));
        left.filter(|piece| piece.area() >= MIN_REMAINDER_AREA).collect()
    };
    let area = |polygons: &[Polygon]| polygons.iter().map(Polygon::area).sum::<f64>();
    if area(&without(|_| true)) < MIN_UNCOVERED_SHARE * area(&whole.footprints) {
        return None;
    }
    let mut rest = Building { footprints: without(is_grounded), ..whole.clone() };
    // An outline's height is that of its highest part, and says nothing of the rest.
    if parts.iter().any(|part| part.height.is_some() && part.height >= whole.height) {
        rest.height = parts.iter().filter_map(|part| part.min_height).filter(|&y| y > 0.0).reduce(f32::min);
    }
    Some(rest)
}

fn is_grounded(part: &Building) -> bool {
    part.min_height.or(part.min_level).unwrap_or(0.0) <= 0.0
}
