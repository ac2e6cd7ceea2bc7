//! Writes files so that nothing is lost: a failure leaves the old file as it was, and a picture
//! never replaces a file of another kind.

mod atomic;
#[cfg(feature = "exr")]
mod exr;
mod file_kind;
mod linear_image;
mod metadata;
mod png;
mod text;

#[cfg(feature = "window")]
pub(crate) use atomic::write_under_free_name;
pub use atomic::{between_writes, check_writable, create_folder, destination, write_atomically};
#[cfg(feature = "exr")]
pub use exr::{EXR, encode_exr, encode_exr_with, write_exr};
pub(crate) use file_kind::head;
pub use file_kind::{FileKind, GLB};
pub use linear_image::{LinearImage, LinearPixel};
pub use metadata::Metadata;
pub use png::{PNG, encode_png, encode_png_with, encode_rgba_png, encode_rgba_png_with, write_png};
pub use text::printable;
