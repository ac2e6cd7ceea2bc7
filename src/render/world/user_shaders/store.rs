//! The users' shaders that a world's materials name, each under a number.

use crate::glsl::{self, MAX_USER_SHADERS};
use crate::gpu::{Gpu, Program};
use crate::scene::Shader;
use crate::{Error, Result};
use rayon::prelude::*;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

struct UserShader {
    source: Shader,
    program: Arc<Program>,
    /// Its own file, and those that it includes.
    files: Vec<PathBuf>,
    material_count: usize,
}

#[derive(Default)]
pub(crate) struct UserShaders {
    /// By their numbers.
    shaders: Vec<Option<UserShader>>,
    files: Vec<PathBuf>,
}

impl UserShaders {
    /// One more than the highest number that has been in use.
    pub fn number_count(&self) -> usize {
        self.shaders.len()
    }

    /// With their numbers.
    pub fn programs(&self) -> impl Iterator<Item = (u32, &Arc<Program>)> {
        self.shaders.iter().zip(0..).filter_map(|(shader, number)| Some((number, &shader.as_ref()?.program)))
    }

    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What a material's row calls a shader that is built in or has been added.
    pub fn number_of(&self, source: &Shader) -> u32 {
        match source {
            Shader::Building => glsl::BUILDING_SHADER,
            Shader::Ground => glsl::GROUND_SHADER,
            Shader::Foliage => glsl::FOLIAGE_SHADER,
            _ => self
                .position(source)
                .map_or(glsl::BUILDING_SHADER, |number| glsl::FIRST_USER_SHADER + number as u32),
        }
    }

    fn position(&self, source: &Shader) -> Option<usize> {
        self.shaders.iter().position(|shader| shader.as_ref().is_some_and(|shader| shader.source == *source))
    }

    /// Counts a material for each of `sources`, and compiles those that are new. It does all or nothing.
    pub fn add<'a>(&mut self, gpu: &Gpu, sources: impl Iterator<Item = &'a Shader>) -> Result<()> {
        let mut counts: HashMap<&Shader, usize> = HashMap::new();
        let mut new_sources = Vec::new();
        for source in sources.filter(|source| matches!(source, Shader::File(_) | Shader::Source { .. })) {
            let count = counts.entry(source).or_default();
            if *count == 0 && self.position(source).is_none() {
                new_sources.push(source);
            }
            *count += 1;
        }
        let total = self.programs().count() + new_sources.len();
        if total > MAX_USER_SHADERS as usize {
            return Err(Error::Input(format!(
                "the scene has {total} shader files; the limit is {MAX_USER_SHADERS}"
            )));
        }

        for shader in
            new_sources.into_par_iter().map(|source| compile(gpu, source)).collect::<Result<Vec<_>>>()?
        {
            match self.shaders.iter_mut().find(|place| place.is_none()) {
                Some(place) => *place = Some(shader),
                None => self.shaders.push(Some(shader)),
            }
        }
        for shader in self.shaders.iter_mut().flatten() {
            shader.material_count += counts.get(&shader.source).unwrap_or(&0);
        }
        self.list_files();
        Ok(())
    }

    /// Counts one material less. A shader goes with its last.
    pub fn remove(&mut self, source: &Shader) {
        let Some(number) = self.position(source) else { return };
        self.shaders[number].take_if(|shader| {
            shader.material_count -= 1;
            shader.material_count == 0
        });
        self.list_files();
    }

    /// Compiles all again. After an error the old ones stay.
    pub fn reload(&mut self, gpu: &Gpu) -> Result<()> {
        let sources: Vec<&Shader> = self.shaders.iter().flatten().map(|shader| &shader.source).collect();
        let reloaded =
            sources.into_par_iter().map(|source| compile(gpu, source)).collect::<Result<Vec<_>>>()?;
        for (shader, new) in self.shaders.iter_mut().flatten().zip(reloaded) {
            // One that has not changed keeps its pipelines.
            if !new.program.has_same_code_as(&shader.program) {
                shader.program = new.program;
            }
            shader.files = new.files;
        }
        self.list_files();
        Ok(())
    }

    fn list_files(&mut self) {
        self.files = self.shaders.iter().flatten().flat_map(|shader| shader.files.clone()).collect();
    }
}

#[cfg(feature = "compiler")]
fn compile(gpu: &Gpu, source: &Shader) -> Result<UserShader> {
    let compiled = super::compile::compile(source)?;
    super::check::check(gpu, &compiled)?;
    Ok(UserShader {
        source: source.clone(),
        files: compiled.files(),
        program: Program::of_user(&compiled.name, compiled.spirv, super::compile::PRIVATE_PREFIX),
        material_count: 0,
    })
}

#[cfg(not(feature = "compiler"))]
fn compile(_: &Gpu, _: &Shader) -> Result<UserShader> {
    Err(Error::Input("a material's own shader needs snowcity's `compiler` feature".into()))
}
