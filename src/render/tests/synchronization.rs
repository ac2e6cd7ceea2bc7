//! Every other GPU test trusts the validation layer to see a missing barrier. This shows that it does.

use super::{small_city, validated_gpu};
use crate::Error;

#[test]
fn the_layer_reports_a_missing_barrier_between_two_passes() {
    let gpu = validated_gpu();
    let mut renderer = small_city(&gpu);
    // The late culling reads the depth pyramid that the pass before it writes.
    renderer.view.unguarded_pass = Some(c"cull late");
    renderer.render(&renderer.scene().camera(None).unwrap(), 0.0).unwrap();
    drop(renderer);
    let Err(Error::Validation(messages)) = gpu.close() else { panic!("the layer reported nothing") };
    let is_hazard =
        |message: &String| message.contains("READ_AFTER_WRITE") && message.contains("vkCmdDispatch");
    assert!(messages.iter().any(is_hazard), "{messages:#?}");
}
