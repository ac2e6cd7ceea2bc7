//! Structs that Rust writes and GLSL reads have the same fields at the same offsets.

use crate::render::plan::Round;
use crate::render::queues::QueueHead;
use crate::render::tables::Edit;
use crate::render::uniforms::{Cascade, FrameBlock, Sky, SnowBlock, View};
use rspirv::binary::{Consumer, ParseAction};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::spirv::{Decoration, Op};

const SHADE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/named.spv"));
const EDIT_TABLES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/named_edits.spv"));

/// rspirv's own loader refuses `OpExecutionModeId`, and a flat list is enough here.
struct Instructions(Vec<Instruction>);

impl Consumer for Instructions {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        self.0.push(instruction);
        ParseAction::Continue
    }
}

fn about(instructions: &[Instruction], op: Op, id: u32) -> impl Iterator<Item = &[Operand]> {
    let is_wanted = move |it: &&Instruction| it.class.opcode == op && it.operands[0] == Operand::IdRef(id);
    instructions.iter().filter(is_wanted).map(|it| &it.operands[1..])
}

/// The number in a decoration's operands, if it is this decoration.
fn decorated(operands: &[Operand], wanted: Decoration) -> Option<usize> {
    (operands[0] == Operand::Decoration(wanted)).then(|| operands[1].unwrap_literal_bit32() as usize)
}

fn fields(module: &[Instruction], id: u32) -> Vec<(&str, usize)> {
    let names = about(module, Op::MemberName, id).map(|it| it[1].unwrap_literal_string());
    let offsets = about(module, Op::MemberDecorate, id);
    names.zip(offsets.filter_map(|it| decorated(&it[1..], Decoration::Offset))).collect()
}

#[track_caller]
fn assert_layout<T>(spirv: &[u8], (name, in_rust): (&str, &[(&str, usize)])) {
    let mut instructions = Instructions(Vec::new());
    rspirv::binary::parse_bytes(spirv, &mut instructions).unwrap();
    let module = &instructions.0;
    // A struct that is also used for local variables has a second type, without offsets.
    let is_it = |&id: &u32| {
        about(module, Op::Name, id).any(|it| it[0].unwrap_literal_string() == name)
            && !fields(module, id).is_empty()
    };
    let id = module
        .iter()
        .filter(|it| it.class.opcode == Op::TypeStruct)
        .filter_map(|it| it.result_id)
        .find(is_it);
    let id = id.unwrap_or_else(|| panic!("GLSL has no struct {name}"));
    assert_eq!(fields(module, id), in_rust, "{name}");

    let arrays = arrays_of(module, id).flat_map(|array| about(module, Op::Decorate, array));
    for stride in arrays.filter_map(|it| decorated(it, Decoration::ArrayStride)) {
        assert_eq!(stride, size_of::<T>(), "the size of {name}");
    }
}

fn arrays_of(types: &[Instruction], element: u32) -> impl Iterator<Item = u32> {
    let is_array = |it: &&Instruction| matches!(it.class.opcode, Op::TypeArray | Op::TypeRuntimeArray);
    types
        .iter()
        .filter(is_array)
        .filter(move |it| it.operands[0] == Operand::IdRef(element))
        .filter_map(|it| it.result_id)
}

#[test]
fn shared_structs_match_the_spirv() {
    assert_layout::<SnowBlock>(SHADE, SnowBlock::LAYOUT);
    assert_layout::<View>(SHADE, View::LAYOUT);
    assert_layout::<Cascade>(SHADE, Cascade::LAYOUT);
    assert_layout::<Sky>(SHADE, Sky::LAYOUT);
    assert_layout::<FrameBlock>(SHADE, FrameBlock::LAYOUT);
    assert_layout::<QueueHead>(SHADE, QueueHead::LAYOUT);
    assert_layout::<Round>(SHADE, Round::LAYOUT);
    assert_layout::<Edit>(EDIT_TABLES, Edit::LAYOUT);
}
