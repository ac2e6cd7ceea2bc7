//! The declaration of every setting, and the table that describes them.

use super::kind::Kind;
use super::value::{Count, Environment, ImageFile, SnowModel, Value};
use crate::{Error, Result};
use glam::{Vec3, Vec4};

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
    pub(super) read: fn(Groups) -> Value,
    pub(super) write: fn(GroupsMut, Value),
}

/// Where a setting's value is read from.
pub(super) struct Groups<'a> {
    pub snow: &'a Snow,
    pub light: &'a Light,
}

/// Where a setting's value is written to.
pub(super) struct GroupsMut<'a> {
    pub snow: &'a mut Snow,
    pub light: &'a mut Light,
}

impl Setting {
    /// The setting with this key.
    pub fn named(key: &str) -> Option<&'static Self> {
        SETTINGS.iter().find(|setting| setting.key == key)
    }

    /// The value that it has until one is given.
    pub fn default_value(&self) -> Value {
        (self.read)(Groups { snow: &Snow::default(), light: &Light::default() })
    }

    /// Whether this is `light.haze`, whose default depends on the environment.
    pub(crate) fn is_haze(&self) -> bool {
        self.key == "light.haze"
    }

    /// Whether `value` stands for none at all, as [`Snow::NO_LINE`] does.
    pub(crate) fn is_unset(&self, value: &Value) -> bool {
        self.key == "snow.line" && *value == Value::Number(Snow::NO_LINE)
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
            read: |groups| groups.$group.$name.clone().into(),
            write: |groups, value| {
                if let Ok(value) = value.try_into() {
                    groups.$group.$name = value;
                }
            },
        },)*)*];
    };
}

declare_settings! {
    /// The global snow parameters. One change reaches every material.
    snow: Snow {
        /// The rule that decides where snow lies.
        model: SnowModel = SnowModel::Natural, Kind::Model;
        /// Points to where the snow comes from, in world space. Tilt it for wind.
        direction: Vec3 = Vec3::Y, Kind::Direction;
        /// The snow's albedo.
        color: Vec3 = Vec3::ONE, Kind::Color;
        /// Metres of snow on open, level ground (`natural`).
        depth: f32 = 0.25, Kind::range(0.0, 2.0);
        /// Takes snow from sunlit and steep places first; at 1 none is left (`natural`).
        melt: f32 = 0.0, Kind::range(0.0, 1.0);
        /// Points toward the sun at midday. Snow melts by that day's sun, wherever `light.sun` is (`natural`).
        noon: Vec3 = Vec3::new(0.0, 0.5, 0.87), Kind::Direction;
        /// No snow lies below this y. The default is below all land.
        line: f32 = Snow::NO_LINE, Kind::range(Snow::NO_LINE, 20_000.0);
        /// The snow reaches its full depth this many metres above its line.
        line_width: f32 = 100.0, Kind::range(0.0, 10_000.0);
        /// How many flakes are in the air (`natural`).
        fall: f32 = 0.3, Kind::range(0.0, 1.0);
        /// How much snow lies; `"pulse"` swings it between 0 and 30 (`noise`).
        count: Count = Count::Fixed(10.0), Kind::Count;
        /// The tiling of the two noise samples and of the snow texture, then the threshold (`noise`).
        control: Vec4 = Vec4::new(1.0, 1.0, 1.0, 0.3), Kind::Control;
        /// The strength of a shadow baked into the base colour texture's alpha (`noise`).
        self_shadow: f32 = 0.5, Kind::range(0.0, 1.0);
        /// Noise in red and green, in place of the built-in noise (`noise`).
        noise_texture: Option<ImageFile> = None, Kind::Image;
        /// An sRGB texture that multiplies the snow's colour (`noise`).
        texture: Option<ImageFile> = None, Kind::Image;
        /// How far round from its direction the snow reaches; 1 covers everything (`slope`).
        level: f32 = 0.3, Kind::range(0.0, 1.0);
        /// Snowy vertices move by up to 2 × thickness × level, in metres (`slope`).
        thickness: f32 = 0.1, Kind::range(0.0, 10_000.0);
    }
    /// The sun and the sky.
    light: Light {
        /// Points toward the sun, in world space.
        sun: Vec3 = Vec3::new(0.5, 0.6, 0.4), Kind::Direction;
        /// The light on a surface that faces the sun (`lambert`).
        sun_color: Vec3 = Vec3::splat(0.8), Kind::Color;
        /// The light on every surface (`lambert`).
        ambient: Vec3 = Vec3::splat(0.2), Kind::Color;
        /// The colour where nothing is drawn (`unlit`, `lambert`).
        background: Vec3 = Vec3::new(0.25, 0.35, 0.5), Kind::Color;
        /// Brightens the picture, in stops (`full`).
        exposure: f32 = 0.0, Kind::range(-8.0, 8.0);
        /// From 0, clear, to 1, overcast, where the sun casts no shadow. Heavy snowfall raises it (`full`).
        clouds: f32 = 0.3, Kind::range(0.0, 1.0);
        /// An equirectangular picture that lights the scene in place of the sun and sky (`full`).
        environment: Option<Environment> = None, Kind::Environment;
        /// Turns the environment about +Y, in degrees (`full`).
        environment_turn: f32 = 0.0, Kind::range(-3600.0, 3600.0);
        // After the environment, which brings its default along when changes are applied in this order.
        /// Scales the haze; 0 is clear air, and the default with an environment (`full`).
        haze: f32 = 1.0, Kind::range(0.0, 10.0);
        /// Scales the glow around bright things (`full`).
        bloom: f32 = 1.0, Kind::range(0.0, 10.0);
    }
}

impl Snow {
    /// The [`line`](Self::line) of snow that lies at every height.
    pub const NO_LINE: f32 = -20_000.0;
}

impl Light {
    /// The [`haze`](Self::haze) until one is given: none with an environment, whose picture has its own.
    pub fn default_haze(&self) -> f32 {
        if self.environment.is_some() { 0.0 } else { Self::default().haze }
    }

    /// The haze, unless it is at its default.
    pub(super) fn chosen_haze(&self) -> Option<f32> {
        (self.haze != self.default_haze()).then_some(self.haze)
    }
}
