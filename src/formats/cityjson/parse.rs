//! Parses the text of a file, and checks that it is CityJSON.

use super::schema::Document;
use crate::formats::report::Checked;
use crate::messages::shortened;
use crate::place::Crs;
use serde_json::Value;

/// The file's one document, or those of a sequence. There is at least one, and the first is no feature.
pub fn documents(text: &str) -> Checked<Vec<Document<'_>>> {
    let explain = |error: serde_json::Error| {
        let problem = if error.is_eof() { "the file is truncated" } else { "bad CityJSON" };
        format!("{problem}: {error}")
    };
    let mut documents = Vec::new();
    for document in serde_json::Deserializer::from_str(text).into_iter::<Document>() {
        let document = document.map_err(explain)?;
        if !document.is_feature() {
            check_header(&document)?;
        } else if documents.is_empty() {
            return Err("the first line, with the type \"CityJSON\" and the transform, is missing".into());
        }
        documents.push(document);
    }
    if documents.is_empty() {
        return Err("the file is empty".into());
    }
    Ok(documents)
}

fn check_header(document: &Document) -> Checked<()> {
    if document.kind != "CityJSON" {
        return Err(format!("this is not CityJSON: its type is {:?}", shortened(&document.kind)));
    }
    let version = text_of(&document.version).unwrap_or_default();
    match version.split('.').next() {
        Some("" | "0" | "1" | "2") => Ok(()),
        _ => Err(format!("CityJSON version {} is not supported; 1.0 to 2.0 are", shortened(&version))),
    }
}

/// The system that the file names. Sequences that were joined must agree on it.
pub fn reference_system(documents: &[Document]) -> Checked<Option<Crs>> {
    let name_in = |document: &Document| {
        let keys = ["/referenceSystem", "/crs/epsg"];
        keys.iter().find_map(|key| text_of(document.metadata.pointer(key)?))
    };
    let mut names = documents.iter().filter_map(name_in);
    let Some(name) = names.next() else { return Ok(None) };
    if let Some(other) = names.find(|other| *other != name) {
        return Err(format!("it has two reference systems, {} and {}", shortened(&name), shortened(&other)));
    }
    Crs::from_name(&name).map(Some)
}

/// `None` for `null` and blank text.
fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        other => Some(other.to_string()),
    }
}
