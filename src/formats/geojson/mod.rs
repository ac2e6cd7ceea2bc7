//! Reads GeoJSON, and sequences of it with a feature on each line. Properties count as OpenStreetMap's tags.

mod feature;
mod properties;
#[cfg(test)]
mod tests;

use super::encoding::decode_text;
use super::gltf::limits;
use super::json::as_plain_json;
use super::osm::{self, features::Features};
use super::report::Checked;
use super::uri::read_file;
use crate::place::{Crs, PlaceFile};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::path::Path;

const MAX_CREDIT_CHARS: usize = 300;

/// The members of an outermost object. Features stay text, so that a bad one costs only itself.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Document<'a> {
    #[serde(borrow)]
    features: Option<Vec<&'a RawValue>>,
    crs: Value,
    attribution: Value,
    copyright: Value,
}

pub fn read(path: &Path) -> Checked<Box<dyn PlaceFile>> {
    let bytes = read_file(path, None)?;
    limits::check_json(&bytes)?;
    let text = decode_text(&bytes);
    let text = as_plain_json(&text);
    let (document, texts) = split(&text)?;
    let crs = reference_system(&document.crs)?;
    let read_feature = |(index, text): (usize, &&RawValue)| feature::read(index, text.get(), crs.as_ref());
    let features = texts.par_iter().enumerate().map(read_feature).reduce(Features::default, Features::joined);
    features.into_file(path, &credit(&document))
}

/// The first outermost object, and the features of all.
fn split(text: &str) -> Checked<(Document<'_>, Vec<&RawValue>)> {
    // A cut within a number does not count as an early end.
    let is_unclosed = text.trim_start().starts_with('{') && !text.trim_end().ends_with('}');
    let bad_json = |error: serde_json::Error| {
        format!(
            "{}: {error}",
            if error.is_eof() || is_unclosed { "the file is truncated" } else { "bad JSON" }
        )
    };
    let mut first = None;
    let mut features = Vec::new();
    for object in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let object = object.map_err(bad_json)?;
        if !object.get().starts_with('{') {
            return Err("this is not GeoJSON: it is not a JSON object".into());
        }
        let mut document: Document = serde_json::from_str(object.get()).map_err(bad_json)?;
        features.extend(document.features.take().unwrap_or_else(|| vec![object]));
        first.get_or_insert(document);
    }
    Ok((first.ok_or("the file is empty")?, features))
}

/// What the `crs` member of GeoJSON 2008 names. `None` is longitude and latitude.
fn reference_system(crs: &Value) -> Checked<Option<Crs>> {
    let properties = &crs["properties"];
    let name = match (crs, &properties["name"], &properties["code"]) {
        (Value::Null, ..) => return Ok(None),
        (Value::String(name), ..) | (_, Value::String(name), _) => name.clone(),
        (.., Value::Number(code)) => format!("EPSG:{code}"),
        _ => return Err("its `crs` does not name a reference system".into()),
    };
    Crs::from_name(&name).map(Some)
}

fn credit(document: &Document) -> String {
    let text = document.attribution.as_str().or(document.copyright.as_str()).unwrap_or_default();
    // Overpass writes a paragraph.
    if text.contains("www.openstreetmap.org") {
        return osm::CREDIT.into();
    }
    text.chars().take(MAX_CREDIT_CHARS).collect()
}
