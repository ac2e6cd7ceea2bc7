//! Textures keep within their budget, and the banks hold what the tables say.

use super::storage::Storage;
use super::streamer::BYTES_PER_FRAME;
use crate::gpu::{CommandBuffer, MEBIBYTE, Readback, Uploader};
use crate::render::world::features::Features;
use crate::render::world::materials::Materials;
use crate::render::world::tables::Tables;
use crate::render::world::user_shaders::UserShaders;
use crate::scene::{AlphaMode, Material, Texture};
use crate::textures::{TexelFormat, table_of};
use crate::{Error, Gpu, GpuOptions, Image, Result, Scene, Validation};

const SIDE: u32 = 256;
/// A texture of that side in BC7: a byte for each texel of its nine levels, which have borders of 4 and whole blocks.
const COMPRESSED_BYTES: u64 = 264 * 264 + 136 * 136 + 72 * 72 + 40 * 40 + 24 * 24 + 16 * 16 + 3 * 12 * 12;
const TAIL_SIDE: u32 = 32;

/// The part of a world that holds materials.
struct Fixture {
    scene: Scene,
    materials: Materials,
    tables: Tables,
    commands: CommandBuffer,
}

fn with_budget(budget: u64, test: impl FnOnce(&mut Fixture, &Gpu)) {
    let gpu =
        Gpu::new(&GpuOptions { validation: Some(Validation::default()), ..Default::default() }).unwrap();
    let mut commands = CommandBuffer::new(&gpu).unwrap();
    let mut materials = Materials::new(&mut Uploader::Immediate(&mut commands)).unwrap();
    materials.set_texture_budget(budget);
    let tables = Tables::new(&gpu).unwrap();
    test(&mut Fixture { scene: Scene::default(), materials, tables, commands }, &gpu);
    gpu.close().unwrap();
}

impl Fixture {
    /// A material with a texture of its own, which `use_as` puts in its slot.
    fn add(&mut self, side: u32, use_as: fn(&mut Material) -> &mut Option<Texture>) {
        let index = self.scene.materials.len();
        let shade = (37 * index) as u8;
        let image = Image::from_fn(side, side, |x, y| [shade, (x / 8) as u8, (y / 8) as u8, 255].into());
        let mut material = Material::default();
        *use_as(&mut material) = Some(Texture { image: index as u32, ..Default::default() });
        self.scene.images.push(image.into());
        self.scene.materials.push(material);
        self.materials.note_added(index);
    }

    fn add_colors(&mut self, count: usize) {
        (0..count).for_each(|_| self.add(SIDE, |material| &mut material.base_color_texture));
    }

    fn update(&mut self) -> Result<()> {
        let uploader = &mut Uploader::Immediate(&mut self.commands);
        self.materials.update(
            &self.scene,
            &UserShaders::default(),
            &mut Features::default(),
            &mut self.tables,
            uploader,
        )?;
        self.tables.flush(uploader)
    }

    fn stream(&mut self, apparent_sizes: &[f32], waits: bool) -> bool {
        let Self { scene, materials, tables, commands } = self;
        let frame = commands.submit(|encoder| {
            materials.stream(scene, apparent_sizes, waits, tables, &mut Uploader::InFrame(encoder))
        });
        frame.unwrap()
    }

    /// Draws frames until the workers have done enough for `is_done`.
    fn stream_until(&mut self, apparent_sizes: &[f32], mut is_done: impl FnMut(&Self) -> bool) {
        const MAX_FRAMES: u32 = 60_000;
        let has_ended = (0..MAX_FRAMES).any(|_| {
            self.stream(apparent_sizes, false);
            std::thread::sleep(std::time::Duration::from_millis(1));
            is_done(self)
        });
        assert!(has_ended, "{:?}", self.sides());
    }

    /// Of each texture's finest level.
    fn sides(&self) -> Vec<u32> {
        let entries = self.materials.textures.entries.values();
        entries.map(|entry| entry.placed.last().map_or(0, |level| level.size.x)).collect()
    }

    fn layout(&self) -> Vec<Vec<u32>> {
        self.materials.textures.entries.values().map(|entry| table_of(&entry.placed)).collect()
    }

