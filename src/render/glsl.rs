//! Compiles GLSL with shaderc. `build.rs` shares this file, so users' shaders compile exactly as ours do.

use shaderc::{CompileOptions, Compiler, EnvVersion, OptimizationLevel, ResolvedInclude, ShaderKind, TargetEnv};
use std::cell::RefCell;
use std::path::{Path, PathBuf};

/// Deeper than this, headers include each other in a circle.
const MOST_INCLUDE_DEPTH: usize = 32;

pub struct Compiled {
    pub spirv: Vec<u32>,
    /// The user's files that were read.
    #[allow(dead_code, reason = "build.rs has no use for it")]
    pub files: Vec<PathBuf>,
}

pub fn stage(path: &str) -> Option<ShaderKind> {
    match path.rsplit_once('.')?.1 {
        "comp" => Some(ShaderKind::Compute),
        "vert" => Some(ShaderKind::Vertex),
        "frag" => Some(ShaderKind::Fragment),
        _ => None,
    }
}

/// Compiles `path`, one of `sources`, which pair paths with text. An error names its file and line.
pub fn compile(path: &str, sources: &[(&str, &str)], user_material: Option<&Path>, optimize: bool) -> Result<Compiled, String> {
    let ours = |path: &str| sources.iter().find(|source| source.0 == path);
    let files = RefCell::new(Vec::new());
    let read = |file: PathBuf| {
        let text = std::fs::read_to_string(&file).map_err(|error| format!("cannot read {}: {error}", file.display()))?;
        let (resolved_name, content) = (file.display().to_string(), text.trim_start_matches('\u{feff}').replace('\0', " "));
        files.borrow_mut().push(file);
        // The last line of a file may lack its end.
        Ok(ResolvedInclude { resolved_name, content: content + "\n" })
    };

    let mut options = CompileOptions::new().map_err(|error| error.to_string())?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
    options.set_optimization_level(if optimize { OptimizationLevel::Performance } else { OptimizationLevel::Zero });
    if user_material.is_some() {
        options.add_macro_definition("USER_MATERIAL", None);
    }
    options.set_include_callback(|name, _, includer, depth| {
        match (ours(&format!("glsl/include/{name}")).or(ours(&format!("glsl/{name}"))), user_material) {
            _ if depth > MOST_INCLUDE_DEPTH => Err("headers include each other".into()),
            (Some(&(path, text)), _) => Ok(ResolvedInclude { resolved_name: path.into(), content: text.into() }),
            (None, Some(material)) if name == "user material" => read(material.into()),
            (None, _) => read(Path::new(includer).with_file_name("").join(name)),
        }
    });

    let (kind, (_, text)) = stage(path).zip(ours(path)).ok_or(format!("{path} is not a shader"))?;
    let compiled = Compiler::new().and_then(|it| it.compile_into_spirv(text, kind, path, "main", Some(&options)));
    match compiled {
        Ok(artifact) => Ok(Compiled { spirv: artifact.as_binary().to_vec(), files: files.take() }),
        Err(shaderc::Error::CompilationError(_, messages)) => Err(messages.trim_end().into()),
        Err(other) => Err(format!("{path}: {other}")),
    }
}
