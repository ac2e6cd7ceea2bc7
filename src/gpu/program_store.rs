//! What a device keeps of the built-in programs, so that a second view or world builds no pipeline again.

use super::descriptor_set::{SetLayout, Slot};
use super::made_once::Kept;
use super::program::Variants;
use crate::Result;
use std::sync::Arc;

/// A program's name, and the slots of each shared set that it is built for.
type ProgramKey = (String, Vec<Vec<Slot>>);

/// All in here holds the device [without its store](super::Gpu::without_store), or neither would ever be dropped.
#[derive(Default)]
pub(super) struct ProgramStore {
    /// A pipeline takes only sets of the very layouts that it was built for, so equal ones are made once.
    shared_layouts: Kept<Vec<Slot>, SetLayout>,
    programs: Kept<ProgramKey, Variants>,
}

impl ProgramStore {
    pub fn shared_layout(
        &self,
        slots: &[Slot],
        make: impl FnOnce() -> Result<Arc<SetLayout>>,
    ) -> Result<Arc<SetLayout>> {
        self.shared_layouts.get_or_make(slots.to_vec(), make)
    }

    pub fn variants(
        &self,
        name: &str,
        shared_layouts: &[Arc<SetLayout>],
        make: impl FnOnce() -> Result<Arc<Variants>>,
    ) -> Result<Arc<Variants>> {
        let slots = shared_layouts.iter().map(|layout| layout.slots.clone()).collect();
        self.programs.get_or_make((name.to_owned(), slots), make)
    }
}
