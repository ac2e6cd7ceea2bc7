// Links each node to those of its own surface in the four columns around it. Where there is none, it finds the
// border: where it runs, and whether it is a wall or a drop.
#version 460
#include "snow_block.glsl"
#include "common/workgroup.glsl"
#include "passes/blanket/crossings.glsl"
#include "passes/blanket/links.glsl"
#include "passes/blanket/relief.glsl"

layout(set = PASS_SET, rgba32ui) uniform writeonly restrict uimage2DArray made_links;

const float UNLINKABLE = 1e30;
// Steps of up to this many depths pull on the snow beside them.
const float MAX_LINKED_STEP = CLIFF_FADE.y;

Region region;

// One end of a link.
struct End {
    Support support;
    uint layer;
    Crossing crossing; // toward the other end
};

End load_end(ivec2 column, uint layer, uint direction) {
    Support support = load_support(region, column, layer);
    return End(support, layer, load_crossing(support, direction));
}

// What lies under something lower than the snow is inside a mound.
bool is_buried(Support support) { return support.headroom < snow.depth; }

bool holds_snow(Support support) { return support.amount > 0.0 && !is_buried(support); }

// Whether a surface is below the ceiling of `room`.
bool fits_under(Support surface, Support room) {
    // A ceiling that is not a wall sinks by at most this many cells to the next column.
    const float MAX_CEILING_SLOPE = 1.99;
    return surface.height < room.height + room.headroom - max(region.slab / 2.0, MAX_CEILING_SLOPE * region.spacing);
}

bool share_air(Support a, Support b) { return fits_under(a, b) && fits_under(b, a); }

bool is_walled_off(End a, End b) {
    bool closes_a_room = (a.layer > 0 && a.crossing.is_wall) || (b.layer > 0 && b.crossing.is_wall);
    return closes_a_room || (a.crossing.is_wall && b.crossing.is_wall);
}

// The same from either end.
float link_cost(End a, End b, vec2 offset) {
    bool is_open = share_air(a.support, b.support) && !is_walled_off(a, b);
    bool is_possible = is_open && holds_snow(a.support) && holds_snow(b.support);
    return is_possible ? abs(step_between(a.support, b.support, offset)) : UNLINKABLE;
}

struct Match {
    End end;
    float cost;
};

// The node of the next column that suits `own` best.
Match best_match(End own, ivec2 column, uint direction) {
    Match best = Match(own, UNLINKABLE);
    uint layer = 0;
    uint layer_count;
    do {
        End other = load_end(column + step_toward(direction), layer, opposite(direction));
        layer_count = other.support.layer_count;
        float cost = link_cost(own, other, vec2(step_toward(direction)) * region.spacing);
        if (cost < best.cost) best = Match(other, cost);
    } while (++layer < layer_count);
    return best;
}

// Whether the snow would pass under `upper`, as under a bench, if it were a little shallower.
bool is_undercut(End upper, ivec2 column, uint direction) {
    if (upper.layer + 1 >= upper.support.layer_count) return false;
    End under = load_end(column, upper.layer + 1, direction);
    return is_buried(under.support) && !under.crossing.is_wall;
}

float link_strength(End own, ivec2 column, uint direction, Match match) {
    // A bench has no pull when it is first buried, or the snow would jump.
    const vec2 UNDERCUT_FADE = vec2(0.7, 1.0);
    bool is_upper = own.support.height > match.end.support.height;
    float height = match.cost;
    if (height > region.spacing && own.layer + match.end.layer == 0) {
        Cliff here = find_cliff(region, column);
        Cliff there = find_cliff(region, column + step_toward(direction));
        height = max(height, is_upper ? here.top - there.foot : there.top - here.foot);
    }
    float steps = height / hidden_step(region);
    if (steps <= UNDERCUT_FADE.x) return 1.0;
    ivec2 upper_column = is_upper ? column : column + step_toward(direction);
    uint downward = is_upper ? direction : opposite(direction);
    vec2 fade = is_undercut(is_upper ? own : match.end, upper_column, downward) ? UNDERCUT_FADE : CLIFF_FADE;
    return 1.0 - smoothstep(fade.x, fade.y, steps);
}

// The highest node of the next column that the snow on `own` could reach, or else its lowest.
End node_beyond(End own, ivec2 column, uint direction) {
    vec2 offset = vec2(step_toward(direction)) * region.spacing;
    End other;
    for (uint layer = 0; layer < BLANKET_LAYERS; layer++) {
        other = load_end(column + step_toward(direction), layer, opposite(direction));
        float rise = other.support.height - own.support.height - rise_over(own.support, offset);
        bool is_reached = rise < MAX_LINKED_STEP * hidden_step(region) && fits_under(other.support, own.support);
        if (is_reached || layer + 1 >= other.support.layer_count) break;
    }
    return other;
}

// From 0 to 1: the room for a rim, which must not bulge through a wall that stands close by.
float room_for_rim(End own, ivec2 column, vec2 outward) {
    const float MAX_BULGE = 0.3;
    const float RAY_SPREAD = 0.6;
    // In cells. Tiles are made at a depth of zero too, and the bulge is a divisor.
    const float MIN_BULGE = 1e-6;
    if (own.layer > 0) return 0.0;
    float bulge = max(MAX_BULGE * snow.depth / region.spacing, MIN_BULGE);
    int max_steps = int(bulge) + 3;
    for (int steps = 1; steps <= max_steps; steps++) {
        for (int ray = -1; ray <= 1; ray++) {
            vec2 heading = normalize(outward + perpendicular(outward) * (RAY_SPREAD * float(ray)));
            ivec2 offset = ivec2(round(heading * float(steps)));
            if (!is_in_region(region, column + offset)) continue;
            float level = own.support.height + max(rise_over(own.support, vec2(offset) * region.spacing), 0.0);
            bool is_taller = load_support(region, column + offset, 0).height > level + region.slab;
            // The border lies up to a cell from this node, and the wall as far from that one.
            if (is_taller) return saturate(float(steps - 2) / bulge);
        }
    }
    return 1.0;
}

