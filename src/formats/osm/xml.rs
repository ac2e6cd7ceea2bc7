//! Reads the elements of OpenStreetMap XML as a stream.

use super::elements::{Elements, HISTORY_FILE, Member};
use super::features::id_of_position;
use super::tags::{Tags, tidy};
use crate::formats::report::{Checked, Within};
use crate::scene::LatLon;
use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::{BytesStart, Event};
use std::borrow::Cow;
use std::io::BufRead;
use std::str::FromStr;

/// Stands for a node of a way that has neither an id nor a position.
const UNKNOWN_NODE: i64 = i64::MAX;
const TRUNCATED: &str = "the file is truncated: it ends before </osm>";

pub fn parse(mut input: impl BufRead) -> Checked<Elements> {
    let start = input.fill_buf().map_err(|error| error.to_string())?;
    if start.is_empty() {
        return Err("the file is empty".into());
    }
    match Encoding::for_bom(start) {
        Some((utf_16, _)) if utf_16 != UTF_8 => {
            let mut bytes = Vec::new();
            input.read_to_end(&mut bytes).map_err(|error| error.to_string())?;
            parse_utf_8(utf_16.decode(&bytes).0.as_bytes())
        }
        _ => parse_utf_8(input),
    }
}

fn parse_utf_8(input: impl BufRead) -> Checked<Elements> {
    let mut reader = quick_xml::Reader::from_reader(input);
    reader.config_mut().expand_empty_elements = true;
    let mut parser = Parser::default();
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Eof) => return parser.finish(),
            Ok(event) => parser.take(event).within(|| format!("at byte {}", reader.buffer_position()))?,
            Err(quick_xml::Error::Io(error)) => return Err(error.to_string()),
            Err(_) if parser.depth > 0 && reader.get_mut().fill_buf().is_ok_and(<[u8]>::is_empty) => {
                return Err(TRUNCATED.into());
            }
            Err(error) => return Err(format!("bad XML at byte {}: {error}", reader.error_position())),
        }
    }
}

#[derive(Default)]
struct Parser {
    elements: Elements,
    /// How many XML elements are open.
    depth: usize,
    has_root: bool,
    /// The node, way or relation that is being read, or the last one.
    current: Draft,
}

#[derive(Default)]
struct Draft {
    name: Vec<u8>,
    id: Option<i64>,
    version: Option<u32>,
    is_deleted: bool,
    position: Option<LatLon>,
    tags: Tags<'static>,
    /// Of a way, or of the member that is being read.
    nodes: Vec<i64>,
    members: Vec<Member>,
    /// The way that the member being read names.
    member_way: Option<i64>,
}

