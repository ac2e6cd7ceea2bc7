//! Writes a GLSL macro for each struct named `...Row`, which reads one from a table of quads.
//!
//! `READ_LevelRow_FROM(fetch, start, index)` becomes
//!
//! ```glsl
//! uvec4 quad0 = fetch(start + 1 * index + 0);
//! return LevelRow(quad0.x, quad0.y, uintBitsToFloat(quad0.z), uintBitsToFloat(quad0.w));
//! ```
//!
//! `READ_LevelRow(fetch, index)` is the same for rows that start with the table.

use crate::declarations::{Field, QUAD_BYTES, Shared, Struct, basic_type};

const WORD_BYTES: usize = 4;

pub fn write(shared: &Shared) -> String {
    shared.structs.iter().filter(|row| row.name.ends_with("Row")).map(write_reader).collect()
}

fn write_reader(Struct { name, fields, end }: &Struct) -> String {
    let quads = end.div_ceil(QUAD_BYTES);
    let fetch = |quad| format!("uvec4 quad{quad} = fetch((start) + {quads} * (index) + {quad}); ");
    let fetches: String = (0..quads).map(fetch).collect();
    let values: Vec<String> = fields.iter().filter_map(read_field).collect();
    format!(
        "#define READ_{name}_FROM(fetch, start, index) {fetches}return {name}({});\n\
         #define READ_{name}(fetch, index) READ_{name}_FROM(fetch, 0, index)\n",
        values.join(", ")
    )
}

/// `None` for a field that a row cannot have, which the GLSL compiler then reports as missing.
fn read_field(field: &Field) -> Option<String> {
    let basic = basic_type(&field.glsl_type)?;
    let first_word = field.offset % QUAD_BYTES / WORD_BYTES;
    let swizzle = "xyzw".get(first_word..first_word + basic.bytes / WORD_BYTES)?;
    let words = format!("quad{}.{swizzle}", field.offset / QUAD_BYTES);
    Some(match basic.glsl {
        "uint" | "uvec2" | "uvec3" | "uvec4" => words,
        "int" | "ivec2" => format!("{}({words})", basic.glsl),
        _ => format!("uintBitsToFloat({words})"),
    })
}
