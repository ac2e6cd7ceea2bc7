//! Shaders take other paths on a GPU than on lavapipe. Either driver can run both.

use super::validated_gpu;
use crate::{Camera, DeviceKind, RenderOptions, Renderer, Scene, Shading};

#[test]
fn the_paths_for_a_gpu_draw_what_those_for_software_do() {
    let gpu = validated_gpu();
    let options = RenderOptions { size: [320, 180], shading: Shading::Lambert, ..Default::default() };
    let mut renderer = Renderer::new(&gpu, Scene::city(3000, 1).unwrap(), options).unwrap();
    // A GPU's descriptor set lacks the texel views that the other paths read.
    let paths = [gpu.info().kind == DeviceKind::Software, false];
    let far_away = Camera::look_at([1500.0, 1400.0, 1500.0], [0.0; 3]);
    for camera in [renderer.scene().camera(Some("street")).unwrap(), far_away] {
        let [ours, theirs] = paths.map(|is_software| {
            renderer.is_software = is_software;
            renderer.render(&camera, 0.0).unwrap()
        });
        assert!(renderer.take_reports().last().unwrap().counts.impostors > 100);
        // Triangles near the size limit get their depth from the other kernel, a rounding apart.
        let differing = ours.pixels().zip(theirs.pixels()).filter(|(a, b)| a[1].abs_diff(b[1]) > 8).count();
        assert!(differing < 60, "{differing} pixels differ");
    }
    drop(renderer);
    gpu.close().unwrap();
}
