//! The validated devices that tests run on.

use snowcity::{Gpu, GpuOptions, Validation};
use std::sync::Mutex;

/// Set this, and a software driver runs the shader code that GPUs do. `scripts/test` runs a part of the suite both ways.
const GPU_PATHS_VARIABLE: &str = "SNOWCITY_TEST_GPU_PATHS";
/// And this one takes the path of devices without 64-bit integers.
const PORTABLE_VARIABLE: &str = "SNOWCITY_TEST_PORTABLE";

/// Building pipelines takes longer than most tests draw, so a test leaves its device to the next.
static IDLE_DEVICES: Mutex<Vec<Gpu>> = Mutex::new(Vec::new());

/// Runs `test` under the validation layer, and fails on any message.
///
/// No other test uses the device meanwhile, so a message is this one's. The device of a failed test is not used again.
pub fn with_gpu<T>(test: impl FnOnce(&Gpu) -> T) -> T {
    let idle = IDLE_DEVICES.lock().unwrap().pop();
    let gpu = idle.unwrap_or_else(|| open(None));
    let result = test(&gpu);
    gpu.check_validation().unwrap_or_else(|error| panic!("{error}"));
    IDLE_DEVICES.lock().unwrap().push(gpu);
    result
}

/// The same on a new device, for a test that limits or measures its memory. This also checks the teardown.
pub fn with_new_gpu<T>(memory_limit: Option<u64>, test: impl FnOnce(&Gpu) -> T) -> T {
    let gpu = open(memory_limit);
    let result = test(&gpu);
    gpu.close().unwrap_or_else(|error| panic!("{error}"));
    result
}

fn open(memory_limit: Option<u64>) -> Gpu {
    let options = GpuOptions {
        memory_limit,
        no_cache: true,
        validation: Some(Validation::default()),
        gpu_shader_paths: std::env::var_os(GPU_PATHS_VARIABLE).is_some(),
        without_atomics64: std::env::var_os(PORTABLE_VARIABLE).is_some(),
        ..Default::default()
    };
    Gpu::new(&options).expect("a Vulkan device and the validation layer")
}
