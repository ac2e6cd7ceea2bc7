//! Timed frames and what is made of them: statistics, result files, comparisons, traces and charts.
//!
//! ```no_run
//! use snowcity::bench::{Route, Plan, measure};
//! use snowcity::{Gpu, GpuOptions, RenderOptions, Renderer, Scene};
//!
//! let scene = Scene::city(10_000, 1)?;
//! let route = Route::Steady(scene.camera(Some("aerial"))?);
//! let mut renderer = Renderer::new(&Gpu::new(&GpuOptions::default())?, scene, RenderOptions::default())?;
//! let run = measure(&mut renderer, &route, &Plan::default())?.summary();
//! println!("{:.2} ms a frame", run.frame_ms.p50);
//! # Ok::<(), snowcity::Error>(())
//! ```

#[cfg(feature = "charts")]
mod chart;
mod compare;
mod frames_csv;
mod measure;
mod motion;
mod names;
mod recording;
mod results;
mod stat;
mod trace;

#[cfg(feature = "charts")]
pub use chart::{SVG_FILE, write_svg};
pub use compare::{Change, Comparison, RunChange, Verdict};
pub use frames_csv::{CSV_FILE, write_csv};
pub use measure::{Plan, measure};
pub use motion::{Route, Stress};
pub use recording::{Frame, Recording, STAGES};
pub use results::{Case, FORMAT, Pass, RESULT_FILE, Results, Run, peak_resident_bytes};
pub use stat::Stat;
pub use trace::{TRACE_FILE, write_trace};
