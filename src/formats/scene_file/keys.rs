//! The keys of one table of a list, such as a `[[zone]]`.

use super::field::Field;
use crate::scene::Fault;
use crate::{Error, Result};

/// The keys of one table, none of them unknown.
pub struct Keys<'a> {
    pub table: Field<'a>,
    pub fields: Vec<Field<'a>>,
}

impl<'a> Keys<'a> {
    pub fn of(table: Field<'a>, valid: &[&'a str]) -> Result<Self> {
        let fields = table.fields()?;
        match fields.iter().find(|field| !valid.contains(&field.name)) {
            Some(unknown) => Err(unknown.unknown(valid.iter().copied())),
            None => Ok(Self { table, fields }),
        }
    }

    pub fn get(&self, name: &str) -> Option<&Field<'a>> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub fn optional<T>(&self, name: &str, read: fn(&Field<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(name).map(read).transpose()
    }

    pub fn required(&self, name: &str) -> Result<&Field<'a>> {
        self.get(name).ok_or_else(|| self.table.error(format!("this {} has no `{name}`", self.table.name)))
    }

    /// The key that `field` cannot do without.
    pub fn companion(&self, field: &Field, name: &str) -> Result<&Field<'a>> {
        self.get(name).ok_or_else(|| field.error(format!("{} needs `{name}` beside it", field.key)))
    }

    pub fn refusal(&self, Fault { key, problem }: Fault) -> Error {
        self.get(key).unwrap_or(&self.table).error(format!("{}.{key} {problem}", self.table.key))
    }
}

/// Its range is checked with the whole table.
pub fn read_number(field: &Field) -> Result<f32> {
    field.number().map(|number| number as f32).ok_or_else(|| field.must_be("a number"))
}
