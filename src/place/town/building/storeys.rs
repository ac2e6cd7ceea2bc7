//! Guesses how many storeys a building has, from its kind, its size and its neighbours.

use crate::city::random::Random;
use crate::place::map::{Building, BuildingKind};
use crate::place::town::footprints::Footprints;
use glam::{DVec2, FloatExt};

/// In metres.
pub const STOREY_HEIGHT: f64 = 3.1;
const NEIGHBOURHOOD_REACH: f64 = 90.0;
/// So that a pile of buildings on one spot costs no more than a town.
const MAX_NEIGHBOURS: usize = 400;
/// The shares of the land that buildings cover in a suburb, and in a city's centre.
const SUBURB_COVER: f64 = 0.14;
const CENTRE_COVER: f64 = 0.42;
/// These are square metres. A smaller building of unknown use is a shed.
pub const MAX_SHED_AREA: f64 = 28.0;
/// Smaller buildings neither follow their neighbours' heights nor set an example.
const MIN_TYPICAL_AREA: f64 = 120.0;
const MIN_EXAMPLES: usize = 3;
/// Up to each area, the usual storeys in a suburb and in a centre.
const STOREYS_BY_AREA: [(f64, [f64; 2]); 5] = [
    (70.0, [1.3, 3.0]),
    (200.0, [1.9, 4.0]),
    (500.0, [3.0, 5.5]),
    (2500.0, [4.2, 6.5]),
    (f64::INFINITY, [2.5, 5.0]),
];
/// A guess is off the usual by up to this share.
const VARIETY: f32 = 0.25;

pub struct Neighbourhood {
    /// From 0 in a suburb to 1 in a city's centre.
    pub density: f64,
    /// The median of those that the map gives.
    storeys: Option<f64>,
}

impl Neighbourhood {
    pub fn around(point: DVec2, buildings: &[Building], footprints: &Footprints) -> Self {
        let land_area = (2.0 * NEIGHBOURHOOD_REACH).powi(2);
        let mut built_area = 0.0;
        let mut examples = Vec::new();
        for (number, footprint) in footprints.near(point, NEIGHBOURHOOD_REACH).take(MAX_NEIGHBOURS) {
            let area = footprint.area();
            // Those on the edge lie partly outside.
            built_area += area / (1.0 + area.sqrt() / (2.0 * NEIGHBOURHOOD_REACH)).powi(2);
            examples.extend(given_storeys(&buildings[number]).filter(|_| area >= MIN_TYPICAL_AREA));
        }
        examples.sort_by(f64::total_cmp);
        Self {
            density: f64::inverse_lerp(SUBURB_COVER, CENTRE_COVER, built_area / land_area).clamp(0.0, 1.0),
            storeys: (examples.len() >= MIN_EXAMPLES).then(|| examples[examples.len() / 2]),
        }
    }

    pub fn guess_storeys(&self, kind: BuildingKind, area: f64, random: &mut Random) -> f64 {
        let by_area = STOREYS_BY_AREA.iter().find(|(max_area, _)| area <= *max_area);
        let by_area = by_area.map_or(1.0, |(_, [suburb, centre])| suburb.lerp(*centre, self.density));
        let usual = self.storeys.filter(|_| area >= MIN_TYPICAL_AREA).unwrap_or(by_area);
        let storeys = match kind {
            BuildingKind::Shed | BuildingKind::Canopy => return 1.0,
            BuildingKind::Unknown if area <= MAX_SHED_AREA => return 1.0,
            BuildingKind::House => usual.min(2.0),
            BuildingKind::Hall => 2.2,
            BuildingKind::Apartments => usual.max(3.5),
            BuildingKind::Worship => (area.sqrt() / 6.0).clamp(1.5, 6.0),
            BuildingKind::Civic => usual.min(4.0),
            BuildingKind::Unknown | BuildingKind::Commercial | BuildingKind::Monument => usual,
        };
        (storeys * f64::from(random.between(1.0 - VARIETY, 1.0 + VARIETY))).round().max(1.0)
    }
}

fn given_storeys(building: &Building) -> Option<f64> {
    building.levels.map(f64::from).or(building.height.map(|height| f64::from(height) / STOREY_HEIGHT))
}
