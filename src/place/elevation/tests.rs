use super::*;
use crate::place::{Crs, MapFrame};
use crate::scene::LatLon;
use glam::{DAffine2, USizeVec2};

/// Samples are 0.001° apart, about 111 m, at the equator and the date line.
const STEP: f64 = 0.001;

fn frame() -> MapFrame {
    MapFrame::new(LatLon { latitude: 0.0, longitude: 180.0 })
}

/// So many steps east and south of the origin.
fn point(east: f64, south: f64) -> DVec2 {
    frame().to_map(LatLon { latitude: -south * STEP, longitude: 180.0 + east * STEP }).unwrap()
}

fn grid(side: usize, height: impl Fn(usize, usize) -> f32) -> HeightGrid {
    let heights = (0..side * side).map(|index| height(index % side, index / side)).collect();
    HeightGrid { size: USizeVec2::splat(side), heights }
}

/// Its first sample is `corner` steps east and south of the origin, and its samples are `steps` apart.
fn layer(grid: HeightGrid, [east, south]: [f64; 2], steps: f64) -> Layer {
    let scale = DVec2::new(steps, -steps) * STEP;
    let corner = DVec2::new(180.0 + east * STEP, -south * STEP);
    let coordinates_from_pixel = DAffine2::from_scale_angle_translation(scale, 0.0, corner);
    let raster =
        Raster { grid, crs: Crs::from_epsg(4326).unwrap(), is_geographic: true, coordinates_from_pixel };
    Layer::new(raster, frame()).unwrap()
}

/// The heights along a row of the map, a tenth of a step apart.
fn profile(elevation: &Elevation, south: f64) -> Vec<f64> {
    (-200..=200).map(|tenths| elevation.height_at(point(f64::from(tenths) / 10.0, south))).collect()
}

#[test]
fn the_surface_passes_through_the_samples_and_its_edge_goes_on() {
    let height = |column: usize, row: usize| ((column * 7 + row * row * 3) % 11) as f32;
    let elevation = Elevation::new(vec![layer(grid(9, height), [-4.0, -4.0], 1.0)]);
    for (column, row) in [(0, 0), (3, 5), (7, 2), (8, 8)] {
        let found = elevation.height_at(point(column as f64 - 4.0, row as f64 - 4.0));
        assert!((found - f64::from(height(column, row))).abs() < 0.01, "{column}, {row}: {found}");
    }
    assert!((elevation.height_at(point(300.0, 1.0)) - f64::from(height(8, 5))).abs() < 0.01);
    assert_eq!(
        [point(4.0, 0.0), point(6.0, 0.0)].map(|it| elevation.spacing_at(it).round()),
        [111.0, f64::INFINITY]
    );
    assert_eq!(elevation.extents()[0].0.size().round(), DVec2::new(891.0, 885.0));
}

#[test]
fn a_sea_stays_level_beside_a_cliff() {
    let coast = grid(6, |column, _| if column < 3 { 0.0 } else { 200.0 });
    let heights = [0.5, 1.5, 1.9, 2.5, 3.5].map(|column| coast.height_at(DVec2::new(column, 2.3)));
    assert_eq!(heights, [0.0, 0.0, 0.0, 100.0, 200.0]);
}

#[test]
fn voids_are_filled_from_around_them() {
    let slope = |column: usize, _| 10.0 * column as f32;
    let is_void = |column, row| (11..29).contains(&column) && (9..30).contains(&row);
    let mut holed = grid(41, |column, row| if is_void(column, row) { f32::NAN } else { slope(column, row) });
    holed.fill_voids();
    let errors =
        holed.heights.iter().zip(grid(41, slope).heights).map(|(filled, whole)| (filled - whole).abs());
    assert!(errors.clone().all(|error| error < 10.0), "{}", errors.fold(0.0, f32::max));
}

#[test]
fn neighbours_make_one_slope_whether_they_share_an_edge_or_not() {
    for gap in [0.0, 1.0] {
        let tile = |east: f64| layer(grid(21, |column, _| east as f32 + column as f32), [east, -10.0], 1.0);
        let heights = profile(&Elevation::new(vec![tile(-20.0), tile(gap)]), 0.3);
        let mut errors = heights.iter().zip(-200..).map(|(height, tenths)| height - f64::from(tenths) / 10.0);
        assert!(errors.all(|error| error.abs() < 0.01 + 0.1 * gap), "{heights:?}");
    }
}

#[test]
fn a_fine_file_wins_within_a_coarse_one_and_has_no_step_around_it() {
    let coarse = layer(grid(31, |_, _| 100.0), [-15.0, -15.0], 1.0);
    let fine = |east| layer(grid(21, |_, _| 130.0), [east, -1.0], 0.1);
    let elevation = Elevation::new(vec![fine(-2.0), coarse, fine(0.0)]);
    let heights = profile(&elevation, 0.0);
    assert!(heights[180..=220].iter().all(|height| (height - 130.0).abs() < 1e-3), "{heights:?}");
    assert_eq!([heights[0], heights[260]], [100.0; 2]);
    assert!(heights.array_windows().all(|[a, b]| (a - b).abs() < 2.0), "{heights:?}");
    assert_eq!([point(1.0, 0.0), point(5.0, 0.0)].map(|it| elevation.spacing_at(it).round()), [11.0, 111.0]);
}
