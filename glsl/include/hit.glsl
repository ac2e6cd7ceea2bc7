// Turns a word of the visibility buffer back into a point on a triangle.
#ifndef HIT_GLSL
#define HIT_GLSL

#include "triangle.glsl"
#include "visibility.glsl"

struct Hit {
    Instance instance;
    Shape shape;
    uint slot;
    uint number; // of the mesh's own triangle, also beneath a cap
    Triangle triangle;
    vec3 weights;
    vec3 weights_per_x;
    vec3 weights_per_y;
    vec3 position; // relative; on the snow, if that is what was hit
    vec3 foot; // on the mesh
    vec3 face; // the triangle's normal, on the side that is seen
    float side; // -1 if that is its back
    float pixel_size;
    bool is_snow_body;
    SnowBody body;
};

// `body` is the pixel's word in the cap layer.
Hit find_hit(ivec2 pixel, uint64_t word, uint64_t body) {
    View view = frame.views[0];
    Ray ray = ray_through(view, vec2(pixel) + 0.5);
    uvec2 id = unpack_id(word);
    Hit hit;
    hit.slot = id.x, hit.number = id.y;
    hit.instance = load_instance(view, hit.slot);
    hit.shape = load_shape(hit.instance.shape);
    float t = distance_at(view, unpack_depth(word));
    vec3 seen = along(ray, t);
    hit.pixel_size = view.pixel_size * spread_at(t);

    hit.is_snow_body = body != 0ul;
    hit.body = unpack_snow_body(body);
    Ray to_mesh = ray;
    if (hit.is_snow_body) to_mesh = Ray(seen, vec3(0, -1, 0));
    hit.triangle = fetch_triangle(hit.instance, hit.shape, hit.number, false);
    mat3 corners = hit.triangle.corners;
    vec3 weights = weights_on_ray(corners, to_mesh), on_ray = weights;
    if (hit.is_snow_body) on_ray = weights_on_ray(corners, ray);
    hit.weights_per_x = weights_on_ray(corners, ray_through(view, vec2(pixel) + vec2(1.5, 0.5))) - on_ray;
    hit.weights_per_y = weights_on_ray(corners, ray_through(view, vec2(pixel) + vec2(0.5, 1.5))) - on_ray;
    // An impostor's triangle may lie a little beside the ray.
    hit.weights = weights_inside(weights);

    hit.face = unit_or(area_normal(corners), -view.forward) * (hit.triangle.is_mirrored ? -1.0 : 1.0);
    float facing = dot(hit.face, to_mesh.direction);
    hit.side = (hit.triangle.surface & SURFACE_DOUBLE_SIDED) != 0 && facing > 0.0 ? -1.0 : 1.0;
    // On a huge triangle the ray knows the position better than the weights do.
    bool is_on_ray = (hit.is_snow_body || smallest_of(weights) >= 0.0) && facing != 0.0;
    hit.foot = is_on_ray ? along(to_mesh, dot(hit.face, corners[0] - to_mesh.origin) / facing) : corners * hit.weights;
    hit.face *= hit.side;
    hit.position = hit.is_snow_body ? seen : hit.foot;
    return hit;
}

#endif
