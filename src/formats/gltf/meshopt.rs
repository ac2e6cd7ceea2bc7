//! Decodes buffer views that meshoptimizer compressed.

use super::schema::{Meshopt, MeshoptFilter as Filter, MeshoptMode as Mode};
use crate::formats::report::Checked;
use bytemuck::{Pod, cast_slice, pod_collect_to_vec};

/// At its best the codec spends two bits on 1,024 bytes.
const MAX_COMPRESSION: usize = 4096;

/// The bytes that `encoded` stands for. The library asserts its preconditions, so they are checked here.
pub fn decode(view: &Meshopt, encoded: &[u8]) -> Checked<Vec<u8>> {
    let count = view.count.get();
    let stride = view.byte_stride.get();
    if count.saturating_mul(stride) / MAX_COMPRESSION > encoded.len() {
        return Err(format!("{} bytes of meshopt data cannot hold {count} elements", encoded.len()));
    }
    let whole_triangles = count.is_multiple_of(3);
    let decoded = match (view.mode, stride) {
        (Mode::Attributes, _) => vertices(encoded, count, stride),
        (Mode::Triangles, 2) if whole_triangles => {
            Some(meshopt::decode_index_buffer::<u16>(encoded, count).map(bytes))
        }
        (Mode::Triangles, 4) if whole_triangles => {
            Some(meshopt::decode_index_buffer::<u32>(encoded, count).map(bytes))
        }
        (Mode::Indices, 2) => Some(meshopt::decode_index_sequence::<u16>(encoded, count).map(bytes)),
        (Mode::Indices, 4) => Some(meshopt::decode_index_sequence::<u32>(encoded, count).map(bytes)),
        _ => None,
    };
    let decoded = decoded
        .ok_or_else(|| {
            format!("meshopt mode {:?} cannot hold {count} elements of {stride} bytes", view.mode)
        })?
        .map_err(|_| "its meshopt data is corrupt")?;
    unfilter(decoded, view.filter, stride)
}

fn unfilter(decoded: Vec<u8>, kind: Filter, stride: usize) -> Checked<Vec<u8>> {
    Ok(match (kind, stride) {
        (Filter::None, _) => decoded,
        (Filter::Octahedral, 4) => filter(decoded, meshopt::decode_filter_oct::<i8>),
        (Filter::Octahedral, 8) => filter(decoded, meshopt::decode_filter_oct::<i16>),
        (Filter::Quaternion, 8) => filter(decoded, meshopt::decode_filter_quat),
        (Filter::Exponential, 4..) => filter(decoded, meshopt::decode_filter_exp::<1>),
        (Filter::Color, 4) => filter(decoded, meshopt::decode_filter_color::<u8>),
        (Filter::Color, 8) => filter(decoded, meshopt::decode_filter_color::<u16>),
        (other, _) => return Err(format!("meshopt filter {other:?} cannot have a stride of {stride}")),
    })
}

fn bytes<T: Pod>(elements: Vec<T>) -> Vec<u8> {
    cast_slice(&elements).to_vec()
}

fn filter<T: Pod>(decoded: Vec<u8>, apply: fn(&mut [T])) -> Vec<u8> {
    let mut elements = pod_collect_to_vec(&decoded);
    apply(&mut elements);
    bytes(elements)
}

/// A vertex of `N` words. The library wants a default, which long arrays do not have.
#[derive(Clone)]
#[repr(transparent)]
struct Vertex<const N: usize>([u32; N]);

impl<const N: usize> Default for Vertex<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

fn vertices_of<const N: usize>(encoded: &[u8], count: usize) -> meshopt::Result<Vec<u8>> {
    let vertices = meshopt::decode_vertex_buffer::<Vertex<N>>(encoded, count)?;
    let words: Vec<[u32; N]> = vertices.into_iter().map(|Vertex(words)| words).collect();
    Ok(bytes(words.into_flattened()))
}

/// The safe binding takes the stride as a type, so each stride up to glTF's 256 bytes gets its own call.
fn vertices(encoded: &[u8], count: usize, stride: usize) -> Option<meshopt::Result<Vec<u8>>> {
    macro_rules! by_words {
        ($($words:literal)*) => {
            match (stride / 4, stride % 4) {
                $(($words, 0) => Some(vertices_of::<$words>(encoded, count)),)*
                _ => None,
            }
        };
    }
    by_words!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    )
}
