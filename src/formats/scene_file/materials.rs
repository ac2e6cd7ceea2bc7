//! `[material.NAME]` tables.

use super::field::Field;
use crate::Result;
use crate::messages::{refusal, suggestion};
use crate::scene::{Material, MaterialSnow, Shader};
use crate::settings::{Kind, Setting, Value};
use glam::{DVec3, Vec3};
use std::collections::HashMap;

const KEYS: [&str; 11] = [
    "shader",
    "backdrop",
    "hidden",
    "emissive",
    "night_only",
    "snow",
    "color",
    "control",
    "self_shadow",
    "noise_texture",
    "texture",
];
const MAX_SNOW_AMOUNT: f32 = 4.0;
/// As for a glTF material, this keeps the light within a 16-bit float.
const MAX_EMISSIVE: f64 = 1e4;

type Change = Box<dyn Fn(&mut Material) + Send + Sync>;

/// One key of a `[material.NAME]` table.
pub struct MaterialEdit {
    name: String,
    place: String,
    change: Change,
}

impl MaterialEdit {
    pub fn read(table: &Field) -> Result<Vec<Self>> {
        let edit = |field: &Field| {
            Ok(Self { name: table.name.into(), place: table.place(), change: read_change(field)? })
        };
        table.fields()?.iter().map(edit).collect()
    }
}

/// Each edit changes every material with its table's name.
pub fn apply_edits(edits: &[MaterialEdit], materials: &mut [Material]) -> Result<()> {
    let mut indices_by_name: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, material) in materials.iter().enumerate() {
        indices_by_name.entry(material.name.clone()).or_default().push(index);
    }
    for MaterialEdit { name, place, change } in edits {
        let Some(indices) = indices_by_name.get(name) else {
            let hint = suggestion(name, indices_by_name.keys().map(String::as_str));
            return Err(refusal(format!("{place}: there is no material {name:?}; {hint}")));
        };
        for &index in indices {
            change(&mut materials[index]);
        }
    }
    Ok(())
}

fn read_change(field: &Field) -> Result<Change> {
    match field.name {
        "shader" => {
            let shader = read_shader(field)?;
            Ok(Box::new(move |material| material.shader = shader.clone()))
        }
        "backdrop" => {
            let backdrop = field.boolean()?;
            Ok(Box::new(move |material| material.backdrop = Some(backdrop)))
        }
        "hidden" => {
            let hidden = field.boolean()?;
            Ok(Box::new(move |material| material.hidden = hidden))
        }
        "emissive" => {
            let emissive = read_emissive(field)?;
            Ok(Box::new(move |material| material.emissive = emissive))
        }
        "night_only" => {
            let night_only = field.boolean()?;
            Ok(Box::new(move |material| material.night_only = night_only))
        }
        _ => read_snow_change(field),
    }
}

fn read_snow_change(field: &Field) -> Result<Change> {
    let assign: fn(&mut MaterialSnow, Value) = match field.name {
        "snow" => |snow, value| snow.amount = value.try_into().unwrap_or(1.0),
        "color" => |snow, value| snow.color = value.try_into().ok(),
        "control" => |snow, value| snow.control = value.try_into().ok(),
        "self_shadow" => |snow, value| snow.self_shadow = value.try_into().ok(),
        "noise_texture" => |snow, value| snow.noise_texture = value.try_into().unwrap_or(None),
        "texture" => |snow, value| snow.texture = value.try_into().unwrap_or(None),
        _ if field.fields().is_ok() => {
            let hint = "put a name that holds a dot in quotes, as in [material.\"Roof.001\"]";
            return Err(field.error(format!("unknown key `{}`; {hint}", field.key)));
        }
        _ => return Err(field.unknown(KEYS)),
    };
    // An override has the range of the global setting; `snow` overrides none.
    let global = Setting::named(&format!("snow.{}", field.name));
    let kind = global.map_or(Kind::range(0.0, MAX_SNOW_AMOUNT), |setting| setting.kind);
    let value = field.value(kind)?;
    Ok(Box::new(move |material| assign(&mut material.snow, value.clone())))
}

fn read_emissive(field: &Field) -> Result<Vec3> {
    let is_in_range = |color: &DVec3| color.min_element() >= 0.0 && color.max_element() <= MAX_EMISSIVE;
    let color = field.numbers().map(DVec3::from).filter(is_in_range);
    let expected = || field.must_be(format!("a colour [r, g, b], each from 0 to {MAX_EMISSIVE}"));
    Ok(color.ok_or_else(expected)?.as_vec3())
}

fn read_shader(field: &Field) -> Result<Shader> {
    match field.text() {
        Some("building") => Ok(Shader::Building),
        Some("ground") => Ok(Shader::Ground),
        Some("foliage") => Ok(Shader::Foliage),
        Some(path) if path.contains('.') => Ok(Shader::File(field.path()?)),
        _ => Err(field.must_be("building, ground, foliage or the path of a .glsl file")),
    }
}
