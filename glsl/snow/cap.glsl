// Lifts a snow cap's vertices off their mesh (src/geometry/caps). Caps carry the snow on what is too narrow for the
// blanket's grid, such as railings and branches.
#ifndef CAP_GLSL
#define CAP_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "snow/blanket/lookup.glsl"
#include "snow/cap_faces.glsl"
#include "snow/line.glsl"
#include "snow/shaping/shape.glsl"
#include "snow/shelter.glsl"
#include "snow/thickness.glsl"
#include "world/instance.glsl"

struct CapVertex {
    vec3 position;
    vec3 foot; // on the surface beneath
    float height; // of the snow here
    vec3 normal;
    bool is_on_rim;
};

struct CapTriangle {
    mat3 corners;
    CapVertex vertices[3];
    uint source; // the number of the mesh's triangle beneath
    bool has_body;
};

// By how much the instance scales level lengths.
float level_scale(Instance instance) {
    mat3 rows = transpose(instance.basis);
    return sqrt(length(cross(rows[0], rows[2])));
}

// A cap sinks into the blanket as its patch gets wide enough for that. `position` is relative to the camera.
float narrowness(float width, vec3 position) {
    const vec2 FADE_IN_CELLS = vec2(2.6, 4.2);
    // Cells are from half of their limit to all of it.
    const float TYPICAL_CELL = 0.8;
    float typical_spacing = TYPICAL_CELL * blanket.pixels_per_cell * pixel_size_around(position);
    // Sills keep their caps from close by too, since a column has more of them than layers.
    float min_spacing = spacing_of(max(blanket.min_level, 1));
    return 1.0 - smoothstep(FADE_IN_CELLS.x, FADE_IN_CELLS.y, width / max(typical_spacing, min_spacing));
}

// Where pixels are larger than this, in metres, a cap is too small to need more than a rough idea of its shelter.
float max_exact_cap_pixel_size() {
    const float UNSCALED = 0.05;
    return UNSCALED * blanket.scale;
}

Exposure cap_exposure(vec3 position, vec3 normal) {
    const float MIDDLING_WARMTH = 0.5;
    // The blanket starts to give way to the shelter map at this share of that pixel size.
    const float BLEND_START = 0.7;
    float share_of_limit = pixel_size_around(position) / max_exact_cap_pixel_size();
    float map_blend = smoothstep(BLEND_START, 1.0, share_of_limit);
    Exposure exposure = Exposure(0.0, MIDDLING_WARMTH, false);
    Exposure exact;
    if ((IS_MELTING || map_blend < 1.0) && look_up_exposure(position, normal, ANY_FLOOR, exact)) exposure = exact;
    else map_blend = 1.0;
    if (TARGET != TARGET_CAP_EXPORT && map_blend > 0.0) {
        exposure.supply = mix(exposure.supply, open_sky_share(position), map_blend);
    }
    return exposure;
}

// The height of the body that wide, level ground would have in this weather.
float body_height_at(vec3 position, Exposure exposure, float snow_amount) {
    vec3 world = position + frame.world_from_relative;
    float unmelted = lying_share(world.xz, exposure.warmth, 0.0).unmelted * share_above_line(world);
    float thickness = snow.depth * snow_amount * exposure.supply * unmelted;
    return max(body_height(shape_snow(spot_at(position, false, 0.0), thickness).thickness), 0.0);
}

// One ring of a rim's rounded cross-section. Lengths are shares of the snow's height.
struct RimRing {
    float height;
    float bulge;
    float normal_outward;
    float normal_up;
};

// Ring 0 is the edge of the top, and ring 3 lies on the surface.
RimRing rim_ring(uint ring) {
    vec4 profile = ring == 0 ? vec4(1.0, 0.0, 0.3, 0.95)
                 : ring == 1 ? vec4(0.8, 0.25, 0.78, 0.62)
                 : ring == 2 ? vec4(0.3, 0.33, 0.99, -0.1)
                             : vec4(0.0, 0.0, 0.75, -0.66);
    return RimRing(profile.x, profile.y, profile.z, profile.w);
}

