//! CSV files that place a model many times.

use super::field::MAX_COORDINATE;
use super::text::read_text;
use crate::messages::{refusal, shortened};
use crate::scene::MAX_INSTANCES;
use csv::{ReaderBuilder, StringRecord};
use glam::{DAffine3, DMat3, DVec3};
use std::path::Path;

const COLUMNS: [&str; 5] = ["x", "y", "z", "yaw", "scale"];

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
        DAffine3::from_mat3_translation(
            DMat3::from_rotation_y(self.yaw.to_radians()) * self.scale,
            self.position,
        )
    }
}

/// Reads every row of the file at `path`.
pub fn read_placements(path: &Path) -> crate::Result<Vec<Placement>> {
    let text = read_text(path, 4096)?;
    let failed = |line: usize, cause: String| refusal(format!("{}:{line}: {cause}", path.display()));
    let mut lines = text.split(['\n', '\r']).filter(|line| line.contains(char::is_alphanumeric));
    let header_line = lines.next().unwrap_or_default();
    if text.len() > MAX_INSTANCES && lines.nth(MAX_INSTANCES).is_some() {
        return Err(refusal(format!(
            "{} has more rows than the limit of 32 million instances",
            path.display()
        )));
    }
    // Spreadsheets use `;` where the decimal mark is a comma, and tabs for "Unicode text".
    let delimiter = [',', '\t', ';'].into_iter().max_by_key(|&mark| header_line.matches(mark).count());
    let delimiter = delimiter.unwrap_or(',') as u8;
    let mut reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let (mut record, mut header, mut placements) = (StringRecord::new(), None, Vec::new());
    while reader.read_record(&mut record).map_err(|error| refusal(format!("{}: {error}", path.display())))? {
        if record.iter().all(|cell| cell.trim().is_empty()) {
            continue;
        }
        let failed = |cause| failed(line_of(&text, &record), cause);
        match &mut header {
            None => header = Some(Header::read(&record, delimiter == b';', path).map_err(failed)?),
            Some(header) => placements.push(header.read_row(&record).map_err(failed)?),
        }
    }
    match header {
        None => return Err(failed(1, "the file is empty; it needs the columns x, y and z".into())),
        Some(_) if placements.is_empty() => {
            tracing::warn!("{path:?} has no rows, so its model is not placed")
        }
        Some(_) => {}
    }
    Ok(placements)
}

/// The line that `record` starts on. The reader's own count lags behind blank lines and CRLF.
fn line_of(text: &str, record: &StringRecord) -> usize {
    let (before, after) = text.split_at_checked(record.position().map_or(0, |at| at.byte() as usize)).unzip();
    let after = after.unwrap_or_default();
    let skipped = after.len() - after.trim_start_matches(['\r', '\n']).len();
    let read = &text[..before.map_or(0, str::len) + skipped];
    read.matches('\n').count().max(read.matches('\r').count()) + 1
}

struct Header {
    /// Where each of [`COLUMNS`] is.
    columns: [Option<usize>; 5],
    width: usize,
    allows_decimal_comma: bool,
    /// The first decimal mark seen. The other one would be a thousands separator.
    decimal_mark: Option<char>,
}

impl Header {
    fn read(record: &StringRecord, allows_decimal_comma: bool, path: &Path) -> Result<Self, String> {
        let names: Vec<String> = record.iter().map(|name| shortened(name.trim()).to_lowercase()).collect();
        let columns = COLUMNS.map(|column| names.iter().position(|name| name == column));
        if let Some(missing) = columns[..3].iter().position(Option::is_none) {
            let (missing, found) = (COLUMNS[missing], shortened(&names.join(", ")));
            return Err(format!(
                "no column `{missing}`: the first row must name x, y and z, but holds `{found}`"
            ));
        }
        for (index, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            let resembles =
                |column: &&str| name.starts_with(column) || strsim::osa_distance(name, column) == 1;
            let absent = (3..5).filter(|&column| columns[column].is_none()).map(|column| COLUMNS[column]);
            if columns.contains(&Some(index)) {
                continue;
            } else if COLUMNS.contains(&name.as_str()) {
                return Err(format!("there are two columns `{name}`"));
            } else if let Some(meant) = absent.into_iter().find(resembles) {
                return Err(format!("unknown column `{name}`; did you mean `{meant}`?"));
            }
            tracing::warn!("{path:?}: the column {name:?} is ignored; x, y, z, yaw and scale are read");
        }
        let width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        Ok(Self { columns, width, allows_decimal_comma, decimal_mark: None })
    }

    fn read_row(&mut self, record: &StringRecord) -> Result<Placement, String> {
        if record.iter().skip(self.width).any(|cell| !cell.trim().is_empty()) {
            let (cells, width) = (record.len(), self.width);
            return Err(format!(
                "{cells} cells under {width} column names; is there a comma inside a number?"
            ));
        }
        let mut values = [None, None, None, Some(0.0), Some(1.0)];
        for (index, name) in COLUMNS.into_iter().enumerate() {
            let cell = self.columns[index].and_then(|column| record.get(column)).unwrap_or_default().trim();
            if !cell.is_empty() {
                values[index] =
                    Some(self.number(cell).map_err(|why| format!("{name} is `{}`, {why}", shortened(cell)))?);
            } else if values[index].is_none() {
                return Err(format!("{name} is empty"));
            }
        }
        let [x, y, z, yaw, scale] = values.map(Option::unwrap_or_default);
        if scale == 0.0 {
            return Err("scale must not be 0".into());
        }
        Ok(Placement { position: DVec3::new(x, y, z), yaw, scale })
    }

    fn number(&mut self, cell: &str) -> Result<f64, &'static str> {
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
