//! Wording for refusals that quote what a user wrote.

use crate::Error;
use crate::output::printable;

/// An input error that is safe to print: control characters from the user's files are escaped.
pub(crate) fn refusal(message: String) -> Error {
    Error::Input(printable(&message))
}

/// The start of `text`, if all of it would flood a message.
pub(crate) fn shortened(text: &str) -> String {
    text.char_indices().nth(60).map_or_else(|| text.into(), |(end, _)| format!("{}...", &text[..end]))
}

/// Names the choice nearest to `given`, and the others if they are few.
pub(crate) fn suggestion<'a>(given: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let mut choices: Vec<&str> = choices.into_iter().filter(|choice| !choice.is_empty()).collect();
    choices.sort_unstable();
    choices.dedup();
    let given = shortened(given).to_lowercase();
    let likeness = |choice: &str| strsim::normalized_damerau_levenshtein(&given, &choice.to_lowercase());
    match choices.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => "the scene has none with a name".into(),
        Some(nearest) if choices.len() == 1 || choices.len() > 16 => format!("did you mean `{nearest}`?"),
        Some(nearest) => format!("did you mean `{nearest}`? The choices are {}", choices.join(", ")),
    }
}
