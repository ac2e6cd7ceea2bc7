//! Adds and removes the tables of a list, however it is written. Comments above a removed table stay.

use super::toml::into_tables;
use std::collections::{BTreeMap, BTreeSet};
use toml_edit::{Array, ArrayOfTables, Decor, DocumentMut, Item, RawString, Table, Value};

/// One table of a rewritten list.
pub enum Entry {
    /// The one that was at this index.
    Kept(usize),
    New(Table),
}

/// Makes `entries` the document's list `name`.
pub fn rewrite_list(document: &mut DocumentMut, name: &str, entries: Vec<Entry>) {
    match document.entry(name).or_insert(ArrayOfTables::new().into()) {
        Item::Value(Value::Array(list)) => rewrite_inline(list, entries),
        item => {
            let (list, removed) = rewrite_tables(into_tables(std::mem::take(item)), entries);
            *item = list.into();
            keep_comments(document, &removed);
        }
    }
}

/// Returns the new list, and the tables that are left out of it.
fn rewrite_tables(old: ArrayOfTables, entries: Vec<Entry>) -> (ArrayOfTables, Vec<Table>) {
    let mut position = old.get(0).and_then(Table::position);
    let mut old: Vec<Option<Table>> = old.into_iter().map(Some).collect();
    let mut list = ArrayOfTables::new();
    for entry in entries {
        let mut table = match entry {
            Entry::Kept(index) => old[index].take().unwrap_or_default(),
            Entry::New(table) => table,
        };
        // A document prints its tables by position, so none may have a lower one than the one before.
        position = position.max(table.position());
        if let Some(position) = position {
            table.set_position(position);
        }
        list.push(table);
    }
    (list, old.into_iter().flatten().collect())
}

/// Puts the comments above each `removed` table before whatever followed it.
fn keep_comments(document: &mut DocumentMut, removed: &[Table]) {
    let mut positions = BTreeSet::new();
    visit_headers(document.as_table_mut(), &mut |table| positions.extend(table.position()));
    let mut by_follower: BTreeMap<Option<isize>, String> = BTreeMap::new();
    for table in removed {
        let follower = table.position().and_then(|position| positions.range(position + 1..).next());
        by_follower.entry(follower.copied()).or_default().push_str(comments_before(table.decor()));
    }
    let at_end = by_follower.remove(&None).unwrap_or_default() + text_of(Some(document.trailing()));
    document.set_trailing(at_end);
    visit_headers(document.as_table_mut(), &mut |table| {
        if let Some(comments) = by_follower.remove(&table.position()) {
            prepend(table.decor_mut(), &comments);
        }
    });
}

/// Calls `visit` with each table under `parent` that has a `[header]`.
fn visit_headers(parent: &mut Table, visit: &mut impl FnMut(&mut Table)) {
    for (_, item) in parent.iter_mut() {
        let tables = match item {
            Item::ArrayOfTables(list) => list.iter_mut().collect(),
            Item::Table(table) => vec![table],
            _ => Vec::new(),
        };
        for table in tables {
            if !table.is_implicit() && !table.is_dotted() {
                visit(table);
            }
            visit_headers(table, visit);
        }
    }
}

fn rewrite_inline(list: &mut Array, entries: Vec<Entry>) {
    let kept_index = |entry: &Entry| if let Entry::Kept(index) = entry { Some(*index) } else { None };
    let kept: BTreeSet<usize> = entries.iter().filter_map(kept_index).collect();
    let mut old: Vec<Value> = list.iter().cloned().collect();
    let mut comments = String::new();
    for (index, value) in old.iter_mut().enumerate() {
        if kept.contains(&index) {
            prepend(value.decor_mut(), &std::mem::take(&mut comments));
        } else {
            comments += comments_before(value.decor());
        }
    }
    list.set_trailing(comments + text_of(Some(list.trailing())));
    list.clear();
    for entry in entries {
        list.push_formatted(match entry {
            Entry::Kept(index) => old[index].clone(),
            Entry::New(table) => table.into_inline_table().into(),
        });
    }
}

/// The lines before a table or value, if they hold a comment.
fn comments_before(decor: &Decor) -> &str {
    let lines = text_of(decor.prefix());
    if lines.contains('#') { lines } else { "" }
}

fn prepend(decor: &mut Decor, comments: &str) {
    if !comments.is_empty() {
        decor.set_prefix(format!("{comments}{}", text_of(decor.prefix())));
    }
}

fn text_of(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}
