// Draws impostors: a thread for each small one (STEP 0), or several for each large one (STEP 1).
// STEP 2 takes the far cells whole, with a thread for each instance.
#version 460
#include "queue_worker.glsl"
#include "target.glsl"
#include "culling.glsl"
#include "impostor.glsl"

const uint THREADS = STEP == 1 ? IMPOSTOR_LANES : 1;

void draw_impostor(View view, uint slot) {
    Instance instance = load_instance(view, slot);
    if (instance.shape == NOTHING) return;
    Shape shape = load_shape(instance.shape);

    vec3 center = place_point(instance, shape.box.center), half_size = shape.box.half_size;
    mat3 relative_from_cube = mat3(instance.basis[0] * half_size.x, instance.basis[1] * half_size.y, instance.basis[2] * half_size.z);
    mat3 cube_from_relative = inverse(relative_from_cube);
    Footprint footprint = project_box(view.clip_from_relative, place_box(instance, shape.box), view.size);
    if (!footprint.is_in_view || !footprint.is_bounded) return;

    vec2 dither = vec2(ivec2(uvec2(0xC13FA9A9u, 0x91E10DA5u) * slot >> 8)) / 16777216.0;
    ImpostorView baked = impostor_view(shape, cube_from_relative * (is_orthographic(view) ? view.forward : center), dither);
    // Rays start level with the instance, which keeps the numbers in the cube's space small.
    float ahead = dot(view.forward, center);
    uint64_t first_id = pack_id(slot, 0);

    ivec2 box = footprint.last - footprint.first + 1;
    float per_row = 1.0 / float(box.x);
    for (int i = int(LANE % THREADS); i < box.x * box.y; i += int(THREADS)) {
        int y = int((float(i) + 0.5) * per_row);
        ivec2 pixel = footprint.first + ivec2(i - y * box.x, y);
        Ray ray = ray_through(view, vec2(pixel) + 0.5);
        Ray in_cube = Ray(cube_from_relative * (along(ray, ahead) - center), cube_from_relative * ray.direction + 1e-12);
        float t;
        uint triangle;
        if (trace_impostor(baked, in_cube, t, triangle)) {
            write_depth(view, pixel, depth_at(view, ahead + t), first_id + triangle, OPAQUE_LAYER);
        }
    }
}

void main() {
    uint queue = STEP == 2 ? FAR_CELL_QUEUE : SMALL_IMPOSTOR_QUEUE + STEP, thread = group_index() * LANES + LANE;
    uint index = thread / (STEP == 2 ? CELL_INSTANCES : THREADS);
    if (index >= queue_length(queue)) return;
    uint work = queue_entry(queue, index).x;
    draw_impostor(view_at(view_of(work)), STEP == 2 ? slot_of(work) * CELL_INSTANCES + thread % CELL_INSTANCES : slot_of(work));
}
