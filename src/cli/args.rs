//! Groups of options that several commands share.

use crate::{spinner, values};
use clap::{Args, ValueEnum};
use snowcity::glam::DVec3;
use snowcity::scene::Projection;
use snowcity::{
    Camera, Effects, Error, GpuOptions, Optimizations, Quality, Raster, RenderOptions, Result, Scene,
    Shading, Show, Validation,
};
use std::path::PathBuf;

/// What to load.
#[derive(Args, Clone)]
pub struct SceneArgs {
    /// glTF, OBJ, OpenStreetMap, GeoJSON, CityJSON, 3D Tiles, or a .toml scene file [default: the built-in city]
    #[arg(value_name = "SCENE")]
    pub path: Option<PathBuf>,
    /// Buildings of the generated city [default: 10000]
    #[arg(long, value_name = "N", help_heading = "Scene", allow_negative_numbers = true)]
    pub buildings: Option<u64>,
    /// Seed of the generated city [default: 1]
    #[arg(long, value_name = "N", help_heading = "Scene", allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// Override any scene-file setting, such as snow.depth=0.5; repeatable
    #[arg(long = "set", value_name = "KEY=VALUE", help_heading = "Scene")]
    pub sets: Vec<String>,
}

impl SceneArgs {
    /// Every override as `KEY=VALUE`, for [`Scene::load`].
    pub fn overrides(&self) -> Vec<String> {
        let mut overrides = self.sets.clone();
        overrides.extend(self.buildings.map(|buildings| format!("city.buildings={buildings}")));
        overrides.extend(self.seed.map(|seed| format!("city.seed={seed}")));
        overrides
    }

    pub fn load(&self) -> Result<Scene> {
        spinner::during("Reading the scene", || Scene::load(self.path.as_deref(), &self.overrides()))
    }
}

/// One camera on one scene: all that `render` and `view` have in common.
#[derive(Args)]
pub struct DrawArgs {
    #[command(flatten)]
    pub scene: SceneArgs,
    /// A camera of the scene [default: its first, else one that frames the scene]
    #[arg(long, value_name = "NAME", conflicts_with = "eye", help_heading = "Camera")]
    pub camera: Option<String>,
    #[command(flatten)]
    pub view: ViewArgs,
    #[command(flatten)]
    pub picture: PictureArgs,
    #[command(flatten)]
    pub device: DeviceArgs,
}

/// A free camera, and the moment drawn.
#[derive(Args)]
#[command(next_help_heading = "Camera")]
pub struct ViewArgs {
    /// Where a free camera stands; +Y is up
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true, requires = "target")]
    eye: Option<DVec3>,
    /// What the free camera looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true, requires = "eye")]
    target: Option<DVec3>,
    /// The free camera's vertical angle [default: 60]
    #[arg(long, value_name = "DEGREES", value_parser = values::field_of_view, allow_negative_numbers = true, requires = "eye")]
    fov: Option<f64>,
    /// The moment drawn
    #[arg(long, value_name = "SECONDS", value_parser = values::finite, allow_hyphen_values = true, default_value_t = 0.0)]
    pub time: f64,
}

impl ViewArgs {
    /// The camera of `--eye` and `--target`, if they are given.
    pub fn free_camera(&self) -> Result<Option<Camera>> {
        let Some((eye, target)) = self.eye.zip(self.target) else { return Ok(None) };
        if (target - eye).try_normalize().is_none() {
            return Err(Error::Input("--eye and --target give no direction to look in".into()));
        }
        let mut camera = Camera::look_at(eye, target);
        if let Some(fov) = self.fov {
            camera.projection = Projection::Perspective { fov };
        }
        Ok(Some(camera))
    }
}

/// How to draw.
#[derive(Args)]
#[command(next_help_heading = "Picture")]
pub struct PictureArgs {
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", value_parser = values::size, default_value = "1920x1080")]
    size: [u32; 2],
    /// Gives up effects and resolution for speed; `render` keeps its size
    #[arg(long, default_value = "auto")]
    pub quality: Quality,
    /// How surfaces are lit
    #[arg(long, default_value = "full")]
    shading: Shading,
    /// What the pixels show
    #[arg(long, default_value = "color")]
    show: Show,
    /// The rasteriser
    #[arg(long, default_value = "auto")]
    raster: Raster,
    /// Full-detail meshes and no occlusion culling: the reference picture
    #[arg(long)]
    exact: bool,
    /// Switch optimisations or effects off, to see what each is worth
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    disable: Vec<Switch>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Switch {
    FrustumCulling,
    OcclusionCulling,
    Lod,
    Impostors,
    MapCache,
    Overlap,
    Atomics64,
    Bounce,
    Lamps,
    LampShadows,
    LampGlow,
    Reflections,
    Bloom,
}

impl PictureArgs {
    pub fn aspect(&self) -> f64 {
        let [width, height] = self.size.map(f64::from);
        width / height
    }

    pub fn options(&self) -> RenderOptions {
        let mut optimizations = if self.exact { Optimizations::EXACT } else { Optimizations::default() };
        let mut effects = Effects::default();
        for disabled in &self.disable {
            match disabled {
                Switch::FrustumCulling => optimizations.frustum_culling = false,
                Switch::OcclusionCulling => optimizations.occlusion_culling = false,
                Switch::Lod => optimizations.lod = false,
                Switch::Impostors => optimizations.impostors = false,
                Switch::MapCache => optimizations.map_cache = false,
                Switch::Overlap => optimizations.overlap = false,
                Switch::Atomics64 => optimizations.atomics64 = false,
                Switch::Bounce => effects.bounce = false,
                Switch::Lamps => effects.lamps = false,
                Switch::LampShadows => effects.lamp_shadows = false,
                Switch::LampGlow => effects.lamp_glow = false,
                Switch::Reflections => effects.reflections = false,
                Switch::Bloom => effects.bloom = false,
            }
        }
        let Self { size, shading, show, raster, .. } = *self;
        RenderOptions { size, shading, show, raster, optimizations, effects, ..RenderOptions::default() }
    }
}

/// What to draw on.
#[derive(Args)]
#[command(next_help_heading = "Device")]
pub struct DeviceArgs {
    /// A number or part of a name from `snowcity devices` [default: the best GPU]
    #[arg(long, value_name = "INDEX|NAME")]
    device: Option<String>,
    /// Run under the Khronos validation layer, with synchronisation checks and any listed here
    #[arg(long, value_name = "CHECKS", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    validate: Option<Vec<Check>>,
    /// The most memory to allocate; a larger scene loses detail [default: most of what is free]
    #[arg(long, value_name = "MIB", value_parser = values::mebibytes, allow_negative_numbers = true)]
    gpu_memory: Option<u64>,
    /// Neither read nor write the cache of prepared geometry
    #[arg(long)]
    no_cache: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Check {
    GpuAssisted,
    BestPractices,
}

impl DeviceArgs {
    pub fn options(&self) -> GpuOptions {
        let validation = self.validate.as_ref().map(|checks| Validation {
            gpu_assisted: checks.contains(&Check::GpuAssisted),
            best_practices: checks.contains(&Check::BestPractices),
        });
        GpuOptions {
            device: self.device.clone(),
            validation,
            memory_limit: self.gpu_memory,
            no_cache: self.no_cache,
            ..GpuOptions::default()
        }
    }
}
