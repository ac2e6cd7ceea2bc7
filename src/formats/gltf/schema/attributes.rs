//! The attributes of primitives and instances. A city has millions, so their names are not kept as text.

use super::int::Int;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use smallvec::SmallVec;
use std::fmt;

/// An attribute's name. Some come in numbered sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Semantic {
    Position,
    Normal,
    Tangent,
    TexCoord(u16),
    Color(u16),
    Joints(u16),
    Weights(u16),
    Translation,
    Rotation,
    Scale,
    /// One that is not read.
    Other,
}

impl Semantic {
    fn of(name: &str) -> Self {
        match name {
            "POSITION" => Self::Position,
            "NORMAL" => Self::Normal,
            "TANGENT" => Self::Tangent,
            "TRANSLATION" => Self::Translation,
            "ROTATION" => Self::Rotation,
            "SCALE" => Self::Scale,
            _ => match name.split_once('_').map(|(kind, set)| (kind, set.parse())) {
                Some(("TEXCOORD", Ok(set))) => Self::TexCoord(set),
                Some(("COLOR", Ok(set))) => Self::Color(set),
                Some(("JOINTS", Ok(set))) => Self::Joints(set),
                Some(("WEIGHTS", Ok(set))) => Self::Weights(set),
                _ => Self::Other,
            },
        }
    }
}

impl fmt::Display for Semantic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TexCoord(set) => write!(out, "TEXCOORD_{set}"),
            Self::Color(set) => write!(out, "COLOR_{set}"),
            Self::Joints(set) => write!(out, "JOINTS_{set}"),
            Self::Weights(set) => write!(out, "WEIGHTS_{set}"),
            plain => out.write_str(&format!("{plain:?}").to_uppercase()),
        }
    }
}

impl<'de> Deserialize<'de> for Semantic {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(SemanticVisitor)
    }
}

struct SemanticVisitor;

impl Visitor<'_> for SemanticVisitor {
    type Value = Semantic;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an attribute's name")
    }

    fn visit_str<E>(self, name: &str) -> Result<Semantic, E> {
        Ok(Semantic::of(name))
    }
}

/// Accessors by name. Up to four take no allocation.
#[derive(Default)]
pub struct Attributes(SmallVec<[(Semantic, Int); 4]>);

/// More are ignored, so that a search among them stays short. Devices draw with 16 or 32.
const MAX_ATTRIBUTES: usize = 256;

impl Attributes {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Semantic, Int)> {
        self.0.iter().copied()
    }

    pub fn get(&self, name: Semantic) -> Option<Int> {
        self.iter().find(|&(other, _)| other == name).map(|(_, accessor)| accessor)
    }

    pub fn has(&self, name: Semantic) -> bool {
        self.get(name).is_some()
    }

    fn insert(&mut self, name: Semantic, accessor: Int) {
        self.0.retain(|(other, _)| *other != name);
        if self.len() < MAX_ATTRIBUTES {
            self.0.push((name, accessor));
        }
    }
}

impl<'de> Deserialize<'de> for Attributes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(AttributesVisitor)
    }
}

struct AttributesVisitor;

impl<'de> Visitor<'de> for AttributesVisitor {
    type Value = Attributes;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a map")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Attributes, M::Error> {
        let mut attributes = Attributes::default();
        while let Some((name, accessor)) = map.next_entry()? {
            attributes.insert(name, accessor);
        }
        Ok(attributes)
    }
}
