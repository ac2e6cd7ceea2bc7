//! `snowcity compare`.

use crate::{tables, terminal, values};
use snowcity::bench::{Change, Comparison, Results, RunChange, Verdict};
use snowcity::output::printable;
use snowcity::{Error, Result};
use std::path::PathBuf;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Example:
  snowcity compare old.json new.json --threshold 5

Exit status: 0 no regression, 1 a regression, 2 the results are unreadable or not comparable.";

const COLUMNS: [&str; 7] = ["camera", "time or pass", "old ms", "new ms", "change", "noise", "verdict"];
const TEXT_COLUMNS: usize = 2;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The result to compare against, from `bench --json`
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    /// The result to judge
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
    /// Fail when a run's median frame is slower by more than this, and by more than its noise
    #[arg(long, value_name = "PERCENT", value_parser = values::percent, allow_negative_numbers = true)]
    #[arg(default_value_t = 10.0)]
    threshold: f64,
    /// Judge results of different devices, sizes or scenes all the same
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let old = Results::read(&args.old)?;
    let new = Results::read(&args.new)?;
    let comparison = Comparison::new(&old, &new, args.threshold);
    let has_runs = !comparison.runs.is_empty();
    let is_judged = comparison.conflicts.is_empty() || (args.force && has_runs);
    if has_runs {
        let rows = comparison.runs.iter().flat_map(|run| rows(run, is_judged));
        let table = tables::table(COLUMNS, rows, TEXT_COLUMNS);
        terminal::print(|out| out.write_all(table.as_bytes()))?;
    }
    for note in &comparison.notes {
        terminal::say("note", &printable(note));
    }
    if !is_judged {
        let files = format!("{} and {}", args.old.display(), args.new.display());
        let why = comparison.conflicts.join("; ");
        let hint = if has_runs { ". --force judges them all the same" } else { "" };
        return Err(Error::Input(format!("{files} are not comparable: {why}{hint}")));
    }
    for conflict in &comparison.conflicts {
        terminal::say("note", &printable(conflict));
    }
    Ok(announce_verdict(&comparison, args.threshold))
}

fn announce_verdict(comparison: &Comparison, threshold_percent: f64) -> ExitCode {
    let slower: Vec<String> = comparison.regressions().map(|run| run.case.label()).collect();
    let limit = format!("by more than {threshold_percent}% and the noise");
    if slower.is_empty() {
        terminal::say("passed", &format!("no run is slower {limit}"));
        return ExitCode::SUCCESS;
    }
    terminal::say("regression", &format!("slower {limit}: {}", slower.join(", ")));
    ExitCode::FAILURE
}

/// The median frame with its verdict, and below it the details.
fn rows(run: &RunChange, is_judged: bool) -> Vec<Vec<String>> {
    let verdict = match run.verdict {
        _ if !is_judged => "not comparable",
        Verdict::Same => "same",
        Verdict::Noisy => "within noise",
        Verdict::Faster => "faster",
        Verdict::Slower => "SLOWER",
    };
    let mut first = row(run.case.label(), &run.frame);
    first.push(format!("{:.1}%", run.noise_percent));
    first.push(verdict.into());
    let mut rows = vec![first];
    rows.extend(run.details.iter().map(|change| row(String::new(), change)));
    rows
}

fn row(camera: String, change: &Change) -> Vec<String> {
    let percent = change.percent().map_or("-".into(), |percent| format!("{percent:+.1}%"));
    vec![camera, change.name.clone(), tables::time(change.old_ms), tables::time(change.new_ms), percent]
}
