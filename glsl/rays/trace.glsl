// Finds where a ray meets the world's meshes, in software. It walks a bounding volume hierarchy over the instances,
// and within each that of its mesh. Positions are relative to the camera.
#ifndef RAYS_TRACE_GLSL
#define RAYS_TRACE_GLSL

#include "common/frame.glsl"
#include "world/cut_out.glsl"

struct RayHit {
    float t;
    uint slot; // NONE if the ray met nothing
    uint triangle; // its number in the shape
    vec2 weights; // of the second and third corner
};

// What a thread may still spend on rays, in nodes and leaves. The slowest thread holds up a whole dispatch.
int ray_steps_left;

// Far more than the height of a tree. A full stack drops the farthest boxes.
const int STACK_SIZE = 40;
uint ray_stack[STACK_SIZE];

// A ray in the space of one tree, whose positions count from `anchor`.
struct TreeRay {
    vec3 anchor;
    vec3 origin;
    vec3 direction;
    vec3 inverse_direction;
};

TreeRay tree_ray(vec3 anchor, vec3 origin, vec3 direction) {
    const float NOT_QUITE_ZERO = 1e-20;
    vec3 divisor = mix(direction, vec3(NOT_QUITE_ZERO), lessThan(abs(direction), vec3(NOT_QUITE_ZERO)));
    return TreeRay(anchor, origin, direction, 1.0 / divisor);
}

// The four bytes of a word, and what turns them into shares. Leaving three in place spares shifting them.
vec4 bytes_of(uint word) { return vec4(ivec4(uvec4(uvec3(word) & uvec3(0xFF, 0xFF00, 0xFF0000), word >> 24))); }
const vec4 SHARE_PER_BYTE = 1.0 / vec4(0xFF, 0xFF00, 0xFF0000, 0xFF);

// Narrows the parts of a ray within four boxes to what lies between two of their sides.
void clip_to_slabs(uint lows, uint highs, float to_corner, float per_size, inout vec4 enters, inout vec4 exits) {
    bool is_rising = per_size >= 0.0;
    vec4 per_byte = per_size * SHARE_PER_BYTE;
    enters = max(enters, to_corner + bytes_of(is_rising ? lows : highs) * per_byte);
    exits = min(exits, to_corner + bytes_of(is_rising ? highs : lows) * per_byte);
}

void put_in_order(inout uint low, inout uint high) {
    uint least = min(low, high);
    high = max(low, high);
    low = least;
}

// For each box that the ray enters, the nearest first, a key with the child's number in its lowest bits. NONE follows.
uvec4 entered_children(NodeRow node, TreeRay ray, float max_t) {
    // Rounding must not lose a box without thickness.
    const float MARGIN = 1.00001;
    precise vec3 to_corner = ((node.corner - ray.anchor) - ray.origin) * ray.inverse_direction;
    vec3 per_size = node.size * ray.inverse_direction;
    vec4 enters = vec4(0);
    // A missing child ends before it starts. Asking first also makes a GPU fetch all of the node at once.
    vec4 exits = mix(vec4(max_t), vec4(-1), equal(node.children, uvec4(0)));
    clip_to_slabs(node.low_x, node.high_x, to_corner.x, per_size.x, enters, exits);
    clip_to_slabs(node.low_y, node.high_y, to_corner.y, per_size.y, enters, exits);
    clip_to_slabs(node.low_z, node.high_z, to_corner.z, per_size.z, enters, exits);
    // Positive floats order as their bits do.
    uvec4 keys = floatBitsToUint(abs(enters)) & ~3u | uvec4(0, 1, 2, 3);
    keys = mix(uvec4(NONE), keys, lessThanEqual(enters, exits * MARGIN));
    put_in_order(keys.x, keys.y);
    put_in_order(keys.z, keys.w);
    put_in_order(keys.x, keys.z);
    put_in_order(keys.y, keys.w);
    put_in_order(keys.y, keys.z);
    return keys;
}

// The row of a child node, or a leaf.
uint child_of(uint index, NodeRow node, uint key) {
    uint child = word_in_quad(node.children, key);
    return child >= TREE_LEAF ? child : index + child;
}

