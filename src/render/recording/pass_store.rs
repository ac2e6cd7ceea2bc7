//! Holds one pass of each type, so that a new pass needs no field of its own.

use std::any::Any;

#[derive(Default)]
pub(crate) struct PassStore {
    passes: Vec<Box<dyn Any + Send + Sync>>,
}

impl PassStore {
    /// The pass is made when it is first asked for.
    pub fn get<Pass: Default + Send + Sync + 'static>(&mut self) -> &mut Pass {
        if !self.passes.iter().any(|pass| pass.is::<Pass>()) {
            self.passes.push(Box::new(Pass::default()));
        }
        self.passes.iter_mut().find_map(|pass| pass.downcast_mut()).expect("it was just added")
    }
}
