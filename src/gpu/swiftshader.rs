//! Turns specialisation constants into plain ones, for SwiftShader. Nothing else needs this file.
//!
//! That driver drops a dead branch only if its condition is a plain constant, and its compiler takes minutes over a
//! shader with all branches in it.

use super::spirv_module::load;
use crate::Result;
use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, Word};
use std::collections::HashMap;

/// `given` has the value for each `constant_id`. Those that it lacks keep their defaults.
pub(super) fn freeze_constants(spirv: &[u32], given: &HashMap<u32, u32>) -> Result<Vec<u32>> {
    let mut module = load(spirv)?;
    let mut known: HashMap<Word, u32> = HashMap::new();
    module.annotations.retain(|annotation| {
        let [Operand::IdRef(id), Operand::Decoration(Decoration::SpecId), Operand::LiteralBit32(number)] =
            annotation.operands[..]
        else {
            return true;
        };
        known.extend(given.get(&number).map(|&value| (id, value)));
        !given.contains_key(&number)
    });

    let is_bool = |global: &&Instruction| global.class.opcode == Op::TypeBool;
    let bool_type = module.types_global_values.iter().find(is_bool).and_then(|global| global.result_id);
    // Each constant comes after those that it is made of.
    for global in &mut module.types_global_values {
        let Some(id) = global.result_id else { continue };
        let Some(value) = known.get(&id).copied().or_else(|| value_of(global, &known)) else { continue };
        known.insert(id, value);
        let (opcode, operands) = match (global.result_type == bool_type, value) {
            (true, 0) => (Op::ConstantFalse, vec![]),
            (true, _) => (Op::ConstantTrue, vec![]),
            (false, _) => (Op::Constant, vec![Operand::LiteralBit32(value)]),
        };
        *global = Instruction::new(opcode, global.result_type, Some(id), operands);
    }
    Ok(module.assemble())
}

/// The bits of a scalar constant. `None` leaves it to the driver.
fn value_of(global: &Instruction, known: &HashMap<Word, u32>) -> Option<u32> {
    match (global.class.opcode, &global.operands[..]) {
        (Op::ConstantFalse, _) => Some(0),
        (Op::ConstantTrue, _) => Some(1),
        (Op::Constant, &[Operand::LiteralBit32(value)]) => Some(value),
        (Op::SpecConstantOp, [Operand::LiteralSpecConstantOpInteger(operation), inputs @ ..]) => {
            let values = inputs.iter().map(|input| known.get(&input.id_ref_any()?).copied());
            evaluate(*operation, &values.collect::<Option<Vec<u32>>>()?)
        }
        _ => None,
    }
}

/// These are the operations that our conditions are made of.
fn evaluate(operation: Op, values: &[u32]) -> Option<u32> {
    match (operation, values) {
        (Op::LogicalNot, &[a]) => Some(u32::from(a == 0)),
        (Op::LogicalAnd, &[a, b]) => Some(a & b),
        (Op::LogicalOr, &[a, b]) => Some(a | b),
        (Op::IEqual, &[a, b]) => Some(u32::from(a == b)),
        (Op::INotEqual, &[a, b]) => Some(u32::from(a != b)),
        (Op::ULessThan, &[a, b]) => Some(u32::from(a < b)),
        (Op::UGreaterThan, &[a, b]) => Some(u32::from(a > b)),
        (Op::UGreaterThanEqual, &[a, b]) => Some(u32::from(a >= b)),
        (Op::Select, &[condition, a, b]) => Some(if condition != 0 { a } else { b }),
        _ => None,
    }
}
