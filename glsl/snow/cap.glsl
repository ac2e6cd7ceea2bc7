// Lifts a snow cap's vertices off their mesh (src/geometry/caps). The result is a shell at the snow's
// full height; the snow body pass finds the real surface under it.
#ifndef CAP_GLSL
#define CAP_GLSL

#include "snow_block.glsl"
#include "snow_formulas.glsl"
#include "world/instance.glsl"

// shared with Rust
// Snow that is fewer pixels high than this is colour alone.
const float MIN_BODY_PIXELS = 0.7;
// end of shared

// Patches wider than this, in metres, are ground, where snow drifts.
const float GROUND_WIDTH = 18.0;
// The mean height of snow on the ground, as a share of the full height.
const float GROUND_HEIGHT_SHARE = 0.8;

struct CapVertex {
    vec3 position; // on the shell
    vec3 foot; // on the surface beneath
    float full_height; // of the snow here, in the open
    float width;
    vec3 surface_normal;
    vec3 mean_normal;
    vec3 normal; // of the shell
};

struct CapTriangle {
    mat3 corners;
    CapVertex vertices[3];
    uint source; // the number of the mesh's triangle beneath
    bvec3 is_crease; // for the edge opposite each corner
};

// By how much the instance scales level lengths.
float level_scale(Instance instance) {
    mat3 rows = transpose(instance.basis);
    return sqrt(length(cross(rows[0], rows[2])));
}

// The depth that a thaw leaves where it leaves any.
float settled_depth() { return snow.depth * (1.0 - 0.5 * snow.melt); }

// Snow flattens into colour alone as it gets thinner than a pixel.
float body_fade(float height, float pixel_size) { return smoothstep(MIN_BODY_PIXELS, 1.0, height / pixel_size); }

// The sun sees the shell itself, so there it is as low as the snow mostly is.
float shadow_shell_share(float width) {
    return (1.0 - snow.melt) * (width > GROUND_WIDTH ? GROUND_HEIGHT_SHARE : 1.0);
}

// The height of the shell, as a share of the snow's full height.
float shell_share(CapVertex vertex) {
    if (TARGET == TARGET_SUN_MAP) return shadow_shell_share(vertex.width);
    // A shell is seen from outside only, so the room for drifts ends below the eye.
    const float EYE_CLEARANCE = 0.95;
    const float UNLIMITED = 2.0;
    float eye_height = -dot(vertex.foot, vertex.mean_normal) / max(vertex.mean_normal.y, 0.5);
    float below_eye = max(EYE_CLEARANCE * eye_height / vertex.full_height, GROUND_HEIGHT_SHARE);
    float headroom = eye_height > 0.0 ? below_eye : UNLIMITED;
    return vertex.width > GROUND_WIDTH ? min(1.0 + snow.drift, headroom) : 1.0;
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
    vec4 profile = ring == 0 ? vec4(1.0, 0.0, 0.0, 1.0)
                 : ring == 1 ? vec4(0.8, 0.25, 0.78, 0.62)
                 : ring == 2 ? vec4(0.3, 0.33, 0.99, -0.1)
                             : vec4(0.0, 0.0, 0.75, -0.66);
    return RimRing(profile.x, profile.y, profile.z, profile.w);
}

CapVertex place_cap_vertex(Instance instance, CapVertexRow row, float snow_amount) {
    const float FEATHERED_HEIGHT_SHARE = 0.03;
    CapVertex vertex;
    vertex.foot = place_point(instance, row.position);
    vertex.width = row.width * level_scale(instance);
    vertex.surface_normal = place_normal(instance, row.normal);
    vertex.mean_normal = place_normal(instance, row.mean_normal);
    vertex.full_height = snow_natural_height(settled_depth() * snow_amount, vertex.width, vertex.mean_normal.y);
    if ((row.rim & RIM_FEATHERED) != 0) vertex.full_height *= FEATHERED_HEIGHT_SHARE;

    uint ring_index = row.rim & RIM_RING_MASK;
    RimRing ring = rim_ring(ring_index);
    float bulge = float(int(row.rim >> RIM_BULGE_SHIFT)) / RIM_BULGE_STEPS;
    // A rim that does not bulge is a plain wall, which starts at its second ring.
    if (ring_index == 1 && bulge == 0.0) ring.height = 1.0;

    vec3 outward = normalize_or(instance.basis * unpack_direction(row.outward) * vec3(1, 0, 1), vec3(0));
    // Along a slope the rim follows the surface, so that it hangs over the eaves.
    vec3 along_surface = outward - UP * (dot(outward, vertex.mean_normal) / max(vertex.mean_normal.y, 0.5));
    float shell = shell_share(vertex);
    vec3 lift = UP * (ring.height * shell) + along_surface * ring.bulge * bulge * min(shell, 1.0);
    vertex.position = vertex.foot + lift * vertex.full_height;

    // A plain rim shows where snow outgrows a parapet. It is shaded as round, but never as overhanging.
    float normal_up = max(ring.normal_up, bulge > 0.0 ? -1.0 : 0.1);
    vertex.normal = normalize(outward * ring.normal_outward + vertex.surface_normal * normal_up);
    return vertex;
}

// A cap's triangles are numbered after the mesh's own.
CapTriangle fetch_cap_triangle(Instance instance, ShapeRow shape, uint number) {
    CapTriangleRow row = load_cap_triangle(shape.first_cap_triangle + number - shape.triangle_count);
    CapTriangle cap;
    cap.source = row.source_and_creases >> CAP_CREASE_BITS;
    cap.is_crease = notEqual(uvec3(row.source_and_creases) & uvec3(1, 2, 4), uvec3(0));
    uint material = load_triangle(shape.first_triangle + cap.source).flags & TRIANGLE_MATERIAL_MASK;
    float snow_amount = load_material(material).snow;
    cap.vertices[0] = place_cap_vertex(instance, load_cap_vertex(row.vertices.x), snow_amount);
    cap.vertices[1] = place_cap_vertex(instance, load_cap_vertex(row.vertices.y), snow_amount);
    cap.vertices[2] = place_cap_vertex(instance, load_cap_vertex(row.vertices.z), snow_amount);
    cap.corners = mat3(cap.vertices[0].position, cap.vertices[1].position, cap.vertices[2].position);
    return cap;
}

#endif
