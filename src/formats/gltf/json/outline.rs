//! Finds the long values of the JSON's root object, and places where they can be cut between two items.
//!
//! It follows only quotes and brackets, in blocks of text, on all cores. A block cannot know whether it begins
//! inside a string, so it is summed up for both cases. A quick pass over the sums then tells which one holds.

use crate::formats::gltf::bytes::Bytes;
use crate::formats::gltf::limits;
use crate::formats::gltf::open_file::WINDOW_BYTES;
use crate::formats::report::Checked;
use rayon::prelude::*;
use std::ops::Range;

const BLOCK_BYTES: usize = WINDOW_BYTES;
/// How many brackets are open between the members of the root object, and between the items of one of its values.
const ROOT_DEPTH: isize = 1;
const ITEM_DEPTH: isize = 2;

pub struct Outline {
    pub object_count: u64,
    pub long_values: Vec<LongValue>,
}

/// An array or object in the root object that is longer than a block.
pub struct LongValue {
    /// All that is between its brackets.
    pub inside: Range<usize>,
    /// Positions just after an item, about a block apart.
    pub cuts: Vec<usize>,
}

impl Outline {
    pub fn of(json: Bytes) -> Checked<Self> {
        let block = |number: usize| {
            let start = number * BLOCK_BYTES;
            json.slice(start, BLOCK_BYTES.min(json.len() - start))
        };
        let numbers = (0..json.len().div_ceil(BLOCK_BYTES)).into_par_iter();
        let summaries: Vec<Summary> =
            numbers.map(|number| block(number)?.with(Summary::of)).collect::<Checked<_>>()?;

        let mut follower = Follower::default();
        for (number, summary) in summaries.iter().enumerate() {
            let start = number * BLOCK_BYTES;
            if !follower.try_to_skip(start, summary) {
                block(number)?.with(|text| follower.follow(start, text))?;
            }
        }
        let object_count = summaries.iter().map(|summary| summary.object_count).sum();
        Ok(Self { object_count, long_values: follower.long_values })
    }
}

/// What the next byte means depends on these.
#[derive(Clone, Copy, Default)]
struct Lexer {
    is_in_string: bool,
    is_escaped: bool,
}

impl Lexer {
    /// Calls `visit` for each bracket, with its position, its change to the depth, and whether it is in a string.
    fn find_brackets(&mut self, text: &[u8], mut visit: impl FnMut(usize, isize, bool)) {
        let mut position = usize::from(self.is_escaped);
        let mut is_in_string = self.is_in_string;
        while let Some(&byte) = text.get(position) {
            is_in_string ^= byte == b'"';
            match byte {
                b'\\' => position += 1,
                b'[' | b'{' => visit(position, 1, is_in_string),
                b']' | b'}' => visit(position, -1, is_in_string),
                _ => {}
            }
            position += 1;
        }
        *self = Self { is_in_string, is_escaped: position > text.len() };
    }
}

/// What a block does to the depth of brackets, counted from its start.
#[derive(Clone, Copy, Default)]
struct Nesting {
    change: isize,
    /// The least depth after a closing bracket, and the position just after the first bracket that gets there.
    lowest: Option<(isize, usize)>,
}

struct Summary {
    object_count: u64,
    /// If the block begins outside of a string, and if it begins inside one.
    nestings: [Nesting; 2],
    /// At its end, if it begins outside of a string.
    lexer: Lexer,
}

impl Summary {
    fn of(text: &[u8]) -> Self {
        let mut nestings = [Nesting::default(); 2];
        let mut lexer = Lexer::default();
        // What seems to be in a string is just what counts if the block began inside one.
        lexer.find_brackets(text, |position, step, seems_in_string| {
            let nesting = &mut nestings[usize::from(seems_in_string)];
            nesting.change += step;
            if step < 0 && nesting.lowest.is_none_or(|(depth, _)| nesting.change < depth) {
                nesting.lowest = Some((nesting.change, position + 1));
            }
        });
        Self { object_count: limits::count_objects(text), nestings, lexer }
    }
}

/// Goes through the blocks in order.
#[derive(Default)]
struct Follower {
    lexer: Lexer,
    depth: isize,
    /// Where the inside of the present value begins, and its cuts so far.
    value_start: usize,
    cuts: Vec<usize>,
    long_values: Vec<LongValue>,
}

impl Follower {
    /// Passes the block at `start` by its summary, unless a value begins or ends in it, or it begins mid-escape.
    fn try_to_skip(&mut self, start: usize, summary: &Summary) -> bool {
        let nesting = summary.nestings[usize::from(self.lexer.is_in_string)];
        let leaves_value = nesting.lowest.is_some_and(|(lowest, _)| self.depth + lowest < ITEM_DEPTH);
        if self.depth < ITEM_DEPTH || leaves_value || self.lexer.is_escaped {
            return false;
        }
        if let Some((lowest, position)) = nesting.lowest
            && self.depth + lowest == ITEM_DEPTH
        {
            self.cuts.push(start + position);
        }
        self.depth += nesting.change;
        self.lexer.is_in_string ^= summary.lexer.is_in_string;
        self.lexer.is_escaped = summary.lexer.is_escaped;
        true
    }

    /// Passes the block at `start` bracket by bracket.
    fn follow(&mut self, start: usize, text: &[u8]) {
        self.lexer.find_brackets(text, |position, step, is_in_string| {
            if is_in_string {
                return;
            }
            let position = start + position;
            match (self.depth, self.depth + step) {
                (ROOT_DEPTH, ITEM_DEPTH) => self.value_start = position + 1,
                (ITEM_DEPTH, ROOT_DEPTH) => {
                    let cuts = std::mem::take(&mut self.cuts);
                    let value = LongValue { inside: self.value_start..position, cuts };
                    if value.inside.len() > BLOCK_BYTES {
                        self.long_values.push(value);
                    }
                }
                _ => {}
            }
            self.depth += step;
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_lie_between_items_whatever_their_strings_hold() {
        // Its length is odd, so that blocks begin at each of its bytes in turn.
        const ITEM: &str = r#"{"a":"}\\\"]{\\","b":[[1]]}"#;
        const HEAD: &str = r#"{"short":[{}], "long": ["#;
        let stride = ITEM.len() + ", ".len();
        let items = vec![ITEM; BLOCK_BYTES].join(", ");
        let text = format!(r#"{HEAD}{items}],"last":"]"}}"#);

        let outline = Outline::of(Bytes::Memory(text.as_bytes())).unwrap();
        let [value] = &outline.long_values[..] else { panic!("there is one long value") };
        assert_eq!(value.inside, HEAD.len()..HEAD.len() + items.len());
        assert!(value.cuts.len() > stride / 2);
        assert!(value.cuts.iter().all(|cut| (cut - HEAD.len()) % stride == ITEM.len()));
    }
}
