// Gives a column in a narrow gap a new top layer, level with both sides. So boards and tiles carry one blanket.
#version 460
#include "snow_block.glsl"
#include "common/workgroup.glsl"
#include "passes/blanket/crossings.glsl"
#include "passes/blanket/examine.glsl"
#include "passes/blanket/ledges.glsl"
#include "passes/blanket/relief.glsl"

layout(set = PASS_SET, rgba32ui) uniform writeonly restrict uimage2DArray bridged_supports;

// One side of a gap.
struct Bank {
    Support support;
    float distance; // to where that was found, in metres; 0 if there is no bank
    float gap; // to its edge
    float ledge_breadth;
};

bool is_bank(Support own, Support other, vec2 offset) {
    float rise = other.height - own.height;
    float step_up = min(rise, step_between(own, other, offset));
    return !other.is_steep && (own.is_steep ? rise > -snow.depth : step_up > MIN_BRIDGED_STEP * snow.depth);
}

bool is_ledge(Bank bank) { return bank.support.traced_layer == NO_LAYER; }

// The ledge that lies after so many whole cells.
Bank examine_ledge(Region region, ivec2 column, uint direction, int steps, uint index, Word word) {
    const float MIN_CELLS = 1e-3;
    float cells = max(float(steps) + ledge_reach(word), MIN_CELLS);
    Face face = examine(region, vec2(column) + vec2(step_toward(direction)) * cells, index, word);
    face.support.traced_layer = NO_LAYER;
    return Bank(face.support, cells * region.spacing, cells * region.spacing, face.breadth);
}

Bank find_bank(Region region, ivec2 column, Support own, uint direction) {
    int max_steps = int(ceil(region.max_gap / region.spacing));
    for (int steps = 1; steps <= max_steps; steps++) {
        ivec2 next = column + step_toward(direction) * steps;
        if (!is_in_region(region, next)) break;
        Support other = load_support(region, next, 0);
        float distance = float(steps) * region.spacing;
        if (is_bank(own, other, vec2(step_toward(direction)) * distance)) {
            if (other.amount == 0.0) break;
            Crossing edge = load_crossing(other, opposite(direction));
            return Bank(other, distance, distance - (edge.exists ? saturate(edge.reach) : 0.5) * region.spacing, 0.0);
        }
        uint index = ledge_index(region, next - step_toward(direction), direction);
        Word word = load_captured(index);
        if (word == NO_WORD) continue;
        Bank ledge = examine_ledge(region, column, direction, steps - 1, index, word);
        if (is_bank(own, ledge.support, vec2(step_toward(direction)) * ledge.distance)) return ledge;
    }
    return Bank(own, 0.0, 0.0, 0.0);
}

// Whether a bank goes on for a part of the gap's width. Snow bridges boards, but not from one wire to the next.
bool is_broad_enough(Region region, ivec2 column, Bank bank, uint direction, float gap) {
    const float MIN_BREADTH = 0.25;
    // Of the gap's width, like the breadth.
    const float MAX_DROP = 0.5;
    if (is_ledge(bank)) return bank.ledge_breadth >= MIN_BREADTH * gap;
    int breadth = int(MIN_BREADTH * gap / region.spacing);
    ivec2 further = column + step_toward(direction) * (int(round(bank.distance / region.spacing)) + breadth);
    if (!is_in_region(region, further)) return true;
    vec2 offset = vec2(step_toward(direction) * breadth) * region.spacing;
    return step_between(bank.support, load_support(region, further, 0), offset) >= -MAX_DROP * gap;
}

