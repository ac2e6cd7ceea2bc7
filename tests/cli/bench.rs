use crate::support::{Folder, QUICK};
use serde_json::{Value, json};

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn column<'a>(values: &'a Value, key: &str) -> Vec<&'a Value> {
    list(values).iter().map(|value| &value[key]).collect()
}

#[test]
fn the_result_the_csv_and_the_trace_tell_of_the_same_frames() {
    let folder = Folder::new();
    let outputs = "--json - --csv frames.csv --trace trace.json --svg chart.svg --png shots/new";
    let outcome = folder
        .run(&format!("bench tile.glb --frames 5 --warmup 2 --set snow.model=slope {outputs} {QUICK}"), 0);
    let result = outcome.says("frame p50").says("validation layer was on").json();
    for (key, value) in
        [("format", json!(1)), ("size", json!([32, 32])), ("instances", json!(1)), ("triangles", json!(2))]
    {
        assert_eq!(result[key], value, "{key}");
    }
    assert_eq!(
        (&result["settings"]["snow.model"], &result["options"]["shading"]),
        (&json!("slope"), &json!("unlit"))
    );
    assert!(number(&result["load_s"]) > 0.0 && number(&result["gpu_memory_mb"]) > 0.0);
    assert_eq!(column(&result["runs"], "camera"), ["above", "aside"]);

    let run = &result["runs"][0];
    assert_eq!([&run["frames"], &run["warmup"]], [5, 2]);
    assert_eq!([&run["survivors"]["instances"], &result["runs"][1]["survivors"]["instances"]], [1, 0]);

    let mut csv = csv::Reader::from_path(folder.path("frames.csv")).unwrap();
    let header = csv.headers().unwrap().clone();
    let rows: Vec<_> = csv.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 10);
    for name in ["frame_ms", "cpu_ms", "gpu_ms"] {
        let index = header.iter().position(|title| title == name).unwrap();
        let mut times: Vec<f64> = rows[..5].iter().map(|row| row[index].parse().unwrap()).collect();
        times.sort_by(f64::total_cmp);
        for (statistic, time) in [("min", times[0]), ("p50", times[2]), ("max", times[4])] {
            assert!((number(&run[name][statistic]) - time).abs() < 1e-5, "{name} {statistic}");
        }
    }

    let trace: Value = serde_json::from_str(&folder.text("trace.json")).unwrap();
    let events = |name: &Value| {
        list(&trace["traceEvents"]).iter().filter(|event| event["name"] == *name).collect::<Vec<_>>()
    };
    let (recorded, drawn) = (events(&json!("record and submit")), events(&json!("frame")));
    assert_eq!((recorded.len(), drawn.len()), (10, 10));
    let longest = drawn[..5].iter().map(|frame| number(&frame["dur"]) / 1e3).fold(0.0, f64::max);
    assert!((longest - number(&run["gpu_ms"]["max"])).abs() < 1e-5, "the trace counts microseconds");
    for pass in column(&run["passes"], "name") {
        assert!(
            !events(pass).is_empty() && folder.text("chart.svg").contains(pass.as_str().unwrap()),
            "{pass}"
        );
    }

    folder.run(&format!("render tile.glb -o still.png --set snow.model=slope {QUICK}"), 0);
    assert_eq!(folder.list("shots/new"), ["above.png", "aside.png"]);
    assert_eq!(folder.image("shots/new/above.png"), folder.image("still.png"));

    folder.write("result.json", outcome.text());
    folder.run("compare result.json result.json", 0);
    folder.write("lambert.json", &outcome.text().replace("unlit", "lambert"));
    folder.run("compare result.json lambert.json", 2).says("shading");
}

#[test]
fn the_passes_add_up_to_the_frames_on_the_cpus_clock() {
    let runs = "--camera street,street,street --frames 8 --warmup 2";
    let outcome = Folder::new().run(&format!("bench --buildings 20 --size 320x180 {runs} --json -"), 0);
    let result = outcome.says("passes account for").json();
    let mut best_share = 0.0_f64;
    for run in list(&result["runs"]) {
        let passes_ms: f64 = list(&run["passes"]).iter().map(|pass| number(&pass["gpu_ms"]["mean"])).sum();
        let share = passes_ms / number(&run["frame_ms"]["mean"]);
        assert!((share - number(&run["pass_share"])).abs() < 1e-6, "{run}");
        assert!(share <= 1.02, "the passes take longer than their frames: {run}");
        best_share = best_share.max(share);
    }
    // A busy machine can hold up the CPU in one run. Work outside the passes would show in all.
    assert!(best_share >= 0.9, "the passes account for only {best_share}");
}

#[test]
fn a_sweep_times_each_city_with_and_without_snow() {
    let sweep = "--sweep-buildings 9,2 --sweep-snow slope --camera aerial --frames 1 --warmup 0";
    let result = Folder::new().run(&format!("bench {sweep} --json - {QUICK}"), 0).says("snow adds").json();
    assert_eq!(column(&result["runs"], "buildings"), [2, 2, 9, 9]);
    assert_eq!(column(&result["runs"], "snow"), ["none", "slope", "none", "slope"]);
}

#[test]
fn stress_changes_the_frames_and_then_puts_the_scene_back() {
    let folder = Folder::new();
    let stress = "--fast-camera --camera aside,above --turn-weather --move 1 --frames 32 --warmup 1";
    let result = folder.run(&format!("bench tile.glb {stress} --json - --csv frames.csv {QUICK}"), 0).json();
    assert_eq!(column(&result["runs"], "camera"), ["fast-camera"]);
    assert_eq!(result["stress"], json!({ "turn_weather": true, "moved_instances": 1 }));
    assert_eq!(result["settings"]["snow.direction"], json!([0, 1, 0]));
    let mut csv = csv::Reader::from_path(folder.path("frames.csv")).unwrap();
    let index = csv.headers().unwrap().iter().position(|title| title == "instances").unwrap();
    let seen: String = csv.records().map(|row| row.unwrap()[index].to_owned()).collect();
    assert_eq!(seen, "0".repeat(30) + "11", "the cut to the tile comes at frame 30");
}

#[test]
fn camera_names_stay_text_and_stay_in_their_folder() {
    let folder = Folder::with_cameras(["=../<b>\x1b", "+../<B>\x1b"]);
    let outputs = "--csv frames.csv --svg chart.svg --png shots";
    let outcome = folder.run(&format!("bench tile.glb --frames 1 --warmup 0 {outputs} {QUICK}"), 0);
    let (csv, svg) = (folder.text("frames.csv"), folder.text("chart.svg"));
    assert!(csv.lines().skip(1).all(|row| row.starts_with('\'')), "{csv}");
    assert!(svg.contains("&lt;b&gt;") && !svg.contains("<b>"));
    assert!(![outcome.text(), &csv, &svg].concat().contains('\x1b'));
    assert_eq!(folder.list("shots").len(), 2);
}
