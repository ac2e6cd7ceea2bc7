//! Reads what follows a keyword such as `map_Kd`: options, and then the name of an image.

use super::tidy::{number, split_statement};
use crate::scene::{Texture, Wrap};
use glam::{Affine2, Vec2};

/// The options that take one word. The others take up to three numbers.
const WORD_OPTIONS: [&str; 7] = ["-blendu", "-blendv", "-cc", "-clamp", "-imfchan", "-type", "-colorspace"];
const NUMBER_OPTIONS: [&str; 7] = ["-o", "-s", "-t", "-mm", "-bm", "-boost", "-texres"];

pub struct Map<'a> {
    pub file: &'a str,
    offset: Vec2,
    scale: Vec2,
    wrap: Wrap,
}

impl<'a> Map<'a> {
    pub fn parse(statement: &'a str) -> Self {
        let mut map = Self { file: statement, offset: Vec2::ZERO, scale: Vec2::ONE, wrap: Wrap::Repeat };
        while let Some(rest) = map.read_option() {
            map.file = rest;
        }
        map.file = map.file.trim_matches('"');
        map
    }

    /// Returns what follows the first option, if there is one.
    fn read_option(&mut self) -> Option<&'a str> {
        let (option, mut rest) = split_statement(self.file);
        if WORD_OPTIONS.contains(&option) {
            let (value, rest) = split_statement(rest);
            if (option, value) == ("-clamp", "on") {
                self.wrap = Wrap::Clamp;
            }
            return Some(rest);
        }
        if !NUMBER_OPTIONS.contains(&option) {
            return None;
        }
        let mut numbers = Vec::new();
        while let (word, after) = split_statement(rest)
            && let Some(number) = number(word).map(|number| number as f32).filter(|number| number.is_finite())
            && numbers.len() < 3
        {
            numbers.push(number);
            rest = after;
        }
        let pair = |default| Vec2::from([0, 1].map(|axis| numbers.get(axis).copied().unwrap_or(default)));
        match option {
            "-o" => self.offset = pair(0.0),
            "-s" => self.scale = pair(1.0),
            _ => {}
        }
        Some(rest)
    }

    pub fn texture(&self, image: u32) -> Texture {
        // The options are for a v that runs up.
        let offset = Vec2::new(self.offset.x, 1.0 - self.scale.y - self.offset.y);
        let transform = Affine2::from_scale_angle_translation(self.scale, 0.0, offset);
        Texture { image, transform, wrap: [self.wrap; 2], ..Texture::default() }
    }
}