impl Parser {
    fn take(&mut self, event: Event) -> Checked<()> {
        match event {
            Event::Start(start) => {
                self.open(&start)?;
                self.depth += 1;
            }
            Event::End(end) => {
                self.depth = self.depth.saturating_sub(1);
                self.close(end.name().as_ref());
            }
            Event::DocType(text) if String::from_utf8_lossy(&text).contains("<!ENTITY") => {
                return Err("it declares XML entities, which are not expanded".into());
            }
            // Overpass closes its answer properly when it runs out of time or memory.
            Event::Text(text) if text.trim_ascii_start().starts_with(b"runtime error") => {
                let remark = tidy(&String::from_utf8_lossy(&text));
                return Err(format!("the file is truncated: the server reported {remark:?}"));
            }
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, start: &BytesStart) -> Checked<()> {
        match (self.depth, start.name().as_ref()) {
            (0, b"osm") => self.has_root = true,
            (0, b"osmChange") => return Err("this is a file of changes, not a map".into()),
            (0, name) => {
                let name = tidy(&String::from_utf8_lossy(name));
                return Err(format!("this is not OpenStreetMap XML: it starts with <{name}>, not <osm>"));
            }
            (1, b"node" | b"way" | b"relation") => self.open_element(start)?,
            (_, b"tag") => {
                let [key, value] = attributes(start, ["k", "v"])?;
                self.current.tags.add(&unescape(&key)?, &unescape(&value)?);
            }
            (_, b"nd") => self.add_node_of_way(start)?,
            (_, b"member") => {
                let [kind, id, role] = attributes(start, ["type", "ref", "role"])?;
                self.current.member_way = number(&id).filter(|_| *kind == *b"way");
                let role = tidy(&unescape(&role)?);
                self.current.members.extend(self.current.member_way.map(|way| Member::new(way, &role)));
            }
            _ => {}
        }
        Ok(())
    }

    fn open_element(&mut self, start: &BytesStart) -> Checked<()> {
        let [id, version, action, visible, latitude, longitude] =
            attributes(start, ["id", "version", "action", "visible", "lat", "lon"])?;
        let next = Draft {
            name: start.name().as_ref().into(),
            id: number(&id),
            version: number(&version),
            is_deleted: *action == *b"delete" || *visible == *b"false",
            position: position(&latitude, &longitude),
            ..Draft::default()
        };
        let is_same_element = next.id == self.current.id && next.name == self.current.name;
        if is_same_element && next.version.zip(self.current.version).is_some_and(|(new, old)| new != old) {
            return Err(HISTORY_FILE.into());
        }
        self.current = next;
        Ok(())
    }

    /// Overpass's `out geom` gives positions here, and within relations no ids.
    fn add_node_of_way(&mut self, start: &BytesStart) -> Checked<()> {
        let [id, latitude, longitude] = attributes(start, ["ref", "lat", "lon"])?;
        let position = position(&latitude, &longitude);
        let id = position.map(id_of_position).or_else(|| number(&id)).unwrap_or(UNKNOWN_NODE);
        self.elements.add_node(id, position, &Tags::default());
        self.current.nodes.push(id);
        Ok(())
    }

    fn close(&mut self, name: &[u8]) {
        use std::mem::take;
        let Self { elements, current, .. } = self;
        let Some(id) = current.id.filter(|_| !current.is_deleted) else { return };
        match (self.depth, name) {
            (1, b"node") => elements.add_node(id, current.position, &current.tags),
            (1, b"way") => elements.add_way(id, take(&mut current.nodes), &current.tags),
            (1, b"relation") => elements.add_relation(id, take(&mut current.members), &current.tags),
            (_, b"member") => {
                let nodes = take(&mut current.nodes);
                if let Some(way) = current.member_way.filter(|_| !nodes.is_empty()) {
                    elements.add_way(way, nodes, &Tags::default());
                }
            }
            _ => {}
        }
    }

    fn finish(self) -> Checked<Elements> {
        match self {
            Self { has_root: false, .. } => Err("this is not OpenStreetMap XML: it has no <osm>".into()),
            Self { depth: 1.., .. } => Err(TRUNCATED.into()),
            Self { elements, .. } => Ok(elements),
        }
    }
}

/// The values of the attributes with these `names`; empty where there is none.
fn attributes<'a, const N: usize>(start: &'a BytesStart, names: [&str; N]) -> Checked<[Cow<'a, [u8]>; N]> {
    let mut values = std::array::from_fn(|_| Cow::default());
    for attribute in start.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| format!("bad XML: {error}"))?;
        if let Some(index) = names.iter().position(|name| name.as_bytes() == attribute.key.as_ref()) {
            values[index] = attribute.value;
        }
    }
    Ok(values)
}

/// Other encodings than UTF-8 do no harm, as all words that matter are ASCII.
fn unescape(value: &[u8]) -> Checked<String> {
    let text = String::from_utf8_lossy(value);
    let unescaped = quick_xml::escape::unescape(&text).map_err(|error| format!("bad XML: {error}"))?;
    Ok(unescaped.into_owned())
}

fn number<T: FromStr>(value: &[u8]) -> Option<T> {
    str::from_utf8(value.trim_ascii()).ok()?.parse().ok()
}

fn position(latitude: &[u8], longitude: &[u8]) -> Option<LatLon> {
    LatLon::new(number(latitude)?, number(longitude)?)
}
