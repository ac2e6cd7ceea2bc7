// Draws impostors, each with as many threads as it was given entries in the queue.
// STEP 1 takes the far cells whole, with a thread for each instance.
#version 460
#include "queue_worker.glsl"
#include "target.glsl"
#include "culling.glsl"
#include "decal.glsl"
#include "impostor.glsl"

// Draws every `stride`th pixel, from the `start`th.
void draw_impostor(View view, uint slot, int start, int stride) {
    Instance instance = load_instance(view, slot);
    if (instance.shape == NOTHING) return;
    Shape shape = load_shape(instance.shape);

    vec3 center = place_point(instance, shape.box.center), half_size = shape.box.half_size;
    mat3 relative_from_cube = matrixCompMult(instance.basis, mat3(half_size.xxx, half_size.yyy, half_size.zzz));
    mat3 cube_from_relative = inverse(relative_from_cube);
    Footprint footprint = project_box(view.clip_from_relative, place_box(instance, shape.box), view.size);
    if (!footprint.is_in_view || !footprint.is_bounded) return;

    vec2 dither = vec2(ivec2(uvec2(0xC13FA9A9u, 0x91E10DA5u) * slot >> 8)) / 16777216.0;
    ImpostorView baked = impostor_view(shape, cube_from_relative * (IS_ORTHOGRAPHIC ? view.forward : center), dither);
    // Rays start level with the instance, which keeps the numbers in the cube's space small.
    float ahead = dot(view.forward, center);
    uint64_t first_id = pack_id(slot, shape.first_impostor_triangle);
    vec3 decal_normal = normalize(baked.depth_axis * cube_from_relative);

    Ray first_ray = ray_through(view, vec2(footprint.first) + 0.5);
    Ray first = Ray(cube_from_relative * (along(first_ray, ahead) - center), cube_from_relative * first_ray.direction);
    mat2x3 steps = cube_from_relative * mat2x3(view.right, view.down);
    float turn = float(!IS_ORTHOGRAPHIC);

    ivec2 box = footprint.last - footprint.first + 1;
    float per_row = 1.0 / float(box.x);
    for (int i = start; i < box.x * box.y; i += stride) {
        int y = int((float(i) + 0.5) * per_row);
        ivec2 offset = ivec2(i - y * box.x, y), pixel = footprint.first + offset;
        if (TARGET == TARGET_CAMERA && is_behind(view, pixel, footprint.nearest)) continue;
        vec3 aside = steps * vec2(offset);
        Ray ray = Ray(first.origin + aside * spread_at(ahead), first.direction + aside * turn + 1e-12);
        float t;
        uint triangle;
        if (trace_impostor(baked, ray, t, triangle)) {
            vec3 direction = ray_through(view, vec2(pixel) + 0.5).direction;
            float depth = lift_decal(view, depth_at(view, ahead + t), instance.decal_layer, decal_normal, direction);
            write_depth(view, pixel, depth, first_id + triangle, OPAQUE_LAYER);
        }
    }
}

void main() {
    bool takes_cells = STEP == 1;
    uint queue = takes_cells ? FAR_CELL_QUEUE : IMPOSTOR_QUEUE, thread = group_index() * LANES + LANE;
    uint index = takes_cells ? thread / CELL_INSTANCES : thread;
    if (index >= queue_length(queue)) return;
    uvec2 entry = queue_entry(queue, index);
    View view = view_at(view_of(entry.x));
    if (takes_cells) draw_impostor(view, slot_of(entry.x) * CELL_INSTANCES + thread % CELL_INSTANCES, 0, 1);
    else draw_impostor(view, slot_of(entry.x), int(entry.y & 0xFFFFu), int(entry.y >> 16));
}
