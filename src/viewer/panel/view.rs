//! Pickers for the camera and for how the picture is drawn.

use super::widgets::{choice, decimals, row};
use crate::output::printable;
use crate::scene::Projection;
use crate::viewer::state::State;
use crate::{Camera, Quality, Raster, Shading, Show};
use egui::{ComboBox, Slider, SliderClamping, Ui};
use std::ops::RangeInclusive;

const FOV_DEGREES: RangeInclusive<f64> = 5.0..=120.0;
const RESOLUTION_PERCENT: RangeInclusive<u32> = 10..=100;
const RESOLUTION_STEP_PERCENT: f64 = 5.0;

const SHOWS: [(Show, &str); 6] = [
    (Show::Color, "color"),
    (Show::Snow, "snow"),
    (Show::Albedo, "albedo"),
    (Show::Normal, "normal"),
    (Show::Depth, "depth"),
    (Show::Lod, "lod"),
];

const QUALITIES: [(Quality, &str); 4] =
    [(Quality::Auto, "auto"), (Quality::Low, "low"), (Quality::Medium, "medium"), (Quality::High, "high")];

pub(super) fn name_of(shading: Shading) -> &'static str {
    match shading {
        Shading::Full => "full",
        Shading::Lambert => "lambert",
        Shading::Unlit => "unlit",
    }
}

pub(super) fn camera(ui: &mut Ui, state: &mut State) {
    row(ui, "View", |ui| camera_list(ui, state));
    row(ui, "Mouse", |ui| choice(ui, &mut state.flies, [(false, "orbit"), (true, "fly")]));
    if let Projection::Perspective { mut fov } = state.rig.camera.projection {
        row(ui, "Field of view", |ui| {
            let slider = Slider::new(&mut fov, FOV_DEGREES).clamping(SliderClamping::Edits).suffix("°");
            if ui.add(slider.custom_formatter(decimals(0))).changed() {
                state.steer().camera.projection = Projection::Perspective { fov };
            }
        });
    }
}

fn camera_list(ui: &mut Ui, state: &mut State) {
    let current = match &state.followed {
        Some(camera) if !camera.name.is_empty() => printable(&camera.name),
        _ => "free".into(),
    };
    let mut chosen: Option<Camera> = None;
    let list = ComboBox::from_id_salt("camera").width(ui.available_width()).truncate();
    list.selected_text(current).show_ui(ui, |ui| {
        for camera in state.document.iter().flat_map(|document| document.cameras()) {
            let is_followed = state.followed.as_ref() == Some(camera);
            if ui.selectable_label(is_followed, printable(&camera.name)).clicked() {
                chosen = Some(camera.clone());
            }
        }
    });
    if let Some(camera) = chosen {
        state.follow(camera);
    }
}

pub(super) fn picture(ui: &mut Ui, state: &mut State) {
    let options = &mut state.options;
    let shadings =
        [Shading::Full, Shading::Lambert, Shading::Unlit].map(|shading| (shading, name_of(shading)));
    row(ui, "Shading", |ui| choice(ui, &mut options.shading, shadings));
    row(ui, "Show", |ui| {
        let current = SHOWS.iter().find(|(show, _)| *show == options.show).map_or("", |(_, name)| name);
        let list = ComboBox::from_id_salt("show").width(ui.available_width()).selected_text(current);
        list.show_ui(ui, |ui| choice(ui, &mut options.show, SHOWS));
    });
    row(ui, "Quality", |ui| choice(ui, &mut state.quality, QUALITIES));
    row(ui, "Resolution", |ui| {
        let mut percent = (state.resolution * 100.0).round() as u32;
        ui.add(Slider::new(&mut percent, RESOLUTION_PERCENT).step_by(RESOLUTION_STEP_PERCENT).suffix("%"));
        state.resolution = f64::from(percent) / 100.0;
    });
    egui::CollapsingHeader::new(egui::RichText::new("Speed").weak())
        .show_unindented(ui, |ui| speed(ui, state));
}

fn speed(ui: &mut Ui, state: &mut State) {
    let rasters = [(Raster::Auto, "auto"), (Raster::Compute, "compute"), (Raster::Hardware, "hardware")];
    row(ui, "Rasteriser", |ui| choice(ui, &mut state.options.raster, rasters));
    let effects = &mut state.options.effects;
    let switches = &mut state.options.optimizations;
    for (is_on, name) in [
        (&mut state.vsync, "Vsync"),
        (&mut switches.frustum_culling, "Frustum culling"),
        (&mut switches.occlusion_culling, "Occlusion culling"),
        (&mut switches.lod, "Levels of detail"),
        (&mut switches.impostors, "Impostors"),
        (&mut switches.map_cache, "Keep shadow and shelter maps"),
        (&mut switches.overlap, "Overlap passes"),
        (&mut switches.atomics64, "64-bit atomics"),
        (&mut effects.bounce, "Bounce"),
        (&mut effects.lamps, "Lamps"),
        (&mut effects.lamp_shadows, "Lamp shadows"),
        (&mut effects.lamp_glow, "Lamp glow"),
        (&mut effects.reflections, "Reflections"),
        (&mut effects.bloom, "Bloom"),
    ] {
        row(ui, "", |ui| {
            ui.checkbox(is_on, name);
        });
    }
}
