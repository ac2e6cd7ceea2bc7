//! The JSON of `KHR_lights_punctual`.

use super::int::Int;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Lights {
    pub lights: Vec<Light>,
}

/// The light that a node holds.
#[derive(Default, Deserialize)]
pub struct LightUse {
    pub light: Option<Int>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Light {
    #[serde(rename = "type")]
    pub kind: String,
    pub color: Option<[f32; 3]>,
    pub intensity: Option<f32>,
    pub spot: Cone,
    pub extensions: LightExtensions,
}

/// In radians from the axis.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cone {
    pub inner_cone_angle: Option<f64>,
    pub outer_cone_angle: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LightExtensions {
    #[serde(rename = "SNOWCITY_light")]
    pub snowcity: SnowcityLight,
}

/// What an exported lamp keeps that glTF has no word for.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SnowcityLight {
    pub radius: f32,
    pub night_only: bool,
    /// The true cone, where glTF does not allow it.
    pub spot: Option<Cone>,
}
