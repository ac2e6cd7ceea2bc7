//! What the safe layer refuses. The validation layer would report anything that got through.

use super::reflection::Module;
use super::*;
use crate::{Error, Result, glsl};
use ash::vk::{self, Format};
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

/// It has a storage buffer `words`, and one word of push constants.
const CLEAR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/passes/visibility/clear_words.comp.spv"));

fn with_encoder(test: impl FnOnce(&Gpu, &mut Encoder) -> Result<()>) {
    let options = GpuOptions { validation: Some(Validation::default()), ..Default::default() };
    let gpu = Gpu::new(&options).expect("a Vulkan device and the validation layer");
    CommandBuffer::new(&gpu).unwrap().submit(|encoder| test(&gpu, encoder)).unwrap();
    gpu.close().unwrap();
}

fn empty_shared_sets(gpu: &Gpu) -> Result<Vec<Arc<DescriptorSet>>> {
    (0..glsl::PASS_SET).map(|_| DescriptorSet::new(&SetLayout::shared(gpu, [])?, Vec::new())).collect()
}

#[track_caller]
fn assert_refused<T>(result: Result<T>) {
    let error = result.err();
    assert!(matches!(&error, Some(Error::Device(text)) if text.starts_with("refused")), "{error:?}");
}

#[test]
fn copies_stay_inside_their_buffers() {
    with_encoder(|gpu, encoder| {
        let small = Buffer::<u32>::new(gpu, "small", 4)?;
        let large = Buffer::<u32>::new(gpu, "large", 8)?;
        assert_refused(small.slice(0..5));
        assert_refused(encoder.copy_buffer(&large.whole(), &small.whole()));
        assert_refused(encoder.copy_buffer(&large.slice(0..4)?, &large.slice(2..6)?));
        assert_refused(encoder.update_buffer(&small.whole(), &[0; 20]));
        assert_refused(encoder.zero_buffer(&small.whole().narrow(2..6)?));
        let wrapping = BufferRegion { source_offset: u64::MAX, target_offset: 0, bytes: 4 };
        assert_refused(encoder.copy_regions(&small.whole(), &large.whole(), &[wrapping]));
        encoder.copy_buffer(&small.whole(), &large.whole())
    });
}

#[test]
fn images_are_checked_for_size_and_format() {
    with_encoder(|gpu, encoder| {
        let mut create =
            |format, size| encoder.create_image("image", ImageDescription::storage(format, size));
        assert_refused(create(Format::R32_UINT, [0, 1]));
        assert_refused(create(Format::R32_UINT, [u32::MAX, 1]));
        assert_refused(create(Format::BC1_RGB_UNORM_BLOCK, [4, 4]));
        let image = create(Format::R32G32B32A32_SFLOAT, [2, 2])?;

        let whole = ImageRegion::first_layer(&image);
        let enough = encoder.stage(&[&[0; 64]])?;
        assert_refused(encoder.write_image(&enough.narrow(0..16)?, &image, &[whole]));
        assert_refused(encoder.write_image(&enough, &image, &[ImageRegion { origin: [1, 0], ..whole }]));
        assert_refused(encoder.write_image(&enough, &image, &[ImageRegion { layer: 1, ..whole }]));
        assert_refused(encoder.read_image(&image, &*Readback::new(gpu, "too small", 16)?));

        let compressed =
            ImageDescription::storage(Format::BC7_UNORM_BLOCK, [8, 8]).with_usage(ImageUsage::Texture);
        let compressed = encoder.create_image("compressed", compressed)?;
        assert_refused(encoder.write_image(&enough, &compressed, &[whole]));
        assert_refused(encoder.zero_image(&compressed));
        encoder.write_image(&enough, &compressed, &[ImageRegion::first_layer(&compressed)])?;

        let set_of = |format, is_array| {
            let layout = SetLayout::shared(gpu, [(0, SlotKind::StorageImage { format, is_array })])?;
            DescriptorSet::new(&layout, vec![Resource::from(&image)])
        };
        assert_refused(set_of(Format::R8G8B8A8_UNORM, false));
        assert_refused(set_of(Format::R32G32B32A32_SFLOAT, true));
        set_of(Format::R32G32B32A32_SFLOAT, false).map(drop)
    });
}

