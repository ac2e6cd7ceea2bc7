//! The numbers by which glTF names things. Most are OpenGL's.

use crate::scene::{MinFilter, Wrap};

pub const BYTE: usize = 5120;
pub const UNSIGNED_BYTE: usize = 5121;
pub const SHORT: usize = 5122;
pub const UNSIGNED_SHORT: usize = 5123;
pub const UNSIGNED_INT: usize = 5125;
pub const FLOAT: usize = 5126;

pub const TRIANGLES: usize = 4;
pub const TRIANGLE_STRIP: usize = 5;
pub const TRIANGLE_FAN: usize = 6;

pub const ARRAY_BUFFER: usize = 34962;
pub const ELEMENT_ARRAY_BUFFER: usize = 34963;

pub const NEAREST: usize = 9728;
pub const LINEAR: usize = 9729;

pub const MIN_FILTERS: &[(usize, MinFilter)] = &[
    (NEAREST, MinFilter::Nearest),
    (LINEAR, MinFilter::Linear),
    (9984, MinFilter::NearestMipmapNearest),
    (9985, MinFilter::LinearMipmapNearest),
    (9986, MinFilter::NearestMipmapLinear),
    (9987, MinFilter::LinearMipmapLinear),
];

pub const WRAPS: &[(usize, Wrap)] = &[(10497, Wrap::Repeat), (33071, Wrap::Clamp), (33648, Wrap::Mirror)];

pub const GLB_MAGIC: [u8; 4] = *b"glTF";
pub const GLB_VERSION: u32 = 2;
/// The magic, the version and the file's length.
pub const GLB_HEADER_BYTES: usize = 12;
/// A chunk's length and its kind.
pub const CHUNK_HEADER_BYTES: usize = 8;
pub const JSON_CHUNK: [u8; 4] = *b"JSON";
pub const BINARY_CHUNK: [u8; 4] = *b"BIN\0";

/// What `code` stands for in `table`; the default if it is not there.
pub fn meaning<T: Copy + Default>(table: &[(usize, T)], code: usize) -> T {
    table.iter().find(|(other, _)| *other == code).map(|&(_, value)| value).unwrap_or_default()
}

/// The code that stands for `value` in `table`.
pub fn code<T: PartialEq>(table: &[(usize, T)], value: T) -> Option<usize> {
    table.iter().find(|(_, other)| *other == value).map(|&(code, _)| code)
}
