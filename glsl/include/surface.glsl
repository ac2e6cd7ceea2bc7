// Fills in what a material is given for a hit: where it is, the weather there, and its glTF material.
#ifndef SURFACE_GLSL
#define SURFACE_GLSL

#include "hit.glsl"
#include "snow.glsl"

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
    // The pattern lies level, so it would run down a rim in streaks.
    return normalize(at.snow_normal - vec3(slope.x, 0, slope.y) * clamp(at.snow_normal.y * 2.0 - 0.4, 0.25, 1.0));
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
        vec3 unmoved = unit_or(area_normal(CORNERS(hit.triangle, position)), vec3(0));
        flat_normal = unit_or(normal_matrix(hit.instance) * unmoved, hit.face) * hit.side;
    }
#define CORNER_NORMAL(i) \
    (is_flat ? flat_normal : place_normal(hit.instance, hit.triangle.vertices[i].normal) * hit.side)
    mat3 normals = mat3(CORNER_NORMAL(0), CORNER_NORMAL(1), CORNER_NORMAL(2));
    at.normal = unit_or(normals * hit.weights, hit.face);
    vec3 ups = vec3(snow_noise_up(snow.direction, normals[0]), snow_noise_up(snow.direction, normals[1]),
                    snow_noise_up(snow.direction, normals[2]));
    at.up = dot(ups, hit.weights);

    at.uv0 = INTERPOLATE(hit.triangle, uv0, hit.weights);
    vec3 per_x = hit.triangle.corners * hit.weights_per_x, per_y = hit.triangle.corners * hit.weights_per_y;
    Coordinates set1 = scaled(Coordinates(at.position.xz, per_x.xz, per_y.xz), 1.0 / 32.0);
    at.baked_shadow = 1.0;
    if (HAS_UV1 && (hit.triangle.surface & SURFACE_HAS_UV1) != 0) {
        set1 = COORDINATES(hit, uv1);
        bool is_opaque = (at.material.flags & (MATERIAL_MASKED | MATERIAL_BLENDED)) == 0;
        if (SNOW_MODEL == SNOW_NOISE && HAS_COLOR_MAPS && is_opaque) {
            at.baked_shadow = sample_map(load_map(at.material_index, COLOR_MAP), set1).a;
        }
    }
    at.uv1 = set1.uv, at.uv1_per_x = set1.per_x, at.uv1_per_y = set1.per_y;

    at.snow_normal = hit.is_snow_body ? hit.body.normal : at.normal;
    at.weather = Weather(0.0, 1.0, 0.5, 1.0, 1.0, 1.0);
    if (SNOW_MODEL == SNOW_NATURAL && !hit.body.is_in_the_open) {
        float blur = hit.is_snow_body ? 0.0 : hit.pixel_size / 2.0;
        at.weather = weather_at(hit.foot, hit.face, hit.is_snow_body ? hit.face : at.normal, blur);
        // Just past a ridge the body can lie where the face itself would hold none.
        if (hit.is_snow_body) at.weather.grip = 1.0;
    }
    bool has_relief = SNOW_MODEL == SNOW_NATURAL && SHADING == SHADING_FULL && at.weather.grip > 0.0;
    at.relief_normal = has_relief ? snow_relief(at) : at.snow_normal;
    return at;
}

vec3 mapped_normal(Hit hit, SurfaceInput at, Coordinates set0, Coordinates set1) {
    TextureMap map = load_map(at.material_index, NORMAL_MAP);
    if (!is_present(map)) return at.normal;
    Coordinates place = coordinates_for(map, set0, set1);
    vec3 bump = (sample_map(map, place).xyz * 2.0 - 1.0) * vec3(vec2(at.material.normal_scale), 1);

    // Without tangents, the directions in which u grows and v falls stand in.
    vec3 normal = at.normal * hit.side;
    vec3 per_x = hit.triangle.corners * hit.weights_per_x, per_y = hit.triangle.corners * hit.weights_per_y;
    float orientation = sign(place.per_x.x * place.per_y.y - place.per_x.y * place.per_y.x);
    vec3 tangent = (per_x * place.per_y.y - per_y * place.per_x.y) * orientation;
    vec3 bitangent = (per_x * place.per_y.x - per_y * place.per_x.x) * orientation;
    float handedness = dot(cross(normal, tangent), bitangent) < 0.0 ? -1.0 : 1.0;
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
    Surface s = Surface(base.rgb, at.normal, material.roughness, material.metallic, material.emissive,
                        /* snow */ 0.0, base.a, /* occlusion */ 1.0, /* translucency */ 0.0);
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
