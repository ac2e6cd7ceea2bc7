//! Mistakes in scene files and arguments.

use crate::folder::{Folder, assert_refused, strings};
use snowcity::Scene;

#[test]
fn a_mistake_in_a_file_is_named_with_its_line() {
    let folder = Folder::new();
    for (toml, parts) in [
        ("[snow]\n\ndepht = 1", &["scene.toml:3:", "`snow.depht`", "did you mean `depth`"][..]),
        ("# sun\r\n[ligth]\r\nsun = [0, 1, 0]", &[":2:", "`ligth`", "did you mean `light`"]),
        ("depth = 1", &[":1:", "did you mean `snow.depth`"]),
        ("[snow]\nColour = [1, 1, 1]", &[":2:", "did you mean `color`"]),
        ("[snow]\ndepth = 2.5 # m", &[":2:", "snow.depth", "0 to 2, not 2.5"]),
        ("[snow]\ndepth = nan", &[":2:", "snow.depth"]),
        ("[snow]\ndepth = 0,5", &[":2:", "depth = 0,5"]),
        ("[snow]\nmodel = “noise”", &[":2:", "straight quotes"]),
        ("snow.model = 'fluffy'", &["natural, noise, slope, none"]),
        ("snow.direction = [0, 0, 0]", &["snow.direction", "not zero"]),
        ("snow.color = [1, 1]", &["snow.color", "[1, 1]"]),
        ("snow.texture = 'gone.png'", &["snow.texture", "gone.png"]),
        ("snow.texture = 'sail.gltf'", &["snow.texture", "sail.gltf"]),
        ("snow = 1", &["snow must be a table"]),
        ("[[model]]\nfile = 'sail.gltf'\n[[model]]\nscale = 1", &[":3:", "no `file`"]),
        ("[[model]]\nfile = 'sail.gltf'\nscael = 1", &[":3:", "did you mean `scale`"]),
        ("[[model]]\nfile = 'sail.gltf'\nscale = 0", &[":3:", "model.scale"]),
        ("[[model]]\nfile = \"C:\\Users\\sail.gltf\"", &[":2:", "with /"]),
        ("[[model]]\nfile = \"models\\town.glb\"", &[":2:", "with /"]),
        ("model.file = 'sail.gltf'\n[material.roof]\nsnow = 0", &[":2:", "did you mean `Roof`"]),
        ("[material.Roof.001]\nsnow = 0", &[":1:", "quotes"]),
        ("[material.Roof]\nself_shadow = 2", &[":2:", "material.Roof.self_shadow"]),
        ("[material.Roof]\nshader = 'grund'", &[":2:", "ground"]),
        ("[city]\nbuildings = 40_000_000", &[":2:", "city.buildings", "32 million"]),
        ("[city]\nkit = ['*.glb']", &[":2:", "matches no"]),
        ("[camera.a]\neye = [0, 1, 2]", &[":1:", "`target`"]),
        ("[camera.a]\neye = [0, 1, 2]\ntarget = [0, 1, 2]", &["`eye` at its `target`"]),
        ("[camera.a]\nfov = 180", &[":2:", "camera.a.fov"]),
        ("[[keyframe]]\nsnow.depth = 1", &[":1:", "no `time`"]),
        ("[[keyframe]]\ntime = 1\nsnow.detph = 1", &[":3:", "did you mean `depth`"]),
        ("[[keyframe]]\ntime = 1\nsnow.count = 'pulse'", &[":3:", "only numbers"]),
        ("keyframe = [{ time = 1, snow.melt = 1 },\n{ time = 1, snow.melt = 0 }]", &[":2:", "two keyframes"]),
        ("\"\\u001b[2J\" = 1", &["\\u{1b}"]),
    ] {
        assert_refused(folder.load(toml, &[]), parts);
    }
}

#[test]
fn a_mistake_in_an_argument_is_named_before_the_model_is_read() {
    let missing = Folder::new().path("missing.glb");
    for (set, parts) in [
        ("snow.depth", &["--set snow.depth", "KEY=VALUE"][..]),
        ("snow.dpth=1", &["`snow.dpth`", "did you mean `depth`"]),
        ("snw.depth=1", &["`snw.depth`", "did you mean `snow`"]),
        ("snow.depth=-1", &["snow.depth", "0 to 2"]),
        ("light.sun=1,2,3", &["light.sun", "[x, y, z]"]),
        ("snow.count=inf", &["snow.count"]),
        ("city.buildings=0", &["city.buildings"]),
        ("city.seed=2", &["city", "missing.glb"]),
        ("keyframe.time=2", &["scene file"]),
    ] {
        assert_refused(Scene::load(Some(&missing), &strings(&[set])), parts);
    }
}
