// A whole draw list as one instanced draw, by the rules in drawlist.py. OpenGL 3.3 and WebGL2 each put their
// own #version before this, and define VERTEX or FRAGMENT. The top of the stage is row 0 of the target.
precision highp float;
precision highp int;
precision highp sampler2DArray;
precision highp isampler2DArray;

// Textures are read as flat memory; see textures.py.
ivec3 place(int address) {
    return ivec3(address & 2047, (address >> 11) & 2047, address >> 22);
}

#ifdef VERTEX
#define SHARED flat out
#else
#define SHARED flat in
#endif
SHARED ivec3 memory;  // The address of texel (0, 0), and the steps to the right and down.
SHARED vec4 to_texels;
SHARED vec4 origin_and_size;
SHARED vec4 tint;
SHARED vec2 fade;  // Pixels a texel, or 0 for hard edges.
SHARED vec2 filtered_and_hiding;

#ifdef VERTEX
uniform isampler2DArray frames;
uniform vec2 stage_size;
uniform bool filtering, has_warp, has_color, has_additive;
layout(location = 0) in int frame;
layout(location = 1) in int x;
layout(location = 2) in int y;
layout(location = 3) in vec4 warp_axes;
layout(location = 4) in vec2 warp_shift;
layout(location = 5) in vec4 color;
layout(location = 6) in float additive;

void main() {
    memory = texelFetch(frames, place(2 * frame), 0).xyz;
    vec4 rectangle = vec4(texelFetch(frames, place(2 * frame + 1), 0));
    bool warped = has_warp && warp_axes != vec4(0);
    vec4 axes = warped ? warp_axes : vec4(1, 0, 0, 1);
    vec2 origin = vec2(x, y) + (warped ? warp_shift : rectangle.xy);
    bool fading = filtering && axes.yz != vec2(0);

    to_texels = vec4(axes.w, -axes.z, -axes.y, axes.x) / (axes.x * axes.w - axes.y * axes.z);
    origin_and_size = vec4(origin, rectangle.zw);
    tint = has_color ? vec4(color.rgb * color.a, color.a) : vec4(1);
    fade = fading ? vec2(length(axes.xy), length(axes.zw)) : vec2(0);
    filtered_and_hiding = vec2(filtering && warped, !(has_additive && additive > 0.0));

    // The quad is only the bounding box. Each pixel decides for itself, so no card's rasterizer has a say.
    vec2 across = axes.xy * rectangle.z, down = axes.zw * rectangle.w;
    float margin = fading ? 1.0 : 0.0;
    vec2 low = floor(origin + min(across, 0.0) + min(down, 0.0) - margin);
    vec2 high = ceil(origin + max(across, 0.0) + max(down, 0.0) + margin);
    vec2 corner = mix(low, high, bvec2(gl_VertexID & 1, gl_VertexID & 2));
    gl_Position = rectangle.z * rectangle.w > 0.0
        ? vec4(clamp(corner / stage_size, 0.0, 1.0) * 2.0 - 1.0, 0, 1)
        : vec4(0, 0, 0, 1);
}
#endif

#ifdef FRAGMENT
uniform sampler2DArray texels;
// An output's alpha says how much it hides, which for an additive row is nothing, so one blend function serves
// all rows. The picture's own alpha therefore builds up in a second target.
layout(location = 0) out vec4 picture;
layout(location = 1) out vec4 opacity;

vec4 texel(vec2 at) {
    ivec2 within = ivec2(clamp(at, vec2(0), origin_and_size.zw - 1.0));
    vec4 straight = texelFetch(texels, place(memory.x + within.x * memory.y + within.y * memory.z), 0);
    return vec4(straight.rgb * straight.a, straight.a);
}

vec4 blend_of_four(vec2 at) {
    vec2 first = floor(at), part = at - first;
    vec4 upper = mix(texel(first), texel(first + vec2(1, 0)), part.x);
    vec4 lower = mix(texel(first + vec2(0, 1)), texel(first + vec2(1, 1)), part.x);
    return mix(upper, lower, part.y);
}

void main() {
    vec2 pixel = gl_FragCoord.xy - origin_and_size.xy, size = origin_and_size.zw;
    vec2 uv = vec2(dot(to_texels.xy, pixel), dot(to_texels.zw, pixel));
    vec2 edges = fade.x > 0.0
        ? clamp(min(uv, size - uv) * fade + 0.5, 0.0, 1.0)
        : vec2(greaterThanEqual(uv, vec2(0))) * vec2(lessThan(uv, size));
    float coverage = edges.x * edges.y;
    if (!(coverage > 0.0)) discard;

    vec4 shown = texel(uv);
    if (filtered_and_hiding.x > 0.0) shown = blend_of_four(uv - 0.5);
    shown *= tint * coverage;
    picture = vec4(shown.rgb, shown.a * filtered_and_hiding.y);
    opacity = vec4(shown.aaa, picture.a);
}
#endif
