//! Parsers of option values. clap puts the option's name and the bad value before their messages.

use snowcity::glam::{DVec2, DVec3};
use snowcity::{BakeOptions, RenderOptions};
use std::ops::Range;

type Parsed<T> = Result<T, String>;

/// In metres, as in scene files.
const MAX_COORDINATE: f64 = 1e10;
const MIN_FRAME_RATE: f64 = 1e-6;

fn number(text: &str, is_allowed: impl Fn(f64) -> bool, expected: &str) -> Parsed<f64> {
    match text.trim().parse::<f64>() {
        Ok(number) if number.is_finite() && is_allowed(number) => Ok(number),
        _ => Err(format!("expected {expected}")),
    }
}

pub fn finite(text: &str) -> Parsed<f64> {
    number(text, |_| true, "a finite number")
}

pub fn frame_rate(text: &str) -> Parsed<f64> {
    number(text, |rate| rate >= MIN_FRAME_RATE, "a number above 0")
}

pub fn percent(text: &str) -> Parsed<f64> {
    number(text.trim_end_matches('%'), |percent| percent >= 0.0, "a percentage of 0 or more")
}

pub fn field_of_view(text: &str) -> Parsed<f64> {
    number(text, |degrees| degrees > 0.0 && degrees < 180.0, "degrees above 0 and below 180")
}

pub fn point(text: &str) -> Parsed<DVec3> {
    let coordinates: Parsed<Vec<f64>> = text.split(',').map(finite).collect();
    let Ok(&[x, y, z]) = coordinates.as_deref() else {
        return Err("expected three finite numbers, such as -10,1.7,30".into());
    };
    let point = DVec3::new(x, y, z);
    if point.abs().max_element() > MAX_COORDINATE {
        return Err(format!("expected a point within {MAX_COORDINATE:e} metres of zero"));
    }
    Ok(point)
}

pub fn area(text: &str) -> Parsed<[DVec2; 2]> {
    let coordinates: Parsed<Vec<f64>> = text.split(',').map(finite).collect();
    match coordinates.as_deref() {
        Ok(&[x0, z0, x1, z1]) if x0 != x1 && z0 != z1 => Ok([DVec2::new(x0, z0), DVec2::new(x1, z1)]),
        _ => Err("expected the x and z of two opposite corners, such as -50,-50,50,50".into()),
    }
}

pub fn detail(text: &str) -> Parsed<f32> {
    let allowed = BakeOptions::MIN_DETAIL..=BakeOptions::MAX_DETAIL;
    let expected = format!("metres from {} to {}", allowed.start(), allowed.end());
    number(text, |metres| allowed.contains(&(metres as f32)), &expected).map(|metres| metres as f32)
}

pub fn size(text: &str) -> Parsed<[u32; 2]> {
    let (width, height) =
        pair(&text.to_lowercase(), "x").ok_or("expected WIDTHxHEIGHT, such as 1920x1080")?;
    let size = [width, height];
    check(&RenderOptions { size, ..RenderOptions::default() })?;
    Ok(size)
}

pub fn samples(text: &str) -> Parsed<u32> {
    let samples = text.parse().map_err(|_| "expected a whole number above 0")?;
    check(&RenderOptions { samples, ..RenderOptions::default() })?;
    Ok(samples)
}

/// In bytes.
pub fn mebibytes(text: &str) -> Parsed<u64> {
    const MEBIBYTE: u64 = 1 << 20;
    match text.trim().parse::<u64>() {
        Ok(mebibytes) if mebibytes > 0 => Ok(mebibytes.saturating_mul(MEBIBYTE)),
        _ => Err("expected a whole number of MiB above 0, such as 1024".into()),
    }
}

pub fn frame_range(text: &str) -> Parsed<Range<u32>> {
    match pair(text, "..") {
        Some((start, end)) if start < end => Ok(start..end),
        _ => Err("expected A..B with 0 <= A < B, such as 0..300".into()),
    }
}

/// Two whole numbers with `separator` between them.
fn pair(text: &str, separator: &str) -> Option<(u32, u32)> {
    let (first, second) = text.split_once(separator)?;
    Some((first.parse().ok()?, second.parse().ok()?))
}

/// The library knows the ranges of its options.
fn check(options: &RenderOptions) -> Parsed<()> {
    options.check().map_err(|error| error.to_string())
}
