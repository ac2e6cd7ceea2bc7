//! Scenes that are large in different ways. The loading benchmark times these too.

use crate::builder::{File, encode};
use serde_json::json;

pub struct Shape {
    pub name: &'static str,
    /// How many of its parts a large scene has.
    pub full_size: usize,
    pub build: fn(usize) -> File,
}

pub const SHAPES: [Shape; 6] = [
    Shape { name: "instances", full_size: 1_000_000, build: instances },
    Shape { name: "nodes", full_size: 100_000, build: nodes },
    Shape { name: "meshes", full_size: 20_000, build: meshes },
    Shape { name: "triangles", full_size: 5_000_000, build: triangles },
    Shape { name: "flat triangles", full_size: 2_000_000, build: flat_triangles },
    Shape { name: "materials", full_size: 2_000, build: materials },
];

fn lot(index: usize) -> [f32; 3] {
    [(index % 1000) as f32 * 20.0, 0.0, (index / 1000) as f32 * 20.0]
}

/// A primitive of `columns * rows` squares, with normals and texture coordinates.
fn grid(file: &mut File, columns: u32, rows: u32) -> serde_json::Value {
    let uvs: Vec<_> = (0..=rows).flat_map(|z| (0..=columns).map(move |x| [x as f32, z as f32])).collect();
    let next = columns + 1;
    let corners = (0..rows).flat_map(|z| (0..columns).map(move |x| z * next + x));
    let indices: Vec<_> =
        corners.flat_map(|at| [at, at + next, at + 1, at + 1, at + next, at + next + 1]).collect();
    json!({
        "attributes": {
            "POSITION": file.floats(&uvs.iter().map(|&[x, z]| [x, 0.0, z]).collect::<Vec<_>>()),
            "NORMAL": file.floats(&vec![[0.0, 1.0, 0.0]; uvs.len()]),
            "TEXCOORD_0": file.floats(&uvs),
        },
        "indices": file.indices(&indices),
    })
}

fn instances(count: usize) -> File {
    let mut file = File::triangle();
    file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = json!({
        "TRANSLATION": file.floats(&(0..count).map(lot).collect::<Vec<_>>()),
        "ROTATION": file.floats(&vec![[0.0, 0.6, 0.0, 0.8]; count]),
        "SCALE": file.floats(&vec![[1.0, 2.0, 1.0]; count]),
    });
    file
}

fn nodes(count: usize) -> File {
    let mut file = File::triangle();
    for index in 1..count {
        file.root(json!({ "name": format!("house {index}"), "mesh": 0, "translation": lot(index) }));
    }
    file
}

fn meshes(count: usize) -> File {
    let mut file = File::new();
    for index in 0..count {
        let primitive = grid(&mut file, 5, 5);
        let node = file.draw(primitive);
        file.json["nodes"][node]["translation"] = json!(lot(index));
    }
    file
}

fn triangles(count: usize) -> File {
    let mut file = File::new();
    let primitive = grid(&mut file, 1000, count as u32 / 2000);
    file.draw(primitive);
    file
}

/// Three vertices with normals for each triangle, as converters write.
fn flat_triangles(count: usize) -> File {
    const SQUARE: [[f32; 2]; 6] = [[0., 0.], [0., 20.], [20., 0.], [20., 0.], [0., 20.], [20., 20.]];
    let square = |[x, y, z]: [f32; 3]| SQUARE.map(|[right, down]| [x + right, y, z + down]);
    let corners: Vec<_> = (0..count / 2).map(lot).flat_map(square).collect();
    let mut file = File::new();
    let normals = file.floats(&vec![[0.0, 1.0, 0.0]; corners.len()]);
    let positions = file.floats(&corners);
    file.draw(json!({ "attributes": { "POSITION": positions, "NORMAL": normals } }));
    file
}

/// Four materials share each 256x256 texture.
fn materials(count: usize) -> File {
    let mut file = File::new();
    for index in 0..count as u32 / 4 {
        let pattern =
            image::RgbImage::from_fn(256, 256, |x, y| image::Rgb([x, y, (x * y) ^ index].map(|at| at as u8)));
        file.texture(&encode(pattern, image::ImageFormat::Png));
    }
    let mut primitive = grid(&mut file, 1, 1);
    for index in 0..count {
        let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": index / 4 } } });
        primitive["material"] = json!(file.add("materials", material));
        file.draw(primitive.clone());
    }
    file
}
