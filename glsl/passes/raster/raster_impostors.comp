// Draws impostors, each with as many threads as it was given entries in the queue.
// A far cell is taken whole instead, with a thread for each instance.
#version 460
#define WRITES_WORDS
#include "common/noise.glsl"
#include "common/workgroup.glsl"
#include "passes/raster/target.glsl"
#include "passes/raster/decal.glsl"
#include "passes/raster/footprint.glsl"
#include "passes/raster/impostor_entry.glsl"
#include "passes/raster/round.glsl"
#include "world/impostor.glsl"

// The R2 sequence in fixed point, which stays exact for millions of slots.
vec2 dither_of_slot(uint slot) { return fractions_of(uvec4(0xC13FA9A9u, 0x91E10DA5u, 0, 0) * slot).xy; }

mat3 cube_from_relative_of(Instance instance, ShapeRow shape) {
    vec3 half_size = shape.half_size;
    return inverse(matrixCompMult(instance.basis, mat3(half_size.xxx, half_size.yyy, half_size.zzz)));
}

void draw_impostor(View view, uint slot, PixelShare share) {
    Instance instance = load_instance(view, slot);
    if (instance.shape == NO_SHAPE) return;
    ShapeRow shape = load_shape(instance.shape);
    Box box = place_box(instance, shape.center, shape.half_size);
    Footprint footprint = project_box(view.clip_from_relative, box, view.size);
    if (!footprint.is_in_view || !footprint.is_bounded) return;

    mat3 cube_from_relative = cube_from_relative_of(instance, shape);
    vec3 line_of_sight = cube_from_relative * (IS_ORTHOGRAPHIC ? view.forward : box.center);
    ImpostorView baked = nearest_impostor_view(shape, line_of_sight, dither_of_slot(slot));
    Word first_id = pack_id(slot, shape.first_impostor_triangle);
    vec3 decal_normal = normalize(baked.depth_axis * cube_from_relative);
    DecalOffset decal = decal_offset(view, instance.decal_layer, vec4(decal_normal, dot(decal_normal, box.center)));

    // Rays start level with the instance, which keeps the numbers in the cube's space small.
    float distance_ahead = dot(view.forward, box.center);
    Ray first_ray = pixel_ray(view, footprint.first);
    vec3 first_origin = cube_from_relative * (point_on(first_ray, distance_ahead) - box.center);
    vec3 first_direction = cube_from_relative * first_ray.direction;
    mat2x3 pixel_steps = cube_from_relative * mat2x3(view.right, view.down);

    ivec2 size = footprint.last - footprint.first + 1;
    float per_row = 1.0 / float(size.x);
    for (int i = int(share.first); i < size.x * size.y; i += int(share.stride)) {
        int row = int((float(i) + 0.5) * per_row);
        ivec2 offset = ivec2(i - row * size.x, row);
        ivec2 pixel = footprint.first + offset;
        if (!IS_DEPTH_MAP && is_behind(view, pixel, footprint.nearest_depth)) continue;

        // Tracing divides by the direction.
        const float NOT_QUITE_ZERO = 1e-12;
        vec3 aside = pixel_steps * vec2(offset);
        vec3 origin = first_origin + aside * pixel_scale_at(distance_ahead);
        vec3 direction = first_direction + aside * float(!IS_ORTHOGRAPHIC) + NOT_QUITE_ZERO;
        float t;
        uint triangle;
        if (trace_impostor(baked, Ray(origin, direction), t, triangle)) {
            float depth = lift_decal(view, depth_at(view, distance_ahead + t), decal);
            write_depth(view, pixel, depth, first_id + Word(triangle, 0), OPAQUE_LAYER);
        }
    }
}

void main() {
    const uint QUEUE = TAKES_FAR_CELLS ? FAR_CELL_QUEUE : IMPOSTOR_QUEUE;
    const PixelShare EVERY_PIXEL = PixelShare(0, 1);
    uint index = TAKES_FAR_CELLS ? thread_index() / CELL_INSTANCES : thread_index();
    if (index >= queue_length(QUEUE)) return;
    uvec2 entry = queue_entry(QUEUE, index);
    WorkItem item = unpack_work(entry.x);
    View view = view_at(item.view);
    if (TAKES_FAR_CELLS) draw_impostor(view, item.slot * CELL_INSTANCES + thread_index() % CELL_INSTANCES, EVERY_PIXEL);
    else draw_impostor(view, item.slot, unpack_pixel_share(entry.y));
}
