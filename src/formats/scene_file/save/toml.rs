//! Edits of a scene file's TOML that keep its layout and comments.

use crate::settings::Ease;
use toml_edit::{ArrayOfTables, Item, Table, TableLike, Value};

/// Sets a dotted key, making tables on the way and keeping the comment beside an old value.
pub fn assign(table: &mut dyn TableLike, key: &[&str], mut value: Value) {
    let Some((name, rest)) = key.split_first() else { return };
    if rest.is_empty() {
        if let Some(old) = table.get_mut(name).and_then(Item::as_value_mut) {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        } else {
            table.insert(name, value.into());
        }
        return;
    }
    if !table.contains_key(name) {
        let mut inner = Table::new();
        inner.set_implicit(true);
        table.insert(name, inner.into());
    }
    if let Some(inner) = table.get_mut(name).and_then(Item::as_table_like_mut) {
        assign(inner, rest, value);
    }
}

/// Changes the keyframe that a setting has at `time`, or adds one.
pub fn set_keyframe(document: &mut Table, key: [&str; 2], time: f64, value: Value) {
    match find_keyframe(document, key, time) {
        Some(keyframe) => assign(keyframe, &key, value),
        None => push_keyframe(document, key, time, value, Ease::Linear),
    }
}

/// Changes the ease of the keyframe that a setting has at `time`.
pub fn set_ease(document: &mut Table, key @ [group, name]: [&str; 2], time: f64, ease: Ease) {
    let Some(keyframe) = find_keyframe(document, key, time) else { return };
    let old_name = keyframe.get("ease").and_then(Item::as_str).unwrap_or(Ease::Linear.name());
    if old_name == ease.name() {
        return;
    }
    let groups = keyframe.iter().filter_map(|(_, item)| item.as_table_like());
    if groups.map(TableLike::len).sum::<usize>() == 1 {
        return assign(keyframe, &["ease"], ease.name().into());
    }
    // An ease goes for its whole table, so the setting moves to one of its own.
    let value = keyframe.get(group).and_then(|settings| settings.get(name)).and_then(Item::as_value);
    let Some(value) = value.cloned() else { return };
    remove(keyframe, &key);
    push_keyframe(document, key, time, value.decorated(" ", ""), ease);
}

fn find_keyframe<'a>(
    document: &'a mut Table,
    [group, name]: [&str; 2],
    time: f64,
) -> Option<&'a mut dyn TableLike> {
    list_mut(document, "keyframe").into_iter().find(|keyframe| {
        let has_setting = keyframe.get(group).and_then(|settings| settings.get(name)).is_some();
        has_setting && time_of(*keyframe) == Some(time)
    })
}

fn push_keyframe(document: &mut Table, [group, name]: [&str; 2], time: f64, value: Value, ease: Ease) {
    let mut settings = Table::from_iter([(name, value)]);
    settings.set_dotted(true);
    let mut keyframe = Table::from_iter([("time", Item::from(time)), (group, settings.into())]);
    if ease != Ease::Linear {
        keyframe["ease"] = ease.name().into();
    }
    match document.entry("keyframe").or_insert(ArrayOfTables::new().into()) {
        Item::Value(Value::Array(list)) => list.push(keyframe.into_inline_table()),
        item => {
            let mut list = into_tables(std::mem::take(item));
            list.push(keyframe);
            *item = list.into();
        }
    }
}

/// A list of `[[name]]` tables as it is, or a lone table as such a list.
pub fn into_tables(item: Item) -> ArrayOfTables {
    let Item::ArrayOfTables(list) = item else {
        let mut table = item.into_table().unwrap_or_default();
        table.set_dotted(false);
        return ArrayOfTables::from_iter([table]);
    };
    list
}

/// Takes a dotted key out of the keyframes at `time`, or without a time out of all.
pub fn remove_keyframes(document: &mut Table, key: &[&str], time: Option<f64>) {
    for keyframe in list_mut(document, "keyframe") {
        if time.is_none() || time_of(keyframe) == time {
            remove(keyframe, key);
        }
    }
}

pub fn remove(table: &mut dyn TableLike, key: &[&str]) {
    let Some((name, rest)) = key.split_first() else { return };
    if rest.is_empty() {
        table.remove(name);
    } else if let Some(inner) = table.get_mut(name).and_then(Item::as_table_like_mut) {
        remove(inner, rest);
    }
}

fn time_of(keyframe: &dyn TableLike) -> Option<f64> {
    let time = keyframe.get("time")?;
    time.as_float().or(time.as_integer().map(|seconds| seconds as f64))
}

/// The document's `[[name]]` tables.
pub fn list_mut<'a>(document: &'a mut Table, name: &str) -> Vec<&'a mut dyn TableLike> {
    document.get_mut(name).map(tables_of).unwrap_or_default()
}

/// The tables of a list, however it is written, or the one table that `item` is.
pub fn tables_of(item: &mut Item) -> Vec<&mut dyn TableLike> {
    match item {
        Item::ArrayOfTables(list) => list.iter_mut().map(|table| table as _).collect(),
        Item::Value(Value::Array(list)) => {
            list.iter_mut().filter_map(Value::as_inline_table_mut).map(|table| table as _).collect()
        }
        item => item.as_table_like_mut().into_iter().collect(),
    }
}
