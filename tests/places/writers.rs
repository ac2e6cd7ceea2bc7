//! Writes small maps and terrain tiles. The library's unit tests use it too, so it names no crate.

use std::fmt::Write;

/// The latitude and longitude where x and z of an [`Osm`] are zero.
pub const ORIGIN: [f64; 2] = [45.5, 7.5];
/// Of latitude and of longitude there.
pub const METRES_PER_DEGREE: [f64; 2] = [111_141.5, 78_158.1];

/// The latitude and longitude of x and z, to a centimetre within 300 m.
pub fn degrees([x, z]: [f64; 2]) -> [f64; 2] {
    [ORIGIN[0] - z / METRES_PER_DEGREE[0], ORIGIN[1] + x / METRES_PER_DEGREE[1]]
}

/// The corners of a square around x and z.
pub fn square([x, z]: [f64; 2], side: f64) -> [[f64; 2]; 4] {
    [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|[dx, dz]| [x + dx * side, z + dz * side])
}

/// OpenStreetMap XML. Points are x and z in metres, and tags are written as `building=yes, height=12 m`.
/// Each method returns the id of what it adds.
#[derive(Default)]
pub struct Osm {
    body: String,
    last_id: i64,
}

impl Osm {
    pub fn node(&mut self, point: [f64; 2], tags: &str) -> i64 {
        let [latitude, longitude] = degrees(point);
        self.element("node", &format!(r#" lat="{latitude:.9}" lon="{longitude:.9}""#), "", tags)
    }

    pub fn nodes<const N: usize>(&mut self, points: [[f64; 2]; N]) -> [i64; N] {
        points.map(|point| self.node(point, ""))
    }

    pub fn way(&mut self, nodes: &[i64], tags: &str) -> i64 {
        let children: String = nodes.iter().map(|id| format!(r#"<nd ref="{id}"/>"#)).collect();
        self.element("way", "", &children, tags)
    }

    /// A way through new nodes.
    pub fn line<const N: usize>(&mut self, points: [[f64; 2]; N], tags: &str) -> i64 {
        let nodes = self.nodes(points);
        self.way(&nodes, tags)
    }

    /// A closed way through new nodes.
    pub fn area<const N: usize>(&mut self, corners: [[f64; 2]; N], tags: &str) -> i64 {
        let nodes = self.nodes(corners);
        self.way(&[&nodes[..], &nodes[..1]].concat(), tags)
    }

    pub fn multipolygon(&mut self, outer: &[i64], inner: &[i64], tags: &str) -> i64 {
        let members = outer.iter().map(|id| (id, "outer")).chain(inner.iter().map(|id| (id, "inner")));
        let member = |(id, role)| format!(r#"<member type="way" ref="{id}" role="{role}"/>"#);
        let children: String = members.map(member).collect();
        self.element("relation", "", &children, &format!("type=multipolygon, {tags}"))
    }

    pub fn xml(&self) -> String {
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<osm version=\"0.6\">\n{}</osm>\n", self.body)
    }

    fn element(&mut self, name: &str, attributes: &str, children: &str, tags: &str) -> i64 {
        self.last_id += 1;
        write!(self.body, r#"<{name} id="{}"{attributes}>{children}"#, self.last_id).unwrap();
        for (key, value) in tags.split(", ").filter_map(|tag| tag.split_once('=')) {
            write!(self.body, r#"<tag k="{key}" v="{}"/>"#, value.replace('"', "&quot;")).unwrap();
        }
        writeln!(self.body, "</{name}>").unwrap();
        self.last_id
    }
}

/// The name of the SRTM tile whose middle is [`ORIGIN`].
pub const HGT_NAME: &str = "N45E007.hgt";
pub const HGT_SIDE: usize = 1201;

/// An SRTM tile, from the height at each column and row. Its middle is at 600, 600, and rows run south.
pub fn hgt(height: impl Fn(usize, usize) -> i16) -> Vec<u8> {
    (0..HGT_SIDE * HGT_SIDE)
        .flat_map(|index| height(index % HGT_SIDE, index / HGT_SIDE).to_be_bytes())
        .collect()
}
