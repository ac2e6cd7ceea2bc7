// Unpacks the faces of a snow cap (src/geometry/caps/cap.rs), and says which triangles each stands for.
#ifndef CAP_FACES_GLSL
#define CAP_FACES_GLSL

#include "common/math.glsl"
#include "world/mesh.glsl"

// The rings of a rim run from the edge of the top down to the surface.
const uint TOP_RING = 0;
const uint SHOULDER_RING = 1;
const uint FOOT_RING = 3;

const uint CAP_PART_MASK = (1u << CAP_PART_BITS) - 1;

// In these three, `faces` is that field of a CapClusterRow.
Run cap_faces_of(uint faces) { return run_in(faces >> CAP_PART_BITS); }

// A cluster gives each face as many triangles as the one with the most.
uint cap_triangle_count(uint faces) { return cap_faces_of(faces).count * (faces & CAP_PART_MASK); }

uint cap_triangle_number(uint faces, uint index) {
    uint per_face = faces & CAP_PART_MASK;
    // lavapipe divides integers a thread at a time.
    uint face = uint((float(index) + 0.5) / float(per_face));
    return (cap_faces_of(faces).first + face) << CAP_PART_BITS | index - face * per_face;
}

struct CapFace {
    uint source; // the number of the mesh's triangle beneath
    uint source_flags;
    uvec3 vertices; // of the mesh
    uvec3 corners;
    float width; // of its patch
};

CapFace load_cap_face(ShapeRow shape, uint index) {
    const uint WIDTH_MASK = (1u << CAP_WIDTH_BITS) - 1;
    const int WIDTH_OF_ONE = 1 << CAP_WIDTH_BITS - 1;
    CapFaceRow row = load_cap_face_row(shape, index);
    CapFace face;
    face.source = row.source_and_width >> CAP_WIDTH_BITS;
    IndexedTriangle beneath = load_triangle(mesh_of(shape), face.source);
    face.source_flags = beneath.flags;
    face.vertices = (row.corners.x & CAP_FLIPPED) != 0 ? beneath.vertices.xzy : beneath.vertices;
    face.corners = row.corners;
    face.width = exp2(float(int(row.source_and_width & WIDTH_MASK) - WIDTH_OF_ONE) / CAP_WIDTH_STEPS);
    return face;
}

// A corner of a face, in the mesh's space.
struct CapPoint {
    vec3 position;
    vec3 mean_normal; // of the faces beneath
    vec3 outward; // the direction in which the rim faces
    float bulge;
    float width;
    bool is_feathered;
};

// From two signed numbers of `bits` each.
vec3 unpack_coarse_direction(uint word, int offset, int bits) {
    ivec2 steps = ivec2(bitfieldExtract(int(word), offset, bits), bitfieldExtract(int(word), offset + bits, bits));
    return unfold_octahedron(vec2(steps) / float((1 << bits - 1) - 1));
}

uint bulge_steps(uint corner_word) { return corner_word >> CAP_BULGE_SHIFT & 3u; }

uint at_corner(uvec3 values, uint corner) { return word_in_quad(values.xyzz, corner); }

CapPoint load_cap_point(ShapeRow shape, CapFace face, uint corner) {
    uint word = at_corner(face.corners, corner);
    CapPoint point;
    point.position = load_position(mesh_of(shape), at_corner(face.vertices, corner));
    point.mean_normal = unpack_coarse_direction(word, 0, int(CAP_NORMAL_BITS));
    point.outward = unpack_coarse_direction(word, 2 * int(CAP_NORMAL_BITS), int(CAP_OUTWARD_BITS));
    point.bulge = bulge_steps(word) == 0 ? 0.0 : 1.0 + CAP_BULGE_STEP * float(int(bulge_steps(word)) - 1);
    point.width = face.width;
    point.is_feathered = (word & CAP_FEATHERED) != 0;
    return point;
}

// One triangle of a face: for each of its vertices, a corner of the face and a ring.
struct CapPart {
    uvec3 corners;
    uvec3 rings;
    bool exists;
};

// Part 0 is the top. Then come the rims, border after border, each from its top down in bands of two triangles.
CapPart cap_part(CapFace face, uint part) {
    if (part == 0) return CapPart(uvec3(0, 1, 2), uvec3(TOP_RING), true);
    bool is_round = (face.corners.x & CAP_ROUND) != 0;
    uint per_border = is_round ? ROUND_RIM_TRIANGLES : PLAIN_RIM_TRIANGLES;
    uint border = uint(part > per_border) + uint(part > 2 * per_border);
    uint in_rim = part - 1 - border * per_border;
    uint band = in_rim / 2;

    // An edge is numbered by the corner opposite.
    uvec3 is_border = uvec3(notEqual(face.corners & CAP_FACES_BORDER, uvec3(0)));
    uint edge = uint(border >= is_border.x) + uint(border >= is_border.x + is_border.y);
    uint start = edge == 2 ? 0 : edge + 1;
    uint end = edge == 0 ? 2 : edge - 1;

    // A rim that does not bulge is a plain wall from its shoulder, which is then at the top.
    bool bulges = bulge_steps(at_corner(face.corners, start) | at_corner(face.corners, end)) != 0;
    bool has_bands = is_round && bulges;
    uint above = has_bands ? band : bulges ? TOP_RING : SHOULDER_RING;
    uint below = has_bands ? band + 1 : FOOT_RING;

    bool is_first_of_band = in_rim % 2 == 0;
    CapPart triangle;
    triangle.corners = uvec3(start, is_first_of_band ? start : end, end);
    triangle.rings = uvec3(above, below, is_first_of_band ? below : above);
    triangle.exists = part <= per_border * (is_border.x + is_border.y + is_border.z) && (has_bands || band == 0);
    return triangle;
}

#endif
