//! Parses the JSON. That of a city with a mesh for each building can be a gigabyte long, nearly all of it in four
//! lists. `outline` finds where they can be cut, and `pieces` parses them on all cores.

mod outline;
mod pieces;

use super::bytes::Bytes;
use super::limits;
use super::schema::Document;
use crate::formats::report::Checked;
use outline::Outline;

pub fn parse(json: Bytes) -> Checked<Document> {
    let outline = Outline::of(json)?;
    limits::check_objects(outline.object_count)?;
    // A piece does not know its place in the text, so only the whole can say where a mistake is.
    match pieces::parse(json, &outline.long_values) {
        Some(document) => Ok(document),
        None => parse_text(&json.read()?),
    }
}

fn parse_text(json: &[u8]) -> Checked<Document> {
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    // Some exporters pad the JSON chunk with zeros.
    let length = json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let json = &json[..length];
    match json.trim_ascii_start() {
        [] => return Err("the file is empty".into()),
        [b'{', ..] => {}
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => return Err("the text is UTF-16; glTF must be UTF-8".into()),
        _ => return Err("this is not glTF: it starts with neither a GLB header nor a JSON object".into()),
    }

    let mut reader = serde_json::Deserializer::from_slice(json);
    let document = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        let problem = if error.inner().is_eof() { "the file is truncated" } else { "bad JSON" };
        format!("{problem}: {error}")
    })?;
    reader.end().map_err(|error| format!("bad JSON: {error}"))?;
    Ok(document)
}
