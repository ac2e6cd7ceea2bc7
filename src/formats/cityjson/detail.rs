//! Chooses what is drawn: the highest level of detail of each object, unless its relatives stand for it.

use super::schema::{CityObject, Geometry, GeometryKind};
use rustc_hash::FxHashMap;

/// Ancestors are followed this far, which also ends a cycle of them.
const MAX_GENERATIONS: usize = 16;

/// These lie within the outer shell, and often in its very planes.
const INTERIORS: [&str; 8] = [
    "BuildingRoom",
    "BuildingStorey",
    "BuildingUnit",
    "BuildingFurniture",
    "BridgeRoom",
    "BridgeFurniture",
    "TunnelHollowSpace",
    "TunnelFurniture",
];
const GROUP: &str = "CityObjectGroup";

/// An object whose surfaces are not read yet.
pub struct Outline<'a> {
    pub id: &'a str,
    pub object: CityObject<'a>,
    /// Its geometries of the highest level, the best described first.
    pub geometries: Vec<Geometry<'a>>,
    level: Option<f64>,
}

impl<'a> Outline<'a> {
    pub fn new(id: &'a str, mut object: CityObject<'a>, templates: &[Geometry]) -> Self {
        let mut geometries = object.geometry.take().unwrap_or_default();
        let level_of = |geometry: &Geometry| {
            let template = geometry.template.and_then(|index| templates.get(index));
            let shape = template.unwrap_or(geometry);
            let is_drawn = shape.kind.depth().is_some() || shape.kind == GeometryKind::GeometryInstance;
            let is_empty = shape.boundaries.is_none_or(|boundaries| boundaries.get() == "[]");
            (is_drawn && !is_empty).then(|| shape.level_of_detail())
        };
        let level = geometries.iter().filter_map(level_of).reduce(f64::max);
        geometries.retain(|geometry| level.is_some() && level_of(geometry) == level);
        geometries.sort_by_key(|it| [it.texture, it.material, it.semantics].map(|part| part.is_none()));
        Self { id, object, geometries, level }
    }

    fn is_interior(&self) -> bool {
        INTERIORS.contains(&self.object.kind.as_str())
    }

    fn is_group(&self) -> bool {
        self.object.kind == GROUP
    }

    fn is_part(&self) -> bool {
        self.object.kind.ends_with("Part")
    }

    /// 2 for LoD 2.2. The digit after the point tells only how finely the same thing is modelled.
    fn main_level(&self) -> Option<f64> {
        self.level.map(f64::floor)
    }
}

/// How the objects belong together. Each list has an entry for each object.
pub struct Relations {
    /// The index of the object at the top of its family, such as the building of a part.
    pub roots: Vec<usize>,
    pub is_drawn: Vec<bool>,
}

impl Relations {
    pub fn of(outlines: &[Outline]) -> Self {
        let parents = parents_of(outlines);
        let ancestors = |index: usize| {
            std::iter::successors(parents[index], |&ancestor| parents[ancestor]).take(MAX_GENERATIONS)
        };
        let roots: Vec<usize> = (0..outlines.len()).map(|it| ancestors(it).last().unwrap_or(it)).collect();

        let mut is_drawn = vec![true; outlines.len()];
        let mut has_shell = vec![false; outlines.len()];
        for (index, outline) in outlines.iter().enumerate().filter(|(_, outline)| !outline.is_interior()) {
            let is_shell = outline.is_part() || roots[index] == index;
            has_shell[roots[index]] |= is_shell && outline.main_level() >= Some(1.0);
            for ancestor in ancestors(index) {
                // A chimney in more detail does not stand for its house, but anything is better than a footprint.
                let level = outlines[ancestor].main_level();
                let can_replace = outline.is_part() || level == Some(0.0);
                is_drawn[ancestor] &= !(can_replace && outline.main_level() > level);
            }
        }
        for (index, outline) in outlines.iter().enumerate() {
            let is_hidden = outline.is_interior() && has_shell[roots[index]];
            let has_members = outline.is_group() && outline.object.children.iter().flatten().next().is_some();
            is_drawn[index] &= !is_hidden && !has_members;
        }
        Self { roots, is_drawn }
    }
}

/// Either side may tell of the link. A group is no parent, as its members stand alone.
fn parents_of(outlines: &[Outline]) -> Vec<Option<usize>> {
    let indices: FxHashMap<&str, usize> = outlines.iter().map(|outline| outline.id).zip(0..).collect();
    let named = |ids: &Option<Vec<String>>| -> Vec<usize> {
        ids.iter().flatten().filter_map(|id| indices.get(id.as_str()).copied()).collect()
    };
    let mut parents = vec![None; outlines.len()];
    for (index, Outline { object, .. }) in outlines.iter().enumerate() {
        let upward = named(&object.parents).into_iter().map(|parent| (index, parent));
        let downward = named(&object.children).into_iter().map(|child| (child, index));
        for (child, parent) in upward.chain(downward).filter(|&(_, parent)| !outlines[parent].is_group()) {
            parents[child].get_or_insert(parent);
        }
    }
    parents
}
