//! Valid files that use compression, and one that uses everything else.

use crate::builder::*;
use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute,
};
use serde_json::json;
use snowcity::glam::Mat4;

/// A square that rises toward +Z, as two triangles.
pub const RAMP: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [0.0, 1.0, 2.0], [2.0, 1.0, 2.0], [2.0, 0.0, 0.0]];
pub const RAMP_INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// The ramp, with a normal of (0, 0.8, -0.6). `mode` is how its indices are packed.
pub fn meshopt(mode: &str) -> File {
    let mut file = File::new();
    let mut packed = |bytes: Vec<u8>, mode: &str, filter: &str, stride: usize, count: usize| {
        let view = file.view(&bytes);
        let mut source = file.json["bufferViews"][view].take();
        for (key, value) in json!({ "mode": mode, "filter": filter, "byteStride": stride, "count": count })
            .as_object()
            .unwrap()
        {
            source[key] = value.clone();
        }
        file.json["bufferViews"][view] = json!({
            "buffer": 1, "byteLength": stride * count, "byteStride": stride,
            "extensions": { "EXT_meshopt_compression": source },
        });
        view
    };
    let positions = meshopt::encode_filter_exp(&RAMP, 16, meshopt::EncodeExpMode::Separate);
    let normals = meshopt::encode_filter_oct::<i8>(&[[0.0, 0.8, -0.6, 0.0]; 4], 8);
    let rotations = meshopt::encode_filter_quat(&[[0.0, 0.0, 0.0, 1.0]], 12);
    let encode_indices =
        if mode == "TRIANGLES" { meshopt::encode_index_buffer } else { meshopt::encode_index_sequence };
    let views = [
        packed(meshopt::encode_vertex_buffer(&positions).unwrap(), "ATTRIBUTES", "EXPONENTIAL", 12, 4),
        packed(meshopt::encode_vertex_buffer(&normals).unwrap(), "ATTRIBUTES", "OCTAHEDRAL", 4, 4),
        packed(meshopt::encode_vertex_buffer(&rotations).unwrap(), "ATTRIBUTES", "QUATERNION", 8, 1),
        packed(encode_indices(&RAMP_INDICES, 4).unwrap(), mode, "NONE", 2, 6),
    ];
    file.add(
        "buffers",
        json!({ "byteLength": 84, "extensions": { "EXT_meshopt_compression": { "fallback": true } } }),
    );
    let attributes =
        json!({ "POSITION": file.over(views[0], F32, 3, 4), "NORMAL": file.over(views[1], I8, 3, 4) });
    let instances = json!({ "ROTATION": file.over(views[2], I16, 4, 1) });
    let indices = file.over(views[3], U16, 1, 6);
    file.draw(json!({ "attributes": attributes, "indices": indices }));
    file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = instances;
    file.json["extensionsRequired"] = json!(["EXT_meshopt_compression", "KHR_mesh_quantization"]);
    file
}

/// The ramp, with a red that is `x / 2` stored as bytes.
pub fn draco() -> File {
    let mut mesh = draco_core::Mesh::new();
    mesh.set_num_points(4);
    let colors = RAMP.map(|corner| [(corner[0] * 127.5) as u8, 0, 0]);
    for (kind, component, bytes) in [
        (GeometryAttributeType::Position, DataType::Float32, bytemuck::cast_slice(&RAMP)),
        (GeometryAttributeType::Color, DataType::Uint8, colors.as_flattened()),
    ] {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, 3, component, false, 4);
        attribute.buffer_mut().write(0, bytes);
        mesh.add_attribute(attribute);
    }
    mesh.set_num_faces(2);
    mesh.set_faces_from_flat_indices(&RAMP_INDICES);
    let (mut encoder, mut encoded) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut encoded).unwrap();

    let mut file = File::new();
    let view = file.view(encoded.data());
    file.json["accessors"] = json!([
        { "componentType": F32, "type": "VEC3", "count": 4 },
        { "componentType": U8, "type": "VEC3", "count": 4, "normalized": true },
        { "componentType": U16, "type": "SCALAR", "count": 6 },
    ]);
    let attributes = json!({ "POSITION": 0, "COLOR_0": 1 });
    let packed = json!({ "KHR_draco_mesh_compression": { "bufferView": view, "attributes": attributes } });
    file.draw(json!({ "attributes": attributes, "indices": 2, "extensions": packed }));
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    file
}

/// A 4x4 KTX2 image of one UASTC block in the solid-colour mode.
pub fn ktx2(color: [u8; 4]) -> Vec<u8> {
    let header: [u32; 23] = [0, 1, 4, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0, 160, 0, 16, 0, 16, 0];
    let format: [u32; 14] =
        [44, 0, 0x28_0002, 0x02_01a6, 0x0303, 16, 0, 0x037f_0000, 0, 0, u32::MAX, 0, 0, 0];
    let block = 0x17 | u128::from(u32::from_le_bytes(color)) << 5;
    [
        b"\xabKTX 20\xbb\r\n\x1a\n",
        bytemuck::cast_slice(&header),
        bytemuck::cast_slice(&format),
        &block.to_le_bytes()[..],
    ]
    .concat()
}

