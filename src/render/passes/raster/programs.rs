//! The rasteriser's shaders.

use crate::gpu::Program;
use crate::render::shader::program;
use std::sync::Arc;

pub(super) struct Programs {
    pub cull_cells: Arc<Program>,
    pub cull_instances: Arc<Program>,
    pub cull_clusters: Arc<Program>,
    pub cull_blanket: Arc<Program>,
    pub export_caps: Arc<Program>,
    pub into_attachments: Arc<Program>,
    pub merge_words: Arc<Program>,
    pub with_atomics64: Writers,
    pub portable: Writers,
}

/// Those that write words (see `word_writer.glsl`).
pub(super) struct Writers {
    pub raster_clusters: Arc<Program>,
    pub raster_tiles: Arc<Program>,
    pub raster_impostors: Arc<Program>,
    pub hardware: Arc<Program>,
    pub trace_clusters: Arc<Program>,
    pub trace_strips: Arc<Program>,
}

macro_rules! writers {
    ($variant:literal) => {
        Writers {
            raster_clusters: program!("passes/raster/raster_clusters.comp" as $variant),
            raster_tiles: program!("passes/raster/raster_tiles.comp" as $variant),
            raster_impostors: program!("passes/raster/raster_impostors.comp" as $variant),
            hardware: program!("passes/raster/hardware.vert", "passes/raster/hardware.frag" as $variant),
            trace_clusters: program!("passes/blanket/trace_clusters.comp" as $variant),
            trace_strips: program!("passes/blanket/trace_strips.comp" as $variant),
        }
    };
}

impl Default for Programs {
    fn default() -> Self {
        Self {
            cull_cells: program!("passes/raster/cull_cells.comp"),
            cull_instances: program!("passes/raster/cull_instances.comp"),
            cull_clusters: program!("passes/raster/cull_clusters.comp"),
            cull_blanket: program!("passes/raster/cull_blanket.comp"),
            export_caps: program!("passes/export_snow/export_caps.comp"),
            into_attachments: program!("passes/raster/hardware.vert", "passes/raster/attachments.frag"),
            merge_words: program!("passes/visibility/merge_words.comp"),
            with_atomics64: writers!(""),
            portable: writers!(".portable"),
        }
    }
}
