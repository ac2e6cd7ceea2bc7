//! The texture atlas on the GPU. An image is in it for as long as some material reads it.
//!
//! Textures are stored as they are while they are small in total, and else compressed. If they do not fit their
//! budget even so, their finer mip levels come and go with the camera.

mod banks;
mod entry;
mod storage;
mod store;
mod streamer;
#[cfg(test)]
mod tests;
mod workers;

pub(super) use store::Textures;
pub(super) use streamer::Streamer;
