use crate::support::{Folder, Outcome};
use serde_json::{Value, json};

/// Only the fields that every format-1 result has, with made-up figures.
const MINIMAL: &str = include_str!("format-1-minimal.json");

#[track_caller]
fn compare(change: impl FnOnce(&mut Value), options: &str, status: i32) -> Outcome {
    let mut new = serde_json::from_str(MINIMAL).unwrap();
    change(&mut new);
    let folder = Folder::new();
    folder.write("old.json", MINIMAL);
    folder.write("new.json", &new.to_string());
    folder.run_without_driver(&format!("compare old.json new.json {options}"), status)
}

fn delayed(run: usize, ms: f64) -> impl FnOnce(&mut Value) {
    move |result| {
        for time in result["runs"][run]["frame_ms"].as_object_mut().unwrap().values_mut() {
            *time = json!(time.as_f64().unwrap() + ms);
        }
    }
}

#[test]
fn only_a_slowdown_beyond_the_threshold_fails() {
    let table = compare(delayed(0, 0.3), "", 1).says("regression").says("street").text().to_owned();
    assert!(table.contains("+15.0%") && table.contains("SLOWER") && table.contains("shade"), "{table}");
    compare(delayed(0, 0.0), "--threshold 0", 0);
    compare(delayed(0, 0.18), "", 0);
    compare(delayed(0, 0.18), "--threshold 8", 1);
    compare(delayed(0, 0.3), "--threshold 20", 0);
    assert!(compare(delayed(0, -1.0), "", 0).text().contains("faster"));
}

#[test]
fn a_slowdown_within_the_noise_passes() {
    // Each result has sigma 2 and 4 independent frames: 1.96 x 1.253 x 2 / 2 = 2.456 ms, and both 3.47 ms.
    let outcome = compare(delayed(1, 3.4), "", 0);
    assert!(
        outcome.text().contains("34.7%") && outcome.text().contains("within noise"),
        "{}",
        outcome.text()
    );
    compare(delayed(1, 3.6), "", 1);
}

#[test]
fn other_work_or_another_device_is_not_comparable() {
    for (key, value) in [("device", json!("Other")), ("size", json!([640, 360])), ("triangles", json!(5))] {
        compare(|result| result[key] = value.clone(), "", 2).says("not comparable").says(key);
        compare(|result| result[key] = value.clone(), "--force", 0).says(key);
    }
    compare(|result| result["runs"] = json!([]), "--force", 2).says("no run in common");
}

#[test]
fn a_new_driver_renamed_run_or_unknown_field_is_still_judged() {
    let change = |result: &mut Value| {
        result["driver"] = json!("Test driver 2.0");
        result["runs"][1]["camera"] = json!("renamed");
        result["from_the_future"] = json!(true);
        delayed(0, 1.0)(result);
    };
    compare(change, "", 1).says("Test driver 2.0").says("'unsteady'").says("'renamed'");
}

#[test]
fn a_result_saved_by_the_first_version_is_still_read() {
    let folder = Folder::new();
    let saved = include_str!("format-1-saved.json");
    folder.write("old.json", saved);
    folder.write("new.json", &saved.replace("\"lod\": true", "\"lod\": false"));
    let outcome = folder.run("compare old.json new.json", 0);
    assert!(outcome.says("lod was true and is false").text().contains("depth pyramid"));
}

#[test]
fn a_file_that_is_no_result_is_named() {
    compare(|result| *result = json!({ "format": 2 }), "", 2).says("new.json").says("format 2");
    compare(|result| *result = json!({ "format": 1 }), "", 2).says("new.json").says("device");
    compare(|result| result["runs"][0]["frame_ms"]["p50"] = json!(0), "", 2).says("street");
    Folder::new().run("compare tile.glb missing.json", 2).says("tile.glb");
}
