//! Runs shaderc's own program, `glslc`.
//!
//! Debian 12's shaderc library needs extra link flags, which a build script can give to its crate but
//! not to itself.

use std::io::{Error, Result};
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// Compiles each of `shaders`, all at once, to its path under `out` with `.spv` added.
pub fn compile_all(shaders: &[&str], out: &Path) -> Result<()> {
    let mut compilers = Vec::new();
    for shader in shaders {
        let output = out.join(format!("{shader}.spv"));
        std::fs::create_dir_all(output.parent().unwrap_or(out))?;
        let mut command = command(shader, out);
        // `-g` keeps the names by which Rust binds resources, and the source for debuggers.
        command.args(["-O", "-g", "-fauto-bind-uniforms"]);
        compilers.push(start(command.arg("-o").arg(output))?);
    }
    let statuses = compilers.iter_mut().map(Child::wait).collect::<Result<Vec<_>>>()?;
    if !statuses.iter().all(|status| status.success()) {
        return Err(Error::other("a shader does not compile; its file and line are above"));
    }
    Ok(())
}

/// The shader with its includes and macros expanded, and without comments.
pub fn preprocess(shader: &str, out: &Path) -> Result<String> {
    let output = start(command(shader, out).arg("-E").stdout(Stdio::piped()))?.wait_with_output()?;
    String::from_utf8(output.stdout).map_err(Error::other)
}

fn command(shader: &str, out: &Path) -> Command {
    let mut command = Command::new("glslc");
    command.args(["--target-env=vulkan1.3", "-Werror", "-Iglsl", "-Iglsl/include", "-I"]).arg(out);
    command.arg(format!("glsl/{shader}"));
    command
}

fn start(command: &mut Command) -> Result<Child> {
    command.spawn().map_err(|error| {
        Error::other(format!("cannot run glslc ({error}); install Debian's glslc or the Vulkan SDK"))
    })
}
