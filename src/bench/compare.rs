//! Decides whether one result is slower than another.

use super::results::{Case, Results, Run};
use serde_json::{Map, Value, json};
use std::collections::{HashMap, VecDeque};

/// Options that change the picture. The others reach the same picture in another way.
const PICTURE_OPTIONS: [&str; 2] = ["shading", "show"];

/// Two results, side by side.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    /// Why the results are not comparable: they measure other work, or another device.
    pub conflicts: Vec<String>,
    /// Differences that may explain a change.
    pub notes: Vec<String>,
    /// The runs that both have.
    pub runs: Vec<RunChange>,
}

/// One run in both results.
#[derive(Clone, Debug, PartialEq)]
pub struct RunChange {
    /// Which run.
    pub case: Case,
    /// The median frame, which decides the verdict.
    pub frame: Change,
    /// How much of that change may be chance, in percent of the old median.
    pub noise_percent: f64,
    /// What the change amounts to.
    pub verdict: Verdict,
    /// The 99th percentile, the medians of CPU and GPU time, and the mean of each pass.
    pub details: Vec<Change>,
}

/// One time in both results. A pass may be in only one.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// What was timed.
    pub name: String,
    /// The old time.
    pub old_ms: Option<f64>,
    /// The new time.
    pub new_ms: Option<f64>,
}

/// What a run's change amounts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Within the threshold.
    Same,
    /// Beyond the threshold, but within the noise.
    Noisy,
    /// Faster by more than both.
    Faster,
    /// Slower by more than both: a regression.
    Slower,
}

impl Change {
    /// How much longer the new time is, in percent of the old.
    pub fn percent(&self) -> Option<f64> {
        let old = self.old_ms.filter(|&old| old > 0.0)?;
        Some((self.new_ms? - old) * 100.0 / old)
    }
}

impl Comparison {
    /// Pairs the runs of `old` and `new`, and judges each against `threshold_percent`.
    pub fn new(old: &Results, new: &Results, threshold_percent: f64) -> Self {
        let old_facts = Facts::of(old);
        let new_facts = Facts::of(new);
        let mut comparison = Self {
            conflicts: differences(&old_facts.work, &new_facts.work),
            notes: differences(&old_facts.method, &new_facts.method),
            runs: Vec::new(),
        };
        // Cameras may share a name; those pair up in order.
        let mut unpaired: HashMap<&Case, VecDeque<&Run>> = HashMap::new();
        for run in &new.runs {
            unpaired.entry(&run.case).or_default().push_back(run);
        }
        for before in &old.runs {
            let label = before.case.label();
            let Some(after) = unpaired.get_mut(&before.case).and_then(VecDeque::pop_front) else {
                comparison.notes.push(format!("only the old result has the run '{label}'"));
                continue;
            };
            if before.frames != after.frames {
                let counts = format!("{} and {}", before.frames, after.frames);
                comparison.notes.push(format!("'{label}' has {counts} frames, so its views differ"));
            }
            comparison.runs.push(RunChange::new(before, after, threshold_percent));
        }
        for run in new.runs.iter().filter(|run| !unpaired[&run.case].is_empty()) {
            comparison.notes.push(format!("only the new result has the run '{}'", run.case.label()));
        }
        if comparison.runs.is_empty() {
            comparison.conflicts.push("they have no run in common".into());
        }
        comparison
    }

    /// The runs that are slower by more than the threshold and the noise.
    pub fn regressions(&self) -> impl Iterator<Item = &RunChange> {
        self.runs.iter().filter(|run| run.verdict == Verdict::Slower)
    }
}

impl RunChange {
    fn new(old: &Run, new: &Run, threshold_percent: f64) -> Self {
        let change = |name: &str, time: &dyn Fn(&Run) -> Option<f64>| Change {
            name: name.into(),
            old_ms: time(old),
            new_ms: time(new),
        };
        let frame = change("frame p50", &|run| Some(run.frame_ms.p50));
        let mut details = vec![
            change("frame p99", &|run| Some(run.frame_ms.p99)),
            change("CPU p50", &|run| Some(run.cpu_ms.p50)),
            change("GPU p50", &|run| Some(run.gpu_ms?.p50)),
        ];
        for name in Run::pass_names([old, new]) {
            details.push(change(name, &|run| run.pass(name).map(|stat| stat.mean)));
        }
        let noise_ms = old.frame_ms.noise(old.frames).hypot(new.frame_ms.noise(new.frames));
        let noise_percent = noise_ms * 100.0 / old.frame_ms.p50;
        let verdict = match frame.percent().unwrap_or(0.0) {
            percent if percent.abs() <= threshold_percent => Verdict::Same,
            percent if percent.abs() <= noise_percent => Verdict::Noisy,
            percent if percent < 0.0 => Verdict::Faster,
            _ => Verdict::Slower,
        };
        Self { case: old.case.clone(), frame, noise_percent, verdict, details }
    }
}

/// What a result says about itself.
struct Facts {
    /// What was drawn, and on what.
    work: Map<String, Value>,
    /// How it was drawn.
    method: Map<String, Value>,
}

impl Facts {
    fn of(results: &Results) -> Self {
        let mut work = Map::from_iter([
            ("device".into(), json!(results.device)),
            ("size".into(), json!(results.size)),
            ("instances".into(), json!(results.instances)),
            ("triangles".into(), json!(results.triangles)),
            ("validation".into(), json!(results.validation)),
            ("stress".into(), json!(results.stress)),
        ]);
        let mut method = Map::from_iter([
            ("driver".into(), json!(results.driver)),
            ("version".into(), json!(results.version)),
        ]);
        for (name, value) in results.options.iter().chain(&results.settings) {
            if PICTURE_OPTIONS.contains(&name.as_str()) {
                work.insert(name.clone(), value.clone());
            } else if !work.contains_key(name) {
                method.insert(name.clone(), value.clone());
            }
        }
        Self { work, method }
    }
}

/// A fact that only one result states is no difference.
fn differences(old_facts: &Map<String, Value>, new_facts: &Map<String, Value>) -> Vec<String> {
    let mut found = Vec::new();
    for (name, old) in old_facts {
        let new = new_facts.get(name).unwrap_or(&Value::Null);
        match (old, new) {
            (Value::Null, _) | (_, Value::Null) => {}
            (Value::Object(old), Value::Object(new)) => found.extend(differences(old, new)),
            _ if old != new => found.push(format!("{name} was {old} and is {new}")),
            _ => {}
        }
    }
    found
}