    /// Reads the banks back, which must have one page each.
    fn assert_banks_hold_all_levels(&mut self, gpu: &Gpu) {
        let textures = &self.materials.textures;
        let format = textures.atlas.format;
        let (block_side, block_bytes) = if format == TexelFormat::Bc7 { (4, 16) } else { (1, 4) };
        for (image, bank) in textures.banks().zip(0..textures.bank_count()) {
            let readback = Readback::new(gpu, "bank", image.description().layer_bytes().unwrap()).unwrap();
            self.commands.submit(|encoder| encoder.read_image(&image, &readback)).unwrap();
            self.commands.wait().unwrap();
            let page = readback.read(<[u8]>::to_vec).unwrap();
            let bytes_across = |texels: u32| (texels / block_side * block_bytes) as usize;
            for entry in textures.entries.values() {
                let texels = entry.source.texels(0..entry.placed.len(), format);
                let tiles = entry.placed.iter().zip(&texels).flat_map(|(level, texels)| level.tiles(texels));
                for tile in tiles.filter(|tile| tile.bank == bank) {
                    let rows = page.chunks(bytes_across(image.description().size[0]));
                    let rows = rows.skip((tile.origin[1] / block_side) as usize);
                    let mut pairs = rows.zip(tile.bytes.chunks(bytes_across(tile.size[0])));
                    assert_eq!(tile.page, 0);
                    assert!(pairs.all(|(row, right)| row[bytes_across(tile.origin[0])..].starts_with(right)));
                }
            }
        }
    }
}

/// A camera that stands by one of a row of materials.
fn seen_from(place: usize, count: usize) -> Vec<f32> {
    (0..count).map(|material| 1000.0 / (1 + material.abs_diff(place)).pow(2) as f32).collect()
}

#[test]
fn textures_are_stored_in_the_best_way_that_fits() {
    let mut exact_bytes = 0;
    with_budget(u64::MAX, |fixture, _| {
        fixture.add_colors(8);
        exact_bytes = fixture.materials.texture_bytes(&fixture.scene);
    });
    assert!(exact_bytes >= 8 * 4 * COMPRESSED_BYTES);
    let cases = [
        (exact_bytes, Storage::Exact),
        (exact_bytes - 1, Storage::Compressed),
        (7 * COMPRESSED_BYTES, Storage::Streamed),
    ];
    for (budget, storage) in cases {
        with_budget(budget, |fixture, gpu| {
            fixture.add_colors(8);
            fixture.update().unwrap();
            assert_eq!(fixture.materials.textures.storage, storage);
            assert!(fixture.materials.textures.bytes() <= budget);
            assert_eq!(fixture.sides(), [if storage == Storage::Streamed { TAIL_SIDE } else { SIDE }; 8]);
            fixture.assert_banks_hold_all_levels(gpu);
        });
    }
}

#[test]
fn textures_that_come_one_by_one_never_pass_the_budget() {
    const BUDGET: u64 = 4 * MEBIBYTE + MEBIBYTE / 2;
    with_budget(BUDGET, |fixture, gpu| {
        for count in 1..=60 {
            // The first data come when colours have the whole atlas.
            if count < 55 {
                fixture.add_colors(1)
            } else {
                fixture.add(SIDE, |material| &mut material.normal_texture)
            }
            fixture.update().unwrap();
            fixture.stream(&seen_from(count, count), count % 10 == 0);
            assert!(fixture.materials.textures.bytes() <= BUDGET);
            assert!(fixture.sides().iter().all(|&side| side >= TAIL_SIDE));
        }
        assert!(fixture.materials.streams_textures());
        assert_eq!(fixture.sides().last(), Some(&SIDE));
        fixture.assert_banks_hold_all_levels(gpu);
    });
}

#[test]
fn a_still_gets_detail_by_apparent_size_whatever_came_before() {
    const COUNT: usize = 24;
    let layout_after = |earlier_places: &[usize]| {
        let mut layout = Vec::new();
        with_budget(8 * COMPRESSED_BYTES, |fixture, gpu| {
            fixture.add_colors(COUNT);
            fixture.update().unwrap();
            for &place in earlier_places {
                fixture.stream(&seen_from(place, COUNT), true);
                fixture
                    .stream_until(&seen_from(place + 5, COUNT), |fixture| fixture.sides()[place + 5] == SIDE);
            }
            fixture.stream(&seen_from(0, COUNT), true);
            let sides = fixture.sides();
            assert!(sides.is_sorted_by(|near, far| near >= far), "{sides:?}");
            assert!(sides[1] == SIDE && sides[COUNT - 1] < SIDE / 2, "{sides:?}");
            fixture.assert_banks_hold_all_levels(gpu);
            layout = fixture.layout();
        });
        layout
    };
    assert_eq!(layout_after(&[]), layout_after(&[17, 3, 0]));
}

