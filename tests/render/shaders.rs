//! Built-in and users' material shaders.

use crate::formulas::srgb_from_linear;
use crate::scenes::*;
use crate::shapes::ground;
use crate::support::*;
use snowcity::glam::{DVec3, dvec3, vec3};
use snowcity::scene::{Material, Shader};
use snowcity::{Camera, Error, Renderer, Scene, Shading, SnowModel};
use tempfile::TempDir;

/// A shader file whose `surface()` has its body on line 4, if `helpers` is one line.
fn write_shader(folder: &TempDir, name: &str, helpers: &str, body: &str) -> Shader {
    let path = folder.path().join(name);
    let signature = "void surface(SurfaceInput at, inout Surface s)";
    std::fs::write(&path, format!("#include \"snow.glsl\"\n{helpers}\n{signature} {{\n{body}\n}}\n"))
        .unwrap();
    Shader::File(path)
}

/// A row of level, brick-red tiles, 2 m apart.
fn tiles(shaders: impl IntoIterator<Item = Shader>) -> Scene {
    let mut scene = empty(SnowModel::Slope);
    scene.settings.snow.thickness = 0.0;
    for (index, shader) in shaders.into_iter().enumerate() {
        scene.add(ground(0.9), Material { shader, ..matte(BRICK) }, at(2.0 * index as f32, 0.0, 0.0));
    }
    scene
}

#[track_caller]
fn assert_tiles(renderer: &mut Renderer, colors: &[DVec3]) {
    let camera = orthographic(Camera::look_at([3.0, 5.0, 0.0], [3.0, 0.0, 0.0]), 3.0);
    let image = still(renderer, &camera);
    for (index, &color) in colors.iter().enumerate() {
        let (actual, expected) =
            (rgb_at(&camera, &image, DVec3::X * 2.0 * index as f64), srgb_from_linear(color));
        assert!(actual.abs_diff_eq(expected, 1.5), "tile {index} is {actual}, not {expected}");
    }
}

#[test]
fn one_global_change_reaches_every_material() {
    let folder = TempDir::new().unwrap();
    let own = write_shader(&folder, "own.glsl", "", "apply_snow(at, s);");
    let scene = tiles([Shader::Building, Shader::Ground, Shader::Foliage, own]);
    with_renderer(scene, exact(shaded(Shading::Unlit)), |renderer| {
        assert_tiles(renderer, &[DVec3::ONE; 4]);
        renderer.settings_mut().snow.color = vec3(0.2, 0.9, 0.5);
        assert_tiles(renderer, &[dvec3(0.2, 0.9, 0.5); 4]);
        renderer.settings_mut().snow.direction = vec3(1.0, 0.1, 0.0);
        assert_tiles(renderer, &[BRICK.map(f64::from).into(); 4]);
    });
}

#[test]
fn several_shaders_with_helpers_of_common_names_work_at_once() {
    let folder = TempDir::new().unwrap();
    let helpers = |value: f64| {
        format!(
            "const float PI = 3.14159265, TAU = 2.0 * PI, EPSILON = 1e-5;
            float lerp(float a, float b, float t) {{ return mix(a, b, t); }}
            float remap(float x, float a, float b) {{ return (x - a) / (b - a); }}
            float fresnel(float cosine) {{ return 1.0 - cosine; }}
            float saturate(float x) {{ return clamp(x, 0.0, 1.0); }}
            float hash(vec2 p) {{ return {value:?}; }}
            float hash(uint p) {{ return 0.0; }}
            float noise(vec2 p) {{ return hash(p); }}
            float noise(vec3 p) {{ return 0.0; }}
            float fbm(vec2 p) {{ return noise(p); }}
            float random(vec2 p) {{ return 0.0; }}
            float luminance(vec3 c) {{ return c.g; }}"
        )
    };
    let inputs = "s.albedo = vec3(fbm(at.uv0), float(at.instance) / 4.0, saturate(at.normal.y * PI));";
    let by_hand = "s.albedo = snow_color(at) * snow.color * snow_cover(at, s) * noise(at.uv1);";
    let scene = tiles([
        write_shader(&folder, "a.glsl", &helpers(0.5), "s.albedo *= noise(at.position.xz);"),
        write_shader(&folder, "b.glsl", &helpers(0.75), inputs),
        Shader::Building,
        write_shader(&folder, "c.glsl", &helpers(0.25), by_hand),
    ]);
    with_renderer(scene, exact(shaded(Shading::Unlit)), |renderer| {
        assert_tiles(
            renderer,
            &[dvec3(0.25, 0.1, 0.05), dvec3(0.75, 0.25, 1.0), DVec3::ONE, DVec3::splat(0.25)],
        );
    });
}