Border border_at(Crossing crossing, bool is_from_beyond, uint kind) {
    // In cells. The snow stays this clear of a wall, for the rounding of both.
    const float WALL_CLEARANCE = 0.03;
    if (!crossing.exists) return Border(0.5, 0.0, kind);
    float reach = is_from_beyond ? 1.0 - crossing.reach : crossing.reach;
    float clearance = kind == BORDER_WALL ? WALL_CLEARANCE / max(cos(crossing.angle), 0.1) : 0.0;
    return Border(reach - clearance, crossing.angle, kind);
}

Border find_border(End own, End beyond, ivec2 column, uint direction) {
    // Of a cell.
    const float LEVEL_TOLERANCE = 0.25;
    // A bare surface that rises by more than this many depths holds the snow back as a wall does.
    const float MAX_BARE_STEP = 0.6;
    const float MIN_EAVES_SLABS = 3.0;
    if (own.crossing.is_wall) return border_at(own.crossing, false, BORDER_WALL);

    vec2 offset = vec2(step_toward(direction)) * region.spacing;
    float step_up = step_between(own.support, beyond.support, offset);
    bool descends = beyond.support.is_steep && rise_over(beyond.support, offset) < rise_over(own.support, offset);
    bool is_drop = step_up < -LEVEL_TOLERANCE * region.spacing || (descends && step_up < hidden_step(region));
    if (!is_drop) {
        bool is_bare = beyond.support.amount == 0.0 && !beyond.support.is_steep && !beyond.crossing.is_wall;
        uint kind = is_bare && step_up < MAX_BARE_STEP * hidden_step(region) ? BORDER_FLUSH : BORDER_WALL;
        return border_at(beyond.crossing.exists ? beyond.crossing : own.crossing, beyond.crossing.exists, kind);
    }

    Border border = border_at(own.crossing, false, BORDER_FLUSH);
    // Beside a road that is barely lower, a rim would lie on it.
    bool is_kerb = beyond.support.amount == 0.0 && !beyond.support.is_steep && -step_up < region.slab / 4.0;
    float room = is_kerb ? 0.0 : room_for_rim(own, column, border_normal(border, direction));
    border.kind += uint(room * float(BORDER_OPEN - BORDER_FLUSH));
    if (border.kind == BORDER_OPEN && -step_up > MIN_EAVES_SLABS * region.slab) border.kind = BORDER_EAVES;
    return border;
}

struct Neighbour {
    Link link;
    Border border;
};

Neighbour find_neighbour(ivec2 column, uint layer, uint direction) {
    Neighbour found = Neighbour(Link(NO_LAYER, 0.0, false), NO_BORDER);
    ivec2 next_column = column + step_toward(direction);
    if (!is_in_region(region, next_column)) return Neighbour(Link(NO_LAYER, 0.0, false), found.border);

    End own = load_end(column, layer, direction);
    Match match = best_match(own, column, direction);
    // Both ends must choose each other. One that is alone in its column has no other choice.
    bool is_near = match.cost < MAX_LINKED_STEP * hidden_step(region);
    bool has_rivals = is_near && own.support.layer_count > 1;
    if (is_near && (!has_rivals || best_match(match.end, next_column, opposite(direction)).end.layer == layer)) {
        found.link = Link(match.end.layer, link_strength(own, column, direction, match), false);
    }
    // The surface tears at a step that the snow does not level, so that needs a border too.
    // And a mound must lie where its cause does.
    bool is_step = match.cost > region.spacing / 2.0;
    if (found.link.strength == 1.0 && !is_step) return found;

    End beyond = node_beyond(own, column, direction);
    found.border = find_border(own, beyond, column, direction);
    found.link.falls = found.border.kind != BORDER_WALL;
    // Under a roof, a sill or a bare floor gets what snow the air beside it has.
    bool is_beside_air = layer > 0 && found.link.falls && share_air(own.support, beyond.support);
    if (found.link.layer == NO_LAYER && is_beside_air && beyond.support.layer_count > 0) {
        found.link.layer = beyond.layer;
    }
    return found;
}

void main() {
    region = batch.regions[gl_WorkGroupID.z];
    ivec2 column = thread_pixel();
    if (!is_in_region(region, column)) return;
    uint layer_count = load_support(region, column, 0).layer_count;
    uint layer = 0;
    do {
        LinkedNode node = LinkedNode(load_support(region, column, layer).height, 0, uvec2(0));
        node.links = layer_count << (LINK_BITS * DIRECTIONS);
        for (uint direction = 0; direction < (layer_count > 0 ? DIRECTIONS : 0); direction++) {
            Neighbour neighbour = find_neighbour(column, layer, direction);
            node.links |= pack_link(neighbour.link) << (LINK_BITS * direction);
            uint border = pack_border(neighbour.border) << (16 * (direction & 1u));
            node.borders |= direction < 2 ? uvec2(border, 0) : uvec2(0, border);
        }
        imageStore(made_links, atlas_texel(region, column, layer), pack_linked(node));
    } while (++layer < layer_count);
}
