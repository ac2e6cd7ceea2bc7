//! One run of a shader, with all that it reads and writes.

use crate::gpu::{BufferSlice, Gpu, Program, Resource, Work};
use bytemuck::Pod;
use std::ffi::CStr;
use std::sync::Arc;

/// Resources under the names that GLSL gives them. A shader takes those that it declares.
#[derive(Clone, Default)]
pub(crate) struct Bindings(pub(super) Vec<(&'static str, Option<Resource>)>);

impl Bindings {
    /// It replaces an earlier one of that name.
    pub fn with(self, name: &'static str, resource: impl Into<Resource>) -> Self {
        self.with_optional(name, Some(resource))
    }

    /// `None` promises that the specialisation constants leave it unused.
    pub fn with_optional(mut self, name: &'static str, resource: Option<impl Into<Resource>>) -> Self {
        self.0.push((name, resource.map(Into::into)));
        self
    }

    /// For a buffer of `DECLARE_PASS_QUADS`, under whichever of its two names the device reads.
    pub fn with_quads(
        self,
        gpu: &Gpu,
        [storage, texels]: [&'static str; 2],
        buffer: Option<BufferSlice>,
    ) -> Self {
        let [read, unread] = if gpu.takes_software_paths() { [texels, storage] } else { [storage, texels] };
        self.with_optional(read, buffer).without(&[unread])
    }

    /// Makes that promise for each of `names`.
    pub fn without(mut self, names: &[&'static str]) -> Self {
        self.0.extend(names.iter().map(|&name| (name, None)));
        self
    }

    pub fn and(mut self, others: &Self) -> Self {
        self.0.extend_from_slice(&others.0);
        self
    }
}

/// A dispatch with its size, for one pass to hand to another.
pub(crate) type Job = (Dispatch, Work);

#[derive(Clone)]
pub(crate) struct Dispatch {
    /// The row of `bench` that it counts toward. Neighbours with one label are timed together.
    pub(super) label: &'static CStr,
    pub(super) program: Arc<Program>,
    pub(super) bindings: Bindings,
    /// They overrule those of the frame.
    pub(super) constants: Vec<(&'static str, u32)>,
    pub(super) push_constants: Vec<u8>,
    /// Whether a barrier stands before it.
    pub(super) waits: bool,
}

impl Dispatch {
    pub fn new(label: &'static CStr, program: &Arc<Program>, bindings: Bindings) -> Self {
        Self {
            label,
            program: program.clone(),
            bindings,
            constants: Vec::new(),
            push_constants: Vec::new(),
            waits: true,
        }
    }

    /// Sets a specialisation constant.
    pub fn specialize(mut self, name: &'static str, value: impl Into<u32>) -> Self {
        self.constants.push((name, value.into()));
        self
    }

    pub fn push(mut self, constants: &impl Pod) -> Self {
        self.push_constants = bytemuck::bytes_of(constants).to_vec();
        self
    }
}
