//! What tags say of a road or a railway.

use super::tags::{Tags, look_up};
use crate::place::map::{Road, RoadKind};

/// In metres.
const LANE_WIDTH: f32 = 3.5;
const MIN_WIDTH: f32 = 0.5;
const MAX_WIDTH: f32 = 60.0;
const MAX_LANES: f32 = 16.0;
/// A one-way street is so much narrower than others of its class.
const ONE_WAY_SHARE: f32 = 0.75;
const MAX_BRIDGE_LAYER: i8 = 5;

/// Each class with its usual width. Those that are not here, such as `proposed`, are not drawn.
const HIGHWAYS: &[(&str, (RoadKind, f32))] = &[
    ("motorway trunk", (RoadKind::Street, 11.0)),
    ("primary", (RoadKind::Street, 9.0)),
    ("secondary raceway", (RoadKind::Street, 8.0)),
    ("tertiary residential unclassified road", (RoadKind::Street, 7.0)),
    ("motorway_link trunk_link primary_link secondary_link tertiary_link", (RoadKind::Street, 6.0)),
    ("living_street busway", (RoadKind::Street, 5.5)),
    ("service", (RoadKind::Lane, 4.0)),
    ("track", (RoadKind::Lane, 3.0)),
    ("pedestrian", (RoadKind::Path, 5.0)),
    ("footway path cycleway steps bridleway", (RoadKind::Path, 2.0)),
];
/// Trams lie in streets, so they are not here.
const RAILWAYS: &[(&str, (RoadKind, f32))] = &[
    ("rail light_rail subway preserved", (RoadKind::Railway, 3.5)),
    ("narrow_gauge funicular", (RoadKind::Railway, 2.5)),
];

/// It has no path yet.
pub fn road(tags: &Tags) -> Option<Road> {
    let highway = look_up(HIGHWAYS, tags.word("highway"));
    let (kind, usual_width) = highway.or_else(|| look_up(RAILWAYS, tags.word("railway")))?;
    let given_width = tags.size(&["width", "est_width"], MAX_WIDTH).filter(|&width| width >= MIN_WIDTH);
    let width = match kind {
        RoadKind::Street => given_width.unwrap_or_else(|| street_width(tags, usual_width)),
        RoadKind::Lane | RoadKind::Path => given_width.unwrap_or(usual_width),
        RoadKind::Railway => usual_width,
    };
    let bridge_layer = if tags.has("bridge") { tags.layer().clamp(1, MAX_BRIDGE_LAYER) as u8 } else { 0 };
    Some(Road { path: Vec::new(), kind, width, bridge_layer, is_lit: tags.flag("lit") })
}

fn street_width(tags: &Tags, usual_width: f32) -> f32 {
    match tags.count(&["lanes"], MAX_LANES) {
        Some(lanes @ 1.0..) => lanes * LANE_WIDTH,
        _ if tags.has("oneway") => usual_width * ONE_WAY_SHARE,
        _ => usual_width,
    }
}
