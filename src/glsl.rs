//! The constants and structs that GLSL shares with Rust. They are written once, in `glsl/`, where their
//! comments are too; `build.rs` translates them.
//!
//! Each struct is padded to a multiple of 16 bytes, so fill one in with `..Default::default()`.

// Some are shared only because others are defined by them, and expressions keep GLSL's brackets.
#![allow(dead_code, unused_parens, clippy::double_parens, clippy::unnecessary_cast)]

include!(concat!(env!("OUT_DIR"), "/shared.rs"));

/// Where Rust has put the fields of one struct.
#[cfg(test)]
pub struct Layout {
    pub name: &'static str,
    pub bytes: usize,
    pub offsets: &'static [(&'static str, usize)],
}
