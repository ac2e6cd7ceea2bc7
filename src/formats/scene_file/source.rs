//! Parses a scene file or a `--set` argument as TOML, and keeps its text for messages.

use crate::Result;
use crate::messages::{refusal, shortened};
use std::path::{Path, PathBuf};
use toml_edit::{Document, Item, Table};

/// A scene file, or one `--set` argument in the shape of one.
pub struct Source {
    /// `None` for an argument.
    file: Option<PathBuf>,
    pub text: String,
    /// The offset of each newline in `text`.
    newlines: Vec<usize>,
    pub root: Item,
}

impl Source {
    pub fn file(path: &Path, text: &str) -> Result<Self> {
        let document = parse(path, text)?;
        let newlines = text.match_indices('\n').map(|(offset, _)| offset).collect();
        Ok(Self { file: Some(path.into()), text: text.into(), newlines, root: document.into_item() })
    }

    /// Reads `KEY=VALUE`. A value that is not TOML is a number or a bare word.
    pub fn argument(text: &str) -> Result<Self> {
        let Some((key, value)) = text.split_once('=') else {
            return Err(refusal(format!("--set {text}: expected KEY=VALUE")));
        };
        let mut root = Item::Value(argument_value(value.trim()));
        for name in argument_keys(key.trim()).into_iter().rev() {
            root = Item::Table(Table::from_iter([(name, root)]));
        }
        Ok(Self { file: None, text: text.into(), newlines: Vec::new(), root })
    }

    pub fn is_argument(&self) -> bool {
        self.file.is_none()
    }

    /// `FILE:LINE` for the byte at `offset`, or the argument.
    pub fn place_of(&self, offset: usize) -> String {
        match &self.file {
            Some(file) => {
                let lines_before = self.newlines.partition_point(|&newline| newline < offset);
                format!("{}:{}", file.display(), lines_before + 1)
            }
            None => format!("--set {}", shortened(&self.text)),
        }
    }

    /// The folder that relative paths start from.
    pub fn folder(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }
}

/// The parts of a dotted key. The name of a material or camera may hold dots, as in `material.Roof.001.snow`.
fn argument_keys(key: &str) -> Vec<&str> {
    let Some((first, rest)) = key.split_once('.') else { return vec![key] };
    match rest.rsplit_once('.') {
        Some((name, last)) => vec![first, name.trim_matches(['"', '\'']), last],
        None => vec![first, rest],
    }
}

fn argument_value(text: &str) -> toml_edit::Value {
    text.parse().unwrap_or_else(|_| match text.parse::<f64>() {
        // TOML has no `.5` or `5.`.
        Ok(number) if text.contains('.') => number.into(),
        _ => text.into(),
    })
}

/// What often makes such a line invalid TOML.
fn syntax_hint(line: &str) -> &'static str {
    if line.contains('\\') {
        "; write paths with / or in 'single quotes'"
    } else if line.contains(['“', '”', '‘', '’']) {
        "; use straight quotes"
    } else if line.contains('\u{A0}') {
        "; it holds a non-breaking space"
    } else {
        ""
    }
}

/// Parses a scene file, keeping its comments and layout.
pub fn parse<'a>(path: &Path, text: &'a str) -> Result<Document<&'a str>> {
    Document::parse(text).map_err(|error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        let number = before.filter(|&byte| byte == b'\n').count() + 1;
        let line = text.lines().nth(number - 1).unwrap_or_default().trim();
        let hint = syntax_hint(line);
        refusal(format!("{}:{number}: {} in `{}`{hint}", path.display(), error.message(), shortened(line)))
    })
}
