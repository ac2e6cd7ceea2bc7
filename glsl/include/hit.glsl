// Turns a word of the visibility buffer back into a point on a triangle, and fills in its glTF material.
#ifndef HIT_GLSL
#define HIT_GLSL

#include "snow.glsl"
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

#define COORDINATES(hit, field) Coordinates(INTERPOLATE(hit.triangle, field, hit.weights), \
    INTERPOLATE(hit.triangle, field, hit.weights_per_x), INTERPOLATE(hit.triangle, field, hit.weights_per_y))

// The slope of one octave of relief, which fades before it could flicker.
vec2 relief_slope(vec2 plan, mat2 basis, float size, float pixel_size) {
    float strength = min(1.5 - 3.0 * pixel_size / size, 1.0);
    return strength > 0.0 ? lattice_noise(basis * plan / size).yz * basis * strength : vec2(0);
}

// The normal of natural snow, with swells, ripples and grain.
vec3 snow_relief(SurfaceInput at) {
    vec2 plan = at.position.xz + at.position.y * vec2(0.12, 0.16);
    vec2 slope = 0.08 * relief_slope(plan, mat2(0.5, -0.7, 0.8, 0.6), 13.0, at.pixel_size)
               + 0.2 * relief_slope(plan, mat2(0.8, 0.4, -0.6, 0.55), 1.7, at.pixel_size)
               + 0.16 * relief_slope(plan, mat2(0.95, 0.2, -0.3, 0.6), 0.33, at.pixel_size)
               + 0.14 * relief_slope(plan, mat2(0.6, -0.8, 0.8, 0.6), 0.045, at.pixel_size);
    return normalize(at.snow_normal - vec3(slope.x, 0, slope.y));
}

SurfaceInput surface_input(Hit hit) {
    SurfaceInput at;
    at.position = hit.position + frame.world_from_relative;
    at.instance = word_of(instance_number_row(hit.slot / 4), hit.slot);
    at.time = frame.time;
    at.pixel_size = hit.pixel_size;
    at.material_index = hit.triangle.surface & SURFACE_MATERIAL;
    at.material = load_material(at.material_index);

    bool is_flat = (hit.triangle.surface & SURFACE_FLAT) != 0;
    vec3 flat_normal = hit.face;
    if (SNOW_MODEL == SNOW_SLOPE) {
        // The model moves vertices, but leaves their normals as they were.
        mat3 unmoved = mat3(hit.triangle.vertices[0].position, hit.triangle.vertices[1].position, hit.triangle.vertices[2].position);
        flat_normal = unit_or(normal_matrix(hit.instance) * unit_or(area_normal(unmoved), vec3(0)), hit.face) * hit.side;
    }
#define CORNER_NORMAL(i) (is_flat ? flat_normal : place_normal(hit.instance, hit.triangle.vertices[i].normal) * hit.side)
    mat3 normals = mat3(CORNER_NORMAL(0), CORNER_NORMAL(1), CORNER_NORMAL(2));
    at.normal = unit_or(normals * hit.weights, hit.face);
    vec3 ups = vec3(snow_noise_up(snow.direction, normals[0]), snow_noise_up(snow.direction, normals[1]), snow_noise_up(snow.direction, normals[2]));
    at.up = dot(ups, hit.weights);

    at.uv0 = INTERPOLATE(hit.triangle, uv0, hit.weights);
    Coordinates set1 = Coordinates(at.position.xz, (hit.triangle.corners * hit.weights_per_x).xz, (hit.triangle.corners * hit.weights_per_y).xz);
    set1 = scaled(set1, 1.0 / 32.0);
    at.baked_shadow = 1.0;
    if (HAS_UV1 && (hit.triangle.surface & SURFACE_HAS_UV1) != 0) {
        set1 = COORDINATES(hit, uv1);
        bool is_opaque = (at.material.flags & (MATERIAL_MASKED | MATERIAL_BLENDED)) == 0;
        if (SNOW_MODEL == SNOW_NOISE && HAS_COLOR_MAPS && is_opaque) at.baked_shadow = sample_map(load_map(at.material_index, COLOR_MAP), set1).a;
    }
    at.uv1 = set1.uv, at.uv1_per_x = set1.per_x, at.uv1_per_y = set1.per_y;

    at.snow_normal = hit.is_snow_body ? hit.body.normal : at.normal;
    at.weather = Weather(0.0, 1.0, 0.5, 1.0, 1.0, 1.0);
    if (SNOW_MODEL == SNOW_NATURAL && !hit.body.is_in_the_open) {
        at.weather = weather_at(hit.foot, hit.face, hit.is_snow_body ? hit.face : at.normal, hit.is_snow_body ? 0.0 : hit.pixel_size / 2.0);
        // Just past a ridge the body can lie where the face itself would hold none.
        if (hit.is_snow_body) at.weather.grip = 1.0;
    }
    at.relief_normal = at.snow_normal;
    if (SNOW_MODEL == SNOW_NATURAL && SHADING == SHADING_FULL && at.weather.grip > 0.0) at.relief_normal = snow_relief(at);
    return at;
}

