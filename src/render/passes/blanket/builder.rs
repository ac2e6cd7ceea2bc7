//! The dispatches that make tiles: capture the scene from above, link its surfaces, and let snow settle on them.

use super::batch::{Batch, SKYLINE_SIDE, TileJob};
use crate::Result;
use crate::glsl::{self, BLANKET_LAYERS, BLANKET_NODES, CAPTURED_WORDS, MAX_VIEWS, REGION_ATLAS_SIDE};
use crate::gpu::{Image, ImageDescription, Program};
use crate::render::frame_info::FrameInfo;
use crate::render::passes::raster::{MapClearer, RasterFrame, Round, Target};
use crate::render::recording::{Bindings, CachedImage, Dispatch, Recorder, thread_per_pixel};
use crate::render::shader::program;
use crate::render::snow::is_melting;
use ash::vk::Format;
use std::ffi::CStr;
use std::sync::Arc;

pub(super) const LABEL: &CStr = c"snow blanket";
const ATLAS_SIDE: usize = REGION_ATLAS_SIDE as usize;
const WORDS_IN_ROW: usize = ATLAS_SIDE * CAPTURED_WORDS as usize;

/// The work space of one view. It holds nothing from one batch to the next.
pub(crate) struct Builder {
    clear_skylines: MapClearer,
    find_layers: Arc<Program>,
    bridge_gaps: Arc<Program>,
    link_nodes: Arc<Program>,
    deposit: Arc<Program>,
    spread_weather: Arc<Program>,
    diffuse: Arc<Program>,
    settle: Arc<Program>,
    images: [CachedImage; 4],
    skylines: CachedImage,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            clear_skylines: MapClearer::default(),
            find_layers: program!("passes/blanket/find_layers.comp"),
            bridge_gaps: program!("passes/blanket/bridge_gaps.comp"),
            link_nodes: program!("passes/blanket/link_nodes.comp"),
            deposit: program!("passes/blanket/deposit.comp"),
            spread_weather: program!("passes/blanket/spread_weather.comp"),
            diffuse: program!("passes/blanket/diffuse.comp"),
            settle: program!("passes/blanket/settle.comp"),
            images: Default::default(),
            skylines: CachedImage::default(),
        }
    }
}

impl Builder {
    /// Makes the first of `jobs`, as many as fit in one batch, and returns how many that was.
    /// `targets` binds the images that the tiles are kept in.
    pub(super) fn make_batch(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        raster: &mut RasterFrame,
        jobs: &[TileJob],
        targets: &Bindings,
    ) -> Result<usize> {
        let batch = Batch::pack(frame, jobs);
        let skylines = is_melting(&frame.snow)
            .then(|| self.draw_skylines(frame, recorder, raster, &batch))
            .transpose()?;
        let word_count = ATLAS_SIDE * WORDS_IN_ROW;
        let node_count = ATLAS_SIDE.pow(2) * BLANKET_LAYERS as usize;
        let captured =
            recorder.scratch.words.get::<u64>(frame.gpu(), "surfaces under the snow", word_count)?;
        let crossings =
            recorder.scratch.lists.get::<[u32; 4]>(frame.gpu(), "edges of the snow", node_count)?;
        let [found, bridged, linked, spare] = self.work_images(recorder)?;
        let bindings = Bindings::default()
            .with("batch", recorder.uniform(&batch.block)?)
            .with("cascade_views", recorder.uniform(&batch.views)?)
            .with("captured_words", captured.clone())
            .with_quads(frame.gpu(), ["captured_quads", "captured_texels"], Some(captured.clone()))
            .with("crossing_words", crossings.clone())
            .with("cleared_crossings", crossings.clone())
            .with_quads(frame.gpu(), ["crossing_quads", "crossing_texels"], Some(crossings))
            .with("supports", &found)
            .with("linked_nodes", &linked)
            .with_optional("skyline_maps", skylines.as_ref());
        let round =
            |target| Round::of_maps(target, batch.count, batch.side, bindings.clone()).labelled(LABEL);
        let dispatch = |program, images: &[(&'static str, &Arc<Image>)]| {
            let with_images =
                images.iter().fold(bindings.clone(), |all, &(name, image)| all.with(name, image));
            Dispatch::new(LABEL, program, with_images.and(targets))
        };
        let regions = thread_per_pixel([batch.side; 2], batch.count);

        let used_bytes = batch.rows as usize * WORDS_IN_ROW * size_of::<u64>();
        let used = captured.narrow(0..used_bytes as u64)?;
        recorder.copy(LABEL, move |encoder| encoder.zero_buffer(&used));
        raster.draw(frame, recorder, &round(Target::BlanketLayers))?;
        recorder.run(dispatch(&self.find_layers, &[("found_supports", &found)]), regions.clone());
        raster.draw(frame, recorder, &round(Target::BlanketBorders))?;

        // Once gaps are bridged, the layers as they were found make room. That image and the spare one take turns.
        let turns = [&found, &spare];
        let spread = |axis: usize| {
            let images = [("deposits", turns[axis]), ("made_nodes", turns[1 - axis])];
            dispatch(&self.spread_weather, &images).specialize("AXIS", axis as u32)
        };
        let diffuse = |step_index: u32| {
            let turn = step_index as usize % 2;
            dispatch(&self.diffuse, &[("piles", turns[turn]), ("made_piles", turns[1 - turn])])
                .push(&glsl::DiffusionConstants { step_index, ..Default::default() })
        };
        let steps = [
            dispatch(&self.bridge_gaps, &[("bridged_supports", &bridged)]),
            dispatch(&self.link_nodes, &[("supports", &bridged), ("made_links", &linked)]),
            dispatch(&self.deposit, &[("supports", &bridged), ("made_deposits", turns[0])]),
            spread(0),
            spread(1),
        ];
        for step in steps.into_iter().chain((0..batch.diffusion_steps).map(diffuse)) {
            recorder.run(step, regions.clone());
        }
        let tiles = thread_per_pixel([BLANKET_NODES as u32; 2], batch.count);
        recorder.run(dispatch(&self.settle, &[("supports", &bridged), ("piles", turns[0])]), tiles);
        Ok(batch.count as usize)
    }

    fn work_images(&mut self, recorder: &mut Recorder) -> Result<[Arc<Image>; 4]> {
        let description = ImageDescription::storage(Format::R32G32B32A32_UINT, [ATLAS_SIDE as u32; 2])
            .with_layers(BLANKET_LAYERS);
        let [a, b, c, d] =
            self.images.each_mut().map(|image| image.get(recorder.encoder, "snow's work space", description));
        Ok([a?, b?, c?, d?])
    }

    /// The heights around each region, which shade it from the melting sun.
    fn draw_skylines(
        &mut self,
        frame: &FrameInfo,
        recorder: &mut Recorder,
        raster: &mut RasterFrame,
        batch: &Batch,
    ) -> Result<Arc<Image>> {
        let description =
            ImageDescription::storage(Format::R32_UINT, [SKYLINE_SIDE; 2]).with_layers(MAX_VIEWS);
        let image = self.skylines.get(recorder.encoder, "skyline maps", description)?;
        let bindings = Bindings::default()
            .with("depth_map", &image)
            .with("cascade_views", recorder.uniform(&batch.skyline_views)?);
        let round = Round::of_maps(Target::ShelterMap, batch.count, SKYLINE_SIDE, bindings).labelled(LABEL);
        self.clear_skylines.record(recorder, &round);
        raster.draw(frame, recorder, &round)?;
        Ok(image)
    }
}
