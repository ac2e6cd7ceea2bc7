//! Completes what the map says of a building: its heights, its roof, its facade and its colours.

use super::facades::Facade;
use super::parts::Block;
use super::planes::Frame;
use super::storeys::{MAX_SHED_AREA, Neighbourhood, STOREY_HEIGHT};
use crate::city::models::Substance;
use crate::city::models::paint::{COPPER, SLATE, STONE, TILE};
use crate::city::random::Random;
use crate::place::ground::Ground;
use crate::place::map::{Building, BuildingKind, RoofShape};
use crate::place::polygon::Polygon;
use crate::place::town::footprints::Footprints;
use glam::{DVec2, Vec3};

/// These are metres. Walls reach this far into the ground, which may dip between their corners.
const FOUNDATION_DEPTH: f64 = 1.0;
/// On a slope, the eaves stay at least this far over the highest ground.
const MIN_UPHILL_WALL: f64 = 2.4;
const CANOPY_HEIGHT: f64 = 4.0;
const CANOPY_THICKNESS: f64 = 0.35;
const MIN_THICKNESS: f64 = 0.05;
/// Lower walls have no windows.
const MIN_FACADE_HEIGHT: f64 = 2.2;
/// A roof that the map gives no height rises by at most this much.
const MAX_USUAL_RISE: f64 = 4.0;
const MAX_CHURCH_RISE: f64 = 10.0;
const MAX_SPIRE_RISE: f64 = 40.0;
const EAVES_OVERHANG: f64 = 0.35;
/// The tangents of usual pitches.
const PITCH: f64 = 0.55;
const SHALLOW_PITCH: f64 = 0.18;
const CHURCH_PITCH: f64 = 0.9;
/// From this many storeys a building is modern: flat-roofed, and often of glass.
const MIN_TOWER_STOREYS: f64 = 9.0;
/// In square metres. Smaller buildings are houses, and larger ones have flat roofs.
const MAX_HOUSE_AREA: f64 = 220.0;
const MAX_PITCHED_AREA: f64 = 3500.0;
/// A part that is smaller has no windows.
const MIN_PART_WITH_WINDOWS: f64 = 12.0;

const PLASTERS: &[u32] = &[
    0xEDE2CC, 0xE6D6B4, 0xE0C596, 0xD6B283, 0xDFBC9F, 0xCFA38C, 0xC49C8E, 0xDCD0B9, 0xD8D2C4, 0xEFE8D8,
    0xBDBFAE, 0xB8BEC0, 0x9C6856, 0xE4D2A6, 0xB9AE9E, 0xE8DCC4,
];
const CONCRETES: &[u32] = &[0xD8D6D0, 0xBFBDB6, 0xA6A8A8, 0xCFC5B2, 0x9C7A66, 0x8A9298];
const ROOFINGS: &[u32] = &[TILE, TILE, 0xB0603C, 0x7E4634, SLATE, 0x3C4044];
const FLAT_ROOFINGS: &[u32] = &[0x55585C, 0x6C6C6A, 0x84807A];

/// Where a whole building stands.
pub struct Plot {
    lowest: f64,
    mean: f64,
    highest: f64,
    neighbourhood: Neighbourhood,
}

impl Plot {
    pub fn survey(block: &Block, buildings: &[Building], footprints: &Footprints, ground: &Ground) -> Self {
        /// Each part surveys its whole building, however many corners that has.
        const MAX_CORNERS: usize = 64;
        let corners = block.whole.footprints.iter().flat_map(|footprint| footprint.outline());
        let step = corners.clone().count().div_ceil(MAX_CORNERS).max(1);
        let corners: Vec<DVec2> = corners.step_by(step).copied().collect();
        let heights: Vec<f64> = corners.iter().map(|&corner| ground.height_at(corner)).collect();
        let count = corners.len().max(1) as f64;
        Self {
            lowest: heights.iter().copied().fold(f64::MAX, f64::min),
            mean: heights.iter().sum::<f64>() / count,
            highest: heights.iter().copied().fold(f64::MIN, f64::max),
            neighbourhood: Neighbourhood::around(
                corners.iter().sum::<DVec2>() / count,
                buildings,
                footprints,
            ),
        }
    }
}

/// All heights are y.
pub struct Design {
    pub footprint: Polygon,
    /// Along the ridge.
    pub frame: Frame,
    pub lowest_ground: f64,
    /// Where its walls start, which is under the ground unless it is raised.
    pub bottom: f64,
    /// Where its first storey starts.
    pub floor: f64,
    pub eaves: f64,
    pub top: f64,
    /// Whether there is air beneath it.
    pub is_raised: bool,
    pub has_posts: bool,
    pub storeys: usize,
    /// `None` is blank walls.
    pub facade: Option<Facade>,
    pub shape: RoofShape,
    pub overhang: f64,
    pub wall_color: Vec3,
    pub roof_color: Vec3,
    pub random: Random,
}