vec3 mapped_normal(Hit hit, SurfaceInput at, Coordinates set0, Coordinates set1) {
    TextureMap map = load_map(at.material_index, NORMAL_MAP);
    if (!is_present(map)) return at.normal;
    Coordinates place = coordinates_for(map, set0, set1);
    vec3 bump = (sample_map(map, place).xyz * 2.0 - 1.0) * vec3(vec2(at.material.normal_scale), 1);

    // Without tangents, the directions in which u grows and v falls stand in.
    vec3 normal = at.normal * hit.side, per_x = hit.triangle.corners * hit.weights_per_x, per_y = hit.triangle.corners * hit.weights_per_y;
    float orientation = sign(place.per_x.x * place.per_y.y - place.per_x.y * place.per_y.x);
    vec3 tangent = (per_x * place.per_y.y - per_y * place.per_x.y) * orientation;
    float handedness = dot(cross(normal, tangent), (per_x * place.per_y.x - per_y * place.per_x.x) * orientation) < 0.0 ? -1.0 : 1.0;
    if ((hit.triangle.surface & SURFACE_HAS_TANGENTS) != 0) {
#define CORNER_TANGENT(i) normalize(unpack_direction(hit.triangle.vertices[i].tangent))
        tangent = hit.instance.basis * (mat3(CORNER_TANGENT(0), CORNER_TANGENT(1), CORNER_TANGENT(2)) * hit.weights);
        handedness = ((hit.triangle.vertices[0].tangent & 1u) != 0) != hit.triangle.is_mirrored ? -1.0 : 1.0;
    }
    tangent = unit_or(tangent - normal * dot(normal, tangent), vec3(0));
    return unit_or(mat3(tangent, cross(normal, tangent) * handedness, normal) * bump, normal) * hit.side;
}

Surface gltf_surface(Hit hit, SurfaceInput at) {
    Coordinates set0 = COORDINATES(hit, uv0), set1 = COORDINATES(hit, uv1);
    Material material = at.material;
    vec4 base = material.base_color * INTERPOLATE(hit.triangle, color, hit.weights);
    if (HAS_COLOR_MAPS) base *= sample_map(at.material_index, COLOR_MAP, set0, set1);
    Surface s = Surface(base.rgb, at.normal, material.roughness, material.metallic, material.emissive, 0.0, base.a, 1.0, 0.0);
    if (HAS_NORMAL_MAPS) s.normal = mapped_normal(hit, at, set0, set1);
    if (HAS_LIGHTING_MAPS) {
        vec2 roughness_metallic = sample_map(at.material_index, METALLIC_ROUGHNESS_MAP, set0, set1).gb;
        s.roughness *= roughness_metallic.x, s.metallic *= roughness_metallic.y;
        s.occlusion = mix(1.0, sample_map(at.material_index, OCCLUSION_MAP, set0, set1).r, material.occlusion_strength);
        s.emissive *= sample_map(at.material_index, EMISSIVE_MAP, set0, set1).rgb;
    }
    return s;
}

#endif
