//! Finds a spot on the ground with a long view between buildings.

use crate::place::map::Rectangle;
use crate::place::top_view::{faces_near, lifted, square_of, squares_around};
use crate::scene::{Camera, Scene};
use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};
use rayon::prelude::*;
use std::f64::consts::TAU;

const FOV: f64 = 58.0;
/// It looks up by this slope, to see the eaves.
const TILT: f64 = 0.13;
/// These are metres.
const EYE_HEIGHT: f64 = 1.9;
const SQUARE_SIZE: f64 = 1.5;
/// These count squares. The plan reaches this far beyond a small town, and this far from a large one's heart.
const OUTSKIRTS: i64 = 16;
const MAX_REACH: i64 = 210;
/// The spots that are tried: how far apart, how far from the heart, and how many for each square of that.
const SPOT_STEP: usize = 2;
const MAX_SPOT_REACH: i64 = 140;
const SPOTS_PER_REACH: usize = 5;
/// How far a ray is followed.
const SIGHT: i64 = 90;
/// In metres. What is lower than this over the ground can be seen over.
const MAX_OPEN_HEIGHT: f64 = 1.3;
/// In metres. Where a wall is best seen from, what is in the way, and how far one should see ahead.
const BEST_WALL_DISTANCE: f64 = 28.0;
const MIN_CLEAR_DISTANCE: f64 = 8.0;
const BEST_DEPTH: f64 = 110.0;
/// Rays go out in so many directions, of which this many on each side of the heading are in the picture.
const DIRECTIONS: usize = 72;
const HALF_VIEW: usize = 9;
/// What the depth of the view straight ahead counts, beside the walls in the picture.
const DEPTH_WEIGHT: f64 = 2.0;
/// Standing in a street, and looking along it, beats any view from a yard.
const STREET_BONUS: f64 = 1.0;
/// Metres ahead and to the side, that lie in a wide street.
const IN_STREET: [[f64; 2]; 6] =
    [[6.0, 3.0], [6.0, -3.0], [20.0, 3.0], [20.0, -3.0], [30.0, 0.0], [45.0, 0.0]];

#[derive(Clone, Copy)]
struct Square {
    ground: f64,
    top: f64,
    is_street: bool,
    is_water: bool,
    has_building: bool,
}

/// The scene from above, around a middle square.
struct Plan {
    squares: Vec<Square>,
    middle: I64Vec2,
    reach: i64,
}

/// Where a level ray from the eye ends.
#[derive(Clone, Copy)]
struct Sight {
    distance: f64,
    is_wall: bool,
}

/// A place to stand and a way to look.
struct Viewpoint {
    eye: DVec3,
    heading: DVec2,
    score: f64,
}

/// The town lies within `radius` metres of its `heart`.
pub fn camera(scene: &Scene, heart: DVec3, radius: f64) -> Camera {
    let reach = ((radius / SQUARE_SIZE) as i64).saturating_add(OUTSKIRTS).min(MAX_REACH);
    let plan = Plan::around(scene, heart.xz(), reach);
    let spots = plan.spots_to_try();
    let views: Vec<Viewpoint> = spots.into_par_iter().filter_map(|spot| plan.best_view(spot)).collect();
    let over_the_heart = || {
        let top = plan.at(plan.middle).map_or(heart.y, |square| square.top.max(heart.y));
        Viewpoint { eye: heart.with_y(top + EYE_HEIGHT), heading: DVec2::NEG_Y, score: 0.0 }
    };
    let Viewpoint { eye, heading, .. } = best_of(views).unwrap_or_else(over_the_heart);
    Camera::named("street", eye, eye + lifted(heading, TILT), FOV)
}

fn best_of(views: impl IntoIterator<Item = Viewpoint>) -> Option<Viewpoint> {
    views.into_iter().max_by(|a, b| a.score.total_cmp(&b.score))
}

fn center_of(square: I64Vec2) -> DVec2 {
    (square.as_dvec2() + 0.5) * SQUARE_SIZE
}

fn direction(number: usize) -> DVec2 {
    DVec2::from_angle(TAU * number as f64 / DIRECTIONS as f64)
}

impl Plan {
    fn around(scene: &Scene, point: DVec2, reach: i64) -> Self {
        let nothing = Square {
            ground: f64::MAX,
            top: f64::MIN,
            is_street: false,
            is_water: false,
            has_building: false,
        };
        let squares = vec![nothing; (2 * reach + 1).pow(2) as usize];
        let mut plan = Self { squares, middle: square_of(point, SQUARE_SIZE), reach };
        let window = Rectangle::around([point]).grown(reach as f64 * SQUARE_SIZE);
        for face in faces_near(scene, window).filter(|face| !face.bounds().intersection(window).is_empty()) {
            let is_of_building = face.is_of_building();
            let [is_street, is_water] = ["Street", "Water"].map(|name| face.material.name == name);
            face.sample(window, SQUARE_SIZE, |key, point| {
                let Some(square) = plan.index_of(key).map(|index| &mut plan.squares[index]) else { return };
                square.ground = square.ground.min(point.y);
                square.top = square.top.max(point.y);
                square.is_street |= is_street;
                square.is_water |= is_water;
                square.has_building |= is_of_building && !is_water;
            });
        }
        plan
    }

