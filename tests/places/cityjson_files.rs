//! Writes small CityJSON files.

use crate::support::{Folder, faces};
use serde_json::{Value, json};
use snowcity::glam::DVec3;
use snowcity::{Result, Scene};

pub const FILE: &str = "town.city.json";

/// A file with integer vertices, which are millimetres from `translate`.
pub struct Town(pub Value);

impl Town {
    pub fn new() -> Self {
        Self(json!({
            "type": "CityJSON",
            "version": "2.0",
            "transform": { "scale": [0.001, 0.001, 0.001], "translate": [0, 0, 0] },
            "CityObjects": {},
            "vertices": [],
        }))
    }

    pub fn in_system(name: &str, translate: [f64; 2]) -> Self {
        let mut town = Self::new();
        town.0["metadata"] = json!({ "referenceSystem": name });
        town.0["transform"]["translate"] = json!([translate[0], translate[1], 0]);
        town
    }

    /// Adds vertices in metres, and returns their indices.
    pub fn ring(&mut self, points: &[[f64; 3]]) -> Vec<usize> {
        let vertices = self.0["vertices"].as_array_mut().unwrap();
        let first = vertices.len();
        vertices
            .extend(points.iter().map(|point| json!(point.map(|metres| (metres * 1000.0).round() as i64))));
        (first..vertices.len()).collect()
    }

    /// A level square, counter-clockwise from above.
    pub fn square(&mut self, [x, y, z]: [f64; 3], side: f64) -> Vec<usize> {
        let half = side / 2.0;
        let corners = [[-half, -half], [half, -half], [half, half], [-half, half]];
        self.ring(&corners.map(|[east, north]| [x + east, y + north, z]))
    }

    /// The surfaces of a box of 10 by 10 metres: its base, its roof and four walls.
    pub fn block(&mut self, [x, y]: [f64; 2], height: f64) -> Value {
        let [low, high] = [0.0, height].map(|z| self.square([x, y, z], 10.0));
        let mut surfaces = vec![json!([[low[3], low[2], low[1], low[0]]]), json!([high])];
        surfaces.extend((0..4).map(|at| json!([[low[at], low[(at + 1) % 4], high[(at + 1) % 4], high[at]]])));
        surfaces.into()
    }

    pub fn add(&mut self, id: &str, kind: &str, geometries: &[Value]) -> &mut Value {
        self.0["CityObjects"][id] = json!({ "type": kind, "geometry": geometries });
        &mut self.0["CityObjects"][id]
    }

    pub fn add_house(&mut self, id: &str, middle: [f64; 2], height: f64) -> &mut Value {
        let solid = geometry("Solid", "1", json!([self.block(middle, height)]));
        self.add(id, "Building", &[solid])
    }

    pub fn load_with(&self, sets: &[&str]) -> Result<Scene> {
        Folder::new().load(FILE, self.0.to_string(), sets)
    }

    pub fn load(&self) -> Scene {
        self.load_with(&[]).unwrap()
    }
}

pub fn geometry(kind: &str, level: &str, boundaries: Value) -> Value {
    json!({ "type": kind, "lod": level, "boundaries": boundaries })
}

/// The area of the data's own triangles that have this material.
pub fn area_of(scene: &Scene, material: &str) -> f64 {
    let own = faces(scene).filter(|face| !face.is_surroundings && face.material.name == material);
    own.map(|face| face.area_normal().length()).sum()
}

/// The lowest and the highest corner of the box around the data's own triangles.
pub fn extent(scene: &Scene) -> [DVec3; 2] {
    let corners = faces(scene).filter(|face| !face.is_surroundings).flat_map(|face| face.corners);
    corners.fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[low, high], it| [low.min(it), high.max(it)])
}

/// A PNG of two pixels side by side.
pub fn png(pixels: [[u8; 4]; 2]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = snowcity::Image::from_raw(2, 1, pixels.concat()).unwrap();
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 0.01, "{actual} is not {expected}");
}
