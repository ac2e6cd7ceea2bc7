//! The files that commands write, and the checks that keep them from replacing anything else.

use crate::terminal;
use snowcity::output::{self, FileKind};
use snowcity::{Error, Result, Scene};
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A file that a command will write.
#[derive(Clone)]
pub struct OutputFile {
    /// `-` stands for standard output.
    pub path: PathBuf,
    pub kind: FileKind,
}

impl OutputFile {
    pub fn is_stdout(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    /// Fails now if the file could not be created.
    pub fn check_writable(&self) -> Result<()> {
        if self.is_stdout() { Ok(()) } else { output::check_writable(&self.path) }
    }

    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        if self.is_stdout() { terminal::print(fill) } else { self.kind.write(&self.path, fill) }
    }

    /// What all the names of one file have in common.
    fn identity(&self) -> PathBuf {
        match output::destination(&self.path) {
            Ok(destination) if !self.is_stdout() => destination,
            _ => self.path.clone(),
        }
    }
}

/// Refuses outputs that would replace each other, a file of `scene`, or a file of another kind.
pub fn check_nothing_is_lost<'a>(
    scene: &Scene,
    files: impl IntoIterator<Item = &'a OutputFile>,
) -> Result<()> {
    let sources: HashSet<PathBuf> = scene.sources.iter().flat_map(std::fs::canonicalize).collect();
    let mut taken = HashSet::new();
    for file in files {
        let name = file.path.display();
        let identity = file.identity();
        if sources.contains(&identity) {
            return Err(Error::Input(format!("{name} is part of the scene; choose another output")));
        }
        if !taken.insert(identity) {
            return Err(Error::Input(format!("only one output can be written to {name}")));
        }
        if !file.is_stdout() {
            file.kind.check_replaceable(&file.path)?;
        }
    }
    Ok(())
}

/// Whether `path` ends in `.extension`, in any case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Refuses an `--output` whose name promises another format. A name without an extension promises none.
pub fn check_extension(path: &Path, allowed: &[&str]) -> Result<()> {
    if path.extension().is_none() || allowed.iter().any(|extension| has_extension(path, extension)) {
        return Ok(());
    }
    let allowed = allowed.join(" and .");
    Err(Error::Input(format!("--output {}: only .{allowed} files are written", path.display())))
}
