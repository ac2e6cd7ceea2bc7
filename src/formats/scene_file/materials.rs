//! `[material.NAME]` tables.

use super::field::Field;
use crate::Result;
use crate::messages::{refusal, suggestion};
use crate::scene::{Material, Scene, Shader};
use crate::settings::{Kind, Setting, Value};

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

    /// Changes every material with the table's name.
    pub fn apply(&self, scene: &mut Scene) -> Result<()> {
        let Self { name, place, change } = self;
        if scene.materials.iter().all(|material| material.name != *name) {
            let hint = suggestion(name, scene.materials.iter().map(|material| material.name.as_str()));
            return Err(refusal(format!("{place}: there is no material {name:?}; {hint}")));
        }
        scene.materials.iter_mut().filter(|material| material.name == *name).for_each(change);
        Ok(())
    }
}

fn read_change(field: &Field) -> Result<Change> {
    const KEYS: [&str; 7] = ["shader", "snow", "color", "control", "self_shadow", "noise_texture", "texture"];
    let assign: fn(&mut Material, Value) = match field.name {
        "shader" => {
            let shader = read_shader(field)?;
            return Ok(Box::new(move |material| material.shader = shader.clone()));
        }
        "snow" => |material, value| material.snow.amount = value.try_into().unwrap_or(1.0),
        "color" => |material, value| material.snow.color = value.try_into().ok(),
        "control" => |material, value| material.snow.control = value.try_into().ok(),
        "self_shadow" => |material, value| material.snow.self_shadow = value.try_into().ok(),
        "noise_texture" => |material, value| material.snow.noise_texture = value.try_into().unwrap_or(None),
        "texture" => |material, value| material.snow.texture = value.try_into().unwrap_or(None),
        _ if field.fields().is_ok() => {
            let hint = "put a name that holds a dot in quotes, as in [material.\"Roof.001\"]";
            return Err(field.error(format!("unknown key `{}`; {hint}", field.key)));
        }
        _ => return Err(field.unknown(KEYS)),
    };
    // An override has the range of the global setting; `snow` overrides none.
    let global = Setting::named(&format!("snow.{}", field.name));
    let value = field.value(global.map_or(Kind::range(0.0, 4.0), |setting| setting.kind))?;
    Ok(Box::new(move |material| assign(material, value.clone())))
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
