//! Compiles the shaders in `glsl/` to SPIR-V with shaderc, and generates what Rust and GLSL must agree on.

#[path = "src/build/declarations.rs"]
mod declarations;
#[path = "src/build/fragment_bindings.rs"]
mod fragment_bindings;
#[path = "src/build/glslc.rs"]
mod glslc;
#[path = "src/build/link.rs"]
mod link;
#[path = "src/build/private_names.rs"]
mod private_names;
#[path = "src/build/row_readers.rs"]
mod row_readers;
#[path = "src/build/rust_bindings.rs"]
mod rust_bindings;

use glslc::Module;
use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, process};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SHADER_ENDINGS: [&str; 3] = [".comp", ".vert", ".frag"];
/// A user's material is compiled inside a part of this shader, so it has every name that could clash.
const SHADING_SHADER: &str = "passes/shade/shade.comp";
/// A shader with this line uses 64-bit atomics, and is compiled a second time for devices that have none.
const WRITES_WORDS: &str = "#define WRITES_WORDS";

fn main() {
    // Cargo watches a folder recursively, so an edit to any included file rebuilds.
    println!("cargo::rerun-if-changed=glsl");
    if let Err(error) = build() {
        eprintln!("{error}");
        process::exit(1);
    }
}

/// A hash of the code that prepares geometry, so that the cache never hands one version's to another.
fn geometry_version() -> Result<u64> {
    let mut sources = vec![("rows".into(), fs::read_to_string("glsl/world/rows.glsl")?)];
    read_sources(Path::new("src/geometry"), "", &mut sources)?;
    sources.sort();
    let mut hasher = DefaultHasher::new();
    (env::var("CARGO_PKG_VERSION")?, sources).hash(&mut hasher);
    Ok(hasher.finish())
}

fn build() -> Result<()> {
    println!("cargo::rustc-env=SNOWCITY_GEOMETRY_VERSION={:x}", geometry_version()?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut sources = Vec::new();
    read_sources(Path::new("glsl"), "", &mut sources)?;
    sources.sort();

    let shared = declarations::parse_shared(&sources)?;
    fs::write(out.join("shared.rs"), rust_bindings::write(&shared))?;
    let row_readers = ("generated/row_readers.glsl".to_owned(), row_readers::write(&shared));
    fs::create_dir_all(out.join("generated"))?;
    fs::write(out.join(&row_readers.0), &row_readers.1)?;
    sources.push(row_readers);

    let is_shader = |path: &&str| SHADER_ENDINGS.iter().any(|ending| path.ends_with(ending));
    let shaders: Vec<&str> = sources.iter().map(|(path, _)| path.as_str()).filter(is_shader).collect();
    let writers =
        sources.iter().filter(|(_, text)| text.contains(WRITES_WORDS)).map(|(path, _)| path.as_str());
    let usual = shaders.iter().map(|shader| Module { shader, is_portable: false });
    let portable = writers.filter(is_shader).map(|shader| Module { shader, is_portable: true });
    let modules: Vec<Module> = usual.chain(portable).collect();
    glslc::compile_all(&modules, &out)?;
    for module in modules.iter().filter(|module| module.shader.ends_with(".frag")) {
        fragment_bindings::move_clear_of_vertex_shader(&module.path_in(&out))?;
    }
    fs::write(out.join("shaders.rs"), format!("&{shaders:?}"))?;

    // Users' materials are compiled at run time, against the same text.
    let [prefix, release] = private_names::write(&glslc::preprocess(SHADING_SHADER, &out)?, &sources);
    sources.push(("generated/prefix_names.glsl".into(), prefix));
    sources.push(("generated/release_names.glsl".into(), release));
    fs::write(out.join("sources.rs"), format!("&{sources:?}"))?;
    println!("cargo::rustc-env=PRIVATE_NAME_PREFIX={}", private_names::PREFIX);
    link::link_glslang()
}

/// Adds the text of each GLSL file below `folder`, under its path after `prefix`.
fn read_sources(folder: &Path, prefix: &str, sources: &mut Vec<(String, String)>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            read_sources(&entry.path(), &format!("{path}/"), sources)?;
        } else if path.ends_with(".glsl")
            || path.ends_with(".rs")
            || SHADER_ENDINGS.iter().any(|ending| path.ends_with(ending))
        {
            sources.push((path, fs::read_to_string(entry.path())?));
        }
    }
    Ok(())
}
