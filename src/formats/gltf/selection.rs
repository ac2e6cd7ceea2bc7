//! Finds the vertices that a primitive's triangles use.
//!
//! Exporters often give hundreds of primitives one shared accessor, so the other vertices must not be copied.

use super::concat::concat;
use crate::formats::report::Checked;
use crate::scene::batches::BATCH;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

/// With more vertices than this for each index, a table of them all would cost more than the primitive itself.
const MAX_TABLE_ENTRIES_PER_INDEX: usize = 8;

/// Some of an accessor's elements, in rising order.
pub enum Selection {
    Run(Range<usize>),
    List(Vec<u32>),
}

impl Selection {
    /// The vertices that `indices` name, of `count`. Renumbers `indices` to leave out the others.
    pub fn of_used(indices: &mut [u32], count: usize) -> Checked<Self> {
        let span = span_of(indices);
        if span.end > count {
            return Err(format!("index {} is out of range; there are {count} vertices", span.end - 1));
        }
        if span.len() > MAX_TABLE_ENTRIES_PER_INDEX * indices.len() {
            Ok(compact_by_sorting(indices))
        } else {
            Ok(compact_by_table(indices, span))
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Run(run) => run.len(),
            Self::List(list) => list.len(),
        }
    }

    /// The element that is selected at `position`.
    pub fn get(&self, position: usize) -> usize {
        match self {
            Self::Run(run) => run.start + position,
            Self::List(list) => list[position] as usize,
        }
    }

    /// How many of the selected elements come before `element`.
    pub fn count_before(&self, element: usize) -> usize {
        match self {
            Self::Run(run) => element.clamp(run.start, run.end) - run.start,
            Self::List(list) => list.partition_point(|&other| (other as usize) < element),
        }
    }
}

/// From the least index to just past the greatest.
fn span_of(indices: &[u32]) -> Range<usize> {
    const NOTHING: (u32, u32) = (u32::MAX, 0);
    let union = |(min, max): (u32, u32), (other_min, other_max)| (min.min(other_min), max.max(other_max));
    let of_batch = |batch: &[u32]| batch.iter().map(|&index| (index, index)).fold(NOTHING, union);
    let (first, last) = indices.par_chunks(BATCH).map(of_batch).reduce(|| NOTHING, union);
    if indices.is_empty() { 0..0 } else { first as usize..last as usize + 1 }
}

fn renumber(indices: &mut [u32], new_from_old: impl Fn(usize) -> u32 + Sync) {
    indices.par_chunks_mut(BATCH).for_each(|batch| {
        for index in batch {
            *index = new_from_old(*index as usize);
        }
    });
}

fn compact_by_sorting(indices: &mut [u32]) -> Selection {
    let mut used = indices.to_vec();
    used.par_sort_unstable();
    used.dedup();
    let used = Selection::List(used);
    renumber(indices, |old| used.count_before(old) as u32);
    used
}

/// The same, in linear time.
fn compact_by_table(indices: &mut [u32], span: Range<usize>) -> Selection {
    let start = span.start;
    let marks: Vec<AtomicBool> = span.clone().map(|_| AtomicBool::new(false)).collect();
    indices.par_chunks(BATCH).for_each(|batch| {
        for &index in batch {
            marks[index as usize - start].store(true, Ordering::Relaxed);
        }
    });
    let is_set = |mark: &AtomicBool| mark.load(Ordering::Relaxed);
    if marks.par_chunks(BATCH).all(|batch| batch.iter().all(is_set)) {
        if start > 0 {
            renumber(indices, |old| (old - start) as u32);
        }
        return Selection::Run(span);
    }

    let used_in_batch = |(number, batch): (usize, &[AtomicBool])| {
        let numbered = batch.iter().zip(start + number * BATCH..);
        numbered.filter(|(mark, _)| is_set(mark)).map(|(_, old)| old as u32).collect()
    };
    let used = Selection::List(concat(marks.par_chunks(BATCH).enumerate().map(used_in_batch).collect()));

    let mut new_from_old = vec![0; span.len()];
    let batches = new_from_old.par_chunks_mut(BATCH).zip(marks.par_chunks(BATCH)).enumerate();
    batches.for_each(|(number, (entries, marks))| {
        let mut next = used.count_before(start + number * BATCH) as u32;
        for (entry, mark) in entries.iter_mut().zip(marks) {
            *entry = next;
            next += u32::from(is_set(mark));
        }
    });
    renumber(indices, |old| new_from_old[old - start]);
    used
}
