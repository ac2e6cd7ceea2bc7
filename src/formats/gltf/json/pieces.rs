//! Parses the document's long lists piece by piece, and the rest of it with those lists left empty.

use super::outline::LongValue;
use super::parse_text;
use crate::formats::gltf::bytes::Bytes;
use crate::formats::gltf::concat::concat;
use crate::formats::gltf::heap::make_room;
use crate::formats::gltf::schema::Document;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use std::iter::once;

/// The lists that grow with a city.
const KEYS: [&str; 4] = ["nodes", "meshes", "accessors", "bufferViews"];
/// A list's key is looked for in this many bytes before it.
const MAX_KEY_DISTANCE: usize = 256;
/// What so many pieces become fits into the room that is made for a job.
const PIECES_PER_JOB: usize = 32;

/// `None` if the document has no long list, or has a mistake.
pub fn parse(json: Bytes, long_values: &[LongValue]) -> Option<Document> {
    let lists = KEYS.map(|key| long_values.iter().find(|value| is_list_with_key(json, value, key)));
    if lists.iter().all(Option::is_none) {
        return None;
    }
    let [nodes, meshes, accessors, views] = lists;
    let (rest, lists) = rayon::join(
        || parse_rest(json, lists),
        || {
            let nodes = parse_list(json, nodes)?;
            let meshes = parse_list(json, meshes)?;
            let accessors = parse_list(json, accessors)?;
            let views = parse_list(json, views)?;
            Some((nodes, meshes, accessors, views))
        },
    );
    let mut document = rest?;
    let (nodes, meshes, accessors, views) = lists?;
    fill(&mut document.nodes, nodes);
    fill(&mut document.meshes, meshes);
    fill(&mut document.accessors, accessors);
    fill(&mut document.buffer_views, views);
    Some(document)
}

/// A short list has been parsed with the rest.
fn fill<T>(list: &mut Vec<T>, long_list: Vec<T>) {
    if list.is_empty() {
        *list = long_list;
    }
}

fn is_list_with_key(json: Bytes, value: &LongValue, key: &str) -> bool {
    let ends_with_key = |text: &[u8]| {
        let mut text = text;
        for token in ["[", ":", &format!("\"{key}\"")] {
            let Some(rest) = text.strip_suffix(token.as_bytes()) else { return false };
            text = rest.trim_ascii_end();
        }
        matches!(text.last(), Some(b'{' | b','))
    };
    let before = value.inside.start.saturating_sub(MAX_KEY_DISTANCE)..value.inside.start;
    json.range(before).and_then(|text| text.with(ends_with_key)).unwrap_or(false)
}

fn parse_rest(json: Bytes, lists: [Option<&LongValue>; KEYS.len()]) -> Option<Document> {
    let mut gaps: Vec<_> = lists.iter().flatten().map(|list| list.inside.clone()).collect();
    gaps.sort_by_key(|gap| gap.start);
    gaps.push(json.len()..json.len());

    let mut text = Vec::new();
    let mut start = 0;
    for gap in gaps {
        let part = json.range(start..gap.start).ok()?;
        text.try_reserve_exact(part.len()).ok()?;
        part.with(|bytes| text.extend_from_slice(bytes)).ok()?;
        start = gap.end;
    }
    parse_text(&text).ok()
}

fn parse_list<T: DeserializeOwned + Default + Send>(json: Bytes, list: Option<&LongValue>) -> Option<Vec<T>> {
    let Some(LongValue { inside, cuts }) = list else { return Some(Vec::new()) };
    let borders: Vec<usize> = once(inside.start).chain(cuts.iter().copied()).chain([inside.end]).collect();
    let parse = |_: &mut (), (number, ends): (usize, &[usize])| {
        let text = json.range(ends[0]..ends[1]).and_then(Bytes::read).ok()?;
        parse_piece(str::from_utf8(&text).ok()?, number == 0)
    };
    let jobs = borders.par_windows(2).enumerate().with_max_len(PIECES_PER_JOB);
    let pieces = jobs.map_init(make_room, parse).collect::<Option<_>>()?;
    Some(concat(pieces))
}

/// Each piece but the first begins with the comma after the item before it, or is blank.
fn parse_piece<T: DeserializeOwned>(text: &str, is_first: bool) -> Option<Vec<T>> {
    let mut items = text.trim_ascii();
    if !is_first && !items.is_empty() {
        items = items.strip_prefix(',').filter(|rest| !rest.is_empty())?;
    }
    let mut items: Vec<T> = serde_json::from_str(&["[", items, "]"].concat()).ok()?;
    items.shrink_to_fit();
    Some(items)
}
