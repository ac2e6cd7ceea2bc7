//! Checks a job, and finds the part of the scene that it covers.

use super::estimate::Estimator;
use super::options::BakeOptions;
use crate::scene::Bounds;
use crate::{Error, Result, Scene, SnowModel};
use glam::{DVec2, Vec3Swizzles};

/// Rectangles are the lowest and highest x and z, relative to the scene's origin.
pub(super) struct Plan {
    /// Where the snow is computed; `None` in an empty scene.
    pub survey: Option<[DVec2; 2]>,
    /// Where it is cut off. Without one, its rims hang over the scene's edge.
    pub cut: Option<[DVec2; 2]>,
}

impl BakeOptions {
    /// Refuses what [`Renderer::bake`](crate::Renderer::bake) would refuse at once. It needs no device.
    pub fn check(&self, scene: &Scene) -> Result<()> {
        Plan::new(scene, self).map(drop)
    }
}

impl Plan {
    pub fn new(scene: &Scene, options: &BakeOptions) -> Result<Self> {
        check_numbers(options)?;
        let (snow, _) = scene.settings.at(options.time);
        if snow.model != SnowModel::Natural {
            return Err(Error::Input(
                "only natural snow has a body to bake; set snow.model to natural".into(),
            ));
        }
        let origin = scene.origin.xz();
        let cut = options.area.map(|[a, b]| [a.min(b) - origin, a.max(b) - origin]);
        let survey = match cut {
            Some(cut) => Some(part_in_scene(cut, scene)?),
            None => footprint(scene.subject_bounds()),
        };
        if let Some(survey) = survey {
            let estimator = Estimator::new(scene, &snow);
            if !estimator.allows(survey, options.detail) {
                return Err(estimator.refusal(survey, options.detail));
            }
        }
        Ok(Self { survey, cut })
    }
}

fn check_numbers(options: &BakeOptions) -> Result<()> {
    let details = BakeOptions::MIN_DETAIL..=BakeOptions::MAX_DETAIL;
    if !details.contains(&options.detail) {
        let (min, max) = details.into_inner();
        return Err(Error::Input(format!(
            "the detail must be from {min} to {max} m, not {}",
            options.detail
        )));
    }
    if !options.time.is_finite() {
        return Err(Error::Input(format!("the time must be finite, not {}", options.time)));
    }
    if options.area.is_some_and(|[a, b]| !a.is_finite() || !b.is_finite() || a.cmpeq(b).any()) {
        return Err(Error::Input(
            "the corners of the area must be finite, and differ in both x and z".into(),
        ));
    }
    Ok(())
}

fn footprint(bounds: Bounds) -> Option<[DVec2; 2]> {
    (!bounds.is_empty()).then(|| [bounds.min, bounds.max].map(|corner| corner.xz().as_dvec2()))
}

fn part_in_scene(area: [DVec2; 2], scene: &Scene) -> Result<[DVec2; 2]> {
    let Some(whole) = footprint(scene.bounds()) else {
        return Err(Error::Input("the area lies outside the scene, which is empty".into()));
    };
    let min = area[0].max(whole[0]);
    let max = area[1].min(whole[1]);
    if min.cmpgt(max).any() {
        let [from, to] = whole.map(|corner| corner + scene.origin.xz());
        return Err(Error::Input(format!(
            "the area lies outside the scene, which has x from {:.1} to {:.1} and z from {:.1} to {:.1}",
            from.x, to.x, from.y, to.y
        )));
    }
    Ok([min, max])
}
