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
    let comparison = Comparison::new(&Results::read(&args.old)?, &Results::read(&args.new)?, args.threshold);
    let judged = comparison.conflicts.is_empty() || (args.force && !comparison.runs.is_empty());
    if !comparison.runs.is_empty() {
        let header = ["camera", "time or pass", "old ms", "new ms", "change", "noise", "verdict"];
        let table = tables::table(header, comparison.runs.iter().flat_map(|run| rows(run, judged)), 2);
        terminal::print(|out| out.write_all(table.as_bytes()))?;
    }
    for note in comparison.notes.iter().chain(comparison.conflicts.iter().filter(|_| judged)) {
        terminal::say("note", &printable(note));
    }
    if !judged {
        let (old, new, why) = (args.old.display(), args.new.display(), comparison.conflicts.join("; "));
        let hint = if comparison.runs.is_empty() { "" } else { ". --force judges them all the same" };
        return Err(Error::Input(format!("{old} and {new} are not comparable: {why}{hint}")));
    }
    let slower: Vec<String> = comparison.regressions().map(|run| run.case.label()).collect();
    let limit = format!("by more than {}% and the noise", args.threshold);
    if slower.is_empty() {
        terminal::say("passed", &format!("no run is slower {limit}"));
        return Ok(ExitCode::SUCCESS);
    }
    terminal::say("regression", &format!("slower {limit}: {}", slower.join(", ")));
    Ok(ExitCode::FAILURE)
}

fn rows(run: &RunChange, judged: bool) -> Vec<Vec<String>> {
    let row = |camera: String, change: &Change| {
        let percent = change.percent().map_or("-".into(), |percent| format!("{percent:+.1}%"));
        vec![camera, change.name.clone(), tables::time(change.old_ms), tables::time(change.new_ms), percent]
    };
    let verdict = match run.verdict {
        _ if !judged => "not comparable",
        Verdict::Same => "same",
        Verdict::Noisy => "within noise",
        Verdict::Faster => "faster",
        Verdict::Slower => "SLOWER",
    };
    let mut first = row(run.case.label(), &run.frame);
    first.extend([format!("{:.1}%", run.noise_percent), verdict.into()]);
    [first].into_iter().chain(run.details.iter().map(|change| row(String::new(), change))).collect()
}