#[test]
fn dispatches_are_checked_against_their_shader_and_their_arguments() {
    with_encoder(|gpu, encoder| {
        let shared_sets = empty_shared_sets(gpu)?;
        let pipeline = Program::compute("clear", CLEAR).build(gpu, &shared_sets, &|_| Some(0))?;
        let words = Buffer::<u32>::new(gpu, "words", 8)?;
        let resources = [("words", Some(words.whole().into()))];
        let right = Arguments { shared_sets: &shared_sets, resources: &resources, push_constants: &[0; 4] };
        let one = Work::Groups([1; 3]);

        assert_refused(encoder.run(&pipeline, &Arguments { resources: &[], ..right }, &one));
        assert_refused(encoder.run(&pipeline, &Arguments { push_constants: &[], ..right }, &one));
        assert_refused(encoder.run(&pipeline, &Arguments { shared_sets: &[], ..right }, &one));
        assert_refused(encoder.run(&pipeline, &right, &Work::Groups([1, u32::MAX, 1])));
        assert_refused(encoder.run(&pipeline, &right, &Work::Indirect(words.slice(6..8)?)));
        assert_refused(encoder.run(&pipeline, &right, &Work::Indirect(words.whole().narrow(2..18)?)));
        assert_refused(encoder.run(
            &pipeline,
            &right,
            &Work::Draw { arguments: words.whole(), size: [1, 1], attachments: None },
        ));
        encoder.run(&pipeline, &right, &one)
    });
}

#[test]
fn long_work_is_cut_into_submissions_and_all_of_it_is_done() {
    const WORDS_IN_GROUP: u32 = glsl::CLEAR_THREADS * glsl::CLEAR_WORDS_PER_THREAD;
    const WORDS_IN_ROW: u32 = glsl::GROUPS_IN_ROW * WORDS_IN_GROUP;
    // The first workgroup of each of two rows has words to clear.
    const WORD_COUNT: u32 = WORDS_IN_ROW + 1;
    let options = GpuOptions { validation: Some(Validation::default()), ..Default::default() };
    let gpu = Gpu::new(&options).unwrap();
    let readback = Readback::new(&gpu, "last word", 8).unwrap();
    let record = |encoder: &mut Encoder| {
        let words = Buffer::<u64>::new(&gpu, "words", WORD_COUNT as usize)?;
        let last_word = words.slice(WORDS_IN_ROW as usize..WORD_COUNT as usize)?;
        encoder.update_buffer(&last_word, &[7; 8])?;
        encoder.barrier();
        let shared_sets = empty_shared_sets(&gpu)?;
        let pipeline = Program::compute("clear", CLEAR).build(&gpu, &shared_sets, &|_| Some(0))?;
        let resources = [("words", Some(words.whole().into()))];
        let arguments = Arguments {
            shared_sets: &shared_sets,
            resources: &resources,
            push_constants: &WORD_COUNT.to_ne_bytes(),
        };
        encoder.run(&pipeline, &arguments, &Work::Bands { groups: [1, 2, 1], rows: 1 })?;
        assert_eq!(encoder.submission_count(), 4, "the copy, two bands, and the rest");
        (0..3).try_for_each(|_| encoder.make_room_for(300_000))?;
        assert_eq!(encoder.submission_count(), 5, "two of those fit in one");
        encoder.barrier();
        encoder.read_buffer(&last_word, &readback)
    };
    CommandBuffer::new(&gpu).unwrap().submit(record).unwrap();
    assert_eq!(readback.read(<[u8]>::to_vec), Some(vec![0; 8]));
    drop(readback);
    gpu.close().unwrap();
}

