//! `export`, `devices`, `completions` and the help.

use crate::support::{Folder, expect};
use snowcity::Scene;

#[test]
fn export_keeps_the_city_and_needs_no_device() {
    let folder = Folder::new();
    folder.run_without_driver("export --buildings 30 --seed 7 -o city.glb", 0);
    let (made, read) = (Scene::city(30, 7).unwrap(), Scene::from_gltf(folder.path("city.glb")).unwrap());
    let facts = |scene: &Scene| (scene.instances.len(), scene.triangle_count(), scene.cameras.len());
    assert_eq!(facts(&read), facts(&made));
}

#[test]
fn devices_lists_what_the_library_finds() {
    let outcome = Folder::new().run("devices", 0);
    for device in snowcity::devices().unwrap() {
        assert!(outcome.text().contains(&device.name), "{}", outcome.text());
    }
}

#[test]
fn the_manual_and_the_completions_name_every_option() {
    let folder = Folder::new();
    let manual = [include_str!("../../docs/cli.md"), include_str!("../../docs/benchmarking.md")].concat();
    let completions = folder.run("completions bash", 0);
    for command in ["render", "bench", "compare", "export"] {
        let help = folder.run(&format!("{command} --help"), 0);
        assert!(help.text().contains("Example"), "{command}");
        let words = help.text().split(|c: char| !c.is_ascii_lowercase() && c != '-');
        for option in words.filter(|word| word.starts_with("--")) {
            assert!(manual.contains(option) && completions.text().contains(option), "{command} {option}");
        }
    }
}

#[test]
fn closed_pipes_cause_no_panic() {
    let folder = Folder::new();
    for (arguments, status) in [("completions zsh", 0), ("devices", 0), ("--help", 0), ("compare a b", 2)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        expect(folder.command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer), status);
    }
}
