//! Runs shaderc's own program, `glslc`.
//!
//! Debian 12's shaderc library needs extra link flags, which a build script can give to its crate but
//! not to itself.

use std::io::{Error, Result};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// One compilation of a shader, whose path is below `glsl/`.
pub struct Module<'a> {
    pub shader: &'a str,
    /// It is compiled with `PORTABLE` defined.
    pub is_portable: bool,
}

impl Module<'_> {
    pub fn path_in(&self, out: &Path) -> PathBuf {
        let ending = if self.is_portable { "portable.spv" } else { "spv" };
        out.join(format!("{}.{ending}", self.shader))
    }
}

/// Compiles them all at once.
pub fn compile_all(modules: &[Module], out: &Path) -> Result<()> {
    let mut compilers = Vec::new();
    for module in modules {
        let output = module.path_in(out);
        std::fs::create_dir_all(output.parent().unwrap_or(out))?;
        let mut command = command(module.shader, out);
        command.args(module.is_portable.then_some("-DPORTABLE"));
        // Optimising takes most of the time, and what clippy builds never runs.
        command.args((!cfg!(clippy)).then_some("-O"));
        // `-g` keeps the names by which Rust binds resources, and the source for debuggers.
        command.args(["-g", "-fauto-bind-uniforms"]);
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
