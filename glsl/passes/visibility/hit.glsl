// Turns a visibility word back into a point on a triangle.
#ifndef HIT_GLSL
#define HIT_GLSL

#include "passes/visibility/buffer.glsl"
#include "passes/snow_body/body.glsl"
#include "world/triangle.glsl"

struct Hit {
    TriangleId id; // of the mesh's own triangle, also beneath the snow
    Instance instance;
    ShapeRow shape;
    Triangle triangle;
    Barycentrics at;
    vec3 position; // relative; on the snow, if that is what was hit
    vec3 foot; // on the mesh
    vec3 face_normal; // on the side that is seen
    float side; // -1 if that is the back
    float pixel_size;
    bool is_snow_body;
    SnowBody body;
};

// `body_word` is the pixel's word in the snow layer, or 0.
Hit find_hit(ivec2 pixel, Word word, Word body_word) {
    View view = frame.camera;
    Hit hit;
    hit.id = unpack_id(word);
    hit.instance = load_instance(view, hit.id.slot);
    hit.shape = load_shape(hit.instance.shape);
    hit.triangle = fetch_triangle(hit.instance, hit.shape, hit.id.number);
    hit.is_snow_body = body_word != NO_WORD;
    hit.body = unpack_snow_body(body_word);

    Ray ray = pixel_ray(view, pixel);
    float t = distance_at(view, unpack_depth(word));
    vec3 seen = point_on(ray, t);
    hit.pixel_size = pixel_size_at(view, t);

    // Snow takes its material from straight beneath it.
    Ray to_mesh = ray;
    if (hit.is_snow_body) to_mesh = Ray(seen, -UP);
    mat3 corners = hit.triangle.corners;
    vec3 weights = barycentrics_on_ray(corners, to_mesh);
    vec3 weights_on_ray = weights;
    if (hit.is_snow_body) weights_on_ray = barycentrics_on_ray(corners, ray);
    // An impostor's triangle may lie a little beside the ray.
    hit.at.weights = clamp_barycentrics(weights);
    hit.at.per_x = barycentrics_on_ray(corners, ray_through(view, vec2(pixel) + vec2(1.5, 0.5))) - weights_on_ray;
    hit.at.per_y = barycentrics_on_ray(corners, ray_through(view, vec2(pixel) + vec2(0.5, 1.5))) - weights_on_ray;

    vec3 front = normalize_or(area_normal(corners), -view.forward) * mirror_sign(hit.instance);
    float facing = dot(front, to_mesh.direction);
    bool shows_back = (hit.triangle.flags & TRIANGLE_DOUBLE_SIDED) != 0 && facing > 0.0;
    hit.side = shows_back ? -1.0 : 1.0;
    hit.face_normal = front * hit.side;

    // On a huge triangle the ray knows the position better than the weights do.
    bool is_on_ray = (hit.is_snow_body || min_component(weights) >= 0.0) && facing != 0.0;
    vec3 on_plane = point_on(to_mesh, dot(front, corners[0] - to_mesh.origin) / facing);
    hit.foot = is_on_ray ? on_plane : corners * hit.at.weights;
    hit.position = hit.is_snow_body ? seen : hit.foot;
    return hit;
}

// `word` is the pixel's in the opaque layer.
Hit find_opaque_hit(ivec2 pixel, Word word) {
    bool may_show_body = SNOW_MODEL == SNOW_NATURAL && !IS_DISTANT;
    return find_hit(pixel, word, may_show_body ? load_visibility(pixel, SNOW_LAYER) : NO_WORD);
}

// The normal of what is really there, without maps and relief.
vec3 geometric_normal(Hit hit) { return hit.is_snow_body ? hit.body.normal : hit.face_normal; }

#endif
