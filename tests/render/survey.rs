//! Reads the real heights of natural snow, from linear pictures and from queries.

use crate::scenes::*;
use crate::shapes::ground;
use crate::support::*;
use snowcity::glam::{DVec2, DVec3, Vec2, Vec3Swizzles, dvec2, vec3};
use snowcity::scene::Projection;
use snowcity::{Camera, RenderOptions, Renderer, Scene, Shading, SnowModel};
use std::fmt::Debug;
use std::ops::RangeBounds;

/// Of every picture, in pixels.
pub const SIDE: u32 = 160;
/// In metres. With each of these pixels, a picture uses another level of the blanket. All are under 5 cm.
pub const FINE: f64 = 0.02;
pub const MEDIUM: f64 = 0.035;
pub const COARSE: f64 = 0.049;

#[derive(Clone, Copy, Debug)]
pub struct Weather {
    pub depth: f64,
    /// The x and z of a `snow.direction` whose y is 1.
    pub wind: Vec2,
    pub melt: f32,
}

pub fn calm(depth: f64) -> Weather {
    Weather { depth, wind: Vec2::ZERO, melt: 0.0 }
}

impl Weather {
    pub fn with_wind(self, x: f32, z: f32) -> Self {
        Self { wind: Vec2::new(x, z), ..self }
    }

    pub fn with_melt(self, melt: f32) -> Self {
        Self { melt, ..self }
    }
}

/// A point on top of the snow, or on a bare surface.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub position: DVec3,
    pub depth: f64,
    /// NaN from a query.
    pub cover: f64,
}

impl Spot {
    pub fn plan(&self) -> DVec2 {
        self.position.xz()
    }

    /// Whether the snow here lies on a surface at this height. A dusting has a depth, but no height.
    pub fn rests_on(&self, height: f64) -> bool {
        const MAX_DUSTING: f64 = 0.06;
        (-MAX_DUSTING..0.01).contains(&(self.position.y - self.depth - height))
    }
}

/// A square lattice of spots, in rows along x.
pub struct Relief {
    pub spots: Vec<Spot>,
    step: f64,
}

/// A measure, and the place where it was taken.
#[derive(Clone, Copy, Debug)]
pub struct Reading(pub f64, pub DVec3);

/// The reading is NaN if there are no spots, or if any measure is.
pub fn greatest(spots: impl IntoIterator<Item = Spot>, measure: impl Fn(&Spot) -> f64) -> Reading {
    let readings = spots.into_iter().map(|spot| Reading(measure(&spot), spot.position));
    let rank = |reading: &Reading| if reading.0.is_nan() { f64::INFINITY } else { reading.0 };
    readings.max_by(|a, b| rank(a).total_cmp(&rank(b))).unwrap_or(Reading(f64::NAN, DVec3::NAN))
}

pub fn least(spots: impl IntoIterator<Item = Spot>, measure: impl Fn(&Spot) -> f64) -> Reading {
    let Reading(negated, place) = greatest(spots, |spot| -measure(spot));
    Reading(-negated, place)
}

pub fn average(spots: impl IntoIterator<Item = Spot>, measure: impl Fn(&Spot) -> f64) -> f64 {
    mean(spots.into_iter().map(|spot| measure(&spot)))
}

impl From<f64> for Reading {
    fn from(value: f64) -> Self {
        Self(value, DVec3::NAN)
    }
}

impl Relief {
    /// The spots whose x and z are at most `half` from `center`.
    pub fn within(&self, center: [f64; 2], half: [f64; 2]) -> Vec<Spot> {
        self.wherever(|spot| (spot.plan() - DVec2::from(center)).abs().cmple(half.into()).all())
    }

    pub fn wherever(&self, is_counted: impl Fn(&Spot) -> bool) -> Vec<Spot> {
        self.spots.iter().copied().filter(is_counted).collect()
    }

    /// In degrees, measured over 10 cm between spots that all count.
    pub fn steepest(&self, is_counted: impl Fn(&Spot) -> bool) -> Reading {
        let side = self.spots.len().isqrt();
        let apart = (0.1 / self.step).round().max(1.0) as usize;
        let mut steepest = Reading::from(f64::NAN);
        for index in (0..side * (side - apart)).filter(|index| index % side + apart < side) {
            let spots = [index, index + apart, index + apart * side].map(|index| self.spots[index]);
            let [here, along_x, along_z] = spots.map(|spot| spot.position.y);
            let slope = dvec2(along_x - here, along_z - here).length() / (apart as f64 * self.step);
            let degrees = slope.atan().to_degrees();
            if spots.iter().all(&is_counted) && (steepest.0.is_nan() || degrees > steepest.0) {
                steepest = Reading(degrees, spots[0].position);
            }
        }
        steepest
    }