impl Design {
    pub fn new(block: &Block, footprint: Polygon, plot: &Plot) -> Self {
        let building = &*block.building;
        let mut random = Random(block.whole.id as u64);
        let area = footprint.area();
        let frame = Frame::around(&footprint, &building.roof);
        let guessed_storeys = plot.neighbourhood.guess_storeys(building.kind, area, &mut random.fork(0));
        let by_height = building.height.map(|height| f64::from(height) / STOREY_HEIGHT);
        let storeys = building.levels.map(f64::from).or(by_height).unwrap_or(guessed_storeys);
        let facade = facade_of(block, area, storeys, plot.neighbourhood.density, random.fork(1));
        let shape =
            building.roof.shape.unwrap_or_else(|| usual_roof(block, area, storeys, facade, random.fork(2)));
        let Heights { underside, eaves, rise } = Heights::of(building, storeys, shape, &frame, &footprint);

        // A given height counts from the lowest ground. A guess must look right from all sides.
        let is_given = block.is_part || building.height.or(building.levels).is_some();
        let base = if is_given { plot.lowest } else { plot.mean };
        let base =
            if block.is_part { base } else { base.max(plot.highest + eaves.min(MIN_UPHILL_WALL) - eaves) };
        let is_raised = underside > 0.0;
        let floor = if is_raised { base + underside } else { plot.lowest };
        let wall_height = base + eaves - floor;
        let storey_height =
            building.levels.map_or(STOREY_HEIGHT, |_| (eaves / storeys).max(MIN_FACADE_HEIGHT));
        let (wall_color, roof_color) = colors_of(building, facade, shape, &mut random);
        Self {
            footprint,
            frame,
            lowest_ground: plot.lowest,
            bottom: if is_raised { floor } else { floor - FOUNDATION_DEPTH },
            floor,
            eaves: base + eaves,
            top: base + eaves + rise,
            is_raised,
            has_posts: building.kind == BuildingKind::Canopy && !block.is_part,
            storeys: (wall_height / storey_height).round().max(1.0) as usize,
            facade: facade.filter(|_| wall_height >= MIN_FACADE_HEIGHT),
            shape,
            overhang: if block.is_part || area <= MAX_SHED_AREA { 0.0 } else { EAVES_OVERHANG },
            wall_color,
            roof_color,
            random: random.fork(building.id),
        }
    }
}

/// Metres over the ground.
struct Heights {
    underside: f64,
    eaves: f64,
    /// From the eaves to the top.
    rise: f64,
}

impl Heights {
    fn of(building: &Building, storeys: f64, shape: RoofShape, frame: &Frame, footprint: &Polygon) -> Self {
        let metres = |height: Option<f32>, levels: Option<f32>| {
            height.map(f64::from).or(levels.map(|levels| f64::from(levels) * STOREY_HEIGHT))
        };
        let is_canopy = building.kind == BuildingKind::Canopy;
        let given_rise = metres(building.roof.height, building.roof.levels.filter(|&levels| levels > 0.0));
        let rise = given_rise.unwrap_or_else(|| usual_rise(building, shape, frame, footprint));
        let rise = if shape == RoofShape::Flat { 0.0 } else { rise };
        let underside = metres(building.min_height, building.min_level);
        let walls =
            if is_canopy { (storeys * STOREY_HEIGHT).max(CANOPY_HEIGHT) } else { storeys * STOREY_HEIGHT };
        let lowest = underside.unwrap_or(0.0);
        let usual_top = if walls > lowest { walls } else { lowest + STOREY_HEIGHT } + rise;
        let top = building.height.map(f64::from).filter(|&top| top > lowest).unwrap_or(usual_top);
        // A guessed roof leaves room for walls, but a part that is all roof is common.
        let is_all_roof = given_rise.is_some() || lowest > 0.0 || is_canopy;
        let rise = rise.min(if is_all_roof { top - lowest } else { (top - lowest) / 2.0 });
        let eaves = top - rise;
        let usual_underside = if is_canopy { eaves - CANOPY_THICKNESS } else { 0.0 };
        Self { underside: underside.unwrap_or(usual_underside).min(eaves - MIN_THICKNESS), eaves, rise }
    }
}

