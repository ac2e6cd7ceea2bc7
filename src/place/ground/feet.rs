//! Guesses the land under a model from where its walls end.

use super::{from_spade, to_spade};
use crate::place::map::Rectangle;
use crate::place::top_view::{faces_near, squares_around};
use crate::scene::Scene;
use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;
use spade::{
    DelaunayTriangulation, FloatTriangulation, HasPosition, HierarchyHintGenerator, Point2, Triangulation,
};

/// The squares grow until the faces touch no more of them than this, and so many for each face.
const BASE_VISITS: f64 = 4000.0;
const VISITS_PER_FACE: f64 = 6.0;
/// These are metres.
const MIN_SQUARE_SIZE: f64 = 6.0;
/// A wall that ends higher than this over something else stands on that.
const MAX_FOOT_GAP: f64 = 0.5;
/// A foot is on a roof if one within this many squares is lower by more than a step and this slope.
const NEIGHBOURHOOD: i64 = 3;
const MAX_STEP: f64 = 1.0;
const MAX_SLOPE: f64 = 0.7;
/// A square with nothing higher than this over the land is a road or a field of the model's own.
const MAX_OPEN_HEIGHT: f64 = 2.0;
/// Walls may reach this far down into a model's own ground.
const MAX_SUNK_DEPTH: f64 = 3.0;
/// The added ground stays this far under those.
const DEPTH_UNDER_OPEN: f64 = 0.4;
/// A model has ground of its own if it covers this share of its box, and this share of that is open.
const MIN_OWN_COVER: f64 = 0.45;
const MIN_OWN_OPEN: f64 = 0.25;
/// In a dense town little is open, but this share has something to walk on at the feet of its walls.
const MIN_OWN_FLOOR: f64 = 0.8;
/// The land returns to its usual height this many sizes of the model away.
const RIM_DISTANCE: f64 = 2.0;

pub struct Feet {
    surface: DelaunayTriangulation<Foot, (), (), (), HierarchyHintGenerator<f64>>,
    /// The median.
    usual_height: f64,
    pub has_own_ground: bool,
}

#[derive(Clone, Copy)]
struct Foot(DVec3);

impl HasPosition for Foot {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        to_spade(self.0.xz())
    }
}

struct Square {
    lowest: DVec3,
    lowest_of_walls: Option<DVec3>,
    /// Of what faces up.
    lowest_floor: f64,
    top: f64,
}

impl Feet {
    /// `None` if the scene has nothing within `core`.
    pub fn find(scene: &Scene, core: Rectangle) -> Option<Self> {
        let size = square_size(scene, core);
        let squares = survey(scene, core, size);
        let mut points = feet_of_walls(&squares);
        if points.is_empty() {
            points = squares.values().map(|square| square.lowest).collect();
        }
        let by_walls = Self::through(points.clone(), core)?;

        let planes = by_walls.surface.barycentric();
        let land_at = |point: DVec3| planes.interpolate(|foot| foot.data().0.y, to_spade(point.xz()));
        let is_open =
            |square: &&Square| land_at(square.lowest).is_some_and(|y| square.top < y + MAX_OPEN_HEIGHT);
        let has_floor = |square: &&Square| {
            land_at(square.lowest).is_some_and(|y| square.lowest_floor < y + MAX_SUNK_DEPTH)
        };
        let open: Vec<DVec3> = squares.values().filter(is_open).map(|square| square.lowest).collect();
        let covered = Rectangle::around(squares.values().map(|square| square.lowest.xz())).grown(size / 2.0);
        let cover = squares.len() as f64 * size * size / covered.size().element_product();
        let share = |count: usize| count as f64 / squares.len() as f64;
        let has_open_land = share(open.len()) >= MIN_OWN_OPEN;
        let has_floor_throughout = share(squares.values().filter(has_floor).count()) >= MIN_OWN_FLOOR;
        let has_own_ground = cover >= MIN_OWN_COVER && (has_open_land || has_floor_throughout);
        points.extend(open.iter().map(|point| point - DVec3::Y * DEPTH_UNDER_OPEN));
        Some(Self { has_own_ground, ..Self::through(points, core)? })
    }

