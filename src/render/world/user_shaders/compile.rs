//! Compiles a user's material with shaderc, against the same GLSL that our own were built from.

use crate::scene::Shader;
use crate::{Error, Result};
use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// What all of our names but the public ones start with, in a user's shader.
pub(super) const PRIVATE_PREFIX: &str = env!("PRIVATE_NAME_PREFIX");

/// Every GLSL file, by its path below `glsl/`.
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));
const MAIN_SHADER: &str = "passes/shade/user_material.glsl";
/// What the main shader calls the user's file.
const MATERIAL: &str = "user material";
const MAIN_HEADER: &str = "snow.glsl";
/// Our files are named with this in front, which tells them from a user's.
const OUR_FOLDER: &str = "<snowcity>/";
/// Deeper than this, headers include each other in a circle.
const MAX_INCLUDE_DEPTH: usize = 32;

/// Starting one takes longer than many a compilation.
static COMPILER: LazyLock<shaderc::Result<Compiler>> = LazyLock::new(Compiler::new);

/// One of the user's files, or text from memory.
pub(super) struct UserText {
    pub name: String,
    path: Option<PathBuf>,
    pub text: String,
}

pub(super) struct Compiled {
    pub name: String,
    pub spirv: Vec<u32>,
    /// The material first.
    pub texts: Vec<UserText>,
}

impl Compiled {
    pub fn files(&self) -> Vec<PathBuf> {
        self.texts.iter().filter_map(|text| text.path.clone()).collect()
    }
}

/// Finds the text for each `#include`.
struct Includer<'a> {
    material: &'a Shader,
    texts: RefCell<Vec<UserText>>,
}

/// An error names its file and line.
pub(super) fn compile(material: &Shader) -> Result<Compiled> {
    let name = match material {
        Shader::File(path) => path.display().to_string(),
        Shader::Source { name, .. } => name.clone(),
        built_in => format!("{built_in:?}"),
    };
    let includer = Includer { material, texts: RefCell::default() };
    let spirv = run_compiler(&includer).map_err(|error| {
        let messages = match error {
            shaderc::Error::CompilationError(_, messages) => messages.trim_end().replace(PRIVATE_PREFIX, ""),
            other => other.to_string(),
        };
        // A fault that shows only in our own files, such as a missing `surface`, still needs a place.
        let line = if messages.contains(&format!("{name}:")) { "" } else { ":1" };
        Error::Input(format!("the shader {name}{line} does not compile:\n{messages}"))
    })?;
    Ok(Compiled { name, spirv, texts: includer.texts.take() })
}

fn run_compiler(includer: &Includer) -> shaderc::Result<Vec<u32>> {
    let compiler =
        COMPILER.as_ref().map_err(|error| shaderc::Error::InitializationError(error.to_string()))?;
    // There is no optimisation here: the driver does its own, and an edit should show at once.
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
    options.set_auto_bind_uniforms(true);
    options.set_include_callback(|name, _, from, depth| includer.resolve(name, from, depth));
    let main = ours(MAIN_SHADER).map_err(shaderc::Error::InternalError)?;
    let artifact = compiler.compile_into_spirv(
        &main.content,
        ShaderKind::Compute,
        &main.resolved_name,
        "main",
        Some(&options),
    )?;
    Ok(artifact.as_binary().to_vec())
}

type Resolved = std::result::Result<ResolvedInclude, String>;

fn ours(path: &str) -> Resolved {
    let (_, text) = SOURCES
        .iter()
        .find(|(known, _)| *known == path)
        .ok_or_else(|| format!("there is no header {path}"))?;
    Ok(ResolvedInclude { resolved_name: format!("{OUR_FOLDER}{path}"), content: (*text).into() })
}

fn public_header(name: &str) -> Resolved {
    ours(&format!("include/{name}")).map_err(|_| format!("snowcity has no header {name}"))
}

impl Includer<'_> {
    fn resolve(&self, name: &str, from: &str, depth: usize) -> Resolved {
        if depth > MAX_INCLUDE_DEPTH {
            return Err("headers include each other".into());
        }
        if from.starts_with(OUR_FOLDER) {
            return if name == MATERIAL {
                self.material()
            } else {
                ours(name).or_else(|_| public_header(name))
            };
        }
        // A copy of our main header beside the user's files may be out of date.
        if name == MAIN_HEADER || matches!(self.material, Shader::Source { .. }) {
            return public_header(name);
        }
        let beside = Path::new(from).with_file_name("").join(name);
        match public_header(name) {
            Ok(header) if !beside.exists() => Ok(header),
            _ => self.read(beside),
        }
    }

    fn material(&self) -> Resolved {
        match self.material {
            Shader::File(path) => self.read(path.clone()),
            Shader::Source { name, glsl } => Ok(self.keep(name.clone(), None, glsl)),
            _ => Err("a built-in shader is not compiled at run time".into()),
        }
    }

    fn read(&self, path: PathBuf) -> Resolved {
        let name = path.display().to_string();
        let bytes = std::fs::read(&path).map_err(|error| format!("cannot read {name}: {error}"))?;
        Ok(self.keep(name, Some(path), &String::from_utf8_lossy(&bytes)))
    }

    fn keep(&self, name: String, path: Option<PathBuf>, text: &str) -> ResolvedInclude {
        // shaderc takes C strings, which must not be empty. The last line of a file may lack its end.
        let name = if name.is_empty() { MATERIAL.into() } else { name.replace('\0', "?") };
        let text = text.trim_start_matches('\u{feff}').replace('\0', "?") + "\n";
        let resolved = ResolvedInclude { resolved_name: name.clone(), content: text.clone() };
        self.texts.borrow_mut().push(UserText { name, path, text });
        resolved
    }
}
