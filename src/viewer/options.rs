//! How the window starts.

use crate::{Camera, Quality, RenderOptions};

const DEFAULT_SIZE: [u32; 2] = [1280, 720];

/// Where the view starts.
#[derive(Clone, Debug)]
pub enum Start {
    /// A camera of the scene. With no name: its first, or else one that frames the scene.
    Named(Option<String>),
    /// Any other.
    Free(Camera),
}

/// How the window starts.
#[derive(Clone, Debug)]
pub struct ViewerOptions {
    /// How it draws. The size is the window's, in logical pixels.
    pub render: RenderOptions,
    /// How much of that is given up for speed.
    pub quality: Quality,
    /// The first point of view.
    pub camera: Start,
    /// The first moment, in seconds. From 0 the timeline plays; at any other it starts paused.
    pub time: f64,
    /// Whether frames wait for the display.
    pub vsync: bool,
    /// Whether the panel is open.
    pub panel: bool,
}

impl Default for ViewerOptions {
    fn default() -> Self {
        let render = RenderOptions { size: DEFAULT_SIZE, ..Default::default() };
        Self {
            render,
            quality: Quality::Auto,
            camera: Start::Named(None),
            time: 0.0,
            vsync: true,
            panel: true,
        }
    }
}
