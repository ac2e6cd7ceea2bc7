//! Removes from SPIR-V the branches that constants rule out, which are most of a specialised shader.
//!
//! One walk through a function finds the blocks that can be reached, since each comes after all that lead to it,
//! but for the ends of loops. The rules of structured control flow decide what else must stay.

use super::frozen_constants::{Known, evaluate};
use rspirv::dr::{Block, Function, Instruction, Module, Operand};
use rspirv::spirv::{Op, Word};
use rustc_hash::{FxHashMap, FxHashSet};

/// What can be reached in one function. Blocks go by their labels.
#[derive(Default)]
struct Flow {
    reached: FxHashSet<Word>,
    /// From one block to another.
    edges: FxHashSet<(Word, Word)>,
    /// The selections that always go one way, and where to.
    decided: FxHashMap<Word, Word>,
}

/// `known` has the values of the module's constants.
pub(super) fn remove_dead_branches(module: &mut Module, mut known: Known) {
    for function in &mut module.functions {
        if let Some(flow) = Flow::of(function, &mut known) {
            flow.prune(function);
        }
    }
    let defined: FxHashSet<Word> = module.all_inst_iter().filter_map(|it| it.result_id).collect();
    let has_target = |note: &Instruction| id_at(note, 0).is_none_or(|target| defined.contains(&target));
    module.annotations.retain(has_target);
    module.debug_names.retain(has_target);
}

impl Flow {
    /// `None` if the blocks are in an order that one walk cannot follow.
    fn of(function: &Function, known: &mut Known) -> Option<Self> {
        let left_early = left_early(function);
        let mut flow = Self::default();
        let mut passed = FxHashSet::default();
        let mut loop_headers = FxHashSet::default();
        flow.reached.insert(function.blocks.first()?.label_id()?);
        for block in &function.blocks {
            let label = block.label_id()?;
            passed.insert(label);
            if !flow.reached.contains(&label) {
                continue;
            }
            if find(block, Op::LoopMerge).is_some() {
                loop_headers.insert(label);
            }
            flow.learn_values(block, known);
            let only_target = only_target(block, known, &left_early);
            flow.decided.extend(only_target.map(|target| (label, target)));
            for target in only_target.map_or_else(|| targets(block), |target| vec![target]) {
                if passed.contains(&target) && !loop_headers.contains(&target) {
                    return None;
                }
                flow.reached.insert(target);
                flow.edges.insert((label, target));
            }
        }
        Some(flow)
    }

    /// Adds to `known` the results that are the same in every thread and every run.
    fn learn_values(&self, block: &Block, known: &mut Known) {
        // The end of a loop has not been seen yet, and may bring other values.
        let has_all_edges = find(block, Op::LoopMerge).is_none();
        for instruction in &block.instructions {
            let value = match instruction.class.opcode {
                Op::Phi if has_all_edges => {
                    let mut values = self.live_inputs(block, instruction).map(|(value, _)| known.get(&value));
                    values.next().flatten().filter(|first| values.all(|other| other == Some(first))).copied()
                }
                operation => evaluate(operation, &instruction.operands, known),
            };
            known.extend(instruction.result_id.zip(value));
        }
    }

    /// Each value that a phi of `block` can take, with the block that it comes from.
    fn live_inputs(&self, block: &Block, phi: &Instruction) -> impl Iterator<Item = (Word, Word)> {
        let inputs = phi.operands.as_chunks().0.iter();
        let inputs = inputs.filter_map(|[value, parent]| value.id_ref_any().zip(parent.id_ref_any()));
        inputs.filter(|&(_, parent)| block.label_id().is_some_and(|to| self.edges.contains(&(parent, to))))
    }

    fn prune(&self, function: &mut Function) {
        let mut stubs = FxHashMap::default();
        for block in &mut function.blocks {
            let Some(label) = block.label_id().filter(|label| self.reached.contains(label)) else { continue };
            if let Some(&target) = self.decided.get(&label) {
                go_only_to(block, target);
            }
            self.prune_phis(block);
            stubs.extend(stubs_for(block, label));
        }
        function.blocks.retain_mut(|block| {
            let Some(label) = block.label_id().filter(|label| !self.reached.contains(label)) else {
                return true;
            };
            block.instructions = stubs.remove(&label).into_iter().collect();
            !block.instructions.is_empty()
        });
    }

