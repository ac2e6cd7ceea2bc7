use super::*;
use crate::Error;
use crate::gpu::{Arguments, Buffer, CommandBuffer, Encoder, GpuOptions, Readback, Validation, Work};
use shaderc::{CompileOptions, Compiler, EnvVersion, OptimizationLevel, ShaderKind, TargetEnv};

/// Constants decide each way of leaving a block here, so dead code takes merge blocks and the ends of loops with it.
const BRANCHES: &str = "#version 460
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint MODE = 0;
layout(constant_id = 2) const bool STOPS = false;
layout(binding = 0) buffer Words { uint words[]; };

uint scaled(uint value) {
    if (STOPS && value > 2) return value * 2;
    if (MODE == 1) return value * 3; else return value * 5;
}

void main() {
    uint sum = gl_WorkGroupSize.x * 2;
    bool is_first = true;
    for (uint step = 0; step < words[0]; step++) {
        sum += is_first ? 100 : scaled(step + words[0]);
        is_first = false;
        if (STOPS) break;
        if (MODE == 2 && step == 1) continue;
        sum++;
    }
    switch (MODE) {
        case 0: sum += 1000;
        case 1: if (STOPS) break; sum += 2000; break;
        default: if (STOPS) { words[0] = sum; return; }
    }
    words[0] = scaled(sum);
}";
const STEPS: u32 = 3;

/// What `BRANCHES` computes.
fn expected(mode: u32, stops: bool) -> u32 {
    let factor = if mode == 1 { 3 } else { 5 };
    let later_steps = (4 + 5) * factor + if mode == 2 { 2 } else { 3 };
    match (mode, stops) {
        (0, true) => 1102 * 2,
        (1, true) => 102 * 2,
        (_, true) => 102,
        (0, false) => (3102 + later_steps) * factor,
        (1, false) => (2102 + later_steps) * factor,
        (_, false) => (102 + later_steps) * factor,
    }
}

fn compile(level: OptimizationLevel) -> Vec<u32> {
    let mut options = CompileOptions::new().unwrap();
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
    options.set_generate_debug_info();
    options.set_optimization_level(level);
    let compiler = Compiler::new().unwrap();
    let compiled =
        compiler.compile_into_spirv(BRANCHES, ShaderKind::Compute, "branches", "main", Some(&options));
    compiled.unwrap().as_binary().to_vec()
}

fn validated_gpu() -> Gpu {
    let options = GpuOptions { validation: Some(Validation::default()), ..Default::default() };
    Gpu::new(&options).expect("a Vulkan device and the validation layer")
}

fn build(gpu: &Gpu, program: &Program, mode: u32, stops: bool) -> Arc<Pipeline> {
    let constants = |name: &str| match name {
        "MODE" => Some(mode),
        "STOPS" => Some(stops.into()),
        _ => Some(1),
    };
    program.build(gpu, &[], &constants).unwrap()
}

/// Runs `BRANCHES`, and returns its word.
fn run(gpu: &Gpu, pipeline: &Arc<Pipeline>) -> u32 {
    let readback = Readback::new(gpu, "word", 4).unwrap();
    let record = |encoder: &mut Encoder| {
        let words = Buffer::<u32>::new(gpu, "words", 1)?;
        encoder.update_buffer(&words.slice(0..1)?, &STEPS.to_ne_bytes())?;
        encoder.barrier();
        let resources = [("words", Some(words.whole().into()))];
        let arguments = Arguments { shared_sets: &[], resources: &resources, push_constants: &[] };
        encoder.run(pipeline, &arguments, &Work::Groups([1; 3]))?;
        encoder.barrier();
        encoder.read_buffer(&words.slice(0..1)?, &readback)
    };
    CommandBuffer::new(gpu).unwrap().submit(record).unwrap();
    readback.read(bytemuck::pod_read_unaligned).unwrap()
}

#[test]
fn every_variant_is_valid_and_computes_what_its_source_says() {
    let gpu = validated_gpu();
    for level in [OptimizationLevel::Zero, OptimizationLevel::Performance] {
        let program = Program::of_user("branches", compile(level), "");
        for (mode, stops) in (0..4).flat_map(|mode| [(mode, false), (mode, true)]) {
            let pipeline = build(&gpu, &program, mode, stops);
            gpu.check_validation().unwrap();
            assert_eq!(run(&gpu, &pipeline), expected(mode, stops), "mode {mode}, {stops}, {level:?}");
        }
    }
    gpu.close().unwrap();
}

#[test]
fn a_device_keeps_built_in_pipelines_until_it_closes_and_none_of_a_user() {
    let gpu = validated_gpu();
    let spirv = compile(OptimizationLevel::Zero);
    let built_in = || build(&gpu, &Program::compute("branches", bytemuck::cast_slice(&spirv)), 0, false);
    let first = Arc::downgrade(&built_in());
    assert!(Arc::ptr_eq(&first.upgrade().unwrap(), &built_in()));

    let of_user = Arc::downgrade(&build(&gpu, &Program::of_user("branches", spirv.clone(), ""), 0, false));
    assert!(of_user.upgrade().is_none());

    SetLayout::shared(&gpu, []).unwrap();
    let device = Arc::downgrade(&gpu.0);
    gpu.close().unwrap();
    assert!(device.upgrade().is_none());
}

#[test]
fn a_missing_barrier_fails_the_next_check_and_no_later_one() {
    let gpu = validated_gpu();
    let write_twice = |encoder: &mut Encoder| {
        let words = Buffer::<u32>::new(&gpu, "words", 1)?;
        (0..2).try_for_each(|_| encoder.update_buffer(&words.whole(), &[0; 4]))
    };
    CommandBuffer::new(&gpu).unwrap().submit(write_twice).unwrap();
    assert!(matches!(gpu.check_validation(), Err(Error::Validation(_))));
    gpu.close().unwrap();
}
