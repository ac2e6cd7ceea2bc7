//! One module for each pass. It owns the pass's images and pipelines, and says what each dispatch reads
//! and writes. Its shaders are in the folder of the same name under `glsl/passes`.

mod allowance;
pub(super) mod anti_alias;
pub(super) mod blanket;
pub(super) mod blended;
pub(super) mod bloom;
pub(super) mod depth_maps;
pub(super) mod export_depth;
pub(super) mod export_snow;
pub(super) mod flakes;
pub(super) mod pick;
pub(super) mod probes;
pub(super) mod query_snow;
pub(super) mod raster;
mod reflections;
pub(super) mod shade;
pub(super) mod snow_body;
pub(super) mod tone_map;
pub(super) mod visibility;
