//! Parsers of option values. clap puts the option's name and the bad value before their messages.

use snowcity::glam::DVec3;
use std::ops::Range;

type Parsed<T> = Result<T, String>;

fn number(text: &str, allowed: impl Fn(f64) -> bool, expected: &str) -> Parsed<f64> {
    let number = text.trim().parse().ok().filter(|&number: &f64| number.is_finite() && allowed(number));
    number.ok_or_else(|| format!("expected {expected}"))
}

pub fn finite(text: &str) -> Parsed<f64> {
    number(text, |_| true, "a finite number")
}

pub fn frame_rate(text: &str) -> Parsed<f64> {
    number(text, |rate| rate >= 1e-6, "a number above 0")
}

pub fn percent(text: &str) -> Parsed<f64> {
    number(text.trim_end_matches('%'), |percent| percent >= 0.0, "a percentage of 0 or more")
}

pub fn field_of_view(text: &str) -> Parsed<f64> {
    number(text, |degrees| degrees > 0.0 && degrees < 180.0, "degrees above 0 and below 180")
}

pub fn point(text: &str) -> Parsed<DVec3> {
    match text.split(',').map(finite).collect::<Parsed<Vec<_>>>().as_deref() {
        Ok(&[x, y, z]) => Ok(DVec3::new(x, y, z)),
        _ => Err("expected three finite numbers, such as -10,1.7,30".into()),
    }
}

pub fn size(text: &str) -> Parsed<[u32; 2]> {
    let sides = text.split_once(['x', 'X']);
    let size = sides.and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    size.ok_or("expected WIDTHxHEIGHT, such as 1920x1080".into())
}

pub fn frame_range(text: &str) -> Parsed<Range<u32>> {
    let range = text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    range
        .filter(|range: &Range<u32>| !range.is_empty())
        .ok_or("expected A..B with 0 <= A < B, such as 0..300".into())
}
