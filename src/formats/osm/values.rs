//! Reads lengths, counts and directions as people type them, in lower case. None of them is negative.

use super::tags::look_up;
use glam::DVec2;

const FOOT: f32 = 0.3048;
const INCH: f32 = FOOT / 12.0;
const LENGTH_UNITS: &[(&str, f32)] = &[
    ("m meter meters metre metres metri metros mètres mt mts м 米", 1.0),
    ("cm", 0.01),
    ("mm", 0.001),
    ("' ’ ′ ft feet foot", FOOT),
    ("\" '' ” ″ in inch inches", INCH),
];
const COUNT_UNITS: &[(&str, f32)] =
    &[("+ f floor floors level levels storey storeys story stories ° deg", 1.0)];
const ROUGHLY: [&str; 10] = ["~", "≈", "<", ">", "+", "about", "approx.", "approx", "ca.", "ca"];
const COMPASS_POINTS: [&str; 16] =
    ["n", "nne", "ne", "ene", "e", "ese", "se", "sse", "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw"];

/// In metres.
pub fn length(text: &str) -> Option<f32> {
    largest(text, LENGTH_UNITS)
}

pub fn count(text: &str) -> Option<f32> {
    largest(text, COUNT_UNITS)
}

/// A unit vector on the map, from a point of the compass or degrees clockwise from north.
pub fn direction(text: &str) -> Option<DVec2> {
    let initials = ["north", "east", "south", "west"]
        .iter()
        .fold(text.replace(['-', '_', ' '], ""), |text, word| text.replace(word, &word[..1]));
    let degrees = match COMPASS_POINTS.iter().position(|&point| point == initials) {
        Some(index) => 360.0 * index as f32 / COMPASS_POINTS.len() as f32,
        None => text.strip_prefix('-').map_or_else(|| count(text), |rest| Some(-count(rest)?))?,
    };
    let (east, north) = f64::from(degrees).to_radians().sin_cos();
    (degrees.abs() <= 360.0).then_some(DVec2::new(east, -north))
}

/// The largest of a list such as "3;4", "2, 3" or "3-4".
fn largest(text: &str, units: &[(&str, f32)]) -> Option<f32> {
    // Most values are plain, and programs may write exponents.
    if let Ok(number) = text.parse::<f32>() {
        return (number >= 0.0 && number.is_finite()).then_some(number);
    }
    let has_decimal_comma = text.matches(',').count() <= 1 + text.matches(';').count();
    let list = text.replace(", ", ";").replace(',', if has_decimal_comma { "." } else { ";" });
    let items = list.split(';').map(str::trim).filter(|item| !item.starts_with(['-', '–']));
    let ends_of_ranges = items.filter_map(|item| item.rsplit(['-', '–']).next());
    ends_of_ranges.filter_map(|item| quantity(item, units)).reduce(f32::max)
}

/// A number with its unit, or feet and then inches.
fn quantity(text: &str, units: &[(&str, f32)]) -> Option<f32> {
    let text = text.trim();
    let text = ROUGHLY.iter().find_map(|mark| text.strip_prefix(mark)).unwrap_or(text).trim_start();
    let (number, unit, rest) = split_term(text)?;
    let scale = if unit.is_empty() { 1.0 } else { look_up(units, unit)? };
    let inches = match split_term(rest) {
        None if rest.is_empty() => 0.0,
        Some((inches, _, "")) if scale == FOOT => inches,
        _ => return None,
    };
    Some(number * scale + inches * INCH)
}

/// The number that `text` starts with, the word after it, and the rest.
fn split_term(text: &str) -> Option<(f32, &str, &str)> {
    let number_end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let (number, rest) = text.split_at(number_end);
    let (unit, rest) = rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
    Some((number.parse().ok()?, unit.trim().trim_end_matches('.'), rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_read_as_people_type_them() {
        #[rustfmt::skip]
        let cases = [
            ("12", 12.0), ("12 m", 12.0), ("12m.", 12.0), ("12,5", 12.5), ("12,5 metres", 12.5), ("1.2e1", 12.0),
            ("40'", 12.192), ("40 ft", 12.192), ("12'6\"", 3.81), ("12 ft 6 in", 3.81), ("250 cm", 2.5),
            ("3;4", 4.0), ("9 m; 6 m", 9.0), ("3-4", 4.0), ("30-40 ft", 12.192), ("~10", 10.0), ("ca. 7", 7.0),
            ("2,5;3,5", 3.5), ("2,3,5", 5.0), ("2, 3", 3.0), ("-1;2", 2.0),
        ];
        for (text, metres) in cases {
            assert!(length(text).is_some_and(|it| (it - metres).abs() < 1e-4), "{text}: {:?}", length(text));
        }
    }

    #[test]
    fn nonsense_is_no_length() {
        for text in ["", "tall", "-5", "-5 m", "nan", "inf", "1e39", "3 floors", "1.2.3", "m", "12 13", ";"] {
            assert_eq!(length(text), None, "{text}");
        }
    }

    #[test]
    fn counts_have_no_length() {
        assert_eq!(["5+", "3 floors", "2.5", "9 m"].map(count), [Some(5.0), Some(3.0), Some(2.5), None]);
    }

    #[test]
    fn north_is_toward_negative_z() {
        let south_west = DVec2::new(-1.0, 1.0).normalize();
        let cases =
            [("n", DVec2::NEG_Y), ("90", DVec2::X), ("-90", DVec2::NEG_X), ("south-west", south_west)];
        for (text, expected) in cases {
            assert!(direction(text).unwrap().abs_diff_eq(expected, 1e-6), "{text}");
        }
        assert_eq!(["along", "720"].map(direction), [None, None]);
    }
}
