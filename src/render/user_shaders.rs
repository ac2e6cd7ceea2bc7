//! Users' material shaders, compiled at run time.

use crate::scene::{Material, Shader};
use crate::{Error, Result};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// Each has a queue of pixels and a dispatch of its own.
pub(super) const MOST_USER_SHADERS: usize = 64;
const BUILT_IN_SHADERS: u32 = 3;

#[derive(Default)]
pub(super) struct UserShaders {
    paths: Vec<PathBuf>,
    pub spirv: Vec<Vec<u32>>,
    /// The shaders, and the files that they include.
    pub files: Vec<PathBuf>,
}

impl UserShaders {
    pub fn compile(materials: &[Material]) -> Result<Self> {
        let file = |material: &Material| match &material.shader {
            Shader::File(path) => Some(path.clone()),
            _ => None,
        };
        let mut paths: Vec<_> = materials.iter().filter_map(file).collect();
        paths.sort();
        paths.dedup();
        if paths.len() > MOST_USER_SHADERS {
            return Err(Error::Input(format!(
                "the scene has {} shader files; the limit is {MOST_USER_SHADERS}",
                paths.len()
            )));
        }
        let (spirv, files): (_, Vec<_>) =
            paths.par_iter().map(|path| compile(path)).collect::<Result<(_, _)>>()?;
        Ok(Self { paths, spirv, files: files.concat() })
    }

    /// The number by which `shade.comp` knows a shader.
    pub fn number_of(&self, shader: &Shader) -> u32 {
        match shader {
            Shader::Building | Shader::Source { .. } => 0,
            Shader::Ground => 1,
            Shader::Foliage => 2,
            Shader::File(path) => {
                self.paths.binary_search(path).map_or(0, |index| BUILT_IN_SHADERS + index as u32)
            }
        }
    }
}

#[cfg(feature = "compiler")]
fn compile(path: &Path) -> Result<(Vec<u32>, Vec<PathBuf>)> {
    super::glsl::compile(path).map_err(|messages| {
        // A fault that shows only in our own files, such as a missing `surface`, still needs a place.
        let place = if messages.contains(&format!("{}:", path.display())) { "" } else { ":1" };
        Error::Input(format!("the shader {}{place} does not compile:\n{messages}", path.display()))
    })
}

#[cfg(not(feature = "compiler"))]
fn compile(path: &Path) -> Result<(Vec<u32>, Vec<PathBuf>)> {
    Err(Error::Input(format!("{} needs snowcity's `compiler` feature", path.display())))
}
