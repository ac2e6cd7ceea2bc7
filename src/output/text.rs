//! Names from users' files, made safe to show.

/// `text` with its control characters escaped, so that a name from a file cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        // The last two are not allowed in XML.
        if character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}') {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_control_characters_are_escaped() {
        assert_eq!(printable("Église \"雪\"\x1b[2J\n"), "Église \"雪\"\\u{1b}[2J\\n");
    }
}
