//! Joins the ways of multipolygons into rings.

use super::chains::{self, Direction};
use super::elements::{Elements, Multipolygon, Way, is_closed};
use super::features::{AreaFeature, Name};
use super::meaning::Area;
use crate::formats::gltf::limits::check_count;
use crate::formats::report::Checked;
use crate::place::earth_centred;
use crate::scene::LatLon;
use rustc_hash::FxHashSet;

/// How often multipolygons may use each way, on average. Real ones use few of them, once or twice.
const MAX_USES_OF_WAYS: usize = 16;
/// A ring that is in more pieces is not worth guessing at.
const MAX_LOOSE_PIECES: usize = 256;

/// The areas, and the ids of the ways whose own tags only repeat those of such an area.
pub fn assemble(elements: &Elements) -> Checked<(Vec<AreaFeature>, FxHashSet<i64>)> {
    check_uses(elements)?;
    let mut areas = Vec::new();
    let mut absorbed = FxHashSet::default();
    for multipolygon in &elements.multipolygons {
        let [outer, inner] = [false, true].map(|is_inner| ways_of(multipolygon, is_inner, elements));
        let Some(area) = area_of(multipolygon, &outer) else { continue };

        let repeats_tags = |way: &&&Way| way.area.as_ref().is_some_and(|own| own.is_same_sort(area));
        absorbed.extend(outer.iter().filter(repeats_tags).map(|way| way.id));
        // In the old style, a hole may have the tags of its outline.
        if multipolygon.area.is_none() {
            let is_as_tall = |way: &&&Way| way.area.as_ref().map(Area::stature) == Some(area.stature());
            absorbed.extend(inner.iter().filter(repeats_tags).filter(is_as_tall).map(|way| way.id));
        }

        let mut is_cut = outer.len() + inner.len() < multipolygon.members.len();
        let [outlines, holes] = [&outer, &inner].map(|ways| rings_of(ways, elements, &mut is_cut));
        let name = Name("relation", multipolygon.id);
        areas.push(AreaFeature { name, id: multipolygon.id, area: area.clone(), outlines, holes, is_cut });
    }
    Ok((areas, absorbed))
}

/// A small file could otherwise fill the memory, by using one long way again and again.
fn check_uses(elements: &Elements) -> Checked<()> {
    let members = elements.multipolygons.iter().flat_map(|multipolygon| &multipolygon.members);
    let corners = members.filter_map(|member| elements.way(member.way)).map(|way| way.nodes.len() as u64);
    let limit = MAX_USES_OF_WAYS * elements.length_of_ways();
    check_count(corners.sum(), limit as u64, "corners of multipolygons")
}

fn ways_of<'a>(multipolygon: &Multipolygon, is_inner: bool, elements: &'a Elements) -> Vec<&'a Way> {
    let members = multipolygon.members.iter().filter(|member| member.is_inner == is_inner);
    members.filter_map(|member| elements.way(member.way)).collect()
}

/// The relation's own meaning, unless an outer way has the only one, or the same one with a height.
fn area_of<'a>(multipolygon: &'a Multipolygon, outer: &[&'a Way]) -> Option<&'a Area> {
    let mut of_ways = outer.iter().filter_map(|way| way.area.as_ref());
    match &multipolygon.area {
        None => of_ways.next(),
        Some(own) if own.stature() != [None; 2] => Some(own),
        Some(own) => of_ways.find(|area| area.is_same_sort(own) && area.stature() != [None; 2]).or(Some(own)),
    }
}

/// Sets `is_cut` if nodes are missing or a ring is open.
fn rings_of(ways: &[&Way], elements: &Elements, is_cut: &mut bool) -> Vec<Vec<LatLon>> {
    let pieces = ways.iter().map(|way| way.nodes.clone()).collect();
    let mut rings = Vec::new();
    let mut loose = Vec::new();
    for chain in chains::join(pieces, Direction::Free, |&id| id) {
        let positions = elements.positions(&chain);
        *is_cut |= positions.len() < chain.len() || !is_closed(&chain);
        if is_closed(&chain) {
            rings.push(positions);
        } else if !positions.is_empty() {
            loose.push(positions);
        }
    }
    if loose.len() <= MAX_LOOSE_PIECES {
        rings.extend(bridge_gaps(loose));
    }
    rings
}

/// Closes rings by going on with the nearest end each time, so that two banks of a cut river make one area.
/// No piece is empty.
fn bridge_gaps(mut pieces: Vec<Vec<LatLon>>) -> Vec<Vec<LatLon>> {
    let mut rings = Vec::new();
    while let Some(mut ring) = pieces.pop() {
        let end = earth_centred(ring[ring.len() - 1], 0.0);
        let gap_to = |point: LatLon| earth_centred(point, 0.0).distance(end);
        let gaps = pieces.iter().enumerate().flat_map(|(index, piece)| {
            [(gap_to(piece[0]), index, false), (gap_to(piece[piece.len() - 1]), index, true)]
        });
        match gaps.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((gap, index, is_backward)) if gap < gap_to(ring[0]) => {
                let mut next = pieces.swap_remove(index);
                if is_backward {
                    next.reverse();
                }
                ring.extend(next);
                pieces.push(ring);
            }
            _ => rings.push(ring),
        }
    }
    rings
}
