//! Writes lamps as `KHR_lights_punctual` nodes. Lamps that are alike share one light.

use super::glb::Glb;
use crate::scene::{Fault, Lamp, Spot};
use glam::{DQuat, DVec3};
use serde_json::{Value, json};
use std::collections::HashMap;

const EXTENSION: &str = "KHR_lights_punctual";
/// Each takes up to five of the JSON objects that a file may have.
const MAX_EXPORTED_LAMPS: usize = 3_000_000;
/// glTF's widest cone, in degrees from the axis.
const MAX_CONE_ANGLE: f32 = 90.0;
/// glTF wants the inner angle below the outer one.
const MAX_INNER_SHARE: f32 = 0.999;

/// The bits of all that a light holds: everything of a lamp but its position and direction.
type LightKey = ([u32; 5], Option<[u32; 2]>, bool);

/// Adds the lamps, if there are any, and returns the node that holds them.
pub fn add(glb: &mut Glb, lamps: &[Lamp]) -> Result<Option<usize>, String> {
    if lamps.len() > MAX_EXPORTED_LAMPS {
        tracing::warn!("the {} lamps are left out, as a file holds at most 3 million", lamps.len());
        return Ok(None);
    }
    if lamps.is_empty() {
        return Ok(None);
    }
    let mut lights = Vec::new();
    let mut known_lights = HashMap::new();
    let mut children = Vec::with_capacity(lamps.len());
    for (index, lamp) in lamps.iter().enumerate() {
        lamp.check().map_err(|Fault { key, problem }| format!("lamp {index}: its {key} {problem}"))?;
        let light_index = *known_lights.entry(light_key(lamp)).or_insert_with(|| {
            lights.push(light(glb, lamp));
            lights.len() - 1
        });
        let rotation = lamp.spot.map(|spot| rotation(&spot).to_array());
        let mut node = json!({ "translation": lamp.position.to_array(), "rotation": rotation });
        glb.extend(&mut node, EXTENSION, json!({ "light": light_index }));
        children.push(glb.add("nodes", node));
    }
    glb.extend_root(EXTENSION, json!({ "lights": lights }));
    Ok(Some(glb.add("nodes", json!({ "name": "Lamps", "children": children }))))
}

fn light_key(lamp: &Lamp) -> LightKey {
    let numbers = [lamp.color.x, lamp.color.y, lamp.color.z, lamp.intensity, lamp.radius];
    let angles = lamp.spot.map(|spot| [spot.angle.to_bits(), spot.inner_angle.to_bits()]);
    (numbers.map(f32::to_bits), angles, lamp.night_only)
}

fn light(glb: &mut Glb, lamp: &Lamp) -> Value {
    // glTF's colours end at 1, so the rest goes into the intensity.
    let brightness = lamp.color.max_element().max(1.0);
    let allowed_spot = lamp.spot.map(nearest_allowed);
    let mut light = json!({
        "type": if lamp.spot.is_some() { "spot" } else { "point" },
        "color": (lamp.color / brightness).to_array(),
        "intensity": lamp.intensity * brightness,
        "spot": allowed_spot.map(cone),
    });
    let true_spot = lamp.spot.filter(|_| lamp.spot != allowed_spot);
    if lamp.radius > 0.0 || lamp.night_only || true_spot.is_some() {
        let ours =
            json!({ "radius": lamp.radius, "nightOnly": lamp.night_only, "spot": true_spot.map(cone) });
        glb.extend(&mut light, "SNOWCITY_light", ours);
    }
    light
}

fn nearest_allowed(spot: Spot) -> Spot {
    let angle = spot.angle.min(MAX_CONE_ANGLE);
    Spot { angle, inner_angle: spot.inner_angle.min(angle * MAX_INNER_SHARE), ..spot }
}

fn cone(spot: Spot) -> Value {
    let radians = |degrees: f32| f64::from(degrees).to_radians();
    json!({ "innerConeAngle": radians(spot.inner_angle), "outerConeAngle": radians(spot.angle) })
}

/// A spot shines along its node's -Z.
fn rotation(spot: &Spot) -> DQuat {
    DQuat::from_rotation_arc(DVec3::NEG_Z, spot.direction.as_dvec3().normalize())
}
