//! How much a file may ask for. docs/gltf.md lists these.

use crate::formats::report::Checked;

const GIB: u64 = 1 << 30;

/// One file, and the sum of a model's buffers.
pub const MAX_FILE_BYTES: u64 = 4 * GIB;
/// Objects in the JSON. A building with a mesh of its own takes about 14.
const MAX_JSON_OBJECTS: u64 = 16_000_000;
/// Nodes reached from the scene; one with several parents counts once for each path to it.
pub const MAX_NODE_VISITS: u64 = 8_000_000;
/// Cameras in the scene.
pub const MAX_CAMERAS: u64 = 100_000;
/// Primitives of all meshes; a mesh counts once for each pose.
pub const MAX_PRIMITIVES: u64 = 4_000_000;
/// Decoded vertices and indices.
pub const MAX_GEOMETRY_BYTES: u64 = 4 * GIB;
/// Compressed buffer views and sparse accessors, once unpacked.
pub const MAX_UNPACKED_BYTES: u64 = 2 * GIB;
/// Elements of an accessor that has no bytes behind it.
pub const MAX_IMPLICIT_ELEMENTS: u64 = 32_000_000;
/// A side of an image, in pixels.
pub const MAX_IMAGE_SIDE: u32 = 16_384;
/// Decoded images, at four bytes a pixel.
pub const MAX_IMAGE_BYTES: u64 = 8 * GIB;
/// Any coordinate or scale. Products of three such lengths still fit an `f32`.
pub const MAX_COORDINATE: f32 = 1e12;

/// A sum that cannot wrap round to a small number.
pub fn total(amounts: impl IntoIterator<Item = u64>) -> u64 {
    amounts.into_iter().fold(0, u64::saturating_add)
}

/// Refuses more than `limit` of `things`.
pub fn check_count(count: u64, limit: u64, things: &str) -> Checked<()> {
    if count > limit {
        return Err(format!("{count} {things} are more than the limit of {limit}"));
    }
    Ok(())
}

/// The objects in JSON text, at most: braces in strings count too.
pub fn count_objects(json: &[u8]) -> u64 {
    json.iter().filter(|&&byte| byte == b'{').count() as u64
}

/// Refuses glTF with too many objects: three bytes of text can stand for hundreds in memory.
pub fn check_objects(count: u64) -> Checked<()> {
    check_count(count, MAX_JSON_OBJECTS, "JSON objects")
}

/// The same for JSON whose arrays take as much memory as its objects.
#[cfg(feature = "places")]
pub fn check_json(json: &[u8]) -> Checked<()> {
    let objects = json.iter().filter(|byte| matches!(byte, b'{' | b'[')).count();
    check_count(objects as u64, MAX_JSON_OBJECTS, "JSON objects and arrays")
}

/// Refuses `bytes` if they are past `limit`, or more than this process can allocate.
pub fn check_bytes(bytes: u64, limit: u64, what: &str) -> Checked<()> {
    check_size(bytes, limit, what)?;
    check_available(bytes, what)
}

/// Refuses `bytes` if they are past `limit`.
pub fn check_size(bytes: u64, limit: u64, what: &str) -> Checked<()> {
    if bytes > limit {
        return Err(format!("{}, more than the limit of {} GiB", would_take(bytes, what), limit / GIB));
    }
    Ok(())
}

/// Refuses `bytes` if they are more than this process can allocate.
pub fn check_available(bytes: u64, what: &str) -> Checked<()> {
    // A failed allocation aborts, so ask first. Pages that are never touched cost nothing.
    let mut probe = Vec::<u8>::new();
    let fits = usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(probe);
    if fits { Ok(()) } else { Err(format!("{}, more memory than is available", would_take(bytes, what))) }
}

fn would_take(bytes: u64, what: &str) -> String {
    format!("{what} would take {:.1} GiB", bytes as f64 / GIB as f64)
}
