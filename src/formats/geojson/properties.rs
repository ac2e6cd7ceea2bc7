//! Turns the properties of a feature into OpenStreetMap's tags.

use crate::formats::osm::meaning::{Area, names_an_area};
use crate::formats::osm::tags::{Tags, look_up};
use serde_json::Value;

/// Other names for tags, with only their letters and digits, in lower case.
const ALIASES: &[(&str, &str)] = &[
    ("buildingheight bldgheight heightm measuredheight renderheight hoehe hauteur altura", "height"),
    ("minheight baseheight renderminheight", "min_height"),
    ("buildinglevels numfloors floors numstories stories storeys storeysaboveground", "building:levels"),
    ("buildingminlevel minlevel minfloor", "building:min_level"),
    ("buildingcolour buildingcolor wallcolour wallcolor facadecolor", "building:colour"),
    ("buildingmaterial wallmaterial facadematerial", "building:material"),
    ("buildingpart", "building:part"),
    ("roofshape", "roof:shape"),
    ("roofheight", "roof:height"),
    ("rooflevels", "roof:levels"),
    ("roofangle", "roof:angle"),
    ("roofdirection", "roof:direction"),
    ("rooforientation", "roof:orientation"),
    ("roofcolour roofcolor", "roof:colour"),
    ("roofmaterial", "roof:material"),
    ("isunderground", "underground"),
];
const HEIGHTS_IN_FEET: [&str; 3] = ["heightft", "heightfeet", "heightroof"];
/// Objects that hold more properties.
const NESTS: [&str; 2] = ["tags", "properties"];

pub fn tags(properties: &Value) -> Tags<'static> {
    let mut tags = Tags::default();
    let objects = NESTS.iter().map(|&nest| &properties[nest]).chain([properties]);
    for (key, value) in objects.filter_map(Value::as_object).flatten() {
        match value {
            Value::String(pairs) if key == "other_tags" => add_hstore(&mut tags, pairs),
            Value::String(text) => add(&mut tags, key, text),
            Value::Number(_) | Value::Bool(_) => add(&mut tags, key, &value.to_string()),
            // Overpass marks so the members of relations, which are no buildings of their own.
            Value::Array(_) if key == "@relations" => tags.add(key, "yes"),
            _ => {}
        }
    }
    tags
}

/// Makes a building of a polygon that has a height and no other meaning, or that says nothing of what it is.
pub fn assume_building(tags: &mut Tags) {
    let is_tagged = tags.get("building").is_some() || tags.has("building:part");
    let has_stature = ["height", "levels", "building:levels"].iter().any(|key| tags.has(key));
    let is_something_else = if has_stature {
        tags.has("barrier") || Area::of(tags).is_some()
    } else {
        tags.has("@relations") || names_an_area(tags)
    };
    if is_tagged || is_something_else {
        return;
    }
    // Overture's parts name their building. Other writers mean a building's own id by that.
    let is_overture_part = tags.has("building_id") && tags.get("is_underground").is_some();
    let is_part = is_overture_part || tags.word("type") == "building_part";
    let kind = ["class", "subtype", "type"].into_iter().find(|key| tags.has(key));
    let kind = kind.map_or("yes", |key| tags.word(key)).to_owned();
    tags.add(if is_part { "building:part" } else { "building" }, &kind);
}

fn add(tags: &mut Tags, key: &str, value: &str) {
    tags.add(key, value);
    let letters = key.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_ascii_lowercase();
    if let Some(tag) = look_up(ALIASES, &letters) {
        tags.add(tag, value);
    } else if HEIGHTS_IN_FEET.contains(&letters.as_str()) {
        tags.add("height", &format!("{value} ft"));
    }
}

/// GDAL writes the tags that have no column as `"key"=>"value","key"=>"value"`.
fn add_hstore(tags: &mut Tags, pairs: &str) {
    let pairs = pairs.strip_prefix('"').and_then(|pairs| pairs.strip_suffix('"')).unwrap_or_default();
    for (key, value) in pairs.split("\",\"").filter_map(|pair| pair.split_once("\"=>\"")) {
        tags.add(key, &value.replace("\\\"", "\""));
    }
}
