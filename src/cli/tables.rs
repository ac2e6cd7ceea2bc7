//! Plain-text tables and the numbers in them.

use comfy_table::{CellAlignment, Table, TableComponent, presets};
use snowcity::output::printable;

const COLUMN_GAP: u16 = 2;

/// A table whose first `text_columns` are aligned left, and the others right.
pub fn table(
    header: impl IntoIterator<Item = impl AsRef<str>>,
    rows: impl IntoIterator<Item = Vec<String>>,
    text_columns: usize,
) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_style(TableComponent::HeaderLines, '-');
    table.set_header(header.into_iter().map(|title| printable(title.as_ref())));
    table.add_rows(rows.into_iter().map(|row| row.into_iter().map(|cell| printable(&cell))));
    for (index, column) in table.column_iter_mut().enumerate() {
        let left_padding = if index == 0 { 0 } else { COLUMN_GAP };
        let alignment = if index < text_columns { CellAlignment::Left } else { CellAlignment::Right };
        column.set_padding((left_padding, 0));
        column.set_cell_alignment(alignment);
    }
    table.trim_fmt() + "\n"
}

/// Milliseconds, with fewer decimals as they grow; a dash where there is no figure.
pub fn time(ms: impl Into<Option<f64>>) -> String {
    match ms.into() {
        Some(ms) if ms.abs() >= 100.0 => format!("{ms:.1}"),
        Some(ms) if ms.abs() >= 10.0 => format!("{ms:.2}"),
        Some(ms) => format!("{ms:.3}"),
        None => "-".into(),
    }
}

/// A count with its thousands separated.
pub fn count(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}
