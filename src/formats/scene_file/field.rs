//! TOML values that know where they were written, so that each refusal can say so.

use super::text::read_bytes;
use crate::formats::gltf::decode_image;
use crate::messages::{refusal, shortened, suggestion};
use crate::settings::{Count, ImageFile, Kind, SnowModel, Value};
use crate::{Error, Result};
use glam::{DVec3, DVec4};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use toml_edit::{Document, Item, Table, TableLike};

/// The largest coordinate, in metres. An `f64` still resolves a micrometre there.
pub const MAX_COORDINATE: f64 = 1e10;

/// A scene file, or one `--set` argument in the shape of one.
pub struct Source {
    /// `None` for an argument.
    file: Option<PathBuf>,
    text: String,
    /// The offset of each newline in `text`.
    newlines: Vec<usize>,
    pub root: Item,
}

impl Source {
    pub fn file(path: &Path, text: &str) -> Result<Self> {
        let document = parse(path, text)?;
        let newlines = text.match_indices('\n').map(|found| found.0).collect();
        Ok(Self { file: Some(path.into()), text: text.into(), newlines, root: document.into_item() })
    }

    /// Reads `KEY=VALUE`. A value that is not TOML is a number or a bare word.
    pub fn argument(text: &str) -> Result<Self> {
        let split = text.split_once('=').map(|(key, value)| (key.trim(), value.trim()));
        let (key, value) = split.ok_or_else(|| refusal(format!("--set {text}: expected KEY=VALUE")))?;
        let plain =
            |_| value.parse::<f64>().ok().filter(|_| value.contains('.')).map_or(value.into(), Into::into);
        let value = value.parse::<toml_edit::Value>().unwrap_or_else(plain);
        // The name of a material or camera may hold dots, as in `material.Roof.001.snow`.
        let path = match key.split_once('.').map(|(first, rest)| (first, rest, rest.rsplit_once('.'))) {
            Some((first, _, Some((name, last)))) => vec![first, name.trim_matches(['"', '\'']), last],
            Some((first, last, None)) => vec![first, last],
            None => vec![key],
        };
        let nest = |item: Item, name: &str| Item::Table(Table::from_iter([(name, item)]));
        Ok(Self {
            file: None,
            text: text.into(),
            newlines: Vec::new(),
            root: path.into_iter().rev().fold(Item::Value(value), nest),
        })
    }

    pub fn field(&self) -> Field<'_> {
        let table = self.root.as_table_like();
        Field { source: self, name: "", key: String::new(), offset: 0, item: &self.root, table }
    }
}

/// Parses a scene file, keeping its comments and layout.
pub fn parse<'a>(path: &Path, text: &'a str) -> Result<Document<&'a str>> {
    Document::parse(text).map_err(|error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        let number = before.filter(|&byte| byte == b'\n').count() + 1;
        let line = text.lines().nth(number - 1).unwrap_or_default().trim();
        let hint = match () {
            () if line.contains('\\') => "; write paths with / or in 'single quotes'",
            () if line.contains(['“', '”', '‘', '’']) => "; use straight quotes",
            () if line.contains('\u{A0}') => "; it holds a non-breaking space",
            () => "",
        };
        refusal(format!("{}:{number}: {} in `{}`{hint}", path.display(), error.message(), shortened(line)))
    })
}

/// One key and its value.
#[derive(Clone)]
pub struct Field<'a> {
    source: &'a Source,
    /// The last part of the key.
    pub name: &'a str,
    /// The whole dotted key.
    pub key: String,
    offset: usize,
    item: &'a Item,
    table: Option<&'a dyn TableLike>,
}

impl<'a> Field<'a> {
    pub fn is_argument(&self) -> bool {
        self.source.file.is_none()
    }

    /// `FILE:LINE`, or the argument.
    pub fn place(&self) -> String {
        match &self.source.file {
            Some(file) => format!(
                "{}:{}",
                file.display(),
                self.source.newlines.partition_point(|&at| at < self.offset) + 1
            ),
            None => format!("--set {}", shortened(&self.source.text)),
        }
    }

    pub fn error(&self, message: impl Display) -> Error {
        refusal(format!("{}: {message}", self.place()))
    }

    pub fn must_be(&self, expected: impl Display) -> Error {
        let given = match self.item {
            Item::Value(value) => match value.span().filter(|_| !self.is_argument()) {
                Some(span) => shortened(&self.source.text[span]),
                None => shortened(value.to_string().trim()),
            },
            _ => "a table".into(),
        };
        self.error(format!("{} must be {expected}, not {given}", self.key))
    }

    pub fn unknown(&self, valid: impl IntoIterator<Item = &'a str>) -> Error {
        let mut key = self.key.clone();
        if let (true, Ok([only])) = (self.is_argument(), self.fields().as_deref()) {
            key.clone_from(&only.key);
        }
        self.error(format!("unknown key `{}`; {}", shortened(&key), suggestion(self.name, valid)))
    }

