//! The stroke, path or track that is being drawn, and the shape that it becomes.

use super::probe::Spot;
use super::tools::{Pen, Tool, Tools};
use crate::scene::{Area, Shape, Track, Zone};
use glam::{DVec2, Vec3Swizzles};

/// Numbers are rounded to millimetres, so that they are short in a scene file.
const STEPS_PER_METRE: f64 = 1000.0;
/// A stroke gains a spot each time that the brush has moved by this share of its width,
const SPACING_PER_WIDTH: f64 = 0.25;
/// and its path may stray from those spots by this share.
const TOLERANCE_PER_WIDTH: f64 = 0.05;
/// A shape reaches this many metres above and below its spots,
const HEIGHT_MARGIN: f64 = 0.5;
/// and allows for ground beside them that is steeper by this much.
const SLOPE_MARGIN: f64 = 0.1;
/// How far a track reaches to each side, in metres.
const TRACK_REACH: f64 = 1.0;

pub(super) struct Sketch {
    pub tool: Tool,
    pub spots: Vec<Spot>,
    /// Where the brush is, while that is too near to the last spot to be another.
    tip: Option<Spot>,
}

impl Sketch {
    pub fn new(tool: Tool) -> Self {
        Self { tool, spots: Vec::new(), tip: None }
    }

    /// Returns false if it is too near to the last spot to count. `pointer_slack` is a few pixels, in metres.
    pub fn add(&mut self, spot: Spot, pointer_slack: f64, tools: &Tools) -> bool {
        let brush_width = self.brush(tools).map_or(0.0, |pen| f64::from(pen.width));
        let spacing = pointer_slack.max(brush_width * SPACING_PER_WIDTH);
        let is_apart = self.spots.last().is_none_or(|last| last.position.distance(spot.position) >= spacing);
        if is_apart {
            self.spots.push(spot);
        }
        self.tip = (!is_apart && self.tool.is_brush()).then_some(spot);
        is_apart
    }

    pub fn finish(mut self, tools: &Tools) -> Option<Shape> {
        self.spots.extend(self.tip);
        self.shape(tools)
    }

    /// `None` until it has enough points.
    pub fn shape(&self, tools: &Tools) -> Option<Shape> {
        let points = self.points(tools);
        let Some(pen) = tools.pen(self.tool) else {
            let heights = (!tools.reaches_all_heights).then(|| self.heights(TRACK_REACH));
            let track = Track { heights, ..Track::new(tools.track_kind, points) };
            return track.check().is_ok().then_some(Shape::Track(track));
        };
        let reach = f64::from(pen.width / 2.0 + pen.feather);
        let short = |number: f32| rounded(number.into()) as f32;
        let zone = Zone {
            area: Area::Path { points, width: short(pen.width) },
            heights: (!tools.reaches_all_heights).then(|| self.heights(reach)),
            snow: short(self.tool.snow(pen.strength)),
            feather: short(pen.feather),
            banks: pen.banks,
        };
        zone.check().is_ok().then_some(Shape::Zone { zone, mask_file: None })
    }

    fn brush(&self, tools: &Tools) -> Option<Pen> {
        tools.pen(self.tool).filter(|_| self.tool.is_brush())
    }

    fn points(&self, tools: &Tools) -> Vec<DVec2> {
        let mut points: Vec<DVec2> = self.spots.iter().map(|spot| spot.position.xz().map(rounded)).collect();
        points.dedup();
        match self.brush(tools) {
            Some(pen) => thinned(&points, f64::from(pen.width) * TOLERANCE_PER_WIDTH),
            None => points,
        }
    }

    /// Those of the surface that is drawn on, as far as `reach` metres to each side.
    fn heights(&self, reach: f64) -> [f64; 2] {
        let mut low = f64::INFINITY;
        let mut high = f64::NEG_INFINITY;
        for spot in &self.spots {
            let margin = HEIGHT_MARGIN + reach * (spot.slope() + SLOPE_MARGIN);
            low = low.min(spot.heights[0] - margin);
            high = high.max(spot.heights[1] + margin);
        }
        [low, high].map(rounded)
    }
}

fn rounded(number: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (number * STEPS_PER_METRE).round() / STEPS_PER_METRE + 0.0
}

/// Leaves out the points that a straight line passes within `tolerance`. It works from the start, so that
/// a growing stroke changes only at its end.
fn thinned(points: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    let mut kept: Vec<DVec2> = points.first().copied().into_iter().collect();
    let mut start = 0;
    for end in 1..points.len() {
        let strays = |&point: &DVec2| distance_to_segment(point, points[start], points[end]) > tolerance;
        if points[start + 1..end].iter().any(strays) {
            start = end - 1;
            kept.push(points[start]);
        }
    }
    kept.extend(points.last());
    kept.dedup();
    kept
}

fn distance_to_segment(point: DVec2, start: DVec2, end: DVec2) -> f64 {
    let direction = (end - start).normalize_or_zero();
    let along = (point - start).dot(direction).clamp(0.0, start.distance(end));
    point.distance(start + direction * along)
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{DVec3, dvec2, dvec3};

    #[test]
    fn a_stroke_keeps_its_corners_and_its_very_end_in_millimetres() {
        let tools = Tools::default();
        let mut sketch = Sketch::new(Tool::Clear);
        let east = (0..=80).map(|step| dvec3(f64::from(step) / 8.0, 3.0, 0.0001));
        let south = (1..=41).map(|step| dvec3(10.0, 3.0, f64::from(step) / 8.0 + 0.0001));
        for position in east.chain(south) {
            sketch.add(Spot { position, normal: DVec3::Y, heights: [3.0; 2] }, 0.01, &tools);
        }
        let Some(Shape::Zone { zone, .. }) = sketch.finish(&tools) else { panic!("no zone") };
        assert_eq!(zone.area.points(), [DVec2::ZERO, dvec2(10.0, 0.0), dvec2(10.0, 5.125)]);
        assert_eq!(zone.heights, Some([2.43, 3.57]));
    }
}
