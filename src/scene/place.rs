//! What a scene knows of the real place that it shows.

/// A point on the Earth, in degrees of WGS 84.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LatLon {
    /// North of the equator.
    pub latitude: f64,
    /// East of Greenwich.
    pub longitude: f64,
}

impl LatLon {
    /// `None` unless the latitude is within ±90 and the longitude within ±180.
    pub fn new(latitude: f64, longitude: f64) -> Option<Self> {
        (latitude.abs() <= 90.0 && longitude.abs() <= 180.0).then_some(Self { latitude, longitude })
    }
}

/// Where a scene is, and whose data it holds. The default stands for a scene that is nowhere.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    /// Where x and z are zero. +X is east of it, and -Z north.
    pub origin: Option<LatLon>,
    /// How many there are, if the formats tell.
    pub buildings: Option<usize>,
    /// What the data's makers ask to be shown with it.
    pub credits: Vec<String>,
    /// The indices, in order, of the meshes that were added as ground under and around the data. They are
    /// drawn, but are no part of the scene's [subject](super::Scene::subject_bounds).
    pub surroundings: Vec<u32>,
}

impl Place {
    /// Adds `credit`, unless it is blank or there already.
    pub(crate) fn add_credit(&mut self, credit: &str) {
        let credit = credit.trim();
        if !credit.is_empty() && !self.credits.iter().any(|known| known == credit) {
            self.credits.push(credit.into());
        }
    }

    /// Adds the credits of a model, and the buildings of so many `copies` of it.
    pub(crate) fn include(&mut self, model: &Self, copies: usize) {
        model.credits.iter().for_each(|credit| self.add_credit(credit));
        if let Some(count) = model.buildings {
            *self.buildings.get_or_insert(0) += count * copies;
        }
    }

    pub(crate) fn is_surroundings(&self, mesh: usize) -> bool {
        self.surroundings.binary_search(&(mesh as u32)).is_ok()
    }
}
