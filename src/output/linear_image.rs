//! A picture in linear light, with the data that compositing needs.

use bytemuck::{Pod, Zeroable};

/// A picture before exposure and tone mapping, with depth, normals and snow.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LinearImage {
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// Row by row, the top row first.
    pub pixels: Vec<LinearPixel>,
}

/// One pixel of a [`LinearImage`]. All but the colour is taken at the pixel's centre.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct LinearPixel {
    /// Linear RGB, and how much of the pixel the scene covers. RGB is premultiplied, with the sky added
    /// unless the picture is transparent.
    pub color: [f32; 4],
    /// The world shading normal.
    pub normal: [f32; 3],
    /// Metres along the view axis to the nearest opaque surface; infinity where there is none.
    pub z: f32,
    /// Snow cover, from 0 to 1.
    pub snow_cover: f32,
    /// Vertical metres of snow.
    pub snow_depth: f32,
}
