//! Links the shaderc library, which compiles users' materials at run time.

use std::env;
use std::error::Error;
use std::path::Path;

const STATIC_LIBRARIES: [&str; 9] = [
    "shaderc_combined",
    "SPIRV",
    "MachineIndependent",
    "GenericCodeGen",
    "OGLCompiler",
    "OSDependent",
    "HLSL",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

/// Debian 12's `libshaderc.so` holds half of an older glslang, and crashes beside the packaged one.
/// Its static archive holds none, so that is linked first, with all of glslang.
pub fn link_glslang() -> Result<(), Box<dyn Error>> {
    let folder = format!("/usr/lib/{}-linux-gnu", env::var("CARGO_CFG_TARGET_ARCH")?);
    // Only that old glslang has this library.
    let has_old_glslang = Path::new(&folder).join("libOGLCompiler.a").exists();
    let is_linux = env::var("CARGO_CFG_TARGET_OS")? == "linux";
    if is_linux && has_old_glslang && env::var_os("CARGO_FEATURE_COMPILER").is_some() {
        for library in STATIC_LIBRARIES {
            println!("cargo::rustc-link-lib={library}");
        }
    }
    Ok(())
}
