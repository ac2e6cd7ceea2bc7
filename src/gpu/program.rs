//! A program is the shaders of one pipeline. It builds a pipeline for each set of specialisation
//! constants that it is asked for, and keeps them.

use super::descriptor_set::DescriptorSet;
use super::device::Gpu;
use super::errors::{lock, misuse};
use super::pipeline::{Pipeline, PipelineDescription, PipelineLayout};
use super::reflection::Interface;
use crate::Result;
use ash::vk::ShaderStageFlags as Stage;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

/// What the constant of `local_size_x_id` is called, since GLSL gives it no name.
pub(crate) const WORKGROUP_SIZE: &str = "WORKGROUP_SIZE";

const LOG_VARIABLE: &str = "SNOWCITY_LOG_PIPELINES";

/// Gives the value of the specialisation constant with a name.
pub(crate) type Constants<'a> = &'a dyn Fn(&str) -> Option<u32>;

/// Locked while it is built, so that a second thread waits and does not build it again.
type Variant = Arc<Mutex<Option<Arc<Pipeline>>>>;

pub(crate) struct Program {
    name: String,
    stages: Vec<(Stage, Vec<u32>)>,
    /// In a user's shader, the renderer's own names start with this.
    private_prefix: Option<&'static str>,
    /// Made when it is first needed, since a frame leaves many programs unused.
    reflected: Mutex<Option<Arc<Reflected>>>,
    /// By the values of their constants.
    variants: Mutex<HashMap<Vec<u32>, Variant>>,
}

struct Reflected {
    layout: Arc<PipelineLayout>,
    constant_ids: Vec<u32>,
    constant_names: Vec<String>,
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
        Arc::new(Self {
            name: name.into(),
            stages,
            private_prefix,
            reflected: Mutex::default(),
            variants: Mutex::default(),
        })
    }

    pub fn has_same_code_as(&self, other: &Self) -> bool {
        self.stages == other.stages
    }

    /// The pipeline, if it has been built.
    pub fn built(&self, constants: Constants) -> Option<Arc<Pipeline>> {
        let reflected = lock(&self.reflected).clone()?;
        let values = self.values(&reflected, constants).ok()?;
        let variant = lock(&self.variants).get(&values)?.clone();
        lock(&variant).clone()
    }

    /// The pipeline, which is built now if need be. Its own set comes after the `shared` ones.
    pub fn build(
        &self,
        gpu: &Gpu,
        shared: &[Arc<DescriptorSet>],
        constants: Constants,
    ) -> Result<Arc<Pipeline>> {
        let reflected = get_or_make(&self.reflected, || self.reflect(gpu, shared))?;
        let values = self.values(&reflected, constants)?;
        let variant = lock(&self.variants).entry(values.clone()).or_default().clone();
        get_or_make(&variant, || {
            self.log(&reflected, &values);
            Pipeline::new(&PipelineDescription {
                name: &self.name,
                layout: &reflected.layout,
                stages: &self.stages,
                constant_ids: &reflected.constant_ids,
                constant_values: &values,
                is_users: self.private_prefix.is_some(),
            })
        })
    }

    /// `scripts/check-radeon` reads these lines, to prove that it has reached every shader.
    fn log(&self, reflected: &Reflected, values: &[u32]) {
        if std::env::var_os(LOG_VARIABLE).is_some() {
            let constants = reflected.constant_names.iter().zip(values);
            let constants: String = constants.map(|(name, value)| format!(" {name}={value}")).collect();
            eprintln!("pipeline {}{constants}", self.name);
        }
    }

    /// Only the constants that the shaders use count, so others never cause a new pipeline.
    fn values(&self, reflected: &Reflected, constants: Constants) -> Result<Vec<u32>> {
        let value = |name: &String| {
            constants(name).ok_or_else(|| misuse(format!("{} without its {name}", self.name)))
        };
        reflected.constant_names.iter().map(value).collect()
    }

    fn reflect(&self, gpu: &Gpu, shared: &[Arc<DescriptorSet>]) -> Result<Reflected> {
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
        let shared_layouts = shared.iter().map(|set| set.layout.clone()).collect();
        let layout = Arc::new(PipelineLayout::new(gpu, shared_layouts, &interfaces)?);
        let (constant_ids, constant_names) = constants.into_iter().unzip();
        Ok(Reflected { layout, constant_ids, constant_names })
    }
}

fn get_or_make<T>(place: &Mutex<Option<Arc<T>>>, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
    let mut place = lock(place);
    match &*place {
        Some(made) => Ok(made.clone()),
        None => Ok(place.insert(Arc::new(make()?)).clone()),
    }
}
