//! A program is the shaders of one pipeline. It builds a pipeline for each set of specialisation
//! constants that it is asked for, and keeps them.

use super::descriptor_set::{DescriptorSet, SetLayout};
use super::device::Gpu;
use super::errors::misuse;
use super::made_once::{Kept, MadeOnce};
use super::pipeline::{Pipeline, PipelineDescription, PipelineLayout};
use super::reflection::Interface;
use crate::Result;
use ash::vk::ShaderStageFlags as Stage;
use std::collections::BTreeMap;
use std::sync::Arc;

/// What the constant of `local_size_x_id` is called, since GLSL gives it no name.
pub(crate) const WORKGROUP_SIZE: &str = "WORKGROUP_SIZE";

const LOG_VARIABLE: &str = "SNOWCITY_LOG_PIPELINES";

/// Gives the value of the specialisation constant with a name.
pub(crate) type Constants<'a> = &'a dyn Fn(&str) -> Option<u32>;

pub(crate) struct Program {
    /// No two built-in programs have the same.
    name: String,
    stages: Vec<(Stage, Vec<u32>)>,
    /// In a user's shader, the renderer's own names start with this.
    private_prefix: Option<&'static str>,
    /// Found when they are first needed, since a frame leaves many programs unused.
    variants: MadeOnce<Variants>,
}

/// The pipelines of one program, and what they have in common.
pub(super) struct Variants {
    layout: Arc<PipelineLayout>,
    constant_ids: Vec<u32>,
    constant_names: Vec<String>,
    /// By the values of their constants.
    pipelines: Kept<Vec<u32>, Pipeline>,
}

impl Program {
    pub fn compute(name: &str, spirv: &[u8]) -> Arc<Self> {
        Self::new(name, vec![(Stage::COMPUTE, bytemuck::pod_collect_to_vec(spirv))], None)
    }

    pub fn graphics(name: &str, vertex: &[u8], fragment: &[u8]) -> Arc<Self> {
        let stages = [(Stage::VERTEX, vertex), (Stage::FRAGMENT, fragment)];
        Self::new(
            name,
            stages.map(|(stage, spirv)| (stage, bytemuck::pod_collect_to_vec(spirv))).into(),
            None,
        )
    }

    /// A compute shader with a user's code in it. Names are looked up without `private_prefix`.
    #[cfg(feature = "compiler")]
    pub fn of_user(name: &str, spirv: Vec<u32>, private_prefix: &'static str) -> Arc<Self> {
        Self::new(name, vec![(Stage::COMPUTE, spirv)], Some(private_prefix))
    }

    fn new(name: &str, stages: Vec<(Stage, Vec<u32>)>, private_prefix: Option<&'static str>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), stages, private_prefix, variants: MadeOnce::default() })
    }

    pub fn has_same_code_as(&self, other: &Self) -> bool {
        self.stages == other.stages
    }

    /// The pipeline, if it has been built.
    pub fn built(&self, constants: Constants) -> Option<Arc<Pipeline>> {
        let variants = self.variants.get()?;
        let values = self.values(&variants, constants).ok()?;
        variants.pipelines.get(&values)
    }

    /// The pipeline, which is built now if need be. Its own set comes after the `shared` ones.
    pub fn build(
        &self,
        gpu: &Gpu,
        shared: &[Arc<DescriptorSet>],
        constants: Constants,
    ) -> Result<Arc<Pipeline>> {
        let variants = self.variants.get_or_make(|| self.find_variants(gpu, shared))?;
        let values = self.values(&variants, constants)?;
        variants.pipelines.get_or_make(values.clone(), || {
            self.log(&variants, &values);
            let description = PipelineDescription {
                name: &self.name,
                layout: &variants.layout,
                stages: &self.stages,
                constant_ids: &variants.constant_ids,
                constant_values: &values,
                is_users: self.is_users(),
            };
            Pipeline::new(&description).map(Arc::new)
        })
    }

    fn is_users(&self) -> bool {
        self.private_prefix.is_some()
    }

    /// The device keeps those of a built-in program. A user's go with their program, or each edit would pile up.
    fn find_variants(&self, gpu: &Gpu, shared: &[Arc<DescriptorSet>]) -> Result<Arc<Variants>> {
        let layouts: Vec<_> = shared.iter().map(|set| set.layout.clone()).collect();
        let reflect = || self.reflect(&gpu.without_store(), layouts.clone()).map(Arc::new);
        if self.is_users() { reflect() } else { gpu.store().variants(&self.name, &layouts, reflect) }
    }

    /// `scripts/check-radeon` reads these lines, to prove that it has reached every shader.
    fn log(&self, variants: &Variants, values: &[u32]) {
        if std::env::var_os(LOG_VARIABLE).is_some() {
            let constants = variants.constant_names.iter().zip(values);
            let constants: String = constants.map(|(name, value)| format!(" {name}={value}")).collect();
            eprintln!("pipeline {}{constants}", self.name);
        }
    }

    /// Only the constants that the shaders use count, so others never cause a new pipeline.
    fn values(&self, variants: &Variants, constants: Constants) -> Result<Vec<u32>> {
        let value = |name: &String| {
            constants(name).ok_or_else(|| misuse(format!("{} without its {name}", self.name)))
        };
        variants.constant_names.iter().map(value).collect()
    }

    fn reflect(&self, gpu: &Gpu, shared_layouts: Vec<Arc<SetLayout>>) -> Result<Variants> {
        let prefix = self.private_prefix.unwrap_or_default();
        let mut interfaces = Vec::new();
        let mut constants = BTreeMap::new();
        for (stage, spirv) in &self.stages {
            let mut interface = Interface::of(spirv)?;
            for binding in &mut interface.bindings {
                binding.name = binding.name.trim_start_matches(prefix).into();
            }
            for constant in &interface.constants {
                // A user's own constants lack the prefix, and keep their defaults.
                let name =
                    constant.name.as_deref().map_or(Some(WORKGROUP_SIZE), |name| name.strip_prefix(prefix));
                constants.extend(name.map(|name| (constant.id, name.to_owned())));
            }
            interfaces.push((*stage, interface));
        }
        let layout = Arc::new(PipelineLayout::new(gpu, shared_layouts, &interfaces)?);
        let (constant_ids, constant_names) = constants.into_iter().unzip();
        Ok(Variants { layout, constant_ids, constant_names, pipelines: Kept::default() })
    }
}

#[cfg(all(test, feature = "compiler"))]
mod tests;
