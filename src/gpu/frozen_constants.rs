//! Turns specialisation constants into plain ones.

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op, Word};
use rustc_hash::FxHashMap;

/// The bits of scalars, by their ids.
pub(super) type Known = FxHashMap<Word, u32>;

/// `given` has the value for each `constant_id`. Those that it lacks stay as they are, and so does all made of them.
pub(super) fn freeze_constants(module: &mut Module, given: &FxHashMap<u32, u32>) -> Known {
    let mut known = Known::default();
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
    let mut vectors = FxHashMap::default();
    // Each constant comes after those that it is made of.
    for global in &mut module.types_global_values {
        let Some(id) = global.result_id else { continue };
        if let Some(components) = components_of(global, &known) {
            vectors.insert(id, components);
            *global = Instruction::new(
                Op::ConstantComposite,
                global.result_type,
                Some(id),
                global.operands.clone(),
            );
        } else if let Some(value) = known.get(&id).copied().or_else(|| value_of(global, &known, &vectors)) {
            known.insert(id, value);
            let (opcode, operands) = match (global.result_type == bool_type, value) {
                (true, 0) => (Op::ConstantFalse, vec![]),
                (true, _) => (Op::ConstantTrue, vec![]),
                (false, _) => (Op::Constant, vec![Operand::LiteralBit32(value)]),
            };
            *global = Instruction::new(opcode, global.result_type, Some(id), operands);
        }
    }
    known
}

/// Of a vector of specialisation constants, such as a workgroup's size.
fn components_of(global: &Instruction, known: &Known) -> Option<Vec<u32>> {
    if global.class.opcode != Op::SpecConstantComposite {
        return None;
    }
    global.operands.iter().map(|component| known.get(&component.id_ref_any()?).copied()).collect()
}

/// The bits of a scalar constant. `None` leaves it to the driver.
fn value_of(global: &Instruction, known: &Known, vectors: &FxHashMap<Word, Vec<u32>>) -> Option<u32> {
    match (global.class.opcode, &global.operands[..]) {
        (Op::ConstantFalse, _) => Some(0),
        (Op::ConstantTrue, _) => Some(1),
        (Op::Constant, &[Operand::LiteralBit32(value)]) => Some(value),
        (Op::SpecConstantOp, [Operand::LiteralSpecConstantOpInteger(operation), inputs @ ..]) => {
            match (operation, inputs) {
                (Op::CompositeExtract, [Operand::IdRef(vector), Operand::LiteralBit32(index)]) => {
                    vectors.get(vector)?.get(*index as usize).copied()
                }
                _ => evaluate(*operation, inputs, known),
            }
        }
        _ => None,
    }
}

/// The result, if it follows from the inputs that are known. These are the operations that our constants are made of.
pub(super) fn evaluate(operation: Op, inputs: &[Operand], known: &Known) -> Option<u32> {
    let input = |index: usize| known.get(&inputs.get(index)?.id_ref_any()?).copied();
    let either_is = |value: u32| input(0) == Some(value) || input(1) == Some(value);
    Some(match operation {
        Op::LogicalAnd if either_is(0) => 0,
        Op::LogicalOr if either_is(1) => 1,
        Op::LogicalAnd => input(0)? & input(1)?,
        Op::LogicalOr => input(0)? | input(1)?,
        Op::LogicalNot => u32::from(input(0)? == 0),
        Op::IEqual => u32::from(input(0)? == input(1)?),
        Op::INotEqual => u32::from(input(0)? != input(1)?),
        Op::ULessThan => u32::from(input(0)? < input(1)?),
        Op::UGreaterThan => u32::from(input(0)? > input(1)?),
        Op::UGreaterThanEqual => u32::from(input(0)? >= input(1)?),
        Op::IAdd => input(0)?.wrapping_add(input(1)?),
        Op::IMul => input(0)?.wrapping_mul(input(1)?),
        Op::UDiv => input(0)?.checked_div(input(1)?)?,
        Op::Select if input(0)? != 0 => input(1)?,
        Op::Select => input(2)?,
        _ => return None,
    })
}
