//! Works around a fault of lavapipe before Mesa 23.1, which Debian 12 has. No other driver needs this file.
//!
//! That driver notes which uniforms a shader branches on. For a fourth uniform block it writes the note
//! past the end of its table, and crashes later. It only looks at blocks whose descriptor is a constant.
//! So each later block becomes an array of one, with an index that the driver cannot tell is zero.

use super::descriptor_set::SetLayout;
use super::resource::SlotKind;
use super::spirv_module::insert_at_start;
use rspirv::dr::{Builder, Instruction, Module, Operand};
use rspirv::spirv::{Capability, Decoration, GroupOperation, Op, Scope, StorageClass, Word};

const SAFE_BLOCKS: usize = 3;

pub(super) fn hide_late_uniform_blocks(module: Module, sets: &[&SetLayout]) -> Module {
    let late_blocks: Vec<Word> =
        late_bindings(sets).filter_map(|(set, binding)| variable_at(&module, set, binding)).collect();
    if late_blocks.is_empty() {
        return module;
    }
    let mut builder = Builder::new_from_module(module);
    for &variable in &late_blocks {
        make_array_of_one(&mut builder, variable);
    }
    index_with_hidden_zero(&mut builder, &late_blocks);
    builder.module()
}

/// The set and binding of each uniform block after the safe ones.
fn late_bindings(sets: &[&SetLayout]) -> impl Iterator<Item = (u32, u32)> {
    let mut all = Vec::new();
    for (set, number) in sets.iter().zip(0..) {
        let blocks = set.slots.iter().filter(|slot| matches!(slot.kind, SlotKind::Uniform { .. }));
        all.extend(blocks.map(|slot| (number, slot.binding)));
    }
    all.sort_unstable();
    all.into_iter().skip(SAFE_BLOCKS)
}

fn variable_at(module: &Module, set: u32, binding: u32) -> Option<Word> {
    let is_decorated = |variable: Word, decoration: Decoration, value: u32| {
        let wanted = [Operand::IdRef(variable), decoration.into(), Operand::LiteralBit32(value)];
        module.annotations.iter().any(|annotation| annotation.operands == wanted)
    };
    let mut ids = module.types_global_values.iter().filter_map(|instruction| instruction.result_id);
    ids.find(|&id| {
        is_decorated(id, Decoration::DescriptorSet, set) && is_decorated(id, Decoration::Binding, binding)
    })
}

fn make_array_of_one(builder: &mut Builder, variable: Word) -> Option<()> {
    let globals = &mut builder.module_mut().types_global_values;
    let place = globals.iter().position(|global| global.result_id == Some(variable))?;
    let pointer = globals.iter().find(|global| global.result_id == globals[place].result_type)?;
    let block = pointer.operands.last()?.id_ref_any()?;
    // It moves to the end, since its new type must come before it.
    let mut declaration = globals.remove(place);
    let one = constant(builder, 1);
    let array = builder.type_array(block, one);
    declaration.result_type = Some(builder.type_pointer(None, StorageClass::Uniform, array));
    builder.module_mut().types_global_values.push(declaration);
    Some(())
}

/// Each function sums zeros across its subgroup, and puts that first in every access to `blocks`.
fn index_with_hidden_zero(builder: &mut Builder, blocks: &[Word]) {
    builder.capability(Capability::GroupNonUniformArithmetic);
    let uint = builder.type_int(32, 0);
    let operands = vec![
        Operand::IdScope(constant(builder, Scope::Subgroup as u32)),
        GroupOperation::Reduce.into(),
        Operand::IdRef(constant(builder, 0)),
    ];
    let mut functions = std::mem::take(&mut builder.module_mut().functions);
    for function in &mut functions {
        let zero = builder.id();
        for instruction in function.blocks.iter_mut().flat_map(|block| &mut block.instructions) {
            let base = instruction.operands.first().and_then(Operand::id_ref_any);
            if instruction.class.opcode == Op::AccessChain && base.is_some_and(|base| blocks.contains(&base))
            {
                instruction.operands.insert(1, Operand::IdRef(zero));
            }
        }
        let sum = Instruction::new(Op::GroupNonUniformIAdd, Some(uint), Some(zero), operands.clone());
        insert_at_start(function, [sum]);
    }
    builder.module_mut().functions = functions;
}

fn constant(builder: &mut Builder, value: u32) -> Word {
    let uint = builder.type_int(32, 0);
    builder.constant_bit32(uint, value)
}