// A cut-out stops a ray where it has no hole, and glass stops its alpha's share of the rays.
bool stops_ray(PackedMesh mesh, IndexedTriangle indexed, vec2 weights, float random) {
    if (!HAS_SEE_THROUGH || (indexed.flags & TRIANGLE_SEE_THROUGH) == 0) return true;
    Triangle triangle = load_vertices(mesh, indexed);
    MaterialRow material = load_material(material_of(triangle));
    float alpha = sharp_base_color(triangle, vec3(1.0 - weights.x - weights.y, weights)).a;
    // Each pane gets a random number of its own.
    float threshold = fract(random + float(int(indexed.vertices.x & 0xFFu)) * GOLDEN_FRACTION + 7.0 * weights.x);
    return (material.flags & MATERIAL_BLENDED) != 0 ? alpha > threshold : alpha >= material.alpha_cutoff;
}

void meet_triangles(uint leaf, PackedMesh mesh, uint slot, TreeRay ray, float random, inout RayHit hit) {
    // Triangles overlap by this share of their size, so that no ray slips between two.
    const float OVERLAP = 1e-5;
    uint first = (leaf & ~TREE_LEAF) >> LEAF_COUNT_BITS;
    uint last = first + (leaf & (1u << LEAF_COUNT_BITS) - 1);
    for (uint number = first; number <= last; number++) {
        IndexedTriangle indexed = load_triangle(mesh, number);
        mat3 corners = load_positions(mesh, indexed.vertices);
        vec3 weights = barycentrics_on_ray(corners, Ray(ray.origin, ray.direction));
        vec3 normal = area_normal(corners);
        float facing = dot(normal, ray.direction);
        float t = dot(normal, corners[0] - ray.origin) / facing;
        bool is_inside = facing != 0.0 && all(greaterThanEqual(weights, vec3(-OVERLAP)));
        if (is_inside && t > 0.0 && t < hit.t && stops_ray(mesh, indexed, weights.yz, random)) {
            hit = RayHit(t, slot, number, weights.yz);
        }
    }
}

// With `takes_any`, the hit need not be the nearest. `random` is from 0 to 1.
RayHit trace_ray(Ray ray, float max_t, bool takes_any, float random) {
    RayHit hit = RayHit(max_t, NONE, 0, vec2(0));
    int stack_top = 0;
    if (frame.tree_roots.z != NONE) ray_stack[stack_top++] = frame.tree_roots.z;
    if (frame.tree_roots.y != NONE) ray_stack[stack_top++] = frame.tree_roots.y;
    uint next = frame.tree_roots.x;
    TreeRay in_scene = tree_ray(frame.camera.eye, ray.origin + frame.camera.eye_remainder, ray.direction);
    TreeRay current = in_scene;

    // Of the instance that the ray is in. `top_outside` is the top of the stack as it entered, or -1 between instances.
    uint slot = NONE;
    PackedMesh mesh = PackedMesh(0, 0, 0, 0);
    int top_outside = -1;
    // Each turn takes one node and one leaf at most. Rays differ too much to gain by waiting for each other at leaves.
    while (ray_steps_left > 0) {
        if (next == NONE) {
            if (stack_top == 0 || (takes_any && hit.slot != NONE)) break;
            if (stack_top == top_outside) {
                current = in_scene;
                top_outside = -1;
            }
            next = ray_stack[--stack_top];
        }
        if (next < TREE_LEAF) {
            ray_steps_left--;
            NodeRow node = load_node(next);
            uvec4 keys = entered_children(node, current, hit.t);
            if (keys.w != NONE && stack_top < STACK_SIZE) ray_stack[stack_top++] = child_of(next, node, keys.w);
            if (keys.z != NONE && stack_top < STACK_SIZE) ray_stack[stack_top++] = child_of(next, node, keys.z);
            if (keys.y != NONE && stack_top < STACK_SIZE) ray_stack[stack_top++] = child_of(next, node, keys.y);
            next = keys.x != NONE ? child_of(next, node, keys.x) : NONE;
        }
        if (next < TREE_LEAF) continue;
        ray_steps_left--;
        if (next == NONE) continue;
        if (top_outside >= 0) {
            meet_triangles(next, mesh, slot, current, random, hit);
            next = NONE;
            continue;
        }
        slot = next & ~TREE_LEAF;
        next = NONE;
        Instance instance = load_instance(frame.camera, slot);
        if (instance.shape == NO_SHAPE || determinant(instance.basis) == 0.0) continue;
        ShapeRow shape = load_shape(instance.shape);
        mat3 mesh_from_scene = inverse(instance.basis);
        vec3 origin = mesh_from_scene * (ray.origin - instance.position);
        current = tree_ray(vec3(0), origin, mesh_from_scene * ray.direction);
        mesh = mesh_of(shape);
        top_outside = stack_top;
        next = shape.tree_root;
    }
    return hit;
}

#endif
