//! What a world uses. Shaders leave out the code for the rest.

use super::meshes::GpuPiece;
use crate::geometry::TriangleFlags;
use crate::glsl::CLUSTER_TRIANGLES;
use crate::scene::Material;

/// A feature stays on once it has been used, so that coming and going builds no pipelines.
#[derive(Clone, Copy, Default)]
pub(crate) struct Features {
    pub texture_banks: u32,
    pub color_maps: bool,
    pub normal_maps: bool,
    /// Metallic-roughness, occlusion or emissive.
    pub lighting_maps: bool,
    pub snow_overrides: bool,
    pub snow_textures: bool,
    pub unlit_materials: bool,
    pub user_shaders: bool,
    pub vertex_colors: bool,
    pub uv1: bool,
    pub see_through: bool,
    pub blending: bool,
    pub decals: bool,
    pub backdrops: bool,
    pub impostors: bool,
    /// Those of one cluster.
    small_meshes: u32,
}

impl Features {
    /// As in a city with a mesh for each house.
    pub fn has_many_small_meshes(&self) -> bool {
        const MANY: u32 = 2000;
        self.small_meshes >= MANY
    }

    pub(super) fn add_material(&mut self, material: &Material) {
        let snow = &material.snow;
        let lighting_map =
            material.metallic_roughness_texture.or(material.occlusion_texture).or(material.emissive_texture);
        let has_own_textures = snow.noise_texture.is_some() || snow.texture.is_some();
        let has_own_values = snow.color.is_some() || snow.control.is_some() || snow.self_shadow.is_some();
        self.color_maps |= material.base_color_texture.is_some();
        self.normal_maps |= material.normal_texture.is_some();
        self.lighting_maps |= lighting_map.is_some();
        self.snow_overrides |= has_own_textures || has_own_values;
        self.snow_textures |= snow.texture.is_some();
        self.unlit_materials |= material.unlit;
    }

    pub(super) fn add_mesh(&mut self, pieces: &[GpuPiece]) {
        for summary in pieces.iter().map(GpuPiece::summary) {
            let is_small = summary.layout.finest_triangle_count <= CLUSTER_TRIANGLES;
            self.small_meshes = self.small_meshes.saturating_add(is_small.into());
            self.vertex_colors |= summary.has_colors();
            self.uv1 |= summary.has_triangles_that_are(TriangleFlags::HAS_UV1);
            self.see_through |= summary.has_triangles_that_are(TriangleFlags::SEE_THROUGH);
            self.blending |= summary.has_blending();
            self.decals |= summary.top_decal_layer() > 0;
            self.backdrops |= summary.has_triangles_that_are(TriangleFlags::BACKDROP);
        }
    }
}
