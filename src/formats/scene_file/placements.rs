//! CSV files that place a model many times.

use super::table::Table;
use super::text::read_text;
use crate::Result;
use crate::messages::{refusal, shortened};
use crate::output::printable;
use crate::scene::{MAX_COORDINATE, MAX_INSTANCES, WorldBounds, strays};
use csv::StringRecord;
use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;
use std::path::Path;

const MAX_FILE_MB: u64 = 4096;
const COLUMNS: [&str; 5] = ["x", "y", "z", "yaw", "scale"];
/// So many of the first [`COLUMNS`] must be there.
const REQUIRED_COLUMNS: usize = 3;

/// No ground is this many metres high, so a `y` beyond it is a distance on a map.
const MAX_ALTITUDE: f64 = 10_000.0;
/// Rows that spread over fewer metres of `y` may well be the storeys of one building.
const MIN_DOUBTFUL_SPREAD: f64 = 50.0;
/// A table looks Z-up where `y` is this many times `z`.
const Z_UP_RATIO: f64 = 10.0;
const Z_UP_ADVICE: &str = "y is up, so if z is the height in this table, add `instances_up = \"z\"` to its \
    [[model]]; if y is, add `instances_up = \"y\"`";

/// The column that holds the height.
#[derive(Clone, Copy, PartialEq)]
pub enum UpAxis {
    Y,
    Z,
}

/// One row.
#[derive(Clone, Copy)]
pub struct Placement {
    position: DVec3,
    /// Degrees about +Y.
    yaw: f64,
    scale: f64,
}

impl Placement {
    pub const IN_PLACE: Self = Self { position: DVec3::ZERO, yaw: 0.0, scale: 1.0 };

    pub fn world_from_model(&self) -> DAffine3 {
        let rotation = DMat3::from_rotation_y(self.yaw.to_radians());
        DAffine3::from_mat3_translation(rotation * self.scale, self.position)
    }
}

/// Reads every row of the file at `path`. Without `up`, y is up, and the rows must look like it.
pub fn read_placements(path: &Path, up: Option<UpAxis>) -> Result<Vec<Placement>> {
    let text = read_text(path, MAX_FILE_MB)?;
    let mut table = Table::new(path, &text);
    if table.has_more_rows_than(MAX_INSTANCES) {
        return Err(refusal(format!(
            "{} has more rows than the limit of 32 million instances",
            path.display()
        )));
    }
    if !table.advance()? {
        return Err(refusal(format!(
            "{}:1: the file is empty; it needs the columns x, y and z",
            path.display()
        )));
    }
    let header = Header::read(table.row(), table.allows_decimal_comma(), path);
    let mut header = header.map_err(|cause| table.error(&cause))?;

    let mut placements = Vec::new();
    let mut sum = DVec3::ZERO;
    while table.advance()? {
        let placement = header.read_row(table.row()).map_err(|cause| table.error(&cause))?;
        if placements.len() > 1 && is_total(table.row(), placement.position, sum) {
            return Err(table.error("this row is the total of those above it, not a place; remove it"));
        }
        sum += placement.position;
        placements.push(placement);
    }
    if placements.is_empty() {
        tracing::warn!("{path:?} has no rows, so its model is not placed");
        return Ok(placements);
    }

    let town =
        strays::bounds_without_strays(|| placements.par_iter().map(|row| WorldBounds::point(row.position)));
    if up.is_none() {
        check_y_is_up(path, town)?;
    }
    warn_of_strays(Table::new(path, &text), &placements, town)?;
    if up == Some(UpAxis::Z) {
        for Placement { position, .. } in &mut placements {
            // North, which was +y, becomes -z.
            *position = DVec3::new(position.x, position.z, -position.y);
        }
    }
    Ok(placements)
}

/// Whether a row is a spreadsheet's total. Its name alone may be a building's, and its numbers a coincidence.
fn is_total(row: &StringRecord, position: DVec3, sum_above: DVec3) -> bool {
    /// Totals are often rounded.
    const TOLERANCE: f64 = 0.5;
    let is_label = |cell: &str| {
        let mut words = cell.split(|character: char| !character.is_alphabetic());
        words.any(|word| word.eq_ignore_ascii_case("total") || word.eq_ignore_ascii_case("sum"))
    };
    position != DVec3::ZERO && position.abs_diff_eq(sum_above, TOLERANCE) && row.iter().any(is_label)
}

/// Refuses a `town` whose y can only be a distance on a map, and warns of one that stands like a wall.
fn check_y_is_up(path: &Path, town: WorldBounds) -> Result<()> {
    let center = town.center();
    if center.y.abs() > MAX_ALTITUDE && center.y.abs() > Z_UP_RATIO * center.z.abs() {
        let kilometres = center.y / 1000.0;
        return Err(refusal(format!(
            "{}: the rows are {kilometres:.0} km high; {Z_UP_ADVICE}",
            path.display()
        )));
    }
    let size = town.size();
    if size.y > MIN_DOUBTFUL_SPREAD && size.y > Z_UP_RATIO * size.z && size.x > size.z {
        tracing::warn!("{path:?}: the rows are stacked over {:.0} m of height; {Z_UP_ADVICE}", size.y);
    }
    Ok(())
}

