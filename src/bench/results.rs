//! The result file. Fields beyond the first version's are optional, so that old files stay readable.

use super::motion::Stress;
use super::names::distinct;
use super::stat::Stat;
use crate::output::{FileKind, printable};
use crate::settings::{SETTINGS, Setting};
use crate::{DeviceKind, Error, Gpu, RenderOptions, Renderer, Result, Settings, SnowModel};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::ops::RangeInclusive;
use std::path::Path;

/// The version of the result format.
pub const FORMAT: u32 = 1;

/// What [`Results::write`] writes.
pub const RESULT_FILE: FileKind = FileKind::new("a benchmark result", is_result);

const MEBIBYTE: f64 = (1 << 20) as f64;

/// The [`Run::pass_share`] of passes that account for their frames.
const FULL_PASS_SHARE: RangeInclusive<f64> = 0.9..=1.02;

/// What `snowcity bench --json` writes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// [`FORMAT`].
    pub format: u32,
    /// snowcity's version.
    pub version: Option<String>,
    /// The device's name.
    pub device: String,
    /// The driver's name and version.
    pub driver: String,
    /// Whether the validation layer was on.
    pub validation: Option<bool>,
    /// The scene's file, as it was given; `None` for the built-in city.
    pub scene: Option<String>,
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// Placed meshes.
    pub instances: u64,
    /// Triangles at full detail, every instance counted, without snow.
    pub triangles: u64,
    /// Seconds from the start of the process to the first finished frame.
    pub load_s: f64,
    /// The process's peak resident memory in MiB, on Unix.
    pub peak_rss_mb: Option<f64>,
    /// Memory allocated through Vulkan, in MiB.
    pub gpu_memory_mb: f64,
    /// The render options, with the rasteriser that was chosen.
    #[serde(default)]
    pub options: Map<String, Value>,
    /// Every snow and light setting, by its key.
    #[serde(default)]
    pub settings: Map<String, Value>,
    /// What changed in each frame.
    pub stress: Option<Stress>,
    /// What colours the figures.
    #[serde(default)]
    pub notes: Vec<String>,
    /// One for each camera, and in a sweep for each city and snow model.
    pub runs: Vec<Run>,
}

/// What tells a run from the others of its result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Case {
    /// The camera's name.
    pub camera: String,
    /// The city's size, in a sweep over sizes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub buildings: Option<u64>,
    /// The snow model, in a sweep over models.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snow: Option<String>,
}

/// The timed frames of one case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// What was drawn.
    #[serde(flatten)]
    pub case: Case,
    /// How many frames were timed.
    pub frames: u32,
    /// How many were drawn before them.
    #[serde(default)]
    pub warmup: u32,
    /// Wall clock between finished frames.
    pub frame_ms: Stat,
    /// [`Stat::noise`] of `frame_ms`.
    #[serde(default)]
    pub noise_ms: f64,
    /// Recording and submitting.
    pub cpu_ms: Stat,
    /// Posing the camera, changing settings and moving instances before each frame.
    pub update_ms: Option<Stat>,
    /// First to last timestamp of a frame; `None` on a queue without timestamps.
    pub gpu_ms: Option<Stat>,
    /// Frames that are left out of the GPU's times because a timestamp was missing.
    #[serde(default)]
    pub dropped_gpu_samples: u32,
    /// The time of all passes on the GPU's clock, over the time of the same frames on the CPU's.
    pub pass_share: Option<f64>,
    /// What is left after each stage of culling, as a mean over the frames.
    #[serde(default)]
    pub survivors: BTreeMap<String, u64>,
    /// The passes, in the order in which they first ran.
    pub passes: Vec<Pass>,
}

/// One pass of the frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pass {
    /// Its name.
    pub name: String,
    /// Its time in each frame: summed if it ran twice, zero if it did not run.
    pub gpu_ms: Stat,
}

impl Case {
    /// A name for tables and charts, without control characters.
    pub fn label(&self) -> String {
        let mut parts = vec![self.camera.clone()];
        parts.extend(self.buildings.map(|count| count.to_string()));
        parts.extend(self.snow.clone());
        printable(&parts.join(" "))
    }
}

impl Run {
    /// The times of the pass called `name`.
    pub fn pass(&self, name: &str) -> Option<&Stat> {
        self.passes.iter().find(|pass| pass.name == name).map(|pass| &pass.gpu_ms)
    }

    /// The name of every pass of `runs`, once each.
    pub fn pass_names<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Vec<&'a str> {
        let passes = runs.into_iter().flat_map(|run| &run.passes);
        distinct(passes.map(|pass| pass.name.as_str()))
    }

    /// Whether the passes add up to between 90% and 102% of the wall clock; `None` if that is not known.
    pub fn passes_account_for_frame(&self) -> Option<bool> {
        self.pass_share.map(|share| FULL_PASS_SHARE.contains(&share))
    }
}

