//! Textures on the GPU. Those of one size and colour space share an array texture.

use crate::Result;
use crate::gpu::{self, Commands, Gpu, ImageShape};
use crate::scene::Image;
use ash::vk::Format;
use image::imageops::{FilterType, resize};
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// `material.glsl` has a sampler for each.
const MOST_CLASSES: usize = 16;

/// An image, and whether it is sRGB.
pub(super) type Use<'a> = (&'a Image, bool);

/// Where a texture ended up.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub class: u32,
    pub layer: u32,
    pub size: [u32; 2],
}

pub(crate) struct Textures {
    classes: Vec<Arc<gpu::Image>>,
    filler: Arc<gpu::Image>,
}

impl Textures {
    /// Returns the place of each of `uses`.
    pub(super) fn new(gpu: &Gpu, uses: &[Use]) -> Result<(Self, Vec<Place>)> {
        let key = |&(image, is_srgb): &Use| (std::ptr::from_ref(image), is_srgb);
        let mut places = HashMap::new();
        let distinct: Vec<Use> =
            uses.iter().filter(|it| places.insert(key(it), None).is_none()).copied().collect();

        let limits = gpu.limits();
        let mut classes = Vec::new();
        for (size, members) in
            classify(&distinct, limits.max_image_dimension2_d, limits.max_image_array_layers as usize)?
        {
            for (member, layer) in members.iter().zip(0..) {
                places.insert(key(member), Some(Place { class: classes.len() as u32, layer, size }));
            }
            let images: Vec<_> = members.iter().map(|(image, _)| *image).collect();
            classes.push(upload_texture(gpu, &images, size, members[0].1, true)?);
        }
        let filler = upload_texture(gpu, &[&Image::new(1, 1)], [1, 1], false, true)?;
        Ok((Self { classes, filler }, uses.iter().filter_map(|it| places[&key(it)]).collect()))
    }

    pub fn class_count(&self) -> u32 {
        self.classes.len() as u32
    }

    /// One for each sampler.
    pub fn arrays(&self) -> impl Iterator<Item = Arc<gpu::Image>> {
        (0..MOST_CLASSES).map(|class| self.classes.get(class).unwrap_or(&self.filler).clone())
    }
}

/// Sorts images into few enough arrays. They keep their own sizes if possible, or else the smaller grow
/// to ever fewer shared ones.
fn classify<'a>(
    uses: &[Use<'a>],
    most_side: u32,
    most_layers: usize,
) -> Result<Vec<([u32; 2], Vec<Use<'a>>)>> {
    let roundings: [fn([u32; 2]) -> [u32; 2]; 4] = [
        |size| size,
        |size| size.map(|side| side.next_power_of_two().max(64)),
        |size| [size[0].max(size[1]).next_power_of_two().max(64); 2],
        |size| [size[0].max(size[1]).next_power_of_two().max(256); 2],
    ];
    let classes = roundings.into_iter().map(|round| {
        let mut by_size = BTreeMap::<_, Vec<Use>>::new();
        for &(image, is_srgb) in uses {
            by_size
                .entry((round(image.dimensions().into()).map(|side| side.min(most_side)), is_srgb))
                .or_default()
                .push((image, is_srgb));
        }
        let arrays = by_size.iter().flat_map(|(&(size, _), members)| {
            // lavapipe addresses an image with 32 bits.
            let layers = ((1 << 28) / (size[0] as usize * size[1] as usize)).clamp(1, most_layers);
            members.chunks(layers).map(move |members| (size, members.to_vec()))
        });
        arrays.collect::<Vec<_>>()
    });
    let mut classes = classes.filter(|classes| classes.len() <= MOST_CLASSES);
    classes.next().ok_or_else(|| {
        crate::Error::Input(format!("the scene's {} textures are too many or too large", uses.len()))
    })
}

/// A mipmapped texture with a layer for each image, resized to `size` where needed.
pub(crate) fn upload_texture(
    gpu: &Gpu,
    images: &[&Image],
    size: [u32; 2],
    is_srgb: bool,
    is_array: bool,
) -> Result<Arc<gpu::Image>> {
    let format = if is_srgb { Format::R8G8B8A8_SRGB } else { Format::R8G8B8A8_UNORM };
    let shape =
        ImageShape { format, size, layers: is_array.then_some(images.len() as u32), is_texture: true };
    let texture = Commands::run(gpu, |commands| gpu::Image::new(commands, "texture", shape))?;
    let sized: Vec<Cow<Image>> = images
        .par_iter()
        .map(|&image| match image.dimensions() == size.into() {
            true => Cow::Borrowed(image),
            false => Cow::Owned(resize(image, size[0], size[1], FilterType::Triangle)),
        })
        .collect();
    texture.upload(
        &sized
            .iter()
            .map(|image| &image.as_raw()[..size[0] as usize * size[1] as usize * 4])
            .collect::<Vec<_>>(),
    )?;
    Ok(texture)
}
