//! `snowcity bake`.

use crate::support::Folder;
use snowcity::Scene;

fn material_names(scene: &Scene) -> Vec<&str> {
    let used = scene.meshes.iter().flat_map(|mesh| &mesh.primitives);
    used.map(|primitive| scene.materials[primitive.material as usize].name.as_str()).collect()
}

#[test]
fn it_writes_the_snow_of_an_area_alone_or_with_the_scene() {
    let folder = Folder::new();
    folder
        .run("bake tile.glb -o snow.glb --area -0.5,-5,0.25,5 --detail 0.01 --validate", 0)
        .says("triangles");
    let snow = Scene::open(folder.path("snow.glb")).unwrap();
    assert!(material_names(&snow).iter().all(|&name| name == "Snow") && snow.cameras.is_empty());
    let [from, to] = [snow.bounds().min.x, snow.bounds().max.x].map(|x| snow.origin.x + f64::from(x));
    assert!((from + 0.5).abs() < 0.01 && (to - 0.25).abs() < 0.01, "{from} to {to}");

    folder.run("bake tile.glb -o snow.glb --with-scene --validate", 0);
    let winter = Scene::open(folder.path("snow.glb")).unwrap();
    let names = material_names(&winter);
    assert!(names.contains(&"Snow") && names.iter().any(|&name| name != "Snow") && winter.cameras.len() == 2);

    folder.run("bake tile.glb -o none.glb --set snow.depth=0", 0).says("no snow");
    assert_eq!(folder.list("."), ["none.glb", "snow.glb", "tile.glb"]);
}

#[test]
fn bad_jobs_are_refused_before_the_device_is_needed() {
    let folder = Folder::new();
    folder.write("notes.glb", "mine");
    for (arguments, words) in [
        ("-o out.obj", "out.obj"),
        ("-o tile.glb", "part of the scene"),
        ("-o notes.glb", "left as it is"),
        ("-o out.glb --detail 0", "--detail"),
        ("-o out.glb --detail -1", "--detail"),
        ("-o out.glb --area 0,0,1", "--area"),
        ("-o out.glb --area 0,0,0,1", "--area"),
        ("-o out.glb --area 5,5,6,6", "outside the scene"),
        ("-o out.glb --time nan", "--time"),
        ("-o out.glb --set snow.model=slope", "snow.model"),
    ] {
        folder.run_without_driver(&format!("bake tile.glb {arguments}"), 2).says(words);
    }
    folder.run_without_driver("bake tile.glb -o nowhere/out.glb", 1).says("cannot write");
    assert_eq!(folder.list("."), ["notes.glb", "tile.glb"]);
}

#[test]
fn a_job_that_is_too_large_names_options_that_would_do() {
    let folder = Folder::new();
    folder.write("vast.toml", "[[model]]\nfile = 'tile.glb'\nscale = 40000\n");
    let refusal = folder.run_without_driver("bake vast.toml -o out.glb", 2).stderr;
    for option in ["--area ", "--detail "] {
        let (_, after) = refusal.split_once(option).expect(&refusal);
        let value = after.split_whitespace().next().unwrap().trim_end_matches(',');
        // It gets as far as the device.
        folder.run_without_driver(&format!("bake vast.toml -o out.glb {option} {value}"), 1).says("Vulkan");
    }
}

#[test]
fn export_says_that_it_leaves_the_snow_out() {
    Folder::new().run_without_driver("export tile.glb -o copy.glb", 0).says("snow").says("snowcity bake");
}
