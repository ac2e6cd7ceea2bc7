// Works out what a material is given for a hit: where it is, the weather there, and its glTF material.
#ifndef INPUTS_GLSL
#define INPUTS_GLSL

#include "light/sky.glsl"
#include "passes/visibility/hit.glsl"
#include "snow/cover.glsl"
#include "snow/relief.glsl"
#include "world/cut_out.glsl"

// Without TEXCOORD_1, a texture repeats after this many metres.
const float WORLD_UV_METRES = 32.0;

vec3 flat_normal(Hit hit) {
    if (SNOW_MODEL != SNOW_SLOPE) return hit.face_normal;
    // The slope model moves vertices, but leaves their normals as they were.
    Vertex vertices[3] = hit.triangle.vertices;
    mat3 unmoved = mat3(vertices[0].position, vertices[1].position, vertices[2].position);
    vec3 in_mesh = normalize_or(area_normal(unmoved), vec3(0));
    return normalize_or(normal_matrix(hit.instance) * in_mesh, hit.face_normal) * hit.side;
}

// A world normal in each column.
mat3 corner_normals(Hit hit) {
    if ((hit.triangle.flags & TRIANGLE_FLAT) != 0) {
        vec3 normal = flat_normal(hit);
        return mat3(normal, normal, normal);
    }
    Vertex vertices[3] = hit.triangle.vertices;
    return mat3(place_normal(hit.instance, vertices[0].normal), place_normal(hit.instance, vertices[1].normal),
                place_normal(hit.instance, vertices[2].normal)) * hit.side;
}

bool has_uv1(Hit hit) { return HAS_UV1 && (hit.triangle.flags & TRIANGLE_HAS_UV1) != 0; }

// TEXCOORD_1, or else the world's plan.
TextureCoordinates snow_coordinates(Hit hit) {
    if (has_uv1(hit)) return interpolate_uvs(hit.triangle, hit.at).set1;
    vec3 world = hit.position + frame.world_from_relative;
    vec3 per_x = hit.triangle.corners * hit.at.per_x;
    vec3 per_y = hit.triangle.corners * hit.at.per_y;
    return scale_coordinates(TextureCoordinates(world.xz, per_x.xz, per_y.xz), 1.0 / WORLD_UV_METRES);
}

SurfaceInput describe_position(Hit hit, mat3 normals, TextureCoordinates uv1) {
    SurfaceInput at;
    at.position = hit.position + frame.world_from_relative;
    at.normal = normalize_or(normals * hit.at.weights, hit.face_normal);
    at.uv0 = INTERPOLATE(hit.triangle.vertices, uv0, hit.at.weights);
    at.uv1 = uv1.uv;
    at.instance = load_instance_index(hit.id.slot);
    at.time = frame.time;
    at.pixel_size = hit.pixel_size;
    return at;
}

// The noise model reads a shadow from the alpha of an opaque material's colour texture.
float baked_shadow(Hit hit, MaterialRow material, TextureCoordinates uv1) {
    bool is_opaque = (material.flags & (MATERIAL_MASKED | MATERIAL_BLENDED)) == 0;
    if (SNOW_MODEL != SNOW_NOISE || !HAS_COLOR_MAPS || !has_uv1(hit) || !is_opaque) return 1.0;
    return sample_map(load_map(material_of(hit.triangle), COLOR_MAP), uv1).a;
}

// The share of a leaf card that is white: more as the snow deepens, and all where the card faces the sky.
float leaf_load(float thickness, vec3 face_normal) {
    // In metres.
    const float HALF_LOAD_DEPTH = 0.09;
    const vec2 MAX_LOAD_BELOW_AND_ABOVE = vec2(0.25, 1.0);
    float facing_up = smoothstep(-0.8, 0.6, face_normal.y);
    float max_load = mix(MAX_LOAD_BELOW_AND_ABOVE.x, MAX_LOAD_BELOW_AND_ABOVE.y, facing_up);
    return max_load * thickness / (thickness + HALF_LOAD_DEPTH * (1.0 - 0.9 * facing_up * facing_up));
}

