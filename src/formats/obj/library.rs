//! Finds and parses the `.mtl` files of a model.

use super::tidy::{lines, number, split_statement, words};
use crate::formats::encoding::decode_text;
use crate::formats::linked_files::Finder;
use crate::formats::report::{Checked, warn_once};
use crate::formats::uri::read_file;
use crate::scene::Scene;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// The keywords that are read, as they are usually spelled.
const COLORS: [&str; 3] = ["Kd", "Ks", "Ke"];
const NUMBERS: [&str; 5] = ["d", "Tr", "Ns", "Pr", "Pm"];
const TEXTS: [&str; 7] = ["newmtl", "map_Kd", "map_d", "map_Ke", "map_Bump", "bump", "norm"];

pub struct Definition {
    pub material: tobj::Material,
    /// The file that it stands in.
    pub library: PathBuf,
}

/// The materials by name, from the files that follow each `mtllib`. A missing one is only a warning.
pub fn load(model: &Path, statements: &[String], scene: &mut Scene) -> Checked<HashMap<String, Definition>> {
    let mut finder = Finder::default();
    let mut paths = BTreeSet::new();
    for statement in statements.iter().collect::<BTreeSet<_>>() {
        paths.extend(files_of(statement, model, &mut finder)?);
    }
    // A model and its library are often renamed together.
    let namesake = model.with_extension("mtl");
    if !paths.is_empty() && !paths.iter().any(|path| path.is_file()) && namesake.is_file() {
        paths = [namesake].into();
    }

    let mut definitions = HashMap::new();
    let mut failures = Vec::new();
    for path in paths {
        match parse(&path) {
            Ok(materials) => {
                for material in materials {
                    definitions.insert(material.name.clone(), Definition { material, library: path.clone() });
                }
                scene.sources.push(path);
            }
            Err(cause) => failures.push(format!("the materials of {} are left out: {cause}", path.display())),
        }
    }
    warn_once(Some(model), failures);
    Ok(definitions)
}

/// Spaces stand between several names, or within one.
fn files_of(statement: &str, model: &Path, finder: &mut Finder) -> Checked<Vec<PathBuf>> {
    let mut find = |name: &str| Checked::Ok(finder.find(name.trim_matches('"'), model)?.into_path());
    let whole = find(statement)?;
    let is_list = words(statement).all(|name| name.to_lowercase().ends_with(".mtl"));
    if whole.as_deref().is_some_and(Path::is_file) || !is_list {
        return Ok(whole.into_iter().collect());
    }
    words(statement).filter_map(|name| find(name).transpose()).collect()
}

fn parse(path: &Path) -> Checked<Vec<tobj::Material>> {
    let bytes = read_file(path, None)?;
    let text: String = lines(&decode_text(&bytes)).filter_map(tidy_line).collect();
    let (materials, _) = tobj::load_mtl_buf(&mut text.as_bytes()).map_err(|error| error.to_string())?;
    Ok(materials)
}

/// `None` for a line that is broken, or of no use here.
fn tidy_line(line: &str) -> Option<String> {
    let (written, rest) = split_statement(line);
    let among =
        |keywords: &[&'static str]| keywords.iter().copied().find(|it| it.eq_ignore_ascii_case(written));
    let mut numbers = words(rest).filter_map(number);
    if let Some(keyword) = among(&COLORS) {
        // One number stands for a grey.
        let red = numbers.next()?;
        let [green, blue] = [numbers.next(), numbers.next()].map(|channel| channel.unwrap_or(red));
        return Some(format!("{keyword} {red} {green} {blue}\n"));
    }
    if let Some(keyword) = among(&NUMBERS) {
        return Some(format!("{keyword} {}\n", numbers.next()?));
    }
    match (among(&TEXTS)?, rest) {
        ("newmtl", "") => Some(format!("newmtl {}\n", super::tidy::DEFAULT_MATERIAL)),
        (_, "") => None,
        (keyword, rest) => Some(format!("{keyword} {rest}\n")),
    }
}
