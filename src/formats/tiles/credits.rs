//! Finds whom a tileset and its models ask to be named.

use crate::formats::report::name_of;
use crate::scene::Place;
use quick_xml::escape::{resolve_xml_entity, unescape_with};
use serde_json::Value;

/// More would cover the picture.
const MAX_CREDITS: usize = 64;

/// Adds the credits in a tileset's `asset`.
pub fn add_from_asset(place: &mut Place, asset: &Value) {
    add(place, asset["copyright"].as_str().unwrap_or_default());
    let credits = asset["extras"]["cesium"]["credits"].as_array().into_iter().flatten();
    for html in credits.filter_map(|credit| credit["html"].as_str()) {
        add(place, &plain_text(html));
    }
}

/// Tiles list their sources with semicolons between, each tile its own choice of them.
pub fn add(place: &mut Place, copyright: &str) {
    for credit in copyright.split(';') {
        if place.credits.len() < MAX_CREDITS {
            place.add_credit(&name_of(&Some(credit.into())));
        }
    }
}

fn plain_text(html: &str) -> String {
    let after_tag = |piece| str::split_once(piece, '>').map_or(piece, |(_tag, text)| text);
    let text: String = html.split('<').map(after_tag).collect();
    let entity = |name: &str| match name {
        "copy" => Some("©"),
        "reg" => Some("®"),
        "nbsp" => Some(" "),
        _ => resolve_xml_entity(name).or(Some("")),
    };
    let unescaped = unescape_with(&text, entity).unwrap_or(text.as_str().into());
    unescaped.split_whitespace().collect::<Vec<_>>().join(" ")
}
