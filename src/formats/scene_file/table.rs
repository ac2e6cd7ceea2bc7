//! Splits CSV text into rows, and loses none to a stray quote.

use crate::messages::refusal;
use crate::{Error, Result};
use csv::{Reader, ReaderBuilder, StringRecord};
use std::io::{Chain, Read};
use std::path::Path;

const LINE_ENDS: [char; 2] = ['\n', '\r'];
/// Spreadsheets use `;` where the decimal mark is a comma, and tabs for "Unicode text".
const DELIMITERS: [char; 3] = [',', '\t', ';'];
/// A row that is read after the text, which holds no NUL. Only a quote left open joins it to a cell.
const LAST_ROW: &str = "\n\0";
/// A line with this many numbers could be a row of its own: x, y and z.
const MIN_NUMBERS_IN_ROW: usize = 3;

/// A CSV file that is read row by row.
pub struct Table<'a> {
    path: &'a Path,
    text: &'a str,
    delimiter: char,
    reader: Reader<Chain<&'a [u8], &'static [u8]>>,
    row: StringRecord,
}

impl<'a> Table<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Self {
        let header = filled_lines(text).next().unwrap_or_default();
        let commonest = DELIMITERS.into_iter().max_by_key(|&mark| header.matches(mark).count());
        let delimiter = commonest.unwrap_or(',');
        let reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter as u8)
            .from_reader(text.as_bytes().chain(LAST_ROW.as_bytes()));
        Self { path, text, delimiter, reader, row: StringRecord::new() }
    }

    /// Whether more than `limit` lines follow the header.
    pub fn has_more_rows_than(&self, limit: usize) -> bool {
        self.text.len() > limit && filled_lines(self.text).nth(limit + 1).is_some()
    }

    pub fn allows_decimal_comma(&self) -> bool {
        self.delimiter == ';'
    }

    /// Moves to the next row that is not empty, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            let found =
                self.reader.read_record(&mut self.row).map_err(|error| self.error(&error.to_string()))?;
            if !found || self.row.as_slice() == LAST_ROW.trim_start() {
                return Ok(false);
            }
            if self.row.as_slice().contains(LINE_ENDS) && self.row.iter().any(|cell| self.is_runaway(cell)) {
                return Err(
                    self.error("a quote (\") opens a cell and is not closed in this row; close or remove it")
                );
            }
            if self.row.iter().any(|cell| !cell.trim().is_empty()) {
                return Ok(true);
            }
        }
    }

    pub fn row(&self) -> &StringRecord {
        &self.row
    }

    /// `FILE:LINE` of the current row. The reader's own count lags behind blank lines and CRLF.
    pub fn place(&self) -> String {
        let offset = self.row.position().map_or(0, |position| position.byte() as usize);
        let from_row = self.text.get(offset..).unwrap_or_default().trim_start_matches(LINE_ENDS);
        let before = &self.text[..self.text.len() - from_row.len()];
        let line_ends = before.matches('\n').count().max(before.matches('\r').count());
        format!("{}:{}", self.path.display(), line_ends + 1)
    }

    /// A refusal of the current row.
    pub fn error(&self, cause: &str) -> Error {
        refusal(format!("{}: {cause}", self.place()))
    }

    /// Whether a quoted cell ran to the end of the file or over other rows. A note may have several lines.
    fn is_runaway(&self, cell: &str) -> bool {
        let is_number = |piece: &&str| piece.trim().replace(',', ".").parse::<f64>().is_ok();
        let is_row = |line: &str| line.split(self.delimiter).filter(is_number).count() >= MIN_NUMBERS_IN_ROW;
        cell.ends_with(LAST_ROW) || (cell.contains(LINE_ENDS) && cell.split(LINE_ENDS).any(is_row))
    }
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(LINE_ENDS).filter(|line| line.contains(char::is_alphanumeric))
}
