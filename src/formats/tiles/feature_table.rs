//! The table of a b3dm or i3dm tile that holds its centre and its instances.

use super::failure::Outcome;
use super::files;
use crate::formats::report::Checked;
use bytemuck::Pod;
use glam::{DVec3, Vec3};
use serde_json::Value;

pub struct FeatureTable<'a> {
    json: Value,
    binary: &'a [u8],
}

impl<'a> FeatureTable<'a> {
    pub fn new(json: &[u8], binary: &'a [u8]) -> Outcome<Self> {
        let is_blank = json.iter().all(|byte| matches!(byte, b' ' | 0));
        Ok(Self { json: if is_blank { Value::Null } else { files::parse_json(json)? }, binary })
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.json[name] == true
    }

    /// `count` elements from the binary part, if the table has `name`. They need not be aligned.
    pub fn column<T: Pod>(&self, name: &str, count: usize) -> Checked<Option<Vec<T>>> {
        if self.json[name].is_null() {
            return Ok(None);
        }
        let offset =
            self.json[name]["byteOffset"].as_u64().ok_or_else(|| format!("{name} has no byteOffset"))?;
        let from_offset = usize::try_from(offset).ok().and_then(|offset| self.binary.get(offset..));
        let bytes = from_offset.and_then(|rest| rest.get(..count.checked_mul(size_of::<T>())?));
        let bytes = bytes.ok_or_else(|| format!("{name} runs past the end of the feature table"))?;
        Ok(Some(bytemuck::pod_collect_to_vec(bytes)))
    }

    /// A vector for the whole tile, which may be in either part.
    pub fn vector(&self, name: &str) -> Checked<Option<DVec3>> {
        if !self.json[name].is_array() {
            return Ok(self.column::<Vec3>(name, 1)?.map(|only| only[0].as_dvec3()));
        }
        let numbers: Result<[f64; 3], _> = serde::Deserialize::deserialize(&self.json[name]);
        Ok(Some(numbers.map_err(|error| format!("{name}: {error}"))?.into()))
    }

    /// What the tile's positions are relative to.
    pub fn center(&self) -> Checked<DVec3> {
        Ok(self.vector("RTC_CENTER")?.unwrap_or_default())
    }

    pub fn instance_count(&self) -> Checked<usize> {
        const NAME: &str = "INSTANCES_LENGTH";
        match self.json[NAME].as_f64().or(self.json[NAME][0].as_f64()) {
            Some(count) => Ok(count as usize),
            None => Ok(self.column::<u32>(NAME, 1)?.ok_or_else(|| format!("{NAME} is missing"))?[0] as usize),
        }
    }
}