impl Results {
    /// Describes the device, the scene, the options and the memory in use now. It has no runs yet.
    pub fn describe(gpu: &Gpu, renderer: &Renderer) -> Self {
        let options = RenderOptions { raster: renderer.raster(), ..renderer.options().clone() };
        Self {
            format: FORMAT,
            version: Some(env!("CARGO_PKG_VERSION").into()),
            device: gpu.info().name.clone(),
            driver: gpu.info().driver.clone(),
            validation: Some(gpu.validates()),
            size: options.size,
            instances: renderer.scene().instances.len() as u64,
            triangles: renderer.scene().triangle_count(),
            peak_rss_mb: peak_resident_bytes().map(|bytes| bytes / MEBIBYTE),
            gpu_memory_mb: gpu.memory_bytes() as f64 / MEBIBYTE,
            options: serde_json::to_value(&options).and_then(serde_json::from_value).unwrap_or_default(),
            settings: settings_by_key(&renderer.scene().settings),
            notes: notes_on(gpu),
            ..Self::default()
        }
    }

    /// Reads a result file.
    pub fn read(path: &Path) -> Result<Self> {
        let refuse = |why: String| Error::Input(format!("{}: {why}", path.display()));
        let malformed = |error: serde_json::Error| refuse(format!("not a benchmark result: {error}"));
        let file = File::open(path).map_err(|error| refuse(error.to_string()))?;
        let json: Value = serde_json::from_reader(BufReader::new(file)).map_err(malformed)?;
        if let Some(format) = json.get("format").filter(|&format| format != FORMAT) {
            return Err(refuse(format!("result format {format} is unknown; this version reads {FORMAT}")));
        }
        let results: Self = serde_json::from_value(json).map_err(malformed)?;
        match results.runs.iter().find(|run| run.frames == 0 || run.frame_ms.p50 <= 0.0) {
            Some(run) => Err(refuse(format!("run '{}' has no frame time", run.case.label()))),
            None => Ok(results),
        }
    }

    /// Writes the result as JSON.
    pub fn write(&self, writer: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *writer, self)?;
        writeln!(writer)
    }

    /// What snow adds to the median frame of `run`, if a sweep also drew its case without snow.
    pub fn snow_cost_ms(&self, run: &Run) -> Option<f64> {
        let bare_case = Case { snow: Some(SnowModel::None.name().into()), ..run.case.clone() };
        let bare = self.runs.iter().find(|other| other.case == bare_case && other.case != run.case)?;
        Some(run.frame_ms.p50 - bare.frame_ms.p50)
    }
}

/// It streams the file, which may be a city's worth of someone else's JSON.
fn is_result(file: File) -> bool {
    #[derive(Deserialize)]
    #[expect(dead_code, reason = "the keys only have to be there")]
    struct Keys {
        format: u32,
        device: String,
        gpu_memory_mb: f64,
        runs: Vec<IgnoredAny>,
    }
    serde_json::from_reader::<_, Keys>(BufReader::new(file)).is_ok()
}

fn notes_on(gpu: &Gpu) -> Vec<String> {
    let mut notes = Vec::new();
    if gpu.info().kind == DeviceKind::Software {
        notes.push("a software driver drew these frames on the CPU: they say nothing about a GPU".into());
    }
    if gpu.validates() {
        notes.push("the validation layer was on, which slows every frame".into());
    }
    if cfg!(debug_assertions) {
        notes.push("this is a debug build, which inflates CPU and load times".into());
    }
    notes
}

fn settings_by_key(settings: &Settings) -> Map<String, Value> {
    let entry = |setting: &Setting| {
        // Values display as TOML, which is JSON but for some escapes in file names.
        let text = setting.get(settings).to_string();
        (setting.key.to_owned(), serde_json::from_str(&text).unwrap_or(Value::String(text)))
    };
    SETTINGS.iter().map(entry).collect()
}

/// The most memory that this process has had resident; `None` on Windows.
pub fn peak_resident_bytes() -> Option<f64> {
    #[cfg(unix)]
    {
        use nix::sys::resource::{UsageWho, getrusage};
        let bytes_per_unit = if cfg!(target_vendor = "apple") { 1.0 } else { 1024.0 };
        getrusage(UsageWho::RUSAGE_SELF).ok().map(|usage| usage.max_rss() as f64 * bytes_per_unit)
    }
    #[cfg(not(unix))]
    None
}