#[test]
fn a_long_flight_keeps_what_is_near_sharp_in_flat_memory() {
    const COUNT: usize = 40;
    const BUDGET: u64 = 12 * COMPRESSED_BYTES;
    with_budget(BUDGET, |fixture, gpu| {
        fixture.add_colors(COUNT);
        fixture.update().unwrap();
        let mut memory = Vec::new();
        for place in (0..3 * COUNT).map(|step| step % COUNT) {
            fixture.stream_until(&seen_from(place, COUNT), |fixture| {
                assert!(fixture.sides().iter().all(|&side| side >= TAIL_SIDE));
                fixture.sides()[place] == SIDE
            });
            memory.push(gpu.memory_bytes());
            let entries = fixture.materials.textures.entries.values();
            let host_bytes: usize = entries.flat_map(|entry| &entry.texels).flatten().map(Vec::len).sum();
            assert!(host_bytes as u64 <= 2 * BUDGET);
        }
        assert!(memory.iter().all(|&bytes| bytes == memory[0]), "{memory:?}");
        fixture.assert_banks_hold_all_levels(gpu);
    });
}

#[test]
fn a_large_level_arrives_over_several_frames() {
    const LARGE: u32 = 2048;
    with_budget(12 * MEBIBYTE, |fixture, gpu| {
        (0..3).for_each(|_| fixture.add(LARGE, |material| &mut material.base_color_texture));
        fixture.update().unwrap();
        let mut frames_arriving = 0;
        fixture.stream_until(&[4000.0, 0.0], |fixture| {
            let first = fixture.materials.textures.entries.values().next().unwrap();
            frames_arriving += usize::from(first.arriving.is_some() && fixture.sides()[0] == LARGE / 2);
            fixture.sides()[0] == LARGE
        });
        assert!(frames_arriving + 1 >= LARGE.pow(2) as usize / BYTES_PER_FRAME);
        fixture.assert_banks_hold_all_levels(gpu);
    });
}

#[test]
fn a_still_learns_that_cut_outs_have_changed() {
    with_budget(3 * COMPRESSED_BYTES, |fixture, _| {
        fixture.add_colors(6);
        fixture.scene.materials[0].alpha = AlphaMode::Mask(0.5);
        fixture.update().unwrap();
        assert!(fixture.stream(&[1000.0], true));
        assert!(!fixture.stream(&[2000.0], true));
        fixture.stream_until(&[0.0, 900.0, 900.0, 900.0], |fixture| fixture.sides()[0] < SIDE);
        assert!(fixture.stream(&[1000.0], true));
        // No size is a reason to fail.
        fixture.stream(&[f32::NAN, f32::INFINITY, -1.0], true);
        assert_eq!(fixture.sides()[1], SIDE);
    });
}

#[test]
fn only_tails_that_do_not_fit_are_refused_and_the_rest_then_recover() {
    const TAIL_BYTES: u64 = 40 * 40 + 24 * 24 + 16 * 16 + 3 * 12 * 12;
    with_budget(20 * TAIL_BYTES, |fixture, gpu| {
        fixture.add_colors(14);
        fixture.update().unwrap();
        fixture.add_colors(7);
        assert!(matches!(fixture.update(), Err(Error::OutOfMemory)));
        (14..21).for_each(|index| fixture.materials.note_removed(index));
        fixture.update().unwrap();
        assert_eq!(fixture.sides(), [TAIL_SIDE; 14]);
        fixture.assert_banks_hold_all_levels(gpu);
    });
}

#[test]
fn one_small_map_of_data_finds_room_among_many_colours() {
    with_budget(4 * COMPRESSED_BYTES, |fixture, _| {
        fixture.add_colors(30);
        fixture.add(27, |material| &mut material.normal_texture);
        fixture.update().unwrap();
        assert_eq!(fixture.sides()[30], 27);
    });
}
