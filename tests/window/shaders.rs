//! The shaders of the manual and the examples compile.

use crate::tile::tile;
use snowcity::glam::Vec3;
use snowcity::scene::{Material, Shader};
use snowcity::{Gpu, GpuOptions, Renderer};
use std::fs;
use std::path::Path;
use std::process::Command;

#[test]
fn the_plain_pair_needs_only_the_formulas() {
    let folder = tempfile::tempdir().unwrap();
    let headers = snowcity::write_headers(folder.path()).unwrap();
    headers
        .iter()
        .filter(|it| !it.ends_with("snow_formulas.glsl"))
        .for_each(|it| fs::remove_file(it).unwrap());
    for name in ["plain_snow.vert", "plain_snow.frag"] {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name);
        let mut glslc = Command::new("glslc");
        glslc.args(["--target-env=vulkan1.0", "-Werror", "-I.", "-c"]).arg(source).current_dir(folder.path());
        assert!(glslc.status().unwrap().success(), "{name}");
    }
}

#[test]
fn the_manuals_materials_compile() {
    let (folder, mut scene) = (tempfile::tempdir().unwrap(), tile(Vec3::ONE));
    let snippets: Vec<_> = include_str!("../../docs/shaders.md").split("```glsl").skip(1).collect();
    assert!(!snippets.is_empty());
    for (number, snippet) in snippets.iter().enumerate() {
        let path = folder.path().join(format!("snippet-{number}.glsl"));
        fs::write(&path, snippet.split_once("```").unwrap().0).unwrap();
        scene.materials.push(Material { shader: Shader::File(path), ..Material::default() });
    }
    let gpu = Gpu::new(&GpuOptions { validation: Some(Default::default()), ..Default::default() }).unwrap();
    let renderer = Renderer::new(&gpu, scene, Default::default()).unwrap();
    assert_eq!(renderer.shader_files().len(), snippets.len());
    drop(renderer);
    gpu.close().unwrap();
}