// Without `knows_weather`, it is that of a cap in the open.
float cap_height(View view, Instance instance, CapPoint point, float snow_amount, bool knows_weather) {
    const float FEATHERED_HEIGHT_SHARE = 0.03;
    // Where both lie, the blanket is the one that shows.
    const float UNDER_BLANKET = 0.65;
    vec3 foot = camera_relative(view, place_point(instance, point.position));
    vec3 normal = place_normal(instance, point.mean_normal);
    float width = point.width * level_scale(instance);
    float share = narrowness(width, foot) * (point.is_feathered ? FEATHERED_HEIGHT_SHARE : 1.0);
    if (share * body_fade(width / 2.0, pixel_size_around(foot)) == 0.0) return 0.0;
    float on_ground = snow.depth * snow_amount * (1.0 - snow.melt);
    if (knows_weather) on_ground = body_height_at(foot, cap_exposure(foot, normal), snow_amount);
    float height = snow_natural_height(UNDER_BLANKET * on_ground, width, normal.y);
    return height * share * body_fade(height, pixel_size_around(foot));
}

CapVertex place_cap_vertex(Instance instance, CapPoint point, uint ring_index, float height) {
    RimRing ring = rim_ring(ring_index);
    float bulge = point.bulge;
    // A rim that does not bulge is a plain wall, which starts at its second ring.
    if (ring_index == SHOULDER_RING && bulge == 0.0) ring.height = 1.0;

    vec3 mean_normal = place_normal(instance, point.mean_normal);
    vec3 outward = normalize_or(instance.basis * point.outward * vec3(1, 0, 1), vec3(0));
    // Along a slope the rim follows the surface, so that it hangs over the eaves.
    vec3 along_surface = outward - UP * (dot(outward, mean_normal) / max(mean_normal.y, 0.5));
    CapVertex vertex;
    vertex.foot = place_point(instance, point.position);
    vertex.height = height;
    vertex.position = vertex.foot + (UP * ring.height + along_surface * ring.bulge * bulge) * height;
    vertex.is_on_rim = ring_index != TOP_RING;

    // A plain rim shows where snow outgrows a parapet. It is shaded as round, but never as overhanging.
    float normal_up = max(ring.normal_up, bulge > 0.0 ? -1.0 : 0.1);
    float normal_outward = vertex.is_on_rim || bulge > 0.0 ? ring.normal_outward : 0.0;
    vertex.normal = normalize(outward * normal_outward + mean_normal * normal_up);
    return vertex;
}

float cap_corner_height(View view, Instance instance, ShapeRow shape, CapFace face, uint corner, bool knows_weather) {
    float snow_amount = load_material(face.source_flags & TRIANGLE_MATERIAL_MASK).snow;
    return cap_height(view, instance, load_cap_point(shape, face, corner), snow_amount, knows_weather);
}

// One triangle of a face, given the snow's height at each corner of that.
CapTriangle lift_cap_triangle(Instance instance, ShapeRow shape, CapFace face, uint number, vec3 corner_heights) {
    CapPart part = cap_part(face, number & CAP_PART_MASK);
    uvec3 bits = floatBitsToUint(corner_heights);
    vec3 heights = uintBitsToFloat(
        uvec3(at_corner(bits, part.corners.x), at_corner(bits, part.corners.y), at_corner(bits, part.corners.z)));
    CapTriangle cap;
    cap.source = face.source;
    cap.has_body = part.exists && max_component(heights) > 0.0;
    cap.vertices[0] = place_cap_vertex(instance, load_cap_point(shape, face, part.corners.x), part.rings.x, heights.x);
    cap.vertices[1] = place_cap_vertex(instance, load_cap_point(shape, face, part.corners.y), part.rings.y, heights.y);
    cap.vertices[2] = place_cap_vertex(instance, load_cap_point(shape, face, part.corners.z), part.rings.z, heights.z);
    cap.corners = mat3(cap.vertices[0].position, cap.vertices[1].position, cap.vertices[2].position);
    return cap;
}

CapTriangle fetch_cap_triangle(View view, Instance instance, ShapeRow shape, uint number, bool knows_weather) {
    CapFace face = load_cap_face(shape, number >> CAP_PART_BITS);
    // A loop keeps one copy of the long function in the shader.
    vec3 heights = vec3(0);
    [[dont_unroll]] for (uint corner = 0; corner < 3; corner++) {
        heights = vec3(heights.yz, cap_corner_height(view, instance, shape, face, corner, knows_weather));
    }
    return lift_cap_triangle(instance, shape, face, number, heights);
}

#endif
