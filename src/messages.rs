//! Wording for refusals that quote what a user wrote.

use crate::Error;
use crate::output::printable;

const MAX_QUOTED_CHARS: usize = 60;
const MAX_LISTED_CHOICES: usize = 16;

/// An input error that is safe to print: control characters from the user's files are escaped.
pub(crate) fn refusal(message: String) -> Error {
    Error::Input(printable(&message))
}

/// The start of `text`, if all of it would flood a message.
pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

/// Names the choice nearest to `given`, and the others if they are few.
pub(crate) fn suggestion<'a>(given: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let mut choices: Vec<&str> = choices.into_iter().filter(|choice| !choice.is_empty()).collect();
    choices.sort_unstable();
    choices.dedup();
    let given = shortened(given).to_lowercase();
    let likeness = |choice: &str| strsim::normalized_damerau_levenshtein(&given, &choice.to_lowercase());
    let Some(nearest) = choices.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) else {
        return "the scene has none with a name".into();
    };
    if (2..=MAX_LISTED_CHOICES).contains(&choices.len()) {
        format!("did you mean `{nearest}`? The choices are {}", choices.join(", "))
    } else {
        format!("did you mean `{nearest}`?")
    }
}

/// Says how far a long load has come. A program shows the latest such event, if it likes.
macro_rules! progress {
    ($($message:tt)*) => {
        tracing::info!(target: "snowcity::progress", $($message)*)
    };
}
pub(crate) use progress;