/// Names the first row that lies outside the `town`. `table` is unread, so that it can find the row's line.
fn warn_of_strays(mut table: Table, placements: &[Placement], town: WorldBounds) -> Result<()> {
    let distance = |row: &Placement| town.distance_to(row.position);
    let Some(first) = placements.iter().position(|row| distance(row) > 0.0) else { return Ok(()) };
    let kilometres = distance(&placements[first]) / 1000.0;
    let others = match placements[first + 1..].iter().filter(|row| distance(row) > 0.0).count() {
        0 => String::new(),
        count => format!(" (and {count} more like it)"),
    };
    // The header, the rows before it, and itself.
    for _ in 0..first + 2 {
        table.advance()?;
    }
    let place = printable(&table.place());
    tracing::warn!(
        "{place}: this row is {kilometres:.0} km from the others; it is placed, but not framed{others}"
    );
    Ok(())
}

/// A value, or what is wrong with the row.
type Checked<T> = std::result::Result<T, String>;

/// What the first row says about the others.
struct Header {
    /// Where each of [`COLUMNS`] is.
    columns: [Option<usize>; COLUMNS.len()],
    /// The cells up to the last one with a name.
    width: usize,
    allows_decimal_comma: bool,
    /// The first decimal mark seen. The other one would be a thousands separator.
    decimal_mark: Option<char>,
}

impl Header {
    fn read(row: &StringRecord, allows_decimal_comma: bool, path: &Path) -> Checked<Self> {
        let names: Vec<String> = row.iter().map(|name| shortened(name.trim()).to_lowercase()).collect();
        let columns = COLUMNS.map(|column| names.iter().position(|name| name == column));
        if let Some(missing) = columns[..REQUIRED_COLUMNS].iter().position(Option::is_none) {
            let missing = COLUMNS[missing];
            let found = shortened(&names.join(", "));
            return Err(format!(
                "no column `{missing}`: the first row must name x, y and z, but holds `{found}`"
            ));
        }
        for (index, name) in names.iter().enumerate() {
            if !name.is_empty() && !columns.contains(&Some(index)) {
                check_extra_column(name, &names)?;
                tracing::warn!("{path:?}: the column {name:?} is ignored; x, y, z, yaw and scale are read");
            }
        }
        let width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        Ok(Self { columns, width, allows_decimal_comma, decimal_mark: None })
    }

    fn read_row(&mut self, row: &StringRecord) -> Checked<Placement> {
        if row.iter().skip(self.width).any(|cell| !cell.trim().is_empty()) {
            let counts = format!("{} cells under {} column names", row.len(), self.width);
            return Err(format!("{counts}; is there a comma inside a number, or a stray quote?"));
        }
        let mut values = [None; COLUMNS.len()];
        for (index, name) in COLUMNS.into_iter().enumerate() {
            let cell = self.columns[index].and_then(|column| row.get(column)).unwrap_or_default().trim();
            if !cell.is_empty() {
                let number =
                    self.number(cell).map_err(|why| format!("{name} is `{}`, {why}", shortened(cell)))?;
                values[index] = Some(number);
            }
        }
        let [x, y, z, yaw, scale] = values;
        let position = DVec3::new(x.ok_or("x is empty")?, y.ok_or("y is empty")?, z.ok_or("z is empty")?);
        if scale == Some(0.0) {
            return Err("scale must not be 0".into());
        }
        Ok(Placement { position, yaw: yaw.unwrap_or(0.0), scale: scale.unwrap_or(1.0) })
    }

    fn number(&mut self, cell: &str) -> std::result::Result<f64, &'static str> {
        let mut parsed = cell.parse::<f64>();
        if self.allows_decimal_comma {
            for mark in cell.chars().filter(|mark| ['.', ','].contains(mark)) {
                if *self.decimal_mark.get_or_insert(mark) != mark {
                    return Err(
                        "but the file uses both `.` and `,` in numbers; save it without thousands separators",
                    );
                }
            }
            parsed = parsed.or_else(|_| cell.replace(',', ".").parse());
        }
        match parsed {
            Ok(number) if number.abs() <= MAX_COORDINATE => Ok(number),
            Ok(_) => Err("which is not a finite number within 1e10 of zero"),
            Err(_) => Err("which is not a plain number such as -1234.5"),
        }
    }
}

/// Refuses a column that would be ignored, if it repeats one of ours or looks like one that `names` lacks.
fn check_extra_column(name: &str, names: &[String]) -> Checked<()> {
    if COLUMNS.contains(&name) {
        return Err(format!("there are two columns `{name}`"));
    }
    for optional in &COLUMNS[REQUIRED_COLUMNS..] {
        let resembles = name.starts_with(optional) || strsim::osa_distance(name, optional) == 1;
        if resembles && !names.iter().any(|other| other == optional) {
            return Err(format!("unknown column `{name}`; did you mean `{optional}`?"));
        }
    }
    Ok(())
}
