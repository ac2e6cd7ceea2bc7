//! Finds and parses the JSON of a `.gltf` or `.glb`, and checks that we can draw what it requires.

use super::bytes::Bytes;
use super::codes::{BINARY_CHUNK, CHUNK_HEADER_BYTES, GLB_HEADER_BYTES, GLB_MAGIC, GLB_VERSION, JSON_CHUNK};
use super::json;
use super::schema::{Asset, Document};
use crate::formats::report::Checked;

/// Extensions that a file may require.
const SUPPORTED: &[&str] = &[
    "CESIUM_RTC",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// Exporters mark some of these as required, yet shapes and base colours are right without them.
const HARMLESS: &[&str] = &[
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_variants",
];

/// The document, and the binary chunk if the file has one. It may also require the `tolerated` extensions.
pub fn parse<'a>(bytes: Bytes<'a>, tolerated: &[&str]) -> Checked<(Document, Option<Bytes<'a>>)> {
    let is_glb = bytes.split_first_chunk()?.is_some_and(|(magic, _)| magic == GLB_MAGIC);
    let (json, binary) = if is_glb { split_glb(bytes)? } else { (bytes, None) };
    let document = json::parse(json)?;
    check_version(document.asset.as_ref().ok_or("this is not glTF: `asset` is missing")?)?;
    let known =
        |name: &&String| [SUPPORTED, HARMLESS, tolerated].iter().any(|list| list.contains(&name.as_str()));
    match document.extensions_required.iter().find(|name| !known(name)) {
        Some(name) => Err(format!("the required extension {name:?} is not supported")),
        None => Ok((document, binary)),
    }
}

/// Any 2.x file can be read as 2.0, unless its `minVersion` says that it cannot.
fn check_version(asset: &Asset) -> Checked<()> {
    if asset.version.split('.').next() != Some("2") {
        return Err(format!("glTF version {:?} is not supported; export it as glTF 2.0", asset.version));
    }
    let Some(needed) = &asset.min_version else { return Ok(()) };
    match major_and_minor(needed) {
        Some(version) if version <= (2, 0) => Ok(()),
        _ => Err(format!("its minVersion {needed:?} is not supported; export it as glTF 2.0")),
    }
}

fn major_and_minor(version: &str) -> Option<(u32, u32)> {
    let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
    Some((major.parse().ok()?, minor.parse().ok()?))
}

fn split_glb(bytes: Bytes) -> Checked<(Bytes, Option<Bytes>)> {
    let (header, _) =
        bytes.split_first_chunk::<GLB_HEADER_BYTES>()?.ok_or("the file is truncated in its GLB header")?;
    let [_, version, length] = bytemuck::cast::<_, [u32; 3]>(header).map(u32::from_le);
    if version != GLB_VERSION {
        return Err(format!("GLB version {version} is not supported; export it as glTF 2.0"));
    }
    let whole = bytes.slice(0, length as usize);
    let mut rest = whole.and_then(|whole| whole.range(header.len()..whole.len())).map_err(|_| {
        format!("the file is truncated: its GLB header says {length} bytes, and it has {}", bytes.len())
    })?;
    let mut json = None;
    let mut binary = None;
    while let Some((header, body)) = rest.split_first_chunk::<CHUNK_HEADER_BYTES>()? {
        let [length, kind] = bytemuck::cast::<_, [[u8; 4]; 2]>(header);
        let length = u32::from_le_bytes(length) as usize;
        let chunk =
            body.slice(0, length).map_err(|_| "the file is truncated: a GLB chunk runs past its end")?;
        rest = body.range(length..body.len())?;
        match kind {
            JSON_CHUNK => json = json.or(Some(chunk)),
            BINARY_CHUNK => binary = binary.or(Some(chunk)),
            _ => {}
        }
    }
    Ok((json.ok_or("the GLB has no JSON chunk")?, binary))
}
