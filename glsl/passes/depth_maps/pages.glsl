// A cascade of the sun's map that serves only one frame is *partial*: it is drawn only around the pages in which some
// pixel of that frame lies. That is the idea of virtual shadow maps, without their cache.
#ifndef PAGES_GLSL
#define PAGES_GLSL

#include "passes/depth_maps/cascades.glsl"

// shared with Rust
// A page's side in texels is two to this power.
const uint PAGE_SIDE_BITS = 6;
// end of shared

// A pixel reads the map this many texels from its own point at most (shadows.glsl).
const int MAX_LOOKUP_TEXELS = 40;

// A texel for each page of each layer, which is 1 if a pixel lies there.
layout(set = PASS_SET) uniform utexture2DArray marked_pages;

bool is_partial(uint layer) { return (depth_maps.partial_layers >> layer & 1u) != 0; }

bool is_marked(uint layer, ivec2 page) { return texelFetch(marked_pages, ivec3(page, layer), 0).x != 0; }

// Whether any pixel may read the texels from `first` to `last` of a cascade.
bool is_read_by_pixels(View cascade, ivec2 first, ivec2 last) {
    // A larger box is rarely unread, and its parts are tested anyway.
    const int MAX_PAGES = 32;
    ivec2 first_page = max(first - MAX_LOOKUP_TEXELS, 0) >> PAGE_SIDE_BITS;
    ivec2 last_page = min(last + MAX_LOOKUP_TEXELS, cascade.size - 1) >> PAGE_SIDE_BITS;
    ivec2 pages = last_page - first_page + 1;

    bool is_read = !is_partial(cascade.layer) || pages.x * pages.y > MAX_PAGES;
    ivec2 page = first_page;
    while (!is_read && page.y <= last_page.y) {
        is_read = is_marked(cascade.layer, page);
        page = next_cell(page, first_page, last_page);
    }
    return is_read;
}

// Whether the map holds all that casts a shadow on this point, which is inside its cascade.
bool is_drawn_at(MapPoint point) {
    uint layer = uint(point.layer);
    return !is_partial(layer) || is_marked(layer, ivec2(point.texel) >> PAGE_SIDE_BITS);
}

#endif
