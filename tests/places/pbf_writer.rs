//! Writes small `.osm.pbf` files. The library's unit tests use it too, so it names only flate2.

use std::io::Write;

/// A protobuf message, built field by field.
#[derive(Default)]
pub struct Message(pub Vec<u8>);

impl Message {
    pub fn number(mut self, field: u64, value: u64) -> Self {
        self.0.extend(varints([field << 3, value]));
        self
    }

    pub fn bytes(mut self, field: u64, bytes: impl AsRef<[u8]>) -> Self {
        self.0.extend(varints([field << 3 | 2, bytes.as_ref().len() as u64]));
        self.0.extend(bytes.as_ref());
        self
    }

    /// The differences between `values`, with the sign in the lowest bit.
    fn deltas(self, field: u64, values: &[i64]) -> Self {
        let differences = values.iter().zip([0].iter().chain(values)).map(|(value, before)| value - before);
        self.bytes(field, varints(differences.map(|it| (it << 1 ^ it >> 63) as u64)))
    }
}

fn varints(values: impl IntoIterator<Item = u64>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for mut value in values {
        while value >= 0x80 {
            bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        bytes.push(value as u8);
    }
    bytes
}

pub fn block(kind: &str, blob: Message) -> Vec<u8> {
    let header = Message::default().bytes(1, kind).number(3, blob.0.len() as u64).0;
    [&(header.len() as u32).to_be_bytes()[..], &header, &blob.0].concat()
}

pub fn raw_blob(data: &[u8]) -> Message {
    Message::default().bytes(1, data)
}

pub fn zlib_blob(data: &[u8]) -> Message {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(data).unwrap();
    Message::default().number(2, data.len() as u64).bytes(3, encoder.finish().unwrap())
}

pub fn header(required_feature: &str) -> Vec<u8> {
    block("OSMHeader", raw_blob(&Message::default().bytes(4, "OsmSchema-V0.6").bytes(4, required_feature).0))
}

/// The data of a block. It has a house 12 m high on a square of 0.0002° at 45.5° north and 7.5° east, as a
/// multipolygon, and a tree on its first corner. With `locations_on_ways` it has no nodes, and so no tree.
pub fn house(locations_on_ways: bool) -> Vec<u8> {
    let words =
        ["", "natural", "tree", "type", "multipolygon", "building", "House", "height", "12 m", "outer"];
    let strings = words.iter().fold(Message::default(), |table, word| table.bytes(1, word));
    let latitudes = [0, 0, 2000, 2000, 0].map(|step| 455_000_000 + step);
    let longitudes = [0, 2000, 2000, 0, 0].map(|step| 75_000_000 + step);

    let nodes =
        Message::default().deltas(1, &[1, 2, 3, 4]).deltas(8, &latitudes[..4]).deltas(9, &longitudes[..4]);
    let nodes = nodes.bytes(10, [1, 2, 0, 0, 0, 0]);
    let way = Message::default().number(1, 5).deltas(8, &[1, 2, 3, 4, 1]);
    let relation = Message::default().number(1, 6).bytes(2, [3, 5, 7]).bytes(3, [4, 6, 8]);
    let relation = relation.bytes(8, [9]).deltas(9, &[5]).bytes(10, [1]);
    let groups = if locations_on_ways {
        vec![(3, way.deltas(9, &latitudes).deltas(10, &longitudes)), (4, relation)]
    } else {
        vec![(4, relation), (3, way), (2, nodes)]
    };
    let add_group =
        |data: Message, (field, it): (u64, Message)| data.bytes(2, Message::default().bytes(field, it.0).0);
    groups.into_iter().fold(Message::default().bytes(1, strings.0), add_group).0
}
