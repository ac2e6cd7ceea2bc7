// What a ray finds where it ends. It sees every surface as matte, and the snow as colour without a body.
#ifndef RAYS_SURFACE_GLSL
#define RAYS_SURFACE_GLSL

#include "light/sky.glsl"
#include "rays/trace.glsl"
#include "snow/line.glsl"
#include "snow/shelter.glsl"
#include "snow_formulas.glsl"

// No ray goes further, in metres.
const float ENDLESS = 1e9;

struct RaySurface {
    vec3 position; // just off it
    vec3 normal; // on the ray's side
    vec3 albedo;
    vec3 emission;
};

// How far from a surface a ray starts, so that rounding does not put it underneath.
float rounding_clearance(vec3 position) {
    // Shares of the point's distance from the eye and of the eye's from zero, and a length in metres.
    const float OF_POSITION = 2e-5;
    const float OF_EYE = 1e-6;
    const float MIN_CLEARANCE = 1e-5;
    return OF_POSITION * max_component(abs(position)) + OF_EYE * max_component(abs(frame.camera.eye)) + MIN_CLEARANCE;
}

// Where rays leave a surface that a pixel shows. A level of detail is up to a pixel off the triangles that rays meet.
vec3 ray_start(vec3 position, vec3 normal, vec3 to_eye, float pixel_size) {
    // In metres. The way to the eye is surely free. Along the normal, a ray could start beyond a thin roof.
    const vec2 NEAR_AND_FAR_PIXEL = vec2(0.05, 0.15);
    float lift = mix(0.1, 0.8, smoothstep(NEAR_AND_FAR_PIXEL.x, NEAR_AND_FAR_PIXEL.y, pixel_size)) * pixel_size;
    return position + to_eye * pixel_size + normal * (lift + rounding_clearance(position));
}

// The mean cover around a point.
float rough_snow_cover(vec3 position, vec3 normal) {
    const float MEAN_NOISE = 0.25;
    if (SNOW_MODEL == SNOW_NONE) return 0.0;
    float above_line = share_above_line(position + frame.world_from_relative);
    if (SNOW_MODEL == SNOW_SLOPE) return snow_slope_cover(snow.direction, normal, snow.level) * above_line;
    if (SNOW_MODEL == SNOW_NOISE) {
        float up = snow_noise_up(snow.direction, normal);
        return snow_noise_cover(MEAN_NOISE, up, snow.count, snow.control.w) * above_line;
    }
    float unthawed = 1.0 - smoothstep(0.4, 1.0, snow.melt);
    float cover = snow_natural_grip(UP, normal) * snow_natural_fill(snow.depth * above_line) * unthawed;
    return cover > 0.0 ? cover * open_sky_share(position) : 0.0;
}

RaySurface surface_at(Ray ray, RayHit hit) {
    Instance instance = load_instance(frame.camera, hit.slot);
    Triangle triangle = fetch_triangle(instance, load_shape(instance.shape), hit.triangle);
    Barycentrics at = Barycentrics(vec3(1.0 - hit.weights.x - hit.weights.y, hit.weights), vec3(0), vec3(0));
    MaterialRow material = load_material(material_of(triangle));
    vec3 front = normalize_or(area_normal(triangle.corners), UP) * mirror_sign(instance);
    bool is_back = dot(front, ray.direction) > 0.0;

    RaySurface surface;
    surface.normal = is_back ? -front : front;
    vec3 position = point_on(ray, hit.t);
    surface.position = position + (surface.normal - ray.direction) * (rounding_clearance(position) + 1e-5 * hit.t);
    float cover = saturate(material.snow * rough_snow_cover(position, surface.normal));
    vec3 snow_color = (material.flags & MATERIAL_OWN_SNOW_COLOR) != 0 ? material.snow_color : snow.color;
    surface.albedo = min(mix(base_color_at(triangle, at).rgb, snow_color, cover), 1.0);
    bool emits = !is_back || (triangle.flags & TRIANGLE_DOUBLE_SIDED) != 0;
    surface.emission = emits ? emission_of(material) * (1.0 - cover) : vec3(0);
    if (HAS_LIGHTING_MAPS && surface.emission != vec3(0)) {
        surface.emission *= sample_map(material_of(triangle), EMISSIVE_MAP, interpolate_uvs(triangle, at)).rgb;
    }
    return surface;
}

#endif
