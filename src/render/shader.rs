//! Embeds the shaders that `build.rs` compiled. Paths are below `glsl/`.

macro_rules! spirv {
    ($path:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $path, ".spv"))
    };
}

/// The program of a compute shader, or of a vertex and a fragment shader.
macro_rules! program {
    ($compute:literal) => {
        $crate::gpu::Program::compute($compute, $crate::render::shader::spirv!($compute))
    };
    ($vertex:literal, $fragment:literal) => {
        $crate::gpu::Program::graphics(
            $vertex,
            $crate::render::shader::spirv!($vertex),
            $crate::render::shader::spirv!($fragment),
        )
    };
}

pub(super) use {program, spirv};
