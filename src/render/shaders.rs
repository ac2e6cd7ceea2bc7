//! The shaders that `build.rs` compiled, and their sources.

/// Every GLSL file, by its path from the top of the crate.
pub(super) const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

macro_rules! shaders {
    ($($name:ident => $($file:literal)*,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(super) enum Shader {
            $($name,)*
            /// `shade.comp` around the user's material with this number.
            User(u32),
        }

        impl Shader {
            /// The SPIR-V of each stage of a built-in shader.
            pub fn stages(self) -> Vec<Vec<u32>> {
                match self {
                    $(Self::$name => vec![$(
                        bytemuck::pod_collect_to_vec(include_bytes!(concat!(env!("OUT_DIR"), "/", $file, ".spv")))
                    ),*],)*
                    Self::User(_) => Vec::new(),
                }
            }
        }
    };
}

shaders! {
    EditTables => "edit_tables.comp",
    Clear => "clear.comp",
    CullCells => "cull_cells.comp",
    CullInstances => "cull_instances.comp",
    CullClusters => "cull_clusters.comp",
    RasterClusters => "raster_clusters.comp",
    RasterTiles => "raster_tiles.comp",
    RasterImpostors => "raster_impostors.comp",
    RasterHardware => "raster_hardware.vert" "raster_hardware.frag",
    DepthPyramid => "depth_pyramid.comp",
    SnowBody => "snow_body.comp",
    Shade => "shade.comp",
    Flakes => "flakes.comp",
    Resolve => "resolve.comp",
}