fn usual_rise(building: &Building, shape: RoofShape, frame: &Frame, footprint: &Polygon) -> f64 {
    // For a long wing, twice its area over its perimeter is its width, also around corners and courtyards.
    let perimeter: f64 = footprint.edges().map(|[from, to]| from.distance(to)).sum();
    let run = match shape {
        RoofShape::Skillion => 2.0 * frame.half_size.y,
        _ if frame.fits(footprint) => frame.half_size.y,
        _ => footprint.area() / perimeter,
    };
    if let Some(angle) = building.roof.angle {
        return (run * f64::from(angle).to_radians().tan()).min(MAX_SPIRE_RISE);
    }
    let radius = frame.half_size.min_element();
    match (shape, building.kind) {
        (RoofShape::Dome | RoofShape::Round, _) => radius,
        (RoofShape::Onion, _) => 2.0 * radius,
        (RoofShape::Mansard | RoofShape::Gambrel, _) => run.min(MAX_USUAL_RISE),
        (RoofShape::Skillion, _) | (_, BuildingKind::Hall) => (run * SHALLOW_PITCH).min(MAX_USUAL_RISE),
        (_, BuildingKind::Worship) => (run * CHURCH_PITCH).min(MAX_CHURCH_RISE),
        _ => (run * PITCH).min(MAX_USUAL_RISE),
    }
}

/// A part or a building with a measured height is left flat, since a roof would change what was measured.
fn usual_roof(
    block: &Block,
    area: f64,
    storeys: f64,
    facade: Option<Facade>,
    mut random: Random,
) -> RoofShape {
    let Building { kind, height, roof, .. } = &*block.building;
    let has_pitch = roof.height.or(roof.angle).or(roof.levels).is_some_and(|amount| amount > 0.0);
    let is_measured = block.is_part || (height.is_some() && *kind != BuildingKind::House);
    let is_modern = storeys >= MIN_TOWER_STOREYS || area > MAX_PITCHED_AREA || facade == Some(Facade::Office);
    let (pitched_share, gabled_share) = match kind {
        _ if has_pitch && !block.is_part => (1.0, 0.5),
        _ if is_measured => (0.0, 0.0),
        BuildingKind::Worship | BuildingKind::House => (1.0, 0.7),
        BuildingKind::Canopy | BuildingKind::Monument => (0.0, 0.0),
        BuildingKind::Hall | BuildingKind::Shed => (0.5, 1.0),
        _ if is_modern => (0.0, 0.0),
        _ if area <= MAX_SHED_AREA => (0.3, 1.0),
        _ if area <= MAX_HOUSE_AREA => (0.92, 0.55),
        _ => (0.7, 0.15),
    };
    match (random.chance(pitched_share), random.chance(gabled_share)) {
        (false, _) => RoofShape::Flat,
        (true, true) => RoofShape::Gabled,
        (true, false) => RoofShape::Hipped,
    }
}

fn facade_of(block: &Block, area: f64, storeys: f64, density: f64, mut random: Random) -> Option<Facade> {
    let is_tower = storeys >= MIN_TOWER_STOREYS;
    let has_shops = random.chance(density as f32);
    Some(match block.building.kind {
        BuildingKind::Canopy | BuildingKind::Monument => return None,
        _ if block.is_part && area < MIN_PART_WITH_WINDOWS => return None,
        BuildingKind::Shed | BuildingKind::Hall => Facade::Hall,
        BuildingKind::Worship => Facade::Church,
        BuildingKind::House => Facade::House,
        BuildingKind::Commercial if is_tower || random.chance(0.35) => Facade::Office,
        BuildingKind::Commercial => Facade::Shops,
        BuildingKind::Unknown if is_tower && random.chance(0.5) => Facade::Office,
        BuildingKind::Unknown if area <= MAX_HOUSE_AREA && storeys <= 3.0 => Facade::House,
        BuildingKind::Unknown | BuildingKind::Apartments if has_shops => Facade::Shops,
        BuildingKind::Unknown | BuildingKind::Apartments | BuildingKind::Civic => Facade::Flats,
    })
}

fn colors_of(
    building: &Building,
    facade: Option<Facade>,
    shape: RoofShape,
    random: &mut Random,
) -> (Vec3, Vec3) {
    let walls = match facade {
        _ if building.kind == BuildingKind::Monument => &[STONE],
        Some(Facade::Office | Facade::Hall) => CONCRETES,
        _ => PLASTERS,
    };
    let roofings = match shape {
        RoofShape::Flat => FLAT_ROOFINGS,
        RoofShape::Dome | RoofShape::Onion => &[COPPER],
        _ => ROOFINGS,
    };
    let mut pick =
        |colors: &[u32]| Substance::Wall.painted(random.pick(colors)).shaded(random.between(0.85, 1.1)).color;
    let (wall, roof) = (pick(walls), pick(roofings));
    (building.wall_color.unwrap_or(wall), building.roof.color.unwrap_or(roof))
}
