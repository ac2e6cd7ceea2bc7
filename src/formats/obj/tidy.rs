//! Rewrites an OBJ file in its plainest form: all vertices, and then the sound faces in a group for each material.

use crate::formats::polygons::is_in_range;
use crate::formats::report::Checked;
use glam::DVec3;
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

/// The name of the material of faces that have none.
pub const DEFAULT_MATERIAL: &str = "default";

#[derive(Default)]
pub struct Tidy {
    pub text: String,
    /// For each group, an index into `material_names`.
    pub group_materials: Vec<u32>,
    pub material_names: Vec<String>,
    /// What follows each `mtllib`.
    pub libraries: Vec<String>,
    /// The numbers of the lines of the faces that were left out.
    pub bad_lines: Vec<usize>,
}

/// A corner's indices from zero: of its position, its texture coordinates and its normal.
type Corner = (usize, Option<usize>, Option<usize>);

#[derive(Default)]
struct Writer {
    tidy: Tidy,
    has_colors: bool,
    /// Whether each position so far can be used.
    positions: Vec<bool>,
    uv_count: usize,
    normal_count: usize,
    material: Option<u32>,
    material_indices: HashMap<String, u32>,
    /// The faces, by material and by whether they have texture coordinates and normals.
    groups: BTreeMap<(u32, bool, bool), String>,
}

/// The keyword of a line, and the rest.
pub fn split_statement(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace).map_or((line, ""), |(keyword, rest)| (keyword, rest.trim()))
}

/// The words before any comment.
pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split('#').next().unwrap_or_default().split_whitespace()
}

/// A number, also with a decimal comma.
pub fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok().filter(|number: &f64| number.is_finite())
}

/// Lines may also end in a lone carriage return, as on old Macs.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().flat_map(|line| line.split('\r'))
}

impl Tidy {
    pub fn of(text: &str) -> Checked<Self> {
        if text.trim_end_matches('\0').contains('\0') {
            return Err("this is not Wavefront OBJ: it is not text".into());
        }
        let text = join_continued_lines(text);
        let statements = lines(&text).map(split_statement);
        let has_colors = statements.clone().any(|(keyword, rest)| keyword == "v" && words(rest).count() >= 6);
        let mut writer = Writer { has_colors, ..Writer::default() };
        let mut ends_well = true;
        for ((keyword, rest), line) in statements.zip(1..) {
            ends_well = writer.add(keyword, rest);
            if !ends_well && keyword == "f" {
                writer.tidy.bad_lines.push(line);
            }
        }
        if !ends_well && !text.ends_with(['\n', '\r']) {
            return Err("the file is truncated: its last line is not whole".into());
        }
        Ok(writer.finish())
    }
}

fn join_continued_lines(text: &str) -> Cow<'_, str> {
    // A comment may end in the path of a folder, which does not go on.
    let goes_on = |line: &str| line.trim_end().ends_with('\\') && !line.contains('#');
    if !text.lines().any(goes_on) {
        return text.into();
    }
    let joined =
        |line| if goes_on(line) { [str::trim_end(line).trim_end_matches('\\'), " "] } else { [line, ""] };
    text.split_inclusive('\n').flat_map(joined).collect::<String>().into()
}

impl Writer {
    /// Whether the statement is sound.
    fn add(&mut self, keyword: &str, rest: &str) -> bool {
        match keyword {
            "v" => return self.add_position(rest),
            "f" => return self.add_face(rest).is_some(),
            "vt" => {
                self.uv_count += 1;
                self.write_numbers("vt", words(rest), [0.0; 2]);
            }
            "vn" => {
                self.normal_count += 1;
                self.write_numbers("vn", words(rest), [0.0; 3]);
            }
            "usemtl" => self.material = (!rest.is_empty()).then(|| self.material_index(rest)),
            "mtllib" => self.tidy.libraries.push(rest.into()),
            _ => {}
        }
        true
    }

    /// Starts a line, or goes on with it. `numbers` stand for those that are missing.
    fn write_numbers<'a, const N: usize>(
        &mut self,
        keyword: &str,
        mut words: impl Iterator<Item = &'a str>,
        mut numbers: [f64; N],
    ) -> [f64; N] {
        let text = &mut self.tidy.text;
        if !keyword.is_empty() {
            text.extend(["\n", keyword]);
        }
        for value in &mut numbers {
            *value = words.next().and_then(number).unwrap_or(*value);
            // Writing to a string cannot fail.
            _ = write!(text, " {value:e}");
        }
        numbers
    }

    fn add_position(&mut self, rest: &str) -> bool {
        let position = self.write_numbers("v", words(rest), [f64::NAN; 3]);
        if self.has_colors {
            // One number more is a weight, which only curves use.
            let color = words(rest).skip(3).filter(|_| words(rest).count() >= 6);
            self.write_numbers("", color, [1.0; 3]);
        }
        let is_sound = is_in_range(DVec3::from(position));
        self.positions.push(is_sound);
        is_sound
    }

    fn material_index(&mut self, name: &str) -> u32 {
        *self.material_indices.entry(name.into()).or_insert_with(|| {
            self.tidy.material_names.push(name.into());
            self.tidy.material_names.len() as u32 - 1
        })
    }

    fn add_face(&mut self, rest: &str) -> Option<()> {
        let corners: Vec<Corner> = words(rest).map(|word| self.corner(word)).collect::<Option<_>>()?;
        if corners.len() < 3 {
            return None;
        }
        let has_uvs = corners.iter().all(|(_, uv, _)| uv.is_some());
        let has_normals = corners.iter().all(|(.., normal)| normal.is_some());
        let material = self.material.unwrap_or_else(|| self.material_index(DEFAULT_MATERIAL));
        self.material = Some(material);
        let text = self.groups.entry((material, has_uvs, has_normals)).or_default();
        text.push_str("\nf");
        for (position, uv, normal) in corners {
            _ = write!(text, " {}", position + 1);
            for index in [uv.filter(|_| has_uvs), normal.filter(|_| has_normals)] {
                text.push('/');
                index.inspect(|index| _ = write!(text, "{}", index + 1));
            }
        }
        Some(())
    }

    fn corner(&self, word: &str) -> Option<Corner> {
        let mut parts = word.split('/');
        let mut next_index = |count: usize| {
            let written: isize = parts.next()?.parse().ok()?;
            // A negative one counts back from the latest.
            let index = if written < 0 {
                count.checked_add_signed(written)?
            } else {
                written.cast_unsigned().checked_sub(1)?
            };
            (index < count).then_some(index)
        };
        let position = next_index(self.positions.len()).filter(|&index| self.positions[index])?;
        Some((position, next_index(self.uv_count), next_index(self.normal_count)))
    }

    fn finish(mut self) -> Tidy {
        for ((material, ..), faces) in self.groups {
            self.tidy.text.extend(["\ng group", &faces]);
            self.tidy.group_materials.push(material);
        }
        self.tidy
    }
}