    /// The keys of a table.
    pub fn fields(&self) -> Result<Vec<Self>> {
        let table = self.table.ok_or_else(|| self.must_be("a table of keys"))?;
        let field = |(name, item): (&'a str, &'a Item)| Self {
            source: self.source,
            name,
            key: if self.key.is_empty() { name.into() } else { format!("{}.{name}", self.key) },
            offset: table.key(name).and_then(|key| key.span()).map_or(self.offset, |span| span.start),
            item,
            table: item.as_table_like(),
        };
        Ok(table.iter().map(field).collect())
    }

    /// Each table of a list, however the list is written. A lone table is a list of one.
    pub fn tables(&self) -> Vec<Self> {
        let element = |table, span: Option<std::ops::Range<usize>>| Self {
            table,
            offset: span.map_or(self.offset, |span| span.start),
            ..self.clone()
        };
        match self.item {
            Item::ArrayOfTables(list) => list.iter().map(|t| element(Some(t as _), t.span())).collect(),
            Item::Value(toml_edit::Value::Array(list)) => list
                .iter()
                .map(|value| element(value.as_inline_table().map(|t| t as _), value.span()))
                .collect(),
            _ => vec![self.clone()],
        }
    }

    pub fn text(&self) -> Option<&'a str> {
        self.item.as_str()
    }

    /// A whole number. One beyond TOML's range may be written as text.
    pub fn whole_number(&self) -> Option<u64> {
        let exact = |number: &f64| number.fract() == 0.0 && (0.0..1e15).contains(number);
        let from_float = || self.item.as_float().filter(exact).map(|number| number as u64);
        let from_integer = self.item.as_integer().and_then(|number| number.try_into().ok());
        from_integer.or_else(from_float).or_else(|| self.text()?.parse().ok())
    }

    pub fn number(&self) -> Option<f64> {
        finite_number(self.item.as_value()?)
    }

    /// A number for which `allowed` holds; `expected` says which those are.
    pub fn number_where(&self, expected: &str, allowed: fn(f64) -> bool) -> Result<f64> {
        self.number().filter(|&number| allowed(number)).ok_or_else(|| self.must_be(expected))
    }

    pub fn numbers<const N: usize>(&self) -> Option<[f64; N]> {
        self.item.as_array()?.iter().map(finite_number).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    pub fn point(&self) -> Result<DVec3> {
        let point = self.numbers().map(DVec3::from).filter(|p| p.abs().max_element() <= MAX_COORDINATE);
        point.ok_or_else(|| {
            self.must_be(format!("a point [x, y, z] within {MAX_COORDINATE:e} metres of zero"))
        })
    }

    /// The folder that relative paths start from.
    pub fn folder(&self) -> &'a Path {
        self.source.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// One or several paths as written, with `/` between their parts on every system.
    pub fn relative_paths(&self) -> Result<Vec<String>> {
        let texts = match self.item.as_array() {
            Some(list) => list.iter().map(toml_edit::Value::as_str).collect(),
            None => vec![self.text()],
        };
        let path = |text: Option<&str>| match text {
            None | Some("") => Err(self.must_be("a path in quotes")),
            Some(text) if text.contains(char::is_control) => {
                Err(self.must_be("a path with / in place of \\"))
            }
            Some(text) if text.contains('\u{FFFD}') => {
                Err(self.error("the file is not UTF-8; save it as UTF-8"))
            }
            Some(text) if self.is_argument() && cfg!(windows) => Ok(text.into()),
            Some(text) => Ok(text.replace('\\', "/")),
        };
        texts.into_iter().map(path).collect()
    }

    /// The path of a file that exists.
    pub fn path(&self) -> Result<PathBuf> {
        self.text().ok_or_else(|| self.must_be("a path in quotes"))?;
        let path = self.folder().join(self.relative_paths()?.concat());
        if path.is_file() {
            Ok(path)
        } else {
            Err(self.error(format!("{}: no file {}", self.key, path.display())))
        }
    }

    /// The value of a setting of this kind, in range.
    pub fn value(&self, kind: Kind) -> Result<Value> {
        let value = match kind {
            Kind::Number { .. } => self.number().map(|number| Value::Number(number as f32)),
            Kind::Direction | Kind::Color => self.numbers().map(|xyz| DVec3::from(xyz).as_vec3().into()),
            Kind::Control => self.numbers().map(|xyzw| DVec4::from(xyzw).as_vec4().into()),
            Kind::Model => SnowModel::ALL.into_iter().find(|m| Some(m.name()) == self.text()).map(Into::into),
            Kind::Count if self.text() == Some("pulse") => Some(Count::Pulse.into()),
            Kind::Count => self.number().map(|count| Count::Fixed(count as f32).into()),
            Kind::Image if self.text() == Some("") => Some(Value::Image(None)),
            Kind::Image => Some(Value::Image(Some(self.image()?))),
        };
        value.filter(|value| kind.allows(value)).ok_or_else(|| self.must_be(kind))
    }

    fn image(&self) -> Result<ImageFile> {
        let path = self.path()?;
        let failed = |cause| self.error(format!("{}: {}: {cause}", self.key, path.display()));
        let pixels = Arc::new(decode_image(&read_bytes(&path, 1024)?).map_err(failed)?);
        Ok(ImageFile { path, pixels })
    }
}

fn finite_number(value: &toml_edit::Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|number| number as f64)).filter(|number| number.is_finite())
}
