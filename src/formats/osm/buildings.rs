//! What tags say of a building or a part of one.

use super::tags::{Tags, look_up};
use super::{colors, values};
use crate::place::map::{Building, BuildingKind, Roof, RoofShape};
use glam::Vec3;

/// Greater values are mistakes.
const MAX_HEIGHT: f32 = 1100.0;
const MAX_LEVELS: f32 = 200.0;
const MAX_ROOF_LEVELS: f32 = 20.0;
const MAX_ROOF_DEGREES: f32 = 89.0;

/// The first of these that names a kind counts.
const KIND_KEYS: [&str; 6] = ["building", "building:part", "man_made", "amenity", "historic", "tourism"];
#[rustfmt::skip]
const KINDS: &[(&str, BuildingKind)] = &[
    ("house detached semidetached_house semi terrace bungalow cabin farm villa chalet static_caravan houseboat",
        BuildingKind::House),
    ("apartments dormitory barracks", BuildingKind::Apartments),
    ("commercial office retail hotel supermarket mall bank restaurant", BuildingKind::Commercial),
    ("civic public government townhall school kindergarten college university education hospital medical museum
        library theatre train_station transportation fire_station police castle palace", BuildingKind::Civic),
    ("industrial warehouse factory manufacture works hangar barn stable cowshed sty farm_auxiliary agricultural
        greenhouse sports_hall sports_centre stadium parking", BuildingKind::Hall),
    ("church cathedral chapel mosque synagogue temple shrine monastery religious place_of_worship",
        BuildingKind::Worship),
    ("garage garages shed hut kiosk service toilets outbuilding allotment_house boathouse container
        transformer_tower", BuildingKind::Shed),
    ("roof carport canopy shelter", BuildingKind::Canopy),
    ("monument memorial triumphal_arch obelisk column pillar chimney tower water_tower bell_tower lighthouse
        storage_tank tank silo gasometer bunker ruins wall steps", BuildingKind::Monument),
];
#[rustfmt::skip]
const ROOF_SHAPES: &[(&str, RoofShape)] = &[
    ("flat", RoofShape::Flat),
    ("gabled gable pitched saltbox double_saltbox crosspitched cross_gabled gabled_height_moved", RoofShape::Gabled),
    ("hipped hip side_hipped hipped_and_gabled", RoofShape::Hipped),
    ("half_hipped halfhipped side_half_hipped", RoofShape::HalfHipped),
    ("pyramidal pyramid cone conical spire", RoofShape::Pyramidal),
    ("skillion lean_to shed monopitch", RoofShape::Skillion),
    ("gambrel", RoofShape::Gambrel),
    ("mansard quadruple_saltbox", RoofShape::Mansard),
    ("round barrel arched", RoofShape::Round),
    ("dome cupola spherical", RoofShape::Dome),
    ("onion", RoofShape::Onion),
];

/// It has no id or footprints yet.
pub fn building(tags: &Tags) -> Building {
    let height = tags.size(&["height", "building:height", "est_height"], MAX_HEIGHT);
    let roof = roof(tags);
    // No storeys make sense under a roof that starts at the ground.
    let levels = tags.count(&["building:levels", "levels"], MAX_LEVELS);
    let levels = levels.filter(|&levels| levels > 0.0 || roof.levels.or(roof.height) > Some(0.0));
    let min_height = tags.size(&["min_height", "building:min_height"], MAX_HEIGHT);
    let color_keys = ["building:colour", "building:color", "building:facade:colour", "colour", "color"];
    Building {
        kind: kind(tags),
        height,
        min_height: min_height.filter(|&underside| height.is_none_or(|top| underside < top)),
        levels,
        min_level: tags.count(&["building:min_level", "min_level"], MAX_LEVELS),
        wall_color: color(tags, &color_keys, &["building:material", "building:facade:material", "material"]),
        roof,
        ..Building::default()
    }
}

/// Whether all of it is below the ground, though no tag says so outright.
pub fn is_buried(tags: &Tags, building: &Building) -> bool {
    let has_no_storeys = tags.word("building:levels") == "0";
    let has_cellars = tags.has("building:levels:underground");
    // Houses under bridges are on layer -1 too.
    let is_low = tags.layer() < -1 || (has_no_storeys && (has_cellars || tags.layer() < 0));
    is_low && building.height.or(building.levels).is_none()
}

fn kind(tags: &Tags) -> BuildingKind {
    let named = tags.parsed(&KIND_KEYS, |word| if word == "yes" { None } else { look_up(KINDS, word) });
    let by_use = || (tags.has("shop") || tags.has("office")).then_some(BuildingKind::Commercial);
    named.or_else(by_use).unwrap_or_default()
}

fn roof(tags: &Tags) -> Roof {
    let shape = |word: &str| look_up(ROOF_SHAPES, &word.replace(['-', ' '], "_"));
    Roof {
        shape: tags.parsed(&["roof:shape", "building:roof:shape", "building:roof"], shape),
        height: tags.size(&["roof:height", "building:roof:height"], MAX_HEIGHT),
        levels: tags.count(&["roof:levels", "building:roof:levels"], MAX_ROOF_LEVELS),
        angle: tags.count(&["roof:angle", "building:roof:angle"], MAX_ROOF_DEGREES),
        direction: tags.parsed(&["roof:direction", "roof:slope:direction"], values::direction),
        is_across: tags.word("roof:orientation") == "across",
        color: color(tags, &["roof:colour", "roof:color", "building:roof:colour"], &["roof:material"]),
    }
}

fn color(tags: &Tags, color_keys: &[&str], material_keys: &[&str]) -> Option<Vec3> {
    tags.parsed(color_keys, colors::of_name).or_else(|| tags.parsed(material_keys, colors::of_material))
}
