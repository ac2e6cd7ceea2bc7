//! Renumbers a fragment shader's own bindings.
//!
//! The compiler numbers each shader's bindings from zero, but a fragment shader shares its pass's set
//! with a vertex shader. `glslc` can only shift the numbers of all sets at once.

use std::io::Result;
use std::path::Path;

const FIRST_FRAGMENT_BINDING: u32 = 32;

const HEADER_WORDS: usize = 5;
/// An instruction's first word holds its length above its opcode.
const OPCODE_BITS: u32 = 16;
const DECORATE_WITH_NUMBER: u32 = 4 << OPCODE_BITS | 71;
const BINDING: u32 = 33;
const DESCRIPTOR_SET: u32 = 34;

/// Moves the bindings of the last set that the SPIR-V file at `path` uses, which is its pass's.
pub fn move_clear_of_vertex_shader(path: &Path) -> Result<()> {
    let bytes = std::fs::read(path)?;
    let mut words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let sets = decorations(&words, DESCRIPTOR_SET);
    let pass_set = sets.iter().map(|set| set.value).max();
    for binding in decorations(&words, BINDING) {
        if sets.iter().any(|set| set.variable == binding.variable && Some(set.value) == pass_set) {
            words[binding.value_at] += FIRST_FRAGMENT_BINDING;
        }
    }
    std::fs::write(path, words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>())
}

struct Decoration {
    variable: u32,
    value: u32,
    value_at: usize,
}

fn decorations(words: &[u32], kind: u32) -> Vec<Decoration> {
    let mut found = Vec::new();
    let mut start = HEADER_WORDS;
    while let Some(first_word) = words.get(start) {
        if let [DECORATE_WITH_NUMBER, variable, decoration, value, ..] = words[start..]
            && decoration == kind
        {
            found.push(Decoration { variable, value, value_at: start + 3 });
        }
        start += (first_word >> OPCODE_BITS).max(1) as usize;
    }
    found
}
