//! Compiles a user's material with shaderc, against the embedded headers that ours were built from.

use super::shaders::SOURCES;
use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};
use std::cell::RefCell;
use std::path::{Path, PathBuf};

/// Deeper than this, headers include each other in a circle.
const MOST_INCLUDE_DEPTH: usize = 32;

/// `shade.comp` around the material, and the user's files that were read. An error names its file and line.
pub(super) fn compile(material: &Path) -> Result<(Vec<u32>, Vec<PathBuf>), String> {
    let files = RefCell::new(Vec::new());
    let read = |file: PathBuf| {
        let bytes =
            std::fs::read(&file).map_err(|error| format!("cannot read {}: {error}", file.display()))?;
        // The last line of a file may lack its end.
        let content =
            String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').replace('\0', "?") + "\n";
        let resolved_name = file.display().to_string();
        files.borrow_mut().push(file);
        Ok(ResolvedInclude { resolved_name, content })
    };
    let ours = |name: &str| {
        let name = name.trim_start_matches("../");
        SOURCES.iter().find(|(path, _)| {
            path.strip_suffix(name).is_some_and(|it| matches!(it, "glsl/" | "glsl/include/"))
        })
    };

    // There is no optimisation here: the driver does its own, and an edit should show at once.
    let mut options = CompileOptions::new().map_err(|error| error.to_string())?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
    options.add_macro_definition("USER_MATERIAL", None);
    options.set_include_callback(|name, _, includer, depth| {
        let beside = Path::new(includer).with_file_name("").join(name);
        // A user's own `maths.glsl` comes before ours, but a copy of our `snow.glsl` may be out of date.
        let is_users =
            ours(includer.rsplit('/').next().unwrap_or_default()).is_none_or(|it| it.0 != includer);
        match ours(name) {
            _ if depth > MOST_INCLUDE_DEPTH => Err("headers include each other".into()),
            Some(&(path, text)) if !is_users || name == "snow.glsl" || !beside.exists() => {
                Ok(ResolvedInclude { resolved_name: path.into(), content: text.into() })
            }
            _ => read(if is_users { beside } else { material.into() }),
        }
    });

    let (path, text) = ours("shade.comp").ok_or("shade.comp is not embedded")?;
    match Compiler::new()
        .and_then(|it| it.compile_into_spirv(text, ShaderKind::Compute, path, "main", Some(&options)))
    {
        Ok(artifact) => Ok((artifact.as_binary().to_vec(), files.take())),
        Err(shaderc::Error::CompilationError(_, messages)) => Err(messages.trim_end().into()),
        Err(other) => Err(other.to_string()),
    }
}
