//! A benchmark result as text.

use crate::tables::{count, table, time};
use snowcity::bench::{Results, Run, STAGES};
use snowcity::output::printable;

const RUNS_PER_TABLE: usize = 4;

pub fn describe(results: &Results) -> String {
    let mut parts = vec![heading(results), frame_table(results)];
    for runs in results.runs.chunks(RUNS_PER_TABLE) {
        parts.extend(pass_table(runs));
        parts.push(survivor_table(runs));
    }
    parts.push(notes(results));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn heading(results: &Results) -> String {
    let Results { size: [width, height], load_s, gpu_memory_mb, .. } = results;
    let scene = results.scene.as_deref().unwrap_or("built-in city");
    let option = |name: &str| results.options.get(name).and_then(|value| value.as_str()).unwrap_or("?");
    let resident = results.peak_rss_mb.map(|mb| format!(", {mb:.0} MiB resident")).unwrap_or_default();
    let lines = [
        format!("{}, {}", results.device, results.driver),
        format!("{scene}: {} instances, {} triangles", count(results.instances), count(results.triangles)),
        format!("{width}x{height}, {} shading, {} rasteriser", option("shading"), option("raster")),
        format!("first frame after {load_s:.2} s{resident}, {gpu_memory_mb:.0} MiB of GPU memory"),
    ];
    lines.map(|line| printable(&line) + "\n").concat()
}

fn frame_table(results: &Results) -> String {
    let is_swept = results.runs.iter().any(|run| run.case.snow.is_some());
    let mut header = vec!["ms", "frames", "frame p50", "p95", "p99", "noise", "CPU p50", "GPU p50"];
    header.extend(is_swept.then_some("snow adds"));
    let row = |run: &Run| {
        let mut cells = vec![
            run.case.label(),
            run.frames.to_string(),
            time(run.frame_ms.p50),
            time(run.frame_ms.p95),
            time(run.frame_ms.p99),
            time(run.noise_ms),
            time(run.cpu_ms.p50),
            time(run.gpu_ms.map(|stat| stat.p50)),
        ];
        cells.extend(is_swept.then(|| time(results.snow_cost_ms(run))));
        cells
    };
    table(header, results.runs.iter().map(row), 1)
}

/// A row of a table that has a column for each run.
fn row_by_run(title: &str, runs: &[Run], cell: impl Fn(&Run) -> String) -> Vec<String> {
    let mut row = vec![title.to_owned()];
    row.extend(runs.iter().map(cell));
    row
}

/// `None` on a queue without timestamps.
fn pass_table(runs: &[Run]) -> Option<String> {
    let names = Run::pass_names(runs);
    if names.is_empty() {
        return None;
    }
    let header = row_by_run("pass, mean GPU ms", runs, |run| run.case.label());
    let pass_row = |name| row_by_run(name, runs, |run| time(run.pass(name).map(|stat| stat.mean)));
    let percent = |run: &Run| run.pass_share.map_or("-".into(), |share| format!("{:.1}%", share * 100.0));
    let mut rows: Vec<_> = names.into_iter().map(pass_row).collect();
    rows.push(row_by_run("whole frame", runs, |run| time(run.gpu_ms.map(|stat| stat.mean))));
    rows.push(row_by_run("by the wall clock", runs, |run| time(run.frame_ms.mean)));
    rows.push(row_by_run("passes account for", runs, percent));
    Some(table(header, rows, 1))
}

fn survivor_table(runs: &[Run]) -> String {
    let header = row_by_run("left after culling", runs, |run| run.case.label());
    let row = |stage| row_by_run(stage, runs, |run| count(run.survivors.get(stage).copied().unwrap_or(0)));
    table(header, STAGES.map(row), 1)
}

fn notes(results: &Results) -> String {
    let mut notes = results.notes.clone();
    if results.runs.iter().any(|run| run.gpu_ms.is_none()) {
        notes.push("GPU times are unsupported: this queue gave no timestamps".into());
    }
    let dropped: u32 = results.runs.iter().map(|run| run.dropped_gpu_samples).sum();
    if dropped > 0 {
        notes.push(format!("{dropped} frames lacked a timestamp and are left out of the GPU times"));
    }
    for run in results.runs.iter().filter(|run| run.passes_account_for_frame() == Some(false)) {
        notes.push(format!(
            "the passes of '{}' do not add up to its frames: the GPU waited, or did work that no pass times",
            run.case.label()
        ));
    }
    notes.iter().map(|note| format!("note: {note}\n")).collect()
}