// A body hides all that it lies on.
void describe_snow_body(Hit hit, inout SnowInput described) {
    described.weather = Weather(hit.body.supply, 1.0, SNOW_COVERING_DEPTH, SNOW_COVERING_DEPTH, 0.0);
    described.normal = hit.body.normal;
    described.is_ice = hit.body.is_ice;
    // Slush ends in a soft line between two nodes, not in the stairs of their materials.
    described.material.snow = mix(hit.body.amount, 1.0, smoothstep(0.9, 0.99, hit.body.amount));
}

void describe_natural_snow(Hit hit, SurfaceInput at, inout SnowInput described) {
    // Clumps on a card are lit as if they were this round.
    const float CLUMP_ROUNDNESS = 1.2;
    bool is_leaf = false;
    if (hit.is_snow_body) {
        describe_snow_body(hit, described);
    } else {
        is_leaf = HAS_CUT_OUTS && is_cut_out(hit.triangle);
        described.weather = weather_at(hit.foot, hit.face_normal, at.normal, is_leaf);
    }
    if (is_leaf) {
        described.is_leaf = true;
        described.max_fill = leaf_load(described.weather.unmelted, hit.face_normal);
        described.normal = normalize(at.normal + UP * CLUMP_ROUNDNESS);
        described.holding = smoothstep(FAINT_ALPHA, 4.0 * FAINT_ALPHA, base_color_at(hit.triangle, hit.at).a);
    }

    // Deep snow hides the grain, and that is most snow.
    Weather weather = described.weather;
    bool is_slush = described.material.snow < 1.0;
    float fill = snow_natural_fill(weather.unmelted) * weather.grip * described.max_fill * described.material.snow;
    if (fill > 0.0 && (fill < 1.0 || is_slush)) {
        vec4 amplitudes = is_leaf ? CLUMPS : is_slush ? SLUSH : DUSTING;
        described.grain = grain_at(pattern_place(at.position, hit.face_normal), at.pixel_size, amplitudes);
    }
    described.relief_normal = described.normal;
    if (SHADING == SHADING_FULL && fill > 0.0 && !described.is_ice) {
        described.relief_normal = relief_normal(at.position, described.normal, at.pixel_size);
    }
}

// Tracks have no depth to press in these models, so only zones count.
float paint_share(Hit hit) {
    Spot spot = spot_at(hit.foot, false, hit.pixel_size / 2.0);
    spot.blur = clamp(spot.blur, MIN_SHAPING_BLUR, MAX_SHAPING_BLUR);
    return effects_in(leaf_at(spot), spot).scale * share_above_line(hit.foot + frame.world_from_relative);
}

SnowInput describe_snow(Hit hit, SurfaceInput at, mat3 normals, TextureCoordinates uv1) {
    SnowInput described;
    described.material_index = material_of(hit.triangle);
    described.material = load_material(described.material_index);
    described.material.snow = snow_amount(hit.triangle.flags);

    vec3 ups = vec3(snow_noise_up(snow.direction, normals[0]), snow_noise_up(snow.direction, normals[1]),
                    snow_noise_up(snow.direction, normals[2]));
    described.up = dot(ups, hit.at.weights);
    described.uv1_per_x = uv1.per_x;
    described.uv1_per_y = uv1.per_y;
    described.baked_shadow = baked_shadow(hit, described.material, uv1);

    described.paint_share = SNOW_MODEL == SNOW_NOISE || SNOW_MODEL == SNOW_SLOPE ? paint_share(hit) : 1.0;

    described.normal = at.normal;
    described.weather = TOO_STEEP;
    described.grain = EVEN_GRAIN;
    described.max_fill = 1.0;
    described.holding = 1.0;
    described.is_leaf = false;
    described.is_ice = false;
    if (SNOW_MODEL == SNOW_NATURAL) describe_natural_snow(hit, at, described);
    return described;
}

