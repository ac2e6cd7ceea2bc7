//! The specialisation constants of `variant.glsl`, and the pipelines built with them.

use super::shaders::Shader;
use super::user_shaders::UserShaders;
use super::{Shading, Show};
use crate::geometry::ClusterKind;
use crate::gpu::{Pipeline, PipelineLayout};
use crate::{Result, SnowModel};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// What the scene uses. Shaders leave out the code for the rest.
pub(super) mod feature {
    pub const COLOR_MAPS: u32 = 1;
    pub const NORMAL_MAPS: u32 = 2;
    pub const LIGHTING_MAPS: u32 = 4;
    pub const VERTEX_COLORS: u32 = 8;
    pub const UV1: u32 = 16;
    pub const SNOW_OVERRIDES: u32 = 32;
    pub const SNOW_TEXTURE: u32 = 64;
    pub const BLENDING: u32 = 128;
    pub const USER_SHADERS: u32 = 256;
    pub const MELTING: u32 = 512;
    pub const WINDY: u32 = 1024;
    pub const ORTHOGRAPHIC_CAMERA: u32 = 2048;
}

/// What a round draws into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Camera,
    Shelter,
    Sun,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub shader: Shader,
    pub is_software: bool,
    pub features: u32,
    pub texture_banks: u32,
    pub snow_model: SnowModel,
    pub shading: Shading,
    pub show: Show,
    pub target: Target,
    pub kind: ClusterKind,
    pub step: u32,
}

impl Variant {
    /// The threads of a workgroup. lavapipe runs eight at a time, and cannot skip an idle eight.
    pub fn lanes(&self) -> u32 {
        if self.is_software { 8 } else { 64 }
    }

    /// The variant for `shader`, less what that shader ignores, so that fewer pipelines are built.
    pub fn of(self, shader: Shader) -> Self {
        if matches!(shader, Shader::Shade | Shader::User(_) | Shader::Resolve) {
            return Self { shader, ..self };
        }
        let weather = feature::MELTING | feature::WINDY;
        let (wanted, texture_banks) = match shader {
            _ if self.kind == ClusterKind::SeeThrough => (!weather, self.texture_banks),
            Shader::SnowBody => (weather, 0),
            Shader::Clear => (feature::BLENDING, 0),
            _ => (0, 0),
        };
        let features = self.features & (wanted | feature::ORTHOGRAPHIC_CAMERA);
        Self { shader, features, texture_banks, shading: Shading::Full, show: Show::Color, ..self }
    }

    fn constants(&self) -> [u32; 10] {
        let snow_model = match self.snow_model {
            SnowModel::Natural => 0,
            SnowModel::Noise => 1,
            SnowModel::Slope => 2,
            SnowModel::None => 3,
        };
        [
            self.lanes(),
            self.is_software.into(),
            self.features,
            self.texture_banks,
            snow_model,
            self.shading as u32,
            self.show as u32,
            self.target as u32,
            self.kind as u32,
            self.step,
        ]
    }
}

/// Pipelines are built when a frame first needs them.
pub(super) struct Pipelines {
    pub layout: Arc<PipelineLayout>,
    built: HashMap<Variant, Arc<Pipeline>>,
}

impl Pipelines {
    pub fn new(layout: Arc<PipelineLayout>) -> Self {
        Self { layout, built: HashMap::new() }
    }

    /// The pipeline of each variant. Missing ones are built in parallel.
    pub fn get(
        &mut self,
        variants: impl Iterator<Item = Variant> + Clone,
        user: &UserShaders,
    ) -> Result<Vec<Arc<Pipeline>>> {
        let missing: HashSet<_> =
            variants.clone().filter(|variant| !self.built.contains_key(variant)).collect();
        if !missing.is_empty() {
            let build = |variant: Variant| Ok((variant, self.build(&variant, user)?));
            let built: Vec<_> = missing.into_par_iter().map(build).collect::<Result<_>>()?;
            self.built.extend(built);
        }
        Ok(variants.map(|variant| self.built[&variant].clone()).collect())
    }

    fn build(&self, variant: &Variant, user: &UserShaders) -> Result<Arc<Pipeline>> {
        let (name, constants) =
            (format!("{:?} {:?} {:?}", variant.shader, variant.target, variant.kind), variant.constants());
        match (variant.shader, variant.shader.stages().as_slice()) {
            (Shader::User(number), _) => {
                Pipeline::compute(&self.layout, &name, &user.spirv[number as usize], &constants)
            }
            (_, [vertex, fragment]) => {
                Pipeline::graphics(&self.layout, &name, [vertex, fragment], &constants)
            }
            (_, stages) => Pipeline::compute(&self.layout, &name, &stages[0], &constants),
        }
    }

    pub fn forget_user_shader(&mut self, number: u32) {
        self.built.retain(|variant, _| variant.shader != Shader::User(number));
    }
}
