//! Makes zones, and reads the depths of shaped snow.

use crate::survey::*;
use snowcity::glam::{DVec2, DVec3};
use snowcity::scene::{Area, Zone};

/// In metres.
pub const DEPTH: f64 = 0.25;

pub fn points(pairs: &[[f64; 2]]) -> Vec<DVec2> {
    pairs.iter().map(|&pair| pair.into()).collect()
}

pub fn path(pairs: &[[f64; 2]], width: f32) -> Zone {
    Zone::new(Area::Path { points: points(pairs), width })
}

impl Survey<'_> {
    /// The depth under each place must be about so many times that of unshaped snow, in a query and from above.
    /// The places lie within 3 m of the first.
    pub fn expect_shares(&mut self, what: &str, places: &[([f64; 3], f64)]) {
        let seen = self.look_down(places[0].0, MEDIUM + 0.005);
        let queried = self.query(places.iter().map(|&(place, _)| DVec3::from(place)));
        let depth = f64::from(self.renderer.scene().settings.snow.depth);
        for (&(place, share), queried) in places.iter().zip(queried) {
            let seen = average(seen.within([place[0], place[2]], [0.021; 2]), |spot| spot.depth);
            // Open snow has swells.
            let range = 0.88 * share - 0.02..=1.12 * share + 0.02;
            self.expect(&format!("{what}, queried at {place:?}"), queried.depth / depth, range.clone());
            self.expect(&format!("{what}, seen at {place:?}"), seen / depth, range);
        }
    }
}
