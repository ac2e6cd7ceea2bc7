//! Compiles the shaders in `glsl/` to SPIR-V, and lists every GLSL file for embedding.

#[path = "src/render/glsl.rs"]
mod glsl;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, process};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn main() {
    // Cargo watches a folder recursively, so an edit to any included file rebuilds.
    println!("cargo::rerun-if-changed=glsl");
    if let Err(error) = build() {
        eprintln!("{error}");
        process::exit(1);
    }
}

fn build() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut files = Vec::new();
    for folder in ["glsl", "glsl/include", "glsl/materials"] {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry.file_type()?.is_file() {
                files.push((format!("{folder}/{}", entry.file_name().display()), fs::read_to_string(entry.path())?));
            }
        }
    }
    files.sort();
    let sources: Vec<(&str, &str)> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();

    let embed = |(path, _): &(&str, &str)| format!("({path:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{path}\"))),");
    fs::write(out.join("sources.rs"), format!("&[{}]", sources.iter().map(embed).collect::<String>()))?;

    let compile = |path: &str, name: &Path, optimize| -> Result<()> {
        let spirv = glsl::compile(path, &sources, None, optimize)?.spirv;
        Ok(fs::write(out.join(name).with_added_extension("spv"), spirv.iter().flat_map(|word| word.to_ne_bytes()).collect::<Vec<u8>>())?)
    };
    std::thread::scope(|scope| {
        let shaders = sources.iter().filter(|(path, _)| glsl::stage(path).is_some());
        let jobs: Vec<_> = shaders.map(|(path, _)| scope.spawn(|| compile(path, Path::new(&path["glsl/".len()..]), true))).collect();
        jobs.into_iter().try_for_each(|job| job.join().map_err(|_| "shaderc panicked")?)
    })?;
    // Optimising drops the names of fields, which the test of struct layouts needs.
    compile("glsl/shade.comp", Path::new("named"), false)
}