    /// The largest difference in height from a relief of the same lattice.
    pub fn furthest_from(&self, other: &Self, is_counted: impl Fn(&Spot) -> bool) -> Reading {
        let pairs = self.spots.iter().zip(&other.spots).filter(|(a, b)| is_counted(a) && is_counted(b));
        let differences = pairs.map(|(a, b)| Spot { depth: (a.position.y - b.position.y).abs(), ..*a });
        greatest(differences, |spot| spot.depth)
    }
}

/// Natural snow on 200 m of level ground.
pub fn lawn() -> Scene {
    let mut scene = empty(SnowModel::Natural);
    scene.add(ground(100.0), matte(GRASS), at(0.0, 0.0, 0.0));
    scene
}

/// A failing test lists all its faults, since one seldom tells the cause.
pub struct Survey<'a> {
    pub renderer: &'a mut Renderer,
    weather: Weather,
    faults: Vec<String>,
}

pub fn survey(scene: Scene, test: impl FnOnce(&mut Survey)) {
    let faults =
        with_renderer(scene, RenderOptions { size: [SIDE; 2], ..shaded(Shading::Unlit) }, |renderer| {
            let mut survey = Survey { renderer, weather: calm(0.0), faults: Vec::new() };
            test(&mut survey);
            survey.faults
        });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

impl Survey<'_> {
    pub fn set(&mut self, weather: Weather) {
        self.weather = weather;
        let snow = &mut self.renderer.settings_mut().snow;
        snow.depth = weather.depth as f32;
        snow.direction = vec3(weather.wind.x, 1.0, weather.wind.y);
        snow.melt = weather.melt;
    }

    pub fn expect(&mut self, what: &str, reading: impl Into<Reading>, range: impl RangeBounds<f64> + Debug) {
        let Reading(value, place) = reading.into();
        let Weather { depth, wind, melt } = self.weather;
        let place = if place.x.is_nan() { String::new() } else { format!(" at {place:.2}") };
        let line = format!(
            "{what}: {value:.3}{place}, for {range:.3?}; depth {depth:.2}, wind {wind:.1}, melt {melt:.2}"
        );
        println!("{line}");
        if !range.contains(&value) {
            self.faults.push(line);
        }
    }

    /// What each pixel shows. The sky is infinitely far away.
    pub fn look(&mut self, camera: &Camera) -> Vec<Spot> {
        let image = self.renderer.render_linear(camera, 0.0).unwrap();
        let spots = image.pixels.iter().zip(0..).map(|(pixel, index)| {
            let from_corner = dvec2(f64::from(index % SIDE), f64::from(index / SIDE)) + 0.5;
            let on_screen = (from_corner * 2.0 / f64::from(SIDE) - 1.0) * dvec2(1.0, -1.0);
            let ahead = f64::from(pixel.z);
            let half_height = match camera.projection {
                Projection::Perspective { fov } => (fov / 2.0).to_radians().tan() * ahead,
                Projection::Orthographic { half_height } => half_height,
            };
            let position = camera.eye + camera.rotation * (on_screen * half_height).extend(-ahead);
            Spot { position, depth: pixel.snow_depth.into(), cover: pixel.snow_cover.into() }
        });
        spots.collect()
    }

    /// An orthographic picture straight down from `eye`, whose pixels span `step` metres.
    pub fn look_down(&mut self, eye: impl Into<DVec3>, step: f64) -> Relief {
        let eye = eye.into();
        let camera = orthographic(Camera::look_at(eye, eye - DVec3::Y), step * f64::from(SIDE) / 2.0);
        Relief { spots: self.look(&camera), step }
    }

    /// The height and depth are NaN where no surface is found.
    pub fn query(&mut self, points: impl IntoIterator<Item = DVec3>) -> Vec<Spot> {
        let points: Vec<DVec3> = points.into_iter().collect();
        let samples = self.renderer.snow_at(points.clone(), 0.0).unwrap();
        let spots = points.iter().zip(samples).map(|(point, sample)| {
            let (height, depth) = sample.map_or((f64::NAN, f32::NAN), |sample| (sample.height, sample.depth));
            Spot { position: point.with_y(height), depth: depth.into(), cover: f64::NAN }
        });
        spots.collect()
    }

    /// Queries at the height of `center`, 10 cm apart, in a square around it.
    pub fn query_around(&mut self, center: impl Into<DVec3>, half_side: f64) -> Relief {
        const STEP: f64 = 0.1;
        let center = center.into();
        let last = (half_side / STEP).round() as i32;
        let offsets = (-last..=last).flat_map(|z| (-last..=last).map(move |x| [x, 0, z].map(f64::from)));
        Relief { spots: self.query(offsets.map(|offset| center + DVec3::from(offset) * STEP)), step: STEP }
    }
}

/// How far a point is outside a rectangle around zero; negative inside it.
pub fn outside_rectangle(point: DVec2, half: impl Into<DVec2>) -> f64 {
    let beyond = point.abs() - half.into();
    beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0)
}