    /// Whether a large model has ground of its own at each of a few places, which is far quicker to find than all its feet.
    pub fn are_needless(scene: &Scene, core: Rectangle) -> bool {
        const SAMPLE_REACH: f64 = 250.0;
        let middles = core.corners().map(|corner| corner.midpoint(core.center()));
        let has_own_ground = |&middle: &DVec2| {
            Self::find(scene, Rectangle::around([middle]).grown(SAMPLE_REACH))
                .is_some_and(|feet| feet.has_own_ground)
        };
        core.size().min_element() > 8.0 * SAMPLE_REACH
            && [core.center()].iter().chain(&middles).all(has_own_ground)
    }

    fn through(mut points: Vec<DVec3>, core: Rectangle) -> Option<Self> {
        points.sort_by(|a, b| a.y.total_cmp(&b.y));
        let usual_height = points.get(points.len() / 2)?.y;
        let rim = core.grown(core.size().max_element() * RIM_DISTANCE).corners();
        points.extend(rim.map(|corner| DVec3::new(corner.x, usual_height, corner.y)));
        let surface = DelaunayTriangulation::bulk_load(points.into_iter().map(Foot).collect()).ok()?;
        Some(Self { surface, usual_height, has_own_ground: false })
    }

    /// Sibson's natural neighbours give hills without creases between far-apart buildings.
    pub fn height_at(&self, point: DVec2) -> f64 {
        let height = self.surface.natural_neighbor().interpolate(|foot| foot.data().0.y, to_spade(point));
        height.filter(|height| height.is_finite()).unwrap_or(self.usual_height)
    }

    pub fn points(&self) -> impl Iterator<Item = DVec2> {
        self.surface.vertices().map(|foot| from_spade(foot.position()))
    }
}

fn square_size(scene: &Scene, core: Rectangle) -> f64 {
    let mut visits = BASE_VISITS;
    let mut area = 0.0;
    let mut length = 0.0;
    for face in faces_near(scene, core) {
        let size = face.bounds().intersection(core).size().max(DVec2::ZERO);
        visits += VISITS_PER_FACE;
        length += size.element_sum();
        area += if face.is_wall() { 0.0 } else { size.element_product() };
    }
    (area / visits).sqrt().max(length / visits).max(MIN_SQUARE_SIZE)
}

fn survey(scene: &Scene, core: Rectangle, size: f64) -> FxHashMap<I64Vec2, Square> {
    let lower = |a: DVec3, b: DVec3| if b.y < a.y { b } else { a };
    let mut squares = FxHashMap::default();
    for face in faces_near(scene, core) {
        let is_wall = face.is_wall();
        let is_floor = !is_wall && face.faces_up();
        face.sample(core, size, |key, point| {
            let square = squares.entry(key).or_insert(Square {
                lowest: point,
                lowest_of_walls: None,
                lowest_floor: f64::MAX,
                top: point.y,
            });
            square.lowest = lower(square.lowest, point);
            square.top = square.top.max(point.y);
            if is_floor {
                square.lowest_floor = square.lowest_floor.min(point.y);
            }
            if is_wall {
                square.lowest_of_walls = Some(lower(square.lowest_of_walls.unwrap_or(point), point));
            }
        });
    }
    squares
}

fn feet_of_walls(squares: &FxHashMap<I64Vec2, Square>) -> Vec<DVec3> {
    let foot_in = |(&key, square): (&I64Vec2, &Square)| {
        let foot = square.lowest_of_walls.filter(|foot| foot.y <= square.lowest.y + MAX_FOOT_GAP)?;
        let mut nearby =
            squares_around(key, NEIGHBOURHOOD).filter_map(|key| squares.get(&key)?.lowest_of_walls);
        let is_on_roof =
            nearby.any(|other| foot.y - other.y > MAX_STEP + MAX_SLOPE * foot.xz().distance(other.xz()));
        (!is_on_roof).then_some(foot)
    };
    squares.iter().filter_map(foot_in).collect()
}