    fn index_of(&self, key: I64Vec2) -> Option<usize> {
        let offset = key.saturating_sub(self.middle);
        let is_inside = offset.min_element() >= -self.reach && offset.max_element() <= self.reach;
        is_inside.then(|| ((offset.y + self.reach) * (2 * self.reach + 1) + offset.x + self.reach) as usize)
    }

    /// `None` where there is nothing.
    fn at(&self, key: I64Vec2) -> Option<&Square> {
        Some(&self.squares[self.index_of(key)?]).filter(|square| square.ground <= square.top)
    }

    fn is_street(&self, point: DVec2) -> bool {
        self.at(square_of(point, SQUARE_SIZE)).is_some_and(|square| square.is_street)
    }

    fn is_clear(&self, spot: I64Vec2) -> bool {
        let is_open = |square: &Square| square.top - square.ground <= MAX_OPEN_HEIGHT && !square.is_water;
        squares_around(spot, 1).all(|key| self.at(key).is_some_and(is_open))
    }

    /// Open ground, in streets if there are any. Without buildings, only the spot nearest to the middle.
    fn spots_to_try(&self) -> Vec<I64Vec2> {
        let reach = self.reach.min(MAX_SPOT_REACH);
        let steps = || (-reach..=reach).step_by(SPOT_STEP);
        let grid = steps().flat_map(|y| steps().map(move |x| self.middle + I64Vec2::new(x, y)));
        let mut spots: Vec<I64Vec2> = grid.filter(|&spot| self.is_clear(spot)).collect();
        if !self.squares.iter().any(|square| square.has_building) {
            spots.sort_by_key(|&spot| (spot - self.middle).length_squared());
            spots.truncate(1);
        }
        if spots.iter().any(|&spot| self.is_street(center_of(spot))) {
            spots.retain(|&spot| self.is_street(center_of(spot)));
        }
        let max_spots = reach as usize * SPOTS_PER_REACH;
        let stride = spots.len().div_ceil(max_spots).max(1);
        spots.into_iter().step_by(stride).collect()
    }

    fn best_view(&self, spot: I64Vec2) -> Option<Viewpoint> {
        let eye = lifted(center_of(spot), self.at(spot)?.top + EYE_HEIGHT);
        let sights: [Sight; DIRECTIONS] = std::array::from_fn(|number| self.look(eye, direction(number)));
        best_of((0..DIRECTIONS).map(|number| {
            let heading = direction(number);
            let street_bonus = STREET_BONUS * self.street_share(eye.xz(), heading);
            Viewpoint { eye, heading, score: worth_of_picture(&sights, number) * (1.0 + street_bonus) }
        }))
    }

    /// How much of the way ahead is a wide street, from 0 to 1.
    fn street_share(&self, from: DVec2, heading: DVec2) -> f64 {
        let ahead = IN_STREET.iter().map(|&point| from + heading.rotate(point.into()));
        let in_street = ahead.filter(|&point| self.is_street(point)).count();
        in_street as f64 / IN_STREET.len() as f64
    }

    fn look(&self, eye: DVec3, direction: DVec2) -> Sight {
        let distances = (1..=SIGHT.min(2 * self.reach)).map(|step| step as f64 * SQUARE_SIZE);
        let mut hits = distances.filter_map(|distance| {
            let square = self.at(square_of(eye.xz() + direction * distance, SQUARE_SIZE))?;
            let is_wall = square.has_building;
            (square.top > eye.y + distance * TILT / 2.0).then_some(Sight { distance, is_wall })
        });
        hits.next().unwrap_or(Sight { distance: SIGHT as f64 * SQUARE_SIZE, is_wall: false })
    }
}

/// That of the walls around the direction `heading`, and more if one sees far straight ahead.
fn worth_of_picture(sights: &[Sight; DIRECTIONS], heading: usize) -> f64 {
    const COLUMNS: usize = 2 * HALF_VIEW + 1;
    let leftmost = heading + DIRECTIONS - HALF_VIEW;
    let sight = |column: usize| sights[(leftmost + column) % DIRECTIONS];
    let walls = (0..COLUMNS).map(|column| sight(column).worth()).sum::<f64>() / COLUMNS as f64;
    let middle_columns = HALF_VIEW - 1..=HALF_VIEW + 1;
    let depth = middle_columns.map(|column| sight(column).distance).fold(f64::MAX, f64::min);
    walls * (1.0 + DEPTH_WEIGHT * (depth / BEST_DEPTH).min(1.0))
}

impl Sight {
    /// From -1 for what is in the way to 1 for a wall at the best distance.
    fn worth(self) -> f64 {
        if self.distance < MIN_CLEAR_DISTANCE {
            return self.distance / MIN_CLEAR_DISTANCE - 1.0;
        }
        let ratio = self.distance / BEST_WALL_DISTANCE;
        if self.is_wall { ratio.min(ratio.recip()).sqrt() } else { 0.0 }
    }
}