#[test]
fn a_broken_shader_is_named_by_file_and_line_and_the_last_good_one_stays() {
    let folder = TempDir::new().unwrap();
    let write = |body| write_shader(&folder, "roof.glsl", "", body);
    let assert_named = |error: Option<Error>| {
        assert!(matches!(&error, Some(Error::Input(text)) if text.contains("roof.glsl:4")), "{error:?}");
    };
    with_gpu(|gpu| {
        let open = |body| Renderer::new(gpu, tiles([write(body)]), exact(shaded(Shading::Unlit)));
        assert_named(open("s.albedo = missing;").err());

        let mut renderer = open("s.albedo = vec3(1, 0, 0);").unwrap();
        write("s.albedo = ;");
        assert_named(renderer.reload_shaders().err());
        assert_tiles(&mut renderer, &[DVec3::X]);
        write("s.albedo = vec3(0, 1, 0);");
        renderer.reload_shaders().unwrap();
        assert_tiles(&mut renderer, &[DVec3::Y]);
    });
}

fn from_memory(declarations: &str, body: &str) -> Shader {
    let signature = "void surface(SurfaceInput at, inout Surface s)";
    let glsl = format!("#include \"snow.glsl\"\n{declarations}\n{signature} {{\n{body}\n}}\n");
    Shader::Source { name: "mine".into(), glsl: glsl.into() }
}

#[test]
fn a_shader_from_memory_may_use_the_renderers_own_names() {
    let clashes = "float frame = 0.5; const float sky = 0.25; struct View { float x; };\
                   float load_instance() { return View(0.75).x; }";
    let scene = tiles([from_memory(clashes, "s.albedo = vec3(frame, sky, load_instance());")]);
    with_renderer(scene, exact(shaded(Shading::Unlit)), |renderer| {
        assert_tiles(renderer, &[dvec3(0.5, 0.25, 0.75)]);
    });
}

#[test]
fn a_shader_with_bindings_of_its_own_is_refused_by_name_and_line() {
    let cases = [
        ("layout(set = 3, binding = 0) uniform sampler2D mine;", "texture(mine, at.uv0).rgb"),
        ("layout(set = 0, binding = 0) uniform sampler2D mine;", "texture(mine, at.uv0).rgb"),
        ("uniform sampler2D mine;", "texture(mine, at.uv0).rgb"),
        ("layout(set = 1, binding = 0) buffer Mine { vec4 mine[]; };", "mine[1000000].rgb"),
        ("layout(set = 0, binding = 0) uniform Mine { vec4 big[999]; } mine;", "mine.big[998].rgb"),
        ("layout(set = 2, binding = 9) uniform Mine { vec4 tint; } mine[2];", "mine[1].tint.rgb"),
    ];
    with_gpu(|gpu| {
        for (declaration, value) in cases {
            let scene = tiles([from_memory(declaration, &format!("s.albedo = {value};"))]);
            let error = Renderer::new(gpu, scene, shaded(Shading::Unlit)).err();
            let is_named = matches!(&error, Some(Error::Input(text)) if text.contains("mine:2"));
            assert!(is_named, "{declaration}: {error:?}");
        }
    });
}

#[test]
fn a_shader_cannot_reach_the_renderers_tables() {
    with_gpu(|gpu| {
        let scene = tiles([from_memory("", "s.albedo = vec3(visibility[1 << 30]);")]);
        let error = Renderer::new(gpu, scene, shaded(Shading::Unlit)).err();
        assert!(matches!(&error, Some(Error::Input(text)) if text.contains("mine:4")), "{error:?}");
    });
}
