//! The differences between two sets of settings, which saving and reloading apply to a third.

use super::animated::Settings;
use super::table::{SETTINGS, Setting};
use super::track::Ease;
use super::value::Value;

/// One difference in one setting.
pub(crate) struct Change {
    pub setting: &'static Setting,
    pub edit: Edit,
}

pub(crate) enum Edit {
    SetOwnValue(Value),
    SetKeyframe { time: f64, value: Value },
    SetEase { time: f64, ease: Ease },
    RemoveKeyframe { time: f64 },
}

impl Settings {
    /// What turns `before` into these settings.
    pub(crate) fn changes_since(&self, before: &Self) -> Vec<Change> {
        let mut changes = Vec::new();
        for setting in SETTINGS {
            let mut add = |edit| changes.push(Change { setting, edit });
            if self.has_other_value(setting, before) {
                add(Edit::SetOwnValue(setting.get(self)));
            }
            for time in before.keyframes.times_of(setting.key) {
                if self.keyframes.get(setting, time).is_none() {
                    add(Edit::RemoveKeyframe { time });
                }
            }
            for time in self.keyframes.times_of(setting.key) {
                let old = before.keyframes.get(setting, time);
                if let Some(value) = self.keyframes.get(setting, time)
                    && Some(&value) != old.as_ref()
                {
                    add(Edit::SetKeyframe { time, value });
                }
                let ease = self.keyframes.ease(setting.key, time).unwrap_or_default();
                if ease != before.keyframes.ease(setting.key, time).unwrap_or_default() {
                    add(Edit::SetEase { time, ease });
                }
            }
        }
        changes
    }

    fn has_other_value(&self, setting: &Setting, before: &Self) -> bool {
        if setting.is_haze() {
            // A haze that has only followed the environment is no change.
            return self.light.chosen_haze() != before.light.chosen_haze();
        }
        // As text, an image is its path, which stays the same when it is read again.
        setting.get(self).to_string() != setting.get(before).to_string()
    }

    /// A three-way merge: `theirs`, with these settings' changes since `base` wherever `theirs` has none.
    #[cfg(feature = "window")]
    pub(crate) fn merged(&self, base: &Self, theirs: &Self) -> Self {
        let mut merged = theirs.clone();
        for change in self.changes_since(base).into_iter().chain(theirs.changes_since(base)) {
            // A value out of range, which only code can have set, is left out.
            merged.apply(change).ok();
        }
        merged
    }

    #[cfg(feature = "window")]
    fn apply(&mut self, Change { setting, edit }: Change) -> crate::Result<()> {
        match edit {
            Edit::SetOwnValue(value) => setting.set(self, value)?,
            Edit::SetKeyframe { time, value } => self.keyframes.add(setting.key, time, value)?,
            Edit::SetEase { time, ease } => self.keyframes.set_ease(setting.key, time, ease)?,
            Edit::RemoveKeyframe { time } => self.keyframes.remove_one(setting.key, time),
        }
        Ok(())
    }
}

#[cfg(all(test, feature = "window"))]
mod tests {
    use super::*;

    #[test]
    fn a_merge_keeps_our_changes_where_theirs_are_silent() {
        let mut base = Settings::default();
        base.keyframes.add("snow.fall", 1.0, 0.5).unwrap();
        let mut ours = base.clone();
        ours.snow.depth = 1.0;
        ours.snow.melt = 0.5;
        ours.keyframes.remove("snow.fall");
        ours.keyframes.add("snow.fall", 5.0, 1.0).unwrap();
        let mut theirs = base.clone();
        theirs.snow.melt = 0.75;
        theirs.light.haze = 3.0;
        theirs.keyframes.add("snow.fall", 9.0, 0.0).unwrap();

        let merged = ours.merged(&base, &theirs);
        assert_eq!((merged.snow.depth, merged.snow.melt, merged.light.haze), (1.0, 0.75, 3.0));
        assert_eq!(merged.keyframes.times_of("snow.fall").collect::<Vec<_>>(), [5.0, 9.0]);
    }

    #[test]
    fn a_keyframe_takes_its_value_from_one_side_and_its_ease_from_the_other() {
        let mut base = Settings::default();
        base.keyframes.add("snow.fall", 1.0, 0.5).unwrap();
        let mut ours = base.clone();
        ours.keyframes.add("snow.fall", 1.0, 0.75).unwrap();
        let mut theirs = base.clone();
        theirs.keyframes.set_ease("snow.fall", 1.0, Ease::Smooth).unwrap();
        let merged = ours.merged(&base, &theirs);
        assert_eq!((merged.at(1.0).0.fall, merged.keyframes.is_smooth("snow.fall")), (0.75, true));
    }

    #[test]
    fn an_environment_clears_only_a_haze_that_nobody_chose() {
        let map = crate::settings::Environment {
            path: "sky.hdr".into(),
            pixels: image::Rgb32FImage::new(2, 1).into(),
        };
        let base = Settings::default();
        let mut lit = base.clone();
        Setting::named("light.environment").unwrap().set(&mut lit, Some(map).into()).unwrap();
        let mut hazy = base.clone();
        hazy.light.haze = 3.0;
        assert_eq!(base.merged(&base, &lit).light.haze, 0.0);
        assert_eq!(lit.merged(&base, &base).light.haze, 0.0);
        assert_eq!(hazy.merged(&base, &lit).light.haze, 3.0);

        let mut clear = base.clone();
        clear.light.haze = 0.0;
        assert_eq!(base.merged(&lit, &lit).light, base.light);
        assert_eq!(clear.merged(&lit, &lit).light, clear.light);
    }
}