#[test]
fn host_memory_is_out_of_reach_while_the_gpu_writes_it() {
    let gpu = Gpu::new(&GpuOptions::default()).unwrap();
    let readback = Readback::new(&gpu, "read back", 4).unwrap();
    let read = || readback.read(<[u8]>::to_vec);
    let mut commands = CommandBuffer::new(&gpu).unwrap();
    let record = |encoder: &mut Encoder| {
        let source = encoder.stage(&[&[1, 2, 3, 4]])?;
        encoder.read_buffer(&source, &readback)?;
        assert_refused(encoder.read_buffer(&source, &readback));
        Ok(())
    };
    commands.submit(record).unwrap();
    assert_eq!(read(), None);
    commands.wait().unwrap();
    assert_eq!(read(), Some(vec![1, 2, 3, 4]));
}

#[test]
fn a_program_can_tell_a_lost_device_from_a_lack_of_memory() {
    assert!(matches!(vk::Result::ERROR_DEVICE_LOST.into(), Error::DeviceLost));
    assert!(matches!(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY.into(), Error::OutOfMemory));
    let gpu = Gpu::new(&GpuOptions::default()).unwrap();
    assert!(matches!(Buffer::<u32>::new(&gpu, "all", usize::MAX), Err(Error::OutOfMemory)));
}

#[test]
fn nothing_is_allocated_past_the_limit() {
    const LIMIT: u64 = 21 << 20;
    let gpu = Gpu::new(&GpuOptions { memory_limit: Some(LIMIT), ..Default::default() }).unwrap();
    assert_eq!(gpu.memory_budget(), LIMIT);
    // One size shares blocks, and the other does not.
    for bytes in [1 << 20, 3 << 20] {
        let allocate = || Buffer::<u8>::new(&gpu, "ballast", bytes);
        let buffers: Vec<_> = std::iter::from_fn(|| allocate().ok()).take(100).collect();
        assert!(gpu.memory_bytes() <= LIMIT && gpu.memory_bytes() + bytes as u64 > LIMIT);
        let error = allocate().err().unwrap().to_string();
        assert!(error.contains("--gpu-memory 21") && error.contains("ballast"), "{error}");
        drop(buffers);
        assert!(allocate().is_ok());
    }
}

#[test]
fn the_world_gets_a_part_of_the_budget() {
    let world_budget = |memory_limit| {
        let gpu = Gpu::new(&GpuOptions { memory_limit, ..Default::default() }).unwrap();
        assert!(gpu.world_budget() < gpu.memory_budget());
        gpu.world_budget() >> 20
    };
    assert!(world_budget(None) > 0);
    assert!(world_budget(Some(1024 << 20)) >= 400);
    assert!(world_budget(Some(2048 << 20)) >= 1280);
}

/// The build script lays out Rust's structs by its own reading of the rules. The compiler's is the truth.
#[test]
fn shared_structs_lie_where_the_compiled_shaders_expect_them() {
    const SHADERS: &[&str] = include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
    let mut checked = HashSet::new();
    for shader in SHADERS {
        let bytes = std::fs::read(Path::new(env!("OUT_DIR")).join(format!("{shader}.spv"))).unwrap();
        let module = Module::parse(&bytemuck::pod_collect_to_vec(&bytes)).unwrap();
        for (member, &offset) in &module.member_offsets {
            let struct_name = module.names.get(&member.0).map(String::as_str);
            let Some(layout) = glsl::LAYOUTS.iter().find(|layout| Some(layout.name) == struct_name) else {
                continue;
            };
            let field = (module.member_names[member].as_str(), offset as usize);
            assert!(
                layout.offsets.contains(&field) && field.1 < layout.bytes,
                "{} in {shader}: {field:?}",
                layout.name
            );
            checked.insert(layout.name);
        }
    }
    assert!(
        ["SnowBlock", "FrameBlock", "View", "Cascade", "QueueHead"].iter().all(|name| checked.contains(name)),
        "{checked:?}"
    );
}
