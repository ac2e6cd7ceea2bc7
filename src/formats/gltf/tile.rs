//! Loads the glTF of a 3D tile. It is one of many, so it survives a lost image, and leaves warning to its caller.

use super::bytes::Bytes;
use super::container;
use super::data::Data;
use super::image_cache::ImageCache;
use super::load::convert;
use super::remarks::{Notes, Remarks, STAND_IN};
use super::schema::Document;
use crate::formats::report::Checked;
use crate::formats::uri::Location;
use crate::scene::{Material, Scene};
use glam::{DVec3, Vec3};
use std::path::Path;
use std::sync::Arc;

/// Tiles mark these as required, yet their shapes are right without them.
const HARMLESS: &[&str] = &[
    "CESIUM_primitive_outline",
    "EXT_feature_metadata",
    "EXT_instance_features",
    "EXT_mesh_features",
    "EXT_structural_metadata",
    "KHR_blend",
    "KHR_materials_common",
    "KHR_techniques_webgl",
];

pub struct TileDocument<'a> {
    document: Document,
    binary: Option<Bytes<'a>>,
    path: &'a Path,
}

pub struct TileModel {
    /// It has no cameras and no lamps.
    pub scene: Scene,
    /// That of `CESIUM_RTC`, which applies once the model is turned to Z up.
    pub center: DVec3,
    pub copyright: String,
    pub warnings: Vec<String>,
    /// What is wrong with each image that is left out.
    pub lost_images: Vec<String>,
}

impl<'a> TileDocument<'a> {
    /// `path` is the file that holds `bytes`.
    pub fn parse(bytes: &'a [u8], path: &'a Path) -> Checked<Self> {
        let (document, binary) = container::parse(Bytes::Memory(bytes), HARMLESS)?;
        Ok(Self { document, binary, path })
    }

    /// Refuses a buffer or an image that would have to be downloaded.
    pub fn check_is_local(&self) -> Checked<()> {
        let of_buffers = self.document.buffers.iter().flat_map(|buffer| &buffer.uri);
        let of_images = self.document.images.iter().flat_map(|image| &image.uri);
        of_buffers.chain(of_images).try_for_each(|uri| Location::of(uri, Some(self.path)).map(drop))
    }

    pub fn convert(self, cache: &ImageCache) -> Checked<TileModel> {
        let Self { mut document, binary, path } = self;
        let center =
            document.extensions.relative_to.take().map_or(DVec3::ZERO, |offset| offset.center.into());
        let copyright =
            document.asset.as_ref().and_then(|asset| asset.copyright.as_str()).unwrap_or_default();
        for node in &mut document.nodes {
            node.camera = None;
            node.extensions.punctual.light = None;
        }

        let remarks = Remarks::default();
        let mut data = Data::new(&document, binary, Some(path))?;
        data.remarks = Some(&remarks);
        let mut scene = convert(&data, cache)?;
        for material in &mut scene.materials {
            drop_textures(material, |image| Arc::ptr_eq(&scene.images[image as usize], &STAND_IN));
        }
        let Notes { warnings, lost_images } = std::mem::take(&mut *remarks.notes());
        Ok(TileModel { scene, center, copyright: copyright.into(), warnings, lost_images })
    }
}

fn drop_textures(material: &mut Material, is_lost: impl Fn(u32) -> bool) {
    // Without its texture, the whole surface would glow.
    if material.emissive_texture.is_some_and(|texture| is_lost(texture.image)) {
        material.emissive = Vec3::ZERO;
    }
    for slot in material.texture_slots() {
        slot.take_if(|texture| is_lost(texture.image));
    }
}
