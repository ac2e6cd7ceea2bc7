//! Meshopt, Draco and the image formats.

use crate::builder::*;
use crate::samples::{self, RAMP, RAMP_INDICES};
use crate::support::*;
use image::{ImageFormat, Luma, Rgb, RgbImage};
use serde_json::json;
use snowcity::Scene;
use snowcity::glam::Vec3;

/// The ramp's triangles may come in any order, each starting at any corner.
fn assert_is_ramp(scene: &Scene) {
    let found = corners(scene);
    assert_eq!(found.len(), 6);
    for triangle in RAMP_INDICES.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| Vec3::from(RAMP[index as usize]).as_dvec3());
        assert!(
            found.chunks(3).any(|at| [[a, b, c], [b, c, a], [c, a, b]].iter().any(|turn| turn == at)),
            "{found:?}"
        );
    }
}

#[test]
fn meshopt_views_are_decoded_and_filtered() {
    for mode in ["TRIANGLES", "INDICES"] {
        let scene = samples::meshopt(mode).load();
        assert_is_ramp(&scene);
        assert!(first(&scene).normals[0].abs_diff_eq(Vec3::new(0.0, 0.8, -0.6), 0.02));
    }
}

#[test]
fn meshopt_strides_reach_256_bytes() {
    fn check<const WORDS: usize>() {
        let vertices =
            TRIANGLE.map(|position| std::array::from_fn::<f32, WORDS, _>(|word| position[word % 3]));
        let encoded = meshopt::encode_vertex_buffer(&vertices).unwrap();
        let mut file = File::triangle();
        let packed = file.view(&encoded);
        let mut extension = file.json["bufferViews"][packed].clone();
        extension["byteStride"] = json!(4 * WORDS);
        extension["count"] = json!(3);
        extension["mode"] = json!("ATTRIBUTES");
        file.json["bufferViews"][0] = json!({
            "buffer": 0,
            "byteLength": 12 * WORDS,
            "byteStride": 4 * WORDS,
            "extensions": { "EXT_meshopt_compression": extension },
        });
        assert_eq!(first(&file.load()).positions, TRIANGLE.map(Vec3::from));
    }
    check::<33>();
    check::<64>();
}

#[test]
fn draco_primitives_are_decoded() {
    let scene = samples::draco().load();
    assert_is_ramp(&scene);
    let primitive = first(&scene);
    let reds: Vec<_> = primitive.colors.iter().map(|color| color.x).collect();
    assert_eq!(reds, primitive.positions.iter().map(|position| position.x / 2.0).collect::<Vec<_>>());
}

#[test]
fn every_image_format_is_decoded() {
    let orange = || RgbImage::from_pixel(4, 4, Rgb([200, 100, 50]));
    let deep_grey = image::ImageBuffer::from_pixel(4, 4, Luma([0x8080_u16]));
    let cases = [
        (encode(orange(), ImageFormat::Jpeg), None, [200, 100, 50, 255]),
        (encode(deep_grey, ImageFormat::Png), None, [128, 128, 128, 255]),
        (encode(orange(), ImageFormat::WebP), Some("EXT_texture_webp"), [200, 100, 50, 255]),
        (samples::ktx2([200, 100, 50, 77]), Some("KHR_texture_basisu"), [200, 100, 50, 77]),
    ];
    for (bytes, extension, expected) in cases {
        let mut file = File::textured(&bytes);
        if let Some(name) = extension {
            file.json["textures"][0] = json!({ "extensions": { name: { "source": 0 } } });
            file.json["extensionsRequired"] = json!([name]);
        }
        let image = file.load().images.remove(0);
        assert_eq!(image.dimensions(), (4, 4));
        let near = |pixel: &image::Rgba<u8>| pixel.0.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2);
        assert!(image.pixels().all(near), "{:?} is not {expected:?}", image[(0, 0)]);
    }
}
