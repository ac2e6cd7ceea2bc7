// What the marks that were pressed into the snow do at a point.
#ifndef SHAPING_PRESSES_GLSL
#define SHAPING_PRESSES_GLSL

#include "snow/shaping/pages.glsl"
#include "snow/shaping/tree.glsl"

DECLARE_PASS_QUADS(press)

PageRow load_page(uint index) { READ_PageRow(press_quad, index) }

// The page's slot, or 0 if there is none.
uint find_page(ivec2 index) {
    uint hash = uint(index.x) * PAGE_HASH_X + uint(index.y) * PAGE_HASH_Z;
    uint slot = load_page(hash >> (32 - PAGE_BITS)).first_slot;
    while (slot != 0 && load_page(slot - 1).index != index) slot = load_page(slot - 1).next_slot;
    return slot;
}

// How far over `support` the snow may reach, up to `max_room`. False if no mark is near.
bool find_room_under_presses(Plan plan, float support, float max_room, out float room) {
    // In metres. A mark this far under the surface is on a lower floor.
    const float MAX_SINKING = 0.5;
    const float PAGE_SIDE = float(PAGE_CELLS) * PAGE_TEXEL_SIZE;
    vec2 index = floor((plan.anchor + plan.offset) / PAGE_SIDE);
    uint slot = find_page(ivec2(index));
    if (slot == 0) return false;
    vec2 place = clamp(plan_from(index * PAGE_SIDE, plan) / PAGE_TEXEL_SIZE, 0.0, float(PAGE_CELLS) - 1e-3);
    room = 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 texel = ivec2(place) + square_corner(i);
        uint word = page_word_index(slot, texel);
        float height = unpack_pressed_height(word_in_quad(press_quad(word / 4), word)) - support;
        float filled = height + frame.shaping.fallen;
        vec2 weights = 1.0 - abs(place - vec2(texel));
        room += (filled < -MAX_SINKING ? max_room : min(filled, max_room)) * weights.x * weights.y;
    }
    return true;
}

#endif
