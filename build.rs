//! Compiles the shaders in `glsl/` to SPIR-V with shaderc, and lists every GLSL file for embedding.
//!
//! It runs shaderc's own program, `glslc`. Debian 12's shaderc library needs extra link flags (see
//! `link_glslang`), which a build script can give to its crate but not to itself.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() {
    // Cargo watches a folder recursively, so an edit to any included file rebuilds.
    println!("cargo::rerun-if-changed=glsl");
    if let Err(error) = build() {
        eprintln!("{error}");
        process::exit(1);
    }
}

fn build() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut paths = Vec::new();
    for folder in ["glsl", "glsl/include", "glsl/materials", "glsl/world"] {
        for entry in fs::read_dir(folder)? {
            paths.push(format!("{folder}/{}", entry?.file_name().display()));
        }
    }
    paths.retain(|path| [".glsl", ".comp", ".vert", ".frag"].iter().any(|ending| path.ends_with(ending)));
    paths.sort();
    let embed =
        |path| format!("({path:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{path}\"))),");
    fs::write(out.join("sources.rs"), format!("&[{}]", paths.iter().map(embed).collect::<String>()))?;

    // Optimising drops the names of fields, which the test of struct layouts needs.
    let mut compilers = vec![
        compile("glsl/shade.comp", "-O0", &out.join("named.spv"))?,
        compile("glsl/edit_tables.comp", "-O0", &out.join("named_edits.spv"))?,
    ];
    for path in paths.iter().filter(|path| !path.ends_with(".glsl")) {
        compilers.push(compile(path, "-O", &out.join(&path["glsl/".len()..]).with_added_extension("spv"))?);
    }
    let statuses = compilers.iter_mut().map(Child::wait).collect::<std::io::Result<Vec<_>>>()?;
    if !statuses.iter().all(|status| status.success()) {
        return Err("a shader does not compile; its file and line are above".into());
    }
    link_glslang()
}

fn compile(shader: &str, optimization: &str, output: &Path) -> Result<Child> {
    let flags = ["--target-env=vulkan1.3", "-Werror", "-Iglsl/include", optimization, shader, "-o"];
    let started = Command::new("glslc").args(flags).arg(output).spawn();
    Ok(started
        .map_err(|error| format!("cannot run glslc ({error}); install Debian's glslc or the Vulkan SDK"))?)
}

/// Debian 12's `libshaderc.so` holds half of an older glslang, and crashes beside the packaged one.
/// Its static archive holds none, so that is linked first, with all of glslang.
fn link_glslang() -> Result<()> {
    let folder = format!("/usr/lib/{}-linux-gnu", env::var("CARGO_CFG_TARGET_ARCH")?);
    // Only that old glslang has this library.
    let is_needed =
        env::var("CARGO_CFG_TARGET_OS")? == "linux" && Path::new(&folder).join("libOGLCompiler.a").exists();
    if is_needed && env::var_os("CARGO_FEATURE_COMPILER").is_some() {
        let glslang = ["SPIRV", "MachineIndependent", "GenericCodeGen", "OGLCompiler", "OSDependent", "HLSL"];
        for library in ["shaderc_combined"].iter().chain(&glslang).chain(&["SPIRV-Tools-opt", "SPIRV-Tools"])
        {
            println!("cargo::rustc-link-lib={library}");
        }
    }
    Ok(())
}
