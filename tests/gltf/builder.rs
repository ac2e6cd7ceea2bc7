//! Builds glTF files, valid or not, without the crate's exporter.

use bytemuck::Pod;
use serde_json::{Value, json};
use snowcity::scene::Image;

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const U32: u32 = 5125;
pub const F32: u32 = 5126;

/// A triangle that faces +Z.
pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

#[derive(Clone, Debug)]
pub struct File {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl File {
    pub fn new() -> Self {
        Self {
            json: json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [] }] }),
            binary: Vec::new(),
        }
    }

    /// One node that draws [`TRIANGLE`], whose positions are accessor 0.
    pub fn triangle() -> Self {
        let mut file = Self::new();
        let positions = file.floats(&TRIANGLE);
        file.draw(json!({ "attributes": { "POSITION": positions } }));
        file
    }

    pub fn add(&mut self, list: &str, item: Value) -> usize {
        push(&mut self.json[list], item)
    }

    pub fn root(&mut self, node: Value) -> usize {
        let index = self.add("nodes", node);
        push(&mut self.json["scenes"][0]["nodes"], json!(index));
        index
    }

    pub fn mesh(&mut self, primitive: Value) -> usize {
        self.add("meshes", json!({ "primitives": [primitive] }))
    }

    /// Adds a mesh of one primitive, and a node for it.
    pub fn draw(&mut self, primitive: Value) -> usize {
        let mesh = self.mesh(primitive);
        self.root(json!({ "mesh": mesh }))
    }

    pub fn view<T: Pod>(&mut self, items: &[T]) -> usize {
        let offset = self.binary.len();
        self.binary.extend(bytemuck::cast_slice(items));
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        self.add(
            "bufferViews",
            json!({ "buffer": 0, "byteOffset": offset, "byteLength": size_of_val(items) }),
        )
    }

    pub fn accessor<T: Pod, const N: usize>(&mut self, component: u32, items: &[[T; N]]) -> usize {
        let view = self.view(items.as_flattened());
        self.over(view, component, N, items.len())
    }

    /// An accessor over an existing view.
    pub fn over(&mut self, view: usize, component: u32, width: usize, count: usize) -> usize {
        let shape = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        self.add(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "type": shape, "count": count }),
        )
    }

    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        self.accessor(F32, items)
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        self.accessor(U32, indices.as_chunks::<1>().0)
    }

    /// Embeds an image file and returns a texture of it.
    pub fn texture(&mut self, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        let image = self.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        self.add("textures", json!({ "source": image }))
    }

    pub fn glb(&self) -> Vec<u8> {
        glb(self.json.to_string().as_bytes(), &self.binary)
    }
}

fn push(list: &mut Value, item: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

pub fn glb(json: &[u8], binary: &[u8]) -> Vec<u8> {
    let mut json = json.to_vec();
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + json.len() + binary.len()), word(json.len()), *b"JSON"];
    [header.as_flattened(), &json, &word(binary.len()), b"BIN\0", binary].concat()
}

pub fn encode(image: impl Into<image::DynamicImage>, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A PNG of one row.
pub fn png(pixels: &[[u8; 4]]) -> Vec<u8> {
    encode(Image::from_raw(pixels.len() as u32, 1, pixels.concat()).unwrap(), image::ImageFormat::Png)
}
