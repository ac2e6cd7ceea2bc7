//! Tells what a surface is: by its semantics, or else by its object's type and its slope.

/// A surface is a wall if the upward part of its normal is less than this, which is a slope of 75°.
const MAX_WALL_NORMAL_Y: f64 = 0.26;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Wall,
    Roof,
    /// The underside of a building, on the ground.
    Base,
    Window,
    Door,
    Land,
    Street,
    Water,
    Foliage,
    Furniture,
}

impl Role {
    /// `None` for a type that tells nothing, such as one from an extension.
    pub fn of_semantic(kind: &str) -> Option<Self> {
        Some(match kind {
            "WallSurface" | "InteriorWallSurface" | "OuterCeilingSurface" | "CeilingSurface" => Self::Wall,
            "RoofSurface" => Self::Roof,
            "GroundSurface" => Self::Base,
            "Window" => Self::Window,
            "Door" => Self::Door,
            "AuxiliaryTrafficArea" | "WaterGroundSurface" => Self::Land,
            "TrafficArea" | "TransportationMarking" | "TransportationHole" => Self::Street,
            "WaterSurface" | "WaterClosureSurface" => Self::Water,
            _ => return None,
        })
    }

    /// Whether a surface with this upward part of its normal is wound the wrong way round.
    pub fn is_upside_down(self, normal_y: f64) -> bool {
        match self {
            Self::Roof | Self::Land | Self::Street | Self::Water => normal_y < -MAX_WALL_NORMAL_Y,
            Self::Base => normal_y > MAX_WALL_NORMAL_Y,
            _ => false,
        }
    }
}

/// What the types of city objects come down to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Structure,
    Bridge,
    /// All of its surfaces are alike.
    Uniform(Role),
}

impl Class {
    pub fn of(kind: &str) -> Self {
        match kind {
            "TINRelief" | "LandUse" | "PlantCover" => Self::Uniform(Role::Land),
            "Road" | "Railway" | "TransportSquare" => Self::Uniform(Role::Street),
            "WaterBody" | "Waterway" => Self::Uniform(Role::Water),
            "SolitaryVegetationObject" => Self::Uniform(Role::Foliage),
            "CityFurniture" => Self::Uniform(Role::Furniture),
            _ if kind.starts_with("Bridge") => Self::Bridge,
            _ => Self::Structure,
        }
    }

    /// The role of a surface without semantics. Its winding is not trusted.
    pub fn role(self, normal_y: f64, is_at_bottom: bool) -> Role {
        match self {
            Self::Uniform(role) => role,
            _ if normal_y.abs() < MAX_WALL_NORMAL_Y => Role::Wall,
            _ if is_at_bottom => Role::Base,
            Self::Bridge => Role::Street,
            Self::Structure => Role::Roof,
        }
    }
}
