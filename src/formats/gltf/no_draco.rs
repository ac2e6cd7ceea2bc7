//! Stands in for `draco.rs` in a build without the `draco` feature.

use super::accessor::Accessor;
use super::data::Data;
use super::schema::{self, Semantic};
use crate::formats::report::Checked;

pub struct Decoded {
    pub indices: Vec<u32>,
}

impl Decoded {
    pub fn new(_: &Data, _: &schema::Primitive, _: &schema::Draco) -> Checked<Self> {
        Err("Draco compression needs snowcity's Cargo feature `draco`".into())
    }

    pub fn attribute(&self, _: Semantic) -> Option<Accessor<'_>> {
        None
    }
}
