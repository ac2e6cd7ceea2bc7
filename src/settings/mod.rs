//! Snow and light settings.
//!
//! Each is declared once, in `table.rs`. Scene files, `--set`, keyframes, range checks, the window's panel
//! and `docs/settings.md` all read the table [`SETTINGS`] that the declaration makes.

mod animated;
mod change;
mod keyframes;
mod kind;
mod spline;
mod table;
mod track;
mod value;

pub use animated::Settings;
pub(crate) use change::{Change, Edit};
pub use keyframes::Keyframes;
pub use kind::Kind;
pub use table::{Light, SETTINGS, Setting, Snow};
pub use track::Ease;
pub(crate) use track::Track;
pub use value::{Count, Environment, ImageFile, SnowModel, Value};
