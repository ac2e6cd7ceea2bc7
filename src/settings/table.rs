//! The table that describes every setting, and the macro that fills it.

use super::{Kind, SETTINGS, Settings, Value};
use crate::{Error, Result};

/// One row of [`SETTINGS`]: enough to read, check, document and edit a setting without naming it.
///
/// ```
/// use snowcity::settings::{SETTINGS, Setting, Settings, Value};
///
/// let mut settings = Settings::default();
/// Setting::named("snow.depth").unwrap().set(&mut settings, Value::Number(0.5))?;
/// for setting in SETTINGS {
///     println!("{} = {}", setting.key, setting.get(&settings));
/// }
/// # Ok::<(), snowcity::Error>(())
/// ```
#[derive(Debug)]
pub struct Setting {
    /// The name in `--set`, such as `snow.depth`.
    pub key: &'static str,
    /// The key's first half: `snow` or `light`.
    pub group: &'static str,
    /// The key's second half.
    pub name: &'static str,
    /// What it does, in a sentence.
    pub doc: &'static str,
    /// Its type and range.
    pub kind: Kind,
    pub(super) read: fn(&Settings) -> Value,
    pub(super) write: fn(&mut Settings, Value),
}

impl Setting {
    /// The setting with this key.
    pub fn named(key: &str) -> Option<&'static Self> {
        SETTINGS.iter().find(|setting| setting.key == key)
    }

    /// Its own value in `settings`, before keyframes.
    pub fn get(&self, settings: &Settings) -> Value {
        (self.read)(settings)
    }

    /// Changes its own value, if `value` is in range. Its keyframes stay.
    pub fn set(&self, settings: &mut Settings, value: Value) -> Result<()> {
        self.check(&value)?;
        (self.write)(settings, value);
        Ok(())
    }

    /// The value that it has until one is given.
    pub fn default_value(&self) -> Value {
        self.get(&Settings::default())
    }

    /// Refuses a value of the wrong type or out of range, by name.
    pub fn check(&self, value: &Value) -> Result<()> {
        if self.kind.allows(value) {
            return Ok(());
        }
        Err(Error::Input(format!("{} must be {}, not {value}", self.key, self.kind)))
    }
}

/// Turns `name: Type = default, kind;` lines into structs, their defaults and [`SETTINGS`].
macro_rules! declare_settings {
    ($(#[$about:meta] $group:ident: $Group:ident {
        $(#[doc = $doc:literal] $name:ident: $type:ty = $default:expr, $kind:expr;)*
    })*) => {
        $(
            #[$about]
            #[derive(Clone, Debug, PartialEq)]
            pub struct $Group {
                $(#[doc = $doc] pub $name: $type,)*
            }

            impl Default for $Group {
                fn default() -> Self {
                    Self { $($name: $default,)* }
                }
            }
        )*

        /// Every snow and light setting, in the order of the manual.
        pub static SETTINGS: &[Setting] = &[$($(Setting {
            key: concat!(stringify!($group), ".", stringify!($name)),
            group: stringify!($group),
            name: stringify!($name),
            doc: $doc.trim_ascii(),
            kind: $kind,
            read: |settings| settings.$group.$name.clone().into(),
            write: |settings, value| {
                if let Ok(value) = value.try_into() {
                    settings.$group.$name = value;
                }
            },
        },)*)*];
    };
}
pub(super) use declare_settings;
