//! Moves reads of uniforms to the start of a shader, for lavapipe before Mesa 23.1.
//!
//! That driver reads a uniform once only where it knows that all threads run. Inside a branch or a loop, or after an
//! early return, it reads it for each thread in turn. It runs both sides of every branch, so no read is added.

use super::spirv_module::insert_at_start;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Op, StorageClass, Word};
use rustc_hash::FxHashSet;

pub(super) fn hoist_uniform_reads(module: &mut Module) {
    let globals = &module.types_global_values;
    let constants: FxHashSet<Word> = globals.iter().filter_map(|global| global.result_id).collect();
    let mut fixed_pointers: FxHashSet<Word> = globals
        .iter()
        .filter(|global| is_uniform_block(global))
        .filter_map(|block| block.result_id)
        .collect();

    // A pointer is defined before it is used, so one walk finds them all.
    let mut is_hoisted = |instruction: &mut Instruction| {
        let mut ids = instruction.operands.iter().filter_map(Operand::id_ref_any);
        let has_fixed_base = ids.next().is_some_and(|base| fixed_pointers.contains(&base));
        match instruction.class.opcode {
            Op::Load => has_fixed_base,
            Op::AccessChain if has_fixed_base && ids.all(|index| constants.contains(&index)) => {
                fixed_pointers.extend(instruction.result_id);
                true
            }
            _ => false,
        }
    };
    for function in &mut module.functions {
        let mut reads = Vec::new();
        for block in &mut function.blocks {
            reads.extend(block.instructions.extract_if(.., &mut is_hoisted));
        }
        insert_at_start(function, reads);
    }
}

fn is_uniform_block(global: &Instruction) -> bool {
    let is_stored_in = |class: StorageClass| global.operands.first() == Some(&class.into());
    global.class.opcode == Op::Variable
        && (is_stored_in(StorageClass::Uniform) || is_stored_in(StorageClass::PushConstant))
}
