// Walks around the corners of one cell of the blanket.
#ifndef BLANKET_CELLS_GLSL
#define BLANKET_CELLS_GLSL

#include "snow/blanket/tiles.glsl"

// A cell is named by its first column. Whether it is the tile's own, or in so many rings of cells around those.
bool is_within_cells(ivec2 cell, int rings) {
    return all(greaterThanEqual(cell, ivec2(BLANKET_MARGIN - rings)))
        && all(lessThan(cell, ivec2(BLANKET_MARGIN + BLANKET_CELLS + rings)));
}

struct Corner {
    Node node;
    SurfaceNode surface;
};

Corner corner_at(uint slot, Node node) { return Corner(node, load_surface(slot, node)); }

Corner next_corner(uint slot, Corner corner, uint direction) {
    return corner_at(slot, follow_link(corner.node, corner.surface.traits, direction));
}

struct Sheet {
    Corner first;
    Corner along_x;
    Corner along_z;
    Corner across;
    bool is_whole;
    bool has_body;
};

// The cell from `first` toward +x and +z.
Sheet find_sheet(uint slot, Corner first) {
    Sheet sheet;
    sheet.first = first;
    sheet.along_x = next_corner(slot, first, 0);
    sheet.along_z = next_corner(slot, first, 1);
    sheet.across = next_corner(slot, sheet.along_x, 1);
    bool is_closed = follow_link(sheet.along_z.node, sheet.along_z.surface.traits, 0) == sheet.across.node;
    sheet.is_whole = is_closed && sheet.across.node.xy == first.node.xy + 1;
    vec3 other_lifts = vec3(sheet.along_x.surface.lift, sheet.along_z.surface.lift, sheet.across.surface.lift);
    sheet.has_body = max(first.surface.lift, max_component(other_lifts)) > 0.0;
    return sheet;
}

// The cell of a patch lies between its direction and the next.
ivec2 cell_of_patch(Node first, uint direction) {
    return first.xy + min(step_toward(direction) + step_toward(turned(direction, 1)), 0);
}

// The linked corners of a patch, counter-clockwise from above.
struct Fan {
    uint corner_count;
    Corner last;
    uint last_direction; // in which that has no link
    float max_lift;
    // Two corners that follow each other, or the nearest that there are.
    Corner before;
    Corner after;
};

// `after` becomes corner number `wanted`.
Fan walk_fan(uint slot, Corner first, uint direction, uint wanted) {
    Fan fan = Fan(1, first, turned(direction, 1), first.surface.lift, first, first);
    while (fan.corner_count < 4 && is_linked(fan.last.surface.traits, fan.last_direction)) {
        fan.last = next_corner(slot, fan.last, fan.last_direction);
        fan.last_direction = turned(fan.last_direction, -1);
        fan.max_lift = max(fan.max_lift, fan.last.surface.lift);
        if (fan.corner_count < wanted) fan.before = fan.last;
        if (fan.corner_count <= wanted) fan.after = fan.last;
        fan.corner_count++;
    }
    return fan;
}

#endif
