//! What frames report, and the memory that they hold.

use crate::device::with_new_gpu;
use crate::scenes::*;
use crate::support::*;
use snowcity::{Renderer, Shading, Show, SnowModel};

#[test]
fn each_frame_reports_its_passes_and_fits_the_wall_clock() {
    with_renderer(town(SnowModel::Natural, 10), showing(Show::Snow), |renderer| {
        (0..6).for_each(|_| renderer.draw(&street_camera(), 0.0).unwrap());
        renderer.finish().unwrap();
        let reports = renderer.take_reports();
        assert_eq!(reports.len(), 6);
        for report in reports {
            let times = report.gpu.expect("timestamps");
            assert!(times.total_ms <= (report.finished - report.started).as_secs_f64() * 1e3, "{times:?}");
            for name in ["cull", "raster", "shade"] {
                assert!(times.passes.iter().any(|pass| pass.name == name), "{name} is not in {times:?}");
            }
            assert!(report.complete && report.counts.triangles > 0);
        }
    });
}

#[test]
fn reloads_and_resizes_do_not_grow_gpu_memory() {
    with_new_gpu(None, |gpu| {
        let reload = || {
            let mut renderer =
                Renderer::new(gpu, town(SnowModel::Slope, 4), exact(shaded(Shading::Lambert))).unwrap();
            let mut resize = || {
                for size in [[900, 500], [1, 1], [333, 777], [160, 120]] {
                    change_options(&mut renderer, |options| options.size = size);
                    renderer.draw(&street_camera(), 0.0).unwrap();
                }
                renderer.finish().unwrap();
                gpu.memory_bytes()
            };
            [(); 3].map(|()| resize())
        };
        let sizes = [(); 3].map(|()| (reload(), gpu.memory_bytes()));
        let (first_open, first_closed) = (sizes[0].0[1].max(sizes[0].0[0]), sizes[0].1);
        assert!(first_open > 0);
        assert!(
            sizes.iter().all(|(open, closed)| open[2] <= first_open && *closed <= first_closed),
            "{sizes:?}"
        );
    });
}
