//! Names the makers of the scene's data, as their licences ask. It shows even while the panel is hidden.

use egui::{Align2, Color32, FontId, Rect, Ui, Vec2};

const FONT_SIZE: f32 = 11.0;
const PADDING: Vec2 = Vec2::new(6.0, 2.0);
const BACKGROUND: Color32 = Color32::from_black_alpha(170);

/// Paints `credit` in the bottom right corner, where it takes no clicks. Returns the room that it covers.
pub(super) fn show(ui: &Ui, credit: &str) -> Rect {
    let window = ui.max_rect();
    let painter = ui.painter();
    let max_width = window.width() - 2.0 * PADDING.x;
    let text = painter.layout(credit.into(), FontId::proportional(FONT_SIZE), Color32::WHITE, max_width);
    let place = Align2::RIGHT_BOTTOM.align_size_within_rect(text.size() + 2.0 * PADDING, window);
    painter.rect_filled(place, 0.0, BACKGROUND);
    painter.galley(place.min + PADDING, text, Color32::WHITE);
    place
}
