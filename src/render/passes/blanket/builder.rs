//! The dispatches that make tiles: capture the scene from above, link its surfaces, and let snow settle on them.

use super::batch::{Batch, Job, SKYLINE_SIDE};
use crate::Result;
use crate::glsl::{self, BLANKET_LAYERS, BLANKET_NODES, CAPTURED_WORDS, MAX_VIEWS, REGION_ATLAS_SIDE};
use crate::gpu::{Image, ImageDescription, Program};
use crate::render::frame_info::FrameInfo;
use crate::render::passes::raster::{MapClearer, RasterFrame, Round, Target};
use crate::render::recording::{Bindings, CachedBuffer, CachedImage, Dispatch, Recorder, thread_per_pixel};
use crate::render::shader::program;
use crate::render::snow::is_melting;
use ash::vk::Format;
use std::ffi::CStr;
use std::sync::Arc;

pub(super) const LABEL: &CStr = c"snow blanket";
const ATLAS_SIDE: usize = REGION_ATLAS_SIDE as usize;

/// The work space of one view. It holds nothing from one batch to the next.
pub(crate) struct Builder {
    clear_skylines: MapClearer,
    find_layers: Arc<Program>,
    bridge_gaps: Arc<Program>,
    link_nodes: Arc<Program>,
    deposit: Arc<Program>,
    smooth: Arc<Program>,
    settle: Arc<Program>,
    captured: CachedBuffer<u64>,
    crossings: CachedBuffer<[u32; 4]>,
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
            smooth: program!("passes/blanket/smooth.comp"),
            settle: program!("passes/blanket/settle.comp"),
            captured: CachedBuffer::default(),
            crossings: CachedBuffer::default(),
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
        jobs: &[Job],
        targets: &Bindings,
    ) -> Result<usize> {
        let batch = Batch::pack(frame, jobs);
        let skylines = is_melting(&frame.snow)
            .then(|| self.draw_skylines(frame, recorder, raster, &batch))
            .transpose()?;
        let captured =
            self.captured.get(frame.gpu(), "captured", ATLAS_SIDE.pow(2) * CAPTURED_WORDS as usize)?;
        let crossings =
            self.crossings.get(frame.gpu(), "crossings", ATLAS_SIDE.pow(2) * BLANKET_LAYERS as usize)?;
        let [found, bridged, linked, smoothed] = self.work_images(recorder)?;
        // Once gaps are bridged, the layers as they were found make room.
        let deposited = &found;
        let bindings = Bindings::default()
            .with("batch", recorder.uniform(&batch.block)?)
            .with("cascade_views", recorder.uniform(&batch.views)?)
            .with("captured_words", captured.whole())
            .with("captured_texels", captured.whole())
            .with("crossing_words", crossings.whole())
            .with("crossing_quads", crossings.whole())
            .with("crossing_texels", crossings.whole())
            .with("supports", &found)
            .with("linked_nodes", &linked)
            .with_optional("skyline_maps", skylines.as_ref());
        let round =
            |target| Round::of_maps(target, batch.count, batch.side, bindings.clone()).labelled(LABEL);
        let run = |recorder: &mut Recorder, program, size, own: Bindings| {
            let dispatch = Dispatch::new(LABEL, program, bindings.clone().and(&own));
            recorder.run(dispatch, thread_per_pixel(frame.gpu(), size, batch.count));
        };
        let with = |name, image: &Arc<Image>| Bindings::default().with(name, image);
        let on_bridged = |name, image| with(name, image).with("supports", &bridged);
        let region = [batch.side; 2];
        let tile = BLANKET_NODES as u32;

        let used = captured.slice(0..batch.rows as usize * ATLAS_SIDE * CAPTURED_WORDS as usize)?;
        recorder.copy(LABEL, move |encoder| encoder.zero_buffer(&used));
        raster.draw(frame, recorder, &round(Target::BlanketLayers))?;
        run(recorder, &self.find_layers, region, with("found_supports", &found));
        raster.draw(frame, recorder, &round(Target::BlanketBorders))?;
        run(recorder, &self.bridge_gaps, region, with("bridged_supports", &bridged));
        run(recorder, &self.link_nodes, region, on_bridged("made_links", &linked));
        run(recorder, &self.deposit, region, on_bridged("made_deposits", deposited));
        let passes = [(deposited, &smoothed), (&smoothed, deposited), (deposited, &smoothed)];
        for (pass, (from, to)) in (0..).zip(passes) {
            let own = with("deposits", from).with("made_deposits", to);
            let constants = glsl::SmoothConstants { pass, ..Default::default() };
            let dispatch = Dispatch::new(LABEL, &self.smooth, bindings.clone().and(&own)).push(&constants);
            recorder.run(dispatch, thread_per_pixel(frame.gpu(), region, batch.count));
        }
        run(recorder, &self.settle, [tile; 2], on_bridged("deposits", &smoothed).and(targets));
        Ok(batch.count as usize)
    }

    fn work_images(&mut self, recorder: &mut Recorder) -> Result<[Arc<Image>; 4]> {
        let description = ImageDescription::storage(Format::R32G32B32A32_UINT, [ATLAS_SIDE as u32; 2])
            .with_layers(BLANKET_LAYERS);
        let [a, b, c, d] =
            self.images.each_mut().map(|image| image.get(recorder.encoder, "blanket work", description));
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
