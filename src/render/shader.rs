//! Embeds the shaders that `build.rs` compiled. Paths are below `glsl/`.

macro_rules! spirv {
    ($path:literal $(, $variant:literal)?) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $path, $($variant,)? ".spv"))
    };
}

/// The program of a compute shader, or of a vertex and a fragment shader. `as ".portable"` takes the last shader's
/// variant for devices without 64-bit atomics.
macro_rules! program {
    ($compute:literal $(as $variant:literal)?) => {
        $crate::gpu::Program::compute(
            concat!($compute $(, $variant)?),
            $crate::render::shader::spirv!($compute $(, $variant)?),
        )
    };
    ($vertex:literal, $fragment:literal $(as $variant:literal)?) => {
        $crate::gpu::Program::graphics(
            concat!($vertex, " ", $fragment $(, $variant)?),
            $crate::render::shader::spirv!($vertex),
            $crate::render::shader::spirv!($fragment $(, $variant)?),
        )
    };
}

pub(super) use {program, spirv};