    fn prune_phis(&self, block: &mut Block) {
        let continue_target = find(block, Op::LoopMerge).and_then(|merge| id_at(merge, 1));
        let stub = continue_target.filter(|target| !self.reached.contains(target));
        let mut instructions = std::mem::take(&mut block.instructions);
        for phi in instructions.iter_mut().filter(|instruction| instruction.class.opcode == Op::Phi) {
            // A stub never runs, so any value will do for it.
            let inputs = self.live_inputs(block, phi).chain(phi.result_id.zip(stub));
            phi.operands = inputs.flat_map(|(value, parent)| [value, parent]).map(Operand::IdRef).collect();
        }
        block.instructions = instructions;
    }
}

/// The merge blocks that a condition within their selection jumps to. That is legal only while the selection stays.
fn left_early(function: &Function) -> FxHashSet<Word> {
    let is_exit = |block: &&Block| {
        find(block, Op::BranchConditional).is_some() && find(block, Op::SelectionMerge).is_none()
    };
    function.blocks.iter().filter(is_exit).flat_map(targets).collect()
}

/// Where the selection at the end of `block` goes, if that is known.
fn only_target(block: &Block, known: &Known, left_early: &FxHashSet<Word>) -> Option<Word> {
    let merge = id_at(find(block, Op::SelectionMerge)?, 0)?;
    let branch = block.instructions.last()?;
    let selector = *known.get(&id_at(branch, 0)?)?;
    if branch.class.opcode == Op::Switch {
        let cases = branch.operands.get(2..)?.as_chunks().0;
        let case = cases.iter().find(|[value, _]| *value == Operand::LiteralBit32(selector));
        return case.map_or(id_at(branch, 1), |[_, target]| target.id_ref_any());
    }
    let target = if selector != 0 { id_at(branch, 1) } else { id_at(branch, 2) };
    target.filter(|_| !left_early.contains(&merge))
}

fn go_only_to(block: &mut Block, target: Word) {
    let Some(branch) = block.instructions.last_mut() else { return };
    if branch.class.opcode == Op::Switch {
        // It stays a switch, with only a default, because a `break` needs one.
        branch.operands.truncate(1);
        branch.operands.push(Operand::IdRef(target));
    } else {
        *branch = jump_to(target);
        block.instructions.retain(|instruction| instruction.class.opcode != Op::SelectionMerge);
    }
}

/// The blocks that a header names must exist even if nothing reaches them. This gives the one instruction of each.
fn stubs_for(header: &Block, label: Word) -> impl Iterator<Item = (Word, Instruction)> + use<> {
    let loop_merge = find(header, Op::LoopMerge);
    let merge = loop_merge.or_else(|| find(header, Op::SelectionMerge)).and_then(|merge| id_at(merge, 0));
    let continue_target = loop_merge.and_then(|merge| id_at(merge, 1));
    let merge = merge.map(|merge| (merge, Instruction::new(Op::Unreachable, None, None, Vec::new())));
    merge.into_iter().chain(continue_target.map(|target| (target, jump_to(label))))
}

fn jump_to(target: Word) -> Instruction {
    Instruction::new(Op::Branch, None, None, vec![Operand::IdRef(target)])
}

fn targets(block: &Block) -> Vec<Word> {
    let Some(last) = block.instructions.last() else { return Vec::new() };
    let ids = last.operands.iter().filter_map(Operand::id_ref_any);
    match last.class.opcode {
        Op::Branch => ids.collect(),
        Op::BranchConditional | Op::Switch => ids.skip(1).collect(),
        _ => Vec::new(),
    }
}

/// Looks among the instructions that end a block: its branch, and the merge before that.
fn find(block: &Block, opcode: Op) -> Option<&Instruction> {
    block.instructions.iter().rev().take(2).find(|instruction| instruction.class.opcode == opcode)
}

fn id_at(instruction: &Instruction, index: usize) -> Option<Word> {
    instruction.operands.get(index)?.id_ref_any()
}
