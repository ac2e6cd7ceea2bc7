//! Loads SPIR-V for editing.

use super::errors::misuse;
use crate::Result;
use rspirv::binary::{Consumer, ParseAction};
use rspirv::dr::{Function, Instruction, Loader, Module, ModuleHeader};
use rspirv::spirv::Op;

const HEADER_WORDS: usize = 5;
/// An instruction's first word has its length above its opcode.
const OPCODE_BITS: u32 = 16;
const ABOUT_THE_SOURCE: [Op; 4] = [Op::Source, Op::SourceContinued, Op::Line, Op::NoLine];

/// Leaves out the GLSL text and its line numbers, which are about half of a module. This needs no parsing.
pub(super) fn without_source(spirv: &[u32]) -> Vec<u32> {
    let (header, mut rest) = spirv.split_at(HEADER_WORDS.min(spirv.len()));
    let mut kept = header.to_vec();
    while let Some(&first) = rest.first() {
        let length = ((first >> OPCODE_BITS) as usize).clamp(1, rest.len());
        let opcode = first % (1 << OPCODE_BITS);
        let (instruction, after) = rest.split_at(length);
        if ABOUT_THE_SOURCE.iter().all(|&dropped| dropped as u32 != opcode) {
            kept.extend_from_slice(instruction);
        }
        rest = after;
    }
    kept
}

pub(super) fn load(spirv: &[u32]) -> Result<Module> {
    let mut loader = ModeLoader::default();
    rspirv::binary::parse_words(spirv, &mut loader)
        .map_err(|error| misuse(format!("bad SPIR-V: {error}")))?;
    let mut module = loader.rest.module();
    module.execution_modes.extend(loader.modes);
    Ok(module)
}

/// Only the function's variables must come before them.
pub(super) fn insert_at_start(function: &mut Function, instructions: impl IntoIterator<Item = Instruction>) {
    let Some(entry) = function.blocks.first_mut().map(|block| &mut block.instructions) else { return };
    let last_variable = entry.iter().rposition(|instruction| instruction.class.opcode == Op::Variable);
    let start = last_variable.map_or(0, |last| last + 1);
    entry.splice(start..start, instructions);
}

/// Takes `OpExecutionModeId`, which rspirv's own loader refuses.
#[derive(Default)]
struct ModeLoader {
    modes: Vec<Instruction>,
    rest: Loader,
}

impl Consumer for ModeLoader {
    fn initialize(&mut self) -> ParseAction {
        self.rest.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.rest.finalize()
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.rest.consume_header(header)
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        if instruction.class.opcode != Op::ExecutionModeId {
            return self.rest.consume_instruction(instruction);
        }
        self.modes.push(instruction);
        ParseAction::Continue
    }
}