// The tangent in xyz, and in w the handedness, from the directions in which u grows and v falls.
vec4 tangent_from_uvs(Hit hit, vec3 normal, TextureCoordinates uv) {
    vec3 per_x = hit.triangle.corners * hit.at.per_x;
    vec3 per_y = hit.triangle.corners * hit.at.per_y;
    float orientation = sign(uv.per_x.x * uv.per_y.y - uv.per_x.y * uv.per_y.x);
    vec3 tangent = (per_x * uv.per_y.y - per_y * uv.per_x.y) * orientation;
    vec3 bitangent = (per_x * uv.per_y.x - per_y * uv.per_x.x) * orientation;
    return vec4(tangent, dot(cross(normal, tangent), bitangent) < 0.0 ? -1.0 : 1.0);
}

vec3 vertex_tangent(Vertex vertex) { return normalize(unpack_direction(vertex.tangent)); }

vec4 tangent_from_vertices(Hit hit) {
    Vertex vertices[3] = hit.triangle.vertices;
    mat3 tangents = mat3(vertex_tangent(vertices[0]), vertex_tangent(vertices[1]), vertex_tangent(vertices[2]));
    bool is_left_handed = ((vertices[0].tangent & 1u) != 0) != is_mirrored(hit.instance);
    return vec4(hit.instance.basis * (tangents * hit.at.weights), is_left_handed ? -1.0 : 1.0);
}

vec3 mapped_normal(Hit hit, vec3 seen_normal, float normal_scale, UvSets uvs) {
    TextureMapRow map = load_map(material_of(hit.triangle), NORMAL_MAP);
    if (!has_texture(map)) return seen_normal;
    TextureCoordinates uv = coordinates_for(map, uvs);
    vec3 in_tangent_space = (sample_map(map, uv).xyz * 2.0 - 1.0) * vec3(normal_scale, normal_scale, 1);

    // Tangent space belongs to the front of the face.
    vec3 normal = seen_normal * hit.side;
    bool has_tangents = (hit.triangle.flags & TRIANGLE_HAS_TANGENTS) != 0;
    vec4 given = has_tangents ? tangent_from_vertices(hit) : tangent_from_uvs(hit, normal, uv);
    vec3 tangent = normalize_or(given.xyz - normal * dot(normal, given.xyz), vec3(0));
    mat3 tangent_space = mat3(tangent, cross(normal, tangent) * given.w, normal);
    return normalize_or(tangent_space * in_tangent_space, normal) * hit.side;
}

Surface gltf_surface(Hit hit, SurfaceInput at, MaterialRow material) {
    vec4 base_color = base_color_at(hit.triangle, hit.at);
    Surface s;
    s.albedo = base_color.rgb;
    s.alpha = base_color.a;
    s.normal = at.normal;
    s.roughness = material.roughness;
    s.metallic = material.metallic;
    s.emissive = emission_of(material);
    s.snow = 0.0;
    s.occlusion = 1.0;
    s.translucency = 0.0;

    uint index = material_of(hit.triangle);
    UvSets uvs = interpolate_uvs(hit.triangle, hit.at);
    if (HAS_NORMAL_MAPS) s.normal = mapped_normal(hit, at.normal, material.normal_scale, uvs);
    if (HAS_LIGHTING_MAPS) {
        vec4 metallic_roughness = sample_map(index, METALLIC_ROUGHNESS_MAP, uvs);
        s.roughness *= metallic_roughness.g;
        s.metallic *= metallic_roughness.b;
        s.occlusion = mix(1.0, sample_map(index, OCCLUSION_MAP, uvs).r, material.occlusion_strength);
        s.emissive *= sample_map(index, EMISSIVE_MAP, uvs).rgb;
    }
    return s;
}

#endif
