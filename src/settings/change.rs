//! The differences between two sets of settings, which saving and reloading apply to a third.

use super::animated::Settings;
use super::table::{SETTINGS, Setting};
use super::value::Value;

/// One difference in one setting.
pub(crate) struct Change {
    pub setting: &'static Setting,
    pub edit: Edit,
}

pub(crate) enum Edit {
    SetOwnValue(Value),
    SetKeyframe { time: f64, value: Value },
    RemoveKeyframe { time: f64 },
}

impl Settings {
    /// What turns `before` into these settings.
    pub(crate) fn changes_since(&self, before: &Self) -> Vec<Change> {
        let mut changes = Vec::new();
        for setting in SETTINGS {
            let mut add = |edit| changes.push(Change { setting, edit });
            let own = setting.get(self);
            // As text, an image is its path, which stays the same when it is read again.
            if own.to_string() != setting.get(before).to_string() {
                add(Edit::SetOwnValue(own));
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
            }
        }
        changes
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
}
