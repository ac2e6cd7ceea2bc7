//! All settings together, with their keyframes.

use super::keyframes::Keyframes;
use super::kind::Kind;
use super::table::{Groups, GroupsMut, Light, SETTINGS, Setting, Snow};
use super::value::Value;
use crate::Result;

/// Snow and light, and how they change with time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// The snow, before keyframes.
    pub snow: Snow,
    /// The light, before keyframes.
    pub light: Light,
    /// Values at later times.
    pub keyframes: Keyframes,
}

impl Settings {
    /// The snow and light at `time` seconds, with keyframes applied. Directions are not normalised.
    pub fn at(&self, time: f64) -> (Snow, Light) {
        let mut snow = self.snow.clone();
        let mut light = self.light.clone();
        for setting in SETTINGS {
            if let Some(value) = self.keyframes.value_at(setting, time, &setting.get(self)) {
                (setting.write)(GroupsMut { snow: &mut snow, light: &mut light }, value);
            }
        }
        (snow, light)
    }

    /// Refuses a value out of range, by name.
    pub fn check(&self) -> Result<()> {
        SETTINGS.iter().try_for_each(|setting| setting.check(&setting.get(self)))
    }
}

impl Setting {
    /// Its own value in `settings`, before keyframes.
    pub fn get(&self, settings: &Settings) -> Value {
        (self.read)(Groups { snow: &settings.snow, light: &settings.light })
    }

    /// Changes its own value, if `value` is in range. Its keyframes stay.
    ///
    /// A haze that is at its [default](Light::default_haze) stays there as an environment comes or goes.
    pub fn set(&self, settings: &mut Settings, value: Value) -> Result<()> {
        self.check(&value)?;
        let haze_follows = self.kind == Kind::Environment && settings.light.chosen_haze().is_none();
        (self.write)(GroupsMut { snow: &mut settings.snow, light: &mut settings.light }, value);
        if haze_follows {
            settings.light.haze = settings.light.default_haze();
        }
        Ok(())
    }
}
