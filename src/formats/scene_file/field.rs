//! TOML values that know where they were written, so that each refusal can say so.

use super::source::Source;
use super::text::read_bytes;
use crate::formats::gltf::decode_image;
use crate::messages::{refusal, shortened, suggestion};
use crate::scene::MAX_COORDINATE;
use crate::settings::{Count, Environment, ImageFile, Kind, SnowModel, Value};
use crate::{Error, Result};
use glam::{DVec2, DVec3, DVec4, Vec3};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use toml_edit::{Datetime, Item, TableLike};

/// Below this, an `f64` holds every whole number.
const MAX_EXACT_FLOAT: f64 = 1e15;
pub const MAX_IMAGE_FILE_MB: u64 = 1024;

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
    /// The table at the top of `source`.
    pub fn root(source: &'a Source) -> Self {
        let table = source.root.as_table_like();
        Self { source, name: "", key: String::new(), offset: 0, item: &source.root, table }
    }

    pub fn is_argument(&self) -> bool {
        self.source.is_argument()
    }

    /// `FILE:LINE`, or the argument.
    pub fn place(&self) -> String {
        self.source.place_of(self.offset)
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
            Item::ArrayOfTables(list) => {
                list.iter().map(|table| element(Some(table as _), table.span())).collect()
            }
            Item::Value(toml_edit::Value::Array(list)) => list
                .iter()
                .map(|value| element(value.as_inline_table().map(|table| table as _), value.span()))
                .collect(),
            _ => vec![self.clone()],
        }
    }

    pub fn text(&self) -> Option<&'a str> {
        self.item.as_str()
    }

    /// A whole number. One beyond TOML's range may be written as text.
    pub fn whole_number(&self) -> Option<u64> {
        let exact = |number: &f64| number.fract() == 0.0 && (0.0..MAX_EXACT_FLOAT).contains(number);
        let from_float = || self.item.as_float().filter(exact).map(|number| number as u64);
        let from_integer = self.item.as_integer().and_then(|number| number.try_into().ok());
        from_integer.or_else(from_float).or_else(|| self.text()?.parse().ok())
    }

    /// A date or a time, in quotes or not.
    pub fn datetime(&self) -> Option<Datetime> {
        self.item.as_datetime().copied().or_else(|| self.text()?.trim().parse().ok())
    }

    pub fn boolean(&self) -> Result<bool> {
        self.item.as_bool().ok_or_else(|| self.must_be("true or false"))
    }

    pub fn number(&self) -> Option<f64> {
        finite_number(self.item.as_value()?)
    }

    /// A number for which `allowed` holds; `expected` says which those are.
    pub fn number_where(&self, expected: &str, allowed: fn(f64) -> bool) -> Result<f64> {
        self.number().filter(|&number| allowed(number)).ok_or_else(|| self.must_be(expected))
    }

    pub fn numbers<const N: usize>(&self) -> Option<[f64; N]> {
        finite_numbers(self.item.as_value()?)
    }

    /// A list of `[x, z]`. A bad point is refused with its own line.
    pub fn points(&self) -> Result<Vec<DVec2>> {
        const EXPECTED: &str = "a list of points, as in [[x, z], [x, z]]";
        let list = self.item.as_array().filter(|list| list.iter().all(toml_edit::Value::is_array));
        let point = |value: &toml_edit::Value| {
            let point = finite_numbers(value).map(DVec2::from);
            point.filter(|point| point.abs().max_element() <= MAX_COORDINATE).ok_or_else(|| {
                let span = value.span().unwrap_or_default();
                let given = shortened(self.source.text.get(span.clone()).unwrap_or_default());
                let expected = format!("[x, z] within {MAX_COORDINATE:e} metres of zero");
                let at_point = Self { offset: span.start, ..self.clone() };
                at_point.error(format!("each point of {} must be {expected}, not {given}", self.key))
            })
        };
        list.ok_or_else(|| self.must_be(EXPECTED))?.iter().map(point).collect()
    }

    pub fn point(&self) -> Result<DVec3> {
        let point =
            self.numbers().map(DVec3::from).filter(|point| point.abs().max_element() <= MAX_COORDINATE);
        point.ok_or_else(|| {
            self.must_be(format!("a point [x, y, z] within {MAX_COORDINATE:e} metres of zero"))
        })
    }

    /// The folder that relative paths start from.
    pub fn folder(&self) -> &'a Path {
        self.source.folder()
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
        self.existing(&self.relative_paths()?.concat())
    }

    /// The paths of one or several files that exist.
    pub fn paths(&self) -> Result<Vec<PathBuf>> {
        self.relative_paths()?.iter().map(|path| self.existing(path)).collect()
    }

    fn existing(&self, relative_path: &str) -> Result<PathBuf> {
        let path = self.folder().join(relative_path);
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
            Kind::Model => {
                SnowModel::ALL.into_iter().find(|model| Some(model.name()) == self.text()).map(Into::into)
            }
            Kind::Count if self.text() == Some("pulse") => Some(Count::Pulse.into()),
            Kind::Count => self.number().map(|count| Count::Fixed(count as f32).into()),
            Kind::Image if self.text() == Some("") => Some(Value::Image(None)),
            Kind::Image => Some(Value::Image(Some(self.image()?))),
            Kind::Environment if self.text() == Some("") => Some(Value::Environment(None)),
            Kind::Environment => Some(Value::Environment(Some(self.environment()?))),
        };
        value.filter(|value| kind.allows(value)).ok_or_else(|| self.must_be(kind))
    }

    /// A colour or a direction, in range.
    pub fn vector(&self, kind: Kind) -> Result<Vec3> {
        self.value(kind)?.try_into().map_err(|_| self.must_be(kind))
    }

    fn image(&self) -> Result<ImageFile> {
        let path = self.path()?;
        let failed = |cause| self.error(format!("{}: {}: {cause}", self.key, path.display()));
        let pixels = Arc::new(decode_image(&read_bytes(&path, MAX_IMAGE_FILE_MB)?).map_err(failed)?);
        Ok(ImageFile { path, pixels })
    }

    fn environment(&self) -> Result<Environment> {
        Environment::open(self.path()?).map_err(|error| self.error(format!("{}: {error}", self.key)))
    }
}

fn finite_numbers<const N: usize>(value: &toml_edit::Value) -> Option<[f64; N]> {
    let numbers: Option<Vec<f64>> = value.as_array()?.iter().map(finite_number).collect();
    numbers?.try_into().ok()
}

fn finite_number(value: &toml_edit::Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|number| number as f64)).filter(|number| number.is_finite())
}