/// Every uncompressed feature, so that mutations reach all of the loader.
pub fn everything() -> File {
    let mut file = File::new();
    let attributes = json!({
        "POSITION": file.floats(&RAMP),
        "NORMAL": file.floats(&[[0.0, 0.8, -0.6]; 4]),
        "TANGENT": file.floats(&[[1.0, 0.0, 0.0, -1.0]; 4]),
        "TEXCOORD_0": file.floats(&RAMP.map(|[x, _, z]| [x, z])),
        "TEXCOORD_1": file.floats(&RAMP.map(|[x, y, _]| [x, y])),
        "COLOR_0": file.accessor::<u8, 4>(U8, &[[255, 128, 64, 200]; 4]),
        "JOINTS_0": file.accessor::<u8, 4>(U8, &[[0, 1, 0, 0]; 4]),
        "WEIGHTS_0": file.floats(&[[0.5, 0.5, 0.0, 0.0]; 4]),
    });
    let (at, by) = (file.view(&[1_u16]), file.view(&[0.0, 1.0, 0.0_f32]));
    let sparse = json!({ "count": 1, "indices": { "bufferView": at, "componentType": U16 }, "values": { "bufferView": by } });
    let offsets =
        file.add("accessors", json!({ "componentType": F32, "type": "VEC3", "count": 4, "sparse": sparse }));
    let indices = file.indices(&RAMP_INDICES);
    let targets = json!([{ "POSITION": offsets, "NORMAL": offsets }]);
    file.json["meshes"] = json!([
        { "name": "ramp", "weights": [0.5], "primitives": [
            { "attributes": attributes, "indices": indices, "material": 0, "targets": targets },
            { "attributes": attributes, "mode": 5, "material": 1 },
        ] },
        { "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 3 }, "mode": 6, "material": 2 }] },
    ]);

    file.texture(&png(&[[255, 0, 0, 255], [0, 255, 0, 0]]));
    file.texture(&png(&[[128, 128, 255, 255]]));
    file.json["textures"][1]["sampler"] = json!(0);
    file.add("samplers", json!({ "magFilter": 9728, "wrapS": 33071, "wrapT": 33648 }));
    let moved = json!({ "KHR_texture_transform": { "offset": [0.5, 0], "rotation": 0.3, "scale": [2, -1], "texCoord": 1 } });
    let [color, second] = [0, 1].map(|index| json!({ "index": index, "texCoord": 0 }));
    file.json["materials"] = json!([
        {
            "name": "leaves", "alphaMode": "MASK", "alphaCutoff": 0.3, "doubleSided": true, "emissiveFactor": [1, 0.5, 0],
            "pbrMetallicRoughness": {
                "baseColorFactor": [1, 0.5, 1, 1], "metallicFactor": 0.2, "roughnessFactor": 0.6,
                "baseColorTexture": color, "metallicRoughnessTexture": second,
            },
            "normalTexture": { "index": 1, "scale": 0.5 },
            "occlusionTexture": { "index": 1, "strength": 0.7, "extensions": moved },
            "emissiveTexture": color,
            "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 4 } },
        },
        { "extensions": { "KHR_materials_unlit": {}, "KHR_materials_pbrSpecularGlossiness": {
            "diffuseTexture": color, "specularGlossinessTexture": second, "glossinessFactor": 0.5,
        } } },
        { "extensions": {
            "KHR_materials_transmission": { "transmissionFactor": 1, "transmissionTexture": second },
            "KHR_materials_volume": { "thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [0, 1, 1] },
        } },
    ]);

    let instances = json!({ "attributes": {
        "TRANSLATION": file.floats(&[[3.0, 0.0, 0.0], [-3.0, 0.0, 0.0]]),
        "ROTATION": file.floats(&[[0.0, 0.6, 0.0, 0.8], [0.0, 0.0, 0.0, 1.0]]),
        "SCALE": file.floats(&[[1.0, 2.0, 1.0], [-1.0, 1.0, 1.0]]),
    } });
    let binds = file.floats(&[Mat4::IDENTITY.to_cols_array(); 2]);
    file.add("skins", json!({ "joints": [0, 1], "inverseBindMatrices": binds }));
    file.json["cameras"] = json!([
        { "name": "lens", "type": "perspective", "perspective": { "yfov": 1.0, "znear": 0.1 } },
        { "type": "orthographic", "orthographic": { "xmag": 5, "ymag": 5, "znear": 0, "zfar": 99 } },
    ]);
    file.json["nodes"] = json!([
        { "children": [1, 2], "scale": [1, 1.5, 1], "rotation": [0, 0.28, 0, 0.96] },
        { "mesh": 0, "weights": [1], "matrix": [0.8, 0.6, 0, 0, -0.6, 0.8, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1] },
        { "mesh": 1, "extensions": { "EXT_mesh_gpu_instancing": instances } },
        { "mesh": 0, "skin": 0 },
        { "name": "main", "camera": 0, "translation": [0, 4, 9] },
        { "camera": 1, "translation": [0, 2, 9] },
    ]);
    file.json["scenes"][0]["nodes"] = json!([0, 3, 4, 5]);
    file.json["scene"] = json!(0);
    file
}
