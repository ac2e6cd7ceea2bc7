//! A benchmark result as text.

use crate::tables::{count, table, time};
use snowcity::bench::{Results, Run, STAGES};
use snowcity::output::printable;

const RUNS_IN_A_TABLE: usize = 4;

pub fn describe(results: &Results) -> String {
    let mut parts = vec![heading(results), frame_table(results)];
    parts.extend(
        results.runs.chunks(RUNS_IN_A_TABLE).flat_map(|runs| [pass_table(runs), survivor_table(runs)]),
    );
    parts.push(notes(results));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn heading(results: &Results) -> String {
    let Results { size: [width, height], load_s, gpu_memory_mb, .. } = results;
    let option = |name: &str| results.options.get(name).and_then(|value| value.as_str()).unwrap_or("?");
    let resident = results.peak_rss_mb.map(|mb| format!(", {mb:.0} MiB resident")).unwrap_or_default();
    let lines = [
        format!("{}, {}", results.device, results.driver),
        format!(
            "{}: {} instances, {} triangles",
            results.scene.as_deref().unwrap_or("built-in city"),
            count(results.instances),
            count(results.triangles)
        ),
        format!("{width}x{height}, {} shading, {} rasteriser", option("shading"), option("raster")),
        format!("first frame after {load_s:.2} s{resident}, {gpu_memory_mb:.0} MiB of GPU memory"),
    ];
    lines.map(|line| printable(&line) + "\n").concat()
}

fn frame_table(results: &Results) -> String {
    let mut header = vec!["ms", "frames", "frame p50", "p95", "p99", "noise", "CPU p50", "GPU p50"];
    let swept = results.runs.iter().any(|run| run.case.snow.is_some());
    header.extend(swept.then_some("snow adds"));
    let rows = results.runs.iter().map(|run| {
        let mut row = vec![run.case.label(), run.frames.to_string()];
        row.extend(
            [run.frame_ms.p50, run.frame_ms.p95, run.frame_ms.p99, run.noise_ms, run.cpu_ms.p50].map(time),
        );
        row.push(time(run.gpu_ms.map(|stat| stat.p50)));
        row.extend(swept.then(|| time(results.snow_cost_ms(run))));
        row
    });
    table(header, rows, 1)
}

/// A table with a column for each run, or nothing if there are no rows.
fn by_run(title: &str, runs: &[Run], rows: &[&str], cell: impl Fn(&Run, &str) -> String) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let header = [title.to_owned()].into_iter().chain(runs.iter().map(|run| run.case.label()));
    let row =
        |&name: &&str| [name.to_owned()].into_iter().chain(runs.iter().map(|run| cell(run, name))).collect();
    table(header, rows.iter().map(row), 1)
}

fn pass_table(runs: &[Run]) -> String {
    const TOTAL: &str = "whole frame";
    let mut rows = Run::pass_names(runs);
    rows.extend((!rows.is_empty()).then_some(TOTAL));
    by_run("pass, mean GPU ms", runs, &rows, |run, name| {
        let stat = if name == TOTAL { run.gpu_ms.as_ref() } else { run.pass(name) };
        time(stat.map(|stat| stat.mean))
    })
}

fn survivor_table(runs: &[Run]) -> String {
    by_run("left after culling", runs, &STAGES, |run, stage| {
        count(run.survivors.get(stage).copied().unwrap_or_default())
    })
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
    notes.iter().map(|note| format!("note: {note}\n")).collect()
}
