//! What tags make of an area, a line or a point. The map's types stand here without their positions.

use super::tags::{Tags, look_up};
use super::{buildings, roads};
use crate::place::map::{Building, GreenKind, Leaves, Road, Tree};
use glam::DVec2;

/// In metres. Greater values are mistakes.
const MAX_TREE_HEIGHT: f32 = 120.0;
const MAX_STREAM_WIDTH: f32 = 200.0;

/// Keys that say what an area is.
const AREA_KEYS: &str = "building building:part landuse natural leisure amenity highway area:highway railway
    waterway water aeroway place boundary man_made power tourism historic military barrier indoor landcover
    public_transport";
const GREENS: &[(&str, GreenKind)] = &[
    ("wood forest trees", GreenKind::Wood(None)),
    ("park garden cemetery grave_yard orchard allotments scrub", GreenKind::Park),
    ("grass grassland meadow heath farmland vineyard flowerbed greenfield", GreenKind::Grass),
    ("village_green recreation_ground pitch playground golf_course dog_park", GreenKind::Grass),
];
/// With their usual widths.
const STREAMS: &[(&str, f32)] = &[("river", 12.0), ("canal", 8.0), ("stream", 2.0), ("ditch drain", 1.0)];
const LEAVES: &[(&str, Leaves)] = &[
    ("needleleaved coniferous conifer pinus picea abies larix cedrus cupressus", Leaves::Needles),
    ("broadleaved broad_leaved broad_leafed deciduous", Leaves::Broad),
];

#[derive(Clone, Debug)]
pub enum Area {
    /// An outline may be tagged as a building and as one of its parts.
    Building {
        building: Box<Building>,
        is_whole: bool,
        is_part: bool,
    },
    Square,
    Water {
        flows: bool,
    },
    Green(GreenKind),
}

#[derive(Clone, Debug)]
pub enum Line {
    Road(Road),
    Stream { width: f32 },
    Coast,
    TreeRow(Tree),
}

#[derive(Clone, Copy, Debug)]
pub enum Point {
    Tree(Tree),
    Lamp,
}

impl Area {
    pub fn of(tags: &Tags) -> Option<Self> {
        if tags.is_empty() || is_underground(tags) || tags.word("parking") == "underground" {
            return None;
        }
        let is_whole = tags.has("building") && !is_absent(tags.word("building"));
        let is_part = tags.has("building:part");
        if is_whole || is_part {
            let building = Box::new(buildings::building(tags));
            let is_seen = !buildings::is_buried(tags, &building);
            return is_seen.then_some(Self::Building { building, is_whole, is_part });
        }
        if is_indoors(tags) {
            return None;
        }
        Self::water(tags).or_else(|| Self::square(tags)).or_else(|| Self::green(tags))
    }

    fn water(tags: &Tags) -> Option<Self> {
        let is_water = tags.word("natural") == "water"
            || matches!(tags.word("waterway"), "riverbank" | "dock")
            || matches!(tags.word("landuse"), "reservoir" | "basin" | "pond");
        let flows = tags.word("waterway") == "riverbank" || look_up(STREAMS, tags.word("water")).is_some();
        is_water.then_some(Self::Water { flows })
    }

    fn square(tags: &Tags) -> Option<Self> {
        let is_filled = tags.has("area") || tags.word("type") == "multipolygon";
        let is_on_ground = !matches!(tags.word("parking"), "rooftop" | "multi-storey") && !tags.has("bridge");
        let is_square = (is_filled && tags.has("highway") && roads::road(tags).is_some())
            || matches!(tags.word("amenity"), "parking" | "marketplace")
            || tags.word("place") == "square";
        (is_square && is_on_ground).then_some(Self::Square)
    }

    fn green(tags: &Tags) -> Option<Self> {
        let keys = ["natural", "landuse", "leisure", "landcover", "amenity"];
        Some(Self::Green(match tags.parsed(&keys, |word| look_up(GREENS, word))? {
            GreenKind::Wood(_) => GreenKind::Wood(leaves(tags)),
            kind => kind,
        }))
    }

    /// Whether both would be the same thing on the map, if they had one outline.
    pub fn is_same_sort(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Building { is_whole, .. }, Self::Building { is_whole: other, .. }) => is_whole == other,
            (Self::Green(kind), Self::Green(other)) => kind == other,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// What it says of a building's height and levels.
    pub fn stature(&self) -> [Option<f32>; 2] {
        match self {
            Self::Building { building, .. } => [building.height, building.levels],
            _ => [None; 2],
        }
    }
}

impl Line {
    pub fn of(tags: &Tags) -> Option<Self> {
        match tags.word("natural") {
            "coastline" => return Some(Self::Coast),
            "tree_row" => return Some(Self::TreeRow(tree(tags))),
            _ => {}
        }
        let stream = || {
            let usual_width = look_up(STREAMS, tags.word("waterway"))?;
            Some(Self::Stream { width: tags.size(&["width"], MAX_STREAM_WIDTH).unwrap_or(usual_width) })
        };
        let line = roads::road(tags).map(Self::Road).or_else(stream)?;
        (!tags.has("area") && !is_underground(tags) && !is_indoors(tags)).then_some(line)
    }
}

impl Point {
    pub fn of(tags: &Tags) -> Option<Self> {
        let point = match (tags.word("natural"), tags.word("highway")) {
            ("tree", _) => Self::Tree(tree(tags)),
            (_, "street_lamp") => Self::Lamp,
            _ => return None,
        };
        (!is_underground(tags) && !is_indoors(tags)).then_some(point)
    }
}

/// Whether the tags say what an area is, drawn or not.
pub fn names_an_area(tags: &Tags) -> bool {
    AREA_KEYS.split_ascii_whitespace().any(|key| tags.get(key).is_some())
}

fn is_absent(building: &str) -> bool {
    matches!(building, "proposed" | "demolished" | "razed" | "destroyed")
}

fn is_underground(tags: &Tags) -> bool {
    let is_tunnel = tags.has("tunnel") && tags.word("tunnel") != "building_passage";
    is_tunnel || tags.has("underground") || matches!(tags.word("location"), "underground" | "underwater")
}

fn is_indoors(tags: &Tags) -> bool {
    let is_in_cellar = tags.layer() < 0 && tags.word("level").split(';').all(|level| level.starts_with('-'));
    is_in_cellar || tags.has("indoor") || matches!(tags.word("location"), "indoor" | "roof" | "rooftop")
}

fn tree(tags: &Tags) -> Tree {
    Tree { position: DVec2::ZERO, height: tags.size(&["height"], MAX_TREE_HEIGHT), leaves: leaves(tags) }
}

fn leaves(tags: &Tags) -> Option<Leaves> {
    let keys = ["leaf_type", "wood", "type", "genus", "species"];
    tags.parsed(&keys, |name| look_up(LEAVES, name.split(' ').next()?))
}
