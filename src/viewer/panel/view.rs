//! Pickers for the camera and for how the picture is drawn.

use super::{choice, row};
use crate::output::printable;
use crate::scene::Projection;
use crate::viewer::state::State;
use crate::{Camera, Raster, Shading, Show};
use egui::{ComboBox, Slider, SliderClamping, Ui};

const SHOWS: [(Show, &str); 6] = [
    (Show::Color, "color"),
    (Show::Snow, "snow"),
    (Show::Albedo, "albedo"),
    (Show::Normal, "normal"),
    (Show::Depth, "depth"),
    (Show::Lod, "lod"),
];

pub(super) fn name_of(shading: Shading) -> &'static str {
    match shading {
        Shading::Full => "full",
        Shading::Lambert => "lambert",
        Shading::Unlit => "unlit",
    }
}

pub(super) fn camera(ui: &mut Ui, state: &mut State) {
    row(ui, "View", |ui| {
        let name = |camera: &Camera| printable(&camera.name);
        let current = state.followed.as_ref().map(name).filter(|name| !name.is_empty());
        let mut chosen = None;
        let list = ComboBox::from_id_salt("camera").width(ui.available_width()).truncate();
        list.selected_text(current.unwrap_or("free".into())).show_ui(ui, |ui| {
            for camera in state.document.iter().flat_map(|document| document.cameras()) {
                if ui.selectable_label(state.followed.as_ref() == Some(camera), name(camera)).clicked() {
                    chosen = Some(camera.clone());
                }
            }
        });
        chosen.into_iter().for_each(|camera| state.follow(camera));
    });
    row(ui, "Mouse", |ui| choice(ui, &mut state.flies, [(false, "orbit"), (true, "fly")]));
    if let Projection::Perspective { mut fov } = state.rig.camera.projection {
        row(ui, "Field of view", |ui| {
            let slider = Slider::new(&mut fov, 5.0..=120.0).clamping(SliderClamping::Edits).suffix("°");
            if ui.add(slider.custom_formatter(|it, _| format!("{it:.0}"))).changed() {
                state.steer().camera.projection = Projection::Perspective { fov };
            }
        });
    }
}

pub(super) fn picture(ui: &mut Ui, state: &mut State) {
    let options = &mut state.options;
    let shadings = [Shading::Full, Shading::Lambert, Shading::Unlit].map(|it| (it, name_of(it)));
    row(ui, "Shading", |ui| choice(ui, &mut options.shading, shadings));
    row(ui, "Show", |ui| {
        let current = SHOWS.iter().find(|(show, _)| *show == options.show).map_or("", |(_, name)| name);
        let list = ComboBox::from_id_salt("show").width(ui.available_width()).selected_text(current);
        list.show_ui(ui, |ui| choice(ui, &mut options.show, SHOWS));
    });
    row(ui, "Resolution", |ui| {
        let mut percent = (state.resolution * 100.0).round() as u32;
        ui.add(Slider::new(&mut percent, 10..=100).step_by(5.0).suffix("%"));
        state.resolution = f64::from(percent) / 100.0;
    });
    egui::CollapsingHeader::new(egui::RichText::new("Speed").weak()).show_unindented(ui, |ui| {
        let rasters = [(Raster::Auto, "auto"), (Raster::Compute, "compute"), (Raster::Hardware, "hardware")];
        row(ui, "Rasteriser", |ui| choice(ui, &mut options.raster, rasters));
        let switches = &mut options.optimizations;
        for (is_on, name) in [
            (&mut state.vsync, "Vsync"),
            (&mut switches.frustum_culling, "Frustum culling"),
            (&mut switches.occlusion_culling, "Occlusion culling"),
            (&mut switches.lod, "Levels of detail"),
            (&mut switches.impostors, "Impostors"),
            (&mut switches.map_cache, "Keep shadow and shelter maps"),
        ] {
            row(ui, "", |ui| drop(ui.checkbox(is_on, name)));
        }
    });
}
