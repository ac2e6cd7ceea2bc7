//! Loads SPIR-V for editing.

use super::errors::misuse;
use crate::Result;
use rspirv::binary::{Consumer, ParseAction};
use rspirv::dr::{Instruction, Loader, Module, ModuleHeader};
use rspirv::spirv::Op;

pub(super) fn load(spirv: &[u32]) -> Result<Module> {
    let mut loader = ModeLoader::default();
    rspirv::binary::parse_words(spirv, &mut loader)
        .map_err(|error| misuse(format!("bad SPIR-V: {error}")))?;
    let mut module = loader.rest.module();
    module.execution_modes.extend(loader.modes);
    Ok(module)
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