// The bridge over a column along x or z. Its firmness is 0 if there is none.
Support bridge_along(Region region, ivec2 column, Support own, uint axis) {
    // Up to this share of the widest gap, a bridge carries the full depth.
    const float FIRM_GAP = 0.7;
    // The slope by which its two banks may differ, and the steepest that it may be itself.
    const float MAX_TILT = 0.6;
    const float MAX_SLOPE = 1.6;
    const float MAX_LEDGE_STEP = 0.1;
    Support bridge = own;
    bridge.firmness = 0.0;
    Bank ahead = find_bank(region, column, own, axis);
    if (ahead.distance == 0.0) return bridge;
    Bank behind = find_bank(region, column, own, opposite(axis));
    float span = ahead.distance + behind.distance;
    float step_across = step_between(behind.support, ahead.support, vec2(step_toward(axis)) * span);
    // Slats lie in one plane, unlike twigs and leaves.
    bool has_ledge = is_ledge(ahead) || is_ledge(behind);
    float max_step = has_ledge ? MAX_LEDGE_STEP * snow.depth : min(snow.depth, MAX_TILT * span);
    bool is_too_steep = abs(ahead.support.height - behind.support.height) > MAX_SLOPE * span;
    if (behind.distance == 0.0 || abs(step_across) > max_step || is_too_steep) return bridge;

    float gap = ahead.gap + behind.gap;
    if (!is_broad_enough(region, column, ahead, axis, gap)) return bridge;
    if (!is_broad_enough(region, column, behind, opposite(axis), gap)) return bridge;

    // It borrows the nearer bank's material and borders. A ledge has no borders.
    bool borrows_ahead = has_ledge ? is_ledge(behind) : ahead.distance < behind.distance;
    bridge = borrows_ahead ? ahead.support : behind.support;
    bridge.height = mix(behind.support.height, ahead.support.height, behind.distance / span);
    if (!has_ledge) bridge.slope[axis] = clamp((ahead.support.height - behind.support.height) / span, -1.0, 1.0);
    bridge.firmness = 1.0 - smoothstep(FIRM_GAP, 1.0, gap / region.max_gap);
    return bridge;
}

// On a cliff that is lower than the snow, a steep face becomes a ledge, with the material at the cliff's foot.
Support bury_steep_face(Region region, ivec2 column, Support own) {
    uint axis = abs(own.slope.x) > abs(own.slope.y) ? 0 : 1;
    ivec2 downhill = step_toward(own.slope[axis] < 0.0 ? axis : opposite(axis));
    int max_steps = int(hidden_step(region) / region.spacing) + 1;
    Support foot = own;
    for (int steps = 1; steps <= max_steps && foot.is_steep; steps++) {
        if (is_in_region(region, column + downhill * steps)) foot = load_support(region, column + downhill * steps, 0);
    }
    if (foot.amount == 0.0 || abs(foot.height - own.height) > hidden_step(region)) return own;
    Cliff cliff = find_cliff(region, column);
    if (cliff.is_over_a_drop || cliff.top - cliff.foot > CLIFF_FADE.x * hidden_step(region)) return own;
    foot.height = own.height;
    foot.slope = vec2(0);
    return foot;
}

void main() {
    Region region = batch.regions[gl_WorkGroupID.z];
    ivec2 column = thread_pixel();
    if (!is_in_region(region, column)) return;
    Support own = load_support(region, column, 0);
    Support top = own;
    float firmness = 1.0 / FIRMNESS_STEPS;
    for (uint axis = 0; axis < 2; axis++) {
        Support bridge = bridge_along(region, column, own, axis);
        if (bridge.firmness > firmness) top = bridge;
        firmness = max(firmness, bridge.firmness);
    }

    if (top.is_steep) top = bury_steep_face(region, column, own);

    // A high bridge goes over the old top, and the middle layer makes way. A low one replaces it.
    bool is_added = top.height - own.height >= region.slab;
    uint layer_count = is_added ? min(own.layer_count + 1, BLANKET_LAYERS) : own.layer_count;
    uint layer = 0;
    do {
        uint old_layer = !is_added ? layer : layer == 2 ? own.layer_count - 1 : 0;
        Support support = layer == 0 ? top : load_support(region, column, old_layer);
        if (is_added && layer == 1) support.headroom = min(top.height - own.height, OPEN_SKY);
        support.layer_count = layer_count;
        imageStore(bridged_supports, atlas_texel(region, column, layer), pack_support(support));
    } while (++layer < layer_count);
}
