//! The ranges of a material's own snow settings.

use super::material::MaterialSnow;
use crate::settings::{Setting, Value};

/// A program may ask for more than a scene file can.
const MAX_AMOUNT: f32 = 100.0;

impl MaterialSnow {
    /// Each override has the range of the setting that it overrides.
    pub(crate) fn is_in_range(&self) -> bool {
        let overrides = [
            ("snow.color", self.color.map(Value::from)),
            ("snow.control", self.control.map(Value::from)),
            ("snow.self_shadow", self.self_shadow.map(Value::from)),
        ];
        let is_allowed = |(key, value): &(&str, Option<Value>)| {
            Setting::named(key).zip(value.as_ref()).is_none_or(|(setting, value)| setting.kind.allows(value))
        };
        (0.0..=MAX_AMOUNT).contains(&self.amount) && overrides.iter().all(is_allowed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{Vec3, Vec4};

    #[test]
    fn overrides_from_code_have_ranges_too() {
        let plain = MaterialSnow::default;
        assert!(MaterialSnow { amount: 10.0, color: Some(Vec3::ONE), ..plain() }.is_in_range());
        assert!(!MaterialSnow { amount: 1e30, ..plain() }.is_in_range());
        assert!(!MaterialSnow { color: Some(Vec3::splat(1e30)), ..plain() }.is_in_range());
        assert!(!MaterialSnow { control: Some(Vec4::ONE), ..plain() }.is_in_range());
        assert!(!MaterialSnow { self_shadow: Some(f32::NAN), ..plain() }.is_in_range());
    }
}
