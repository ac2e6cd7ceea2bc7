//! The town's houses.

use super::house::Feature::{self, *};
use super::house::Roof::{self, *};
use super::house::{House, Site};
use super::paint::{BRICK, SLATE, TILE};
use crate::city::plan::District::{self, *};
use glam::vec2;

const OCHRE: u32 = 0xDDA04A;
const MUSTARD: u32 = 0xE3BC62;
const APRICOT: u32 = 0xE5A272;
const CORAL: u32 = 0xCF6C4E;
const ROSE: u32 = 0xCB8F7E;
const OXBLOOD: u32 = 0x963632;
const SAND: u32 = 0xDDC49A;
const PLASTER: u32 = 0xEDDFC2;
const LIMESTONE: u32 = 0xDCCDB0;
const SAGE: u32 = 0x97AC88;
const TEAL: u32 = 0x5A9490;
const SKY: u32 = 0x94B2C4;
const DUSK_BLUE: u32 = 0x587A9C;
const LARCH: u32 = 0x94603A;
const SHINGLE: u32 = 0x66463A;

/// Every design: its width, depth, storeys and bays; its roof; its features; its wall colours; where it stands.
#[rustfmt::skip]
pub const HOUSES: &[House] = &[
    house("crow-step", (7.2, 11.0, 3, 3), (Stepped, TILE), &[Shop],
        &[BRICK, OCHRE, TEAL], (Site::Row, &[Merchants])),
    house("warehouse", (9.0, 12.0, 3, 3), (Stepped, SLATE), &[Shutters, Dormers],
        &[OXBLOOD, SAND], (Site::Row, &[Merchants])),
    house("guild hall", (9.6, 11.5, 2, 3), (Stepped, TILE), &[Arcade, Bands, Pediments],
        &[APRICOT, ROSE], (Site::Row, &[Merchants, Timbered])),
    house("bell gable", (6.8, 11.0, 3, 3), (Bell, TILE), &[],
        &[DUSK_BLUE, MUSTARD, CORAL], (Site::Row, &[Merchants])),
    house("apothecary", (8.2, 11.5, 2, 3), (Bell, TILE), &[Shop, Pediments, Bands],
        &[SAGE, ROSE], (Site::Row, &[Merchants])),
    house("narrow", (5.4, 10.0, 3, 2), (Gable, TILE), &[Bands],
        &[OCHRE, OXBLOOD, SKY], (Site::Row, &[Merchants, Timbered])),
    house("baker", (7.6, 10.5, 2, 3), (Gable, SHINGLE), &[Shop, Oriel],
        &[CORAL, SAND], (Site::Row, &[Merchants, Timbered])),
    house("burgher", (9.4, 10.0, 2, 3), (Eaves, TILE), &[Shutters, Dormers, Shop],
        &[MUSTARD, SKY, APRICOT], (Site::Row, &[Merchants, Timbered, Boulevards])),
    house("counting house", (10.6, 10.5, 2, 4), (CrossGable, TILE), &[Arcade, Bands],
        &[CORAL, SAGE], (Site::Row, &[Merchants])),
    house("timbered gable", (7.4, 10.5, 2, 3), (Gable, TILE), &[Timbers],
        &[PLASTER, OCHRE, ROSE], (Site::Row, &[Timbered, Merchants])),
    house("timbered shop", (8.4, 11.0, 3, 4), (Gable, SHINGLE), &[Timbers, Shop, Dormers],
        &[PLASTER, APRICOT], (Site::Row, &[Timbered])),
    house("weaver", (9.8, 9.0, 1, 4), (Eaves, SHINGLE), &[Timbers, Dormers],
        &[PLASTER, SKY], (Site::Row, &[Timbered])),
    house("cobbler", (6.4, 9.0, 1, 2), (Eaves, TILE), &[Shutters, Shop, Dormers],
        &[TEAL, CORAL], (Site::Row, &[Timbered])),
    house("mansard", (11.4, 12.0, 4, 4), (Mansard, SLATE), &[Balconies, Bands, Dormers, Shop],
        &[LIMESTONE, ROSE], (Site::Row, &[Boulevards])),
    house("apartments", (13.0, 12.0, 3, 5), (Mansard, SLATE), &[Oriel, Pediments, Bands, Dormers],
        &[SAND, SKY], (Site::Row, &[Boulevards])),
    house("palazzo", (13.6, 11.5, 3, 5), (Eaves, TILE), &[Arcade, Balconies, Dormers],
        &[OCHRE, BRICK], (Site::Row, &[Boulevards])),
    house("town house", (8.4, 11.0, 3, 3), (Mansard, TILE), &[Balconies, Dormers],
        &[APRICOT, SAGE], (Site::Row, &[Boulevards, Merchants])),
    house("turret", (11.0, 11.0, 2, 3), (Hip, TILE), &[Turret, Shop, Dormers],
        &[OCHRE, CORAL], (Site::Free, &[Merchants, Timbered])),
    house("inn", (10.0, 10.0, 2, 4), (Eaves, TILE), &[Timbers, Dormers, Shop],
        &[PLASTER, MUSTARD], (Site::Free, &[Timbered, Merchants])),
    house("corner gable", (8.8, 11.5, 2, 3), (Stepped, TILE), &[Shutters, Dormers, Shop],
        &[BRICK, DUSK_BLUE], (Site::Free, &[Merchants])),
    house("hotel", (12.0, 12.0, 4, 4), (Mansard, SLATE), &[Turret, Bands, Dormers],
        &[LIMESTONE], (Site::Free, &[Boulevards])),
    house("bank", (12.0, 11.5, 3, 4), (Hip, SLATE), &[Pediments, Balconies, Dormers, Bands],
        &[SAND, ROSE], (Site::Free, &[Boulevards])),
    house("manse", (10.4, 10.0, 1, 3), (Hip, TILE), &[Shutters, Dormers],
        &[MUSTARD, SKY], (Site::Free, &[Gardens, Timbered])),
    house("cottage", (9.4, 7.4, 0, 3), (Eaves, SHINGLE), &[Dormers],
        &[OXBLOOD, PLASTER], (Site::Free, &[Gardens])),
    house("chalet", (8.6, 10.0, 1, 3), (Gable, SHINGLE), &[Balconies, Shutters],
        &[LARCH, OXBLOOD], (Site::Free, &[Gardens])),
    house("villa", (11.4, 9.0, 1, 3), (CrossGable, SLATE), &[Shutters],
        &[APRICOT, SAGE], (Site::Free, &[Gardens])),
    house("farmhouse", (8.0, 11.5, 1, 3), (Gable, TILE), &[Timbers],
        &[PLASTER], (Site::Free, &[Gardens, Timbered])),
];

const fn house(
    name: &'static str,
    (width, depth, storeys, bays): (f32, f32, usize, usize),
    (roof, tiles): (Roof, u32),
    features: &'static [Feature],
    walls: &'static [u32],
    (site, districts): (Site, &'static [District]),
) -> House {
    House { name, size: vec2(width, depth), storeys, bays, roof, tiles, features, walls, site, districts }
}
