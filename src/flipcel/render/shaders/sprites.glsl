// One batch of a draw list as an instanced draw, by the rules in drawlist.py. batches.py puts the #version before
// this, and defines VERTEX or FRAGMENT and the batch's features.
#ifdef GL_ES  // Some desktop drivers refuse these lines.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;
precision highp isampler2DArray;
#endif

// Plain rows interpolate their place in the texture. With MAPPED, each pixel works its own out, and the top of the
// stage must be row 0 of the target.
#if defined(WARP) || defined(WRAPPED) || defined(CANVAS)
#define MAPPED
#endif

#ifdef VERTEX
#define SHARED out
#else
#define SHARED in
#endif
#ifdef MAPPED
flat SHARED ivec3 memory;  // The address of texel (0, 0), and the steps right and down; or -1, and a corner offscreen.
flat SHARED vec4 to_texels;
flat SHARED vec4 place_and_size;
flat SHARED vec2 texel_at_place;  // Added to a whole place, a warp's fraction of a pixel would lose its nudge.
#else
SHARED vec3 texel_place;
#endif
#ifdef SMOOTH
flat SHARED vec3 fade_and_filtered;  // Pixels a texel, or 0 for hard edges; and whether to filter.
#endif
#if defined(COLOR) || defined(OVERLAY)
#define TINTED
flat SHARED vec4 tint;
#endif
#ifdef OVERLAY
flat SHARED vec3 laid_over;
#endif
#ifdef BLEND
flat SHARED int blending;
#endif

// From an address to a column, row and layer; see textures.py.
ivec3 place(int address) {
    return ivec3(address & 2047, (address >> 11) & 2047, address >> 22);
}

#ifdef VERTEX
uniform isampler2DArray frames;
uniform vec3 steps;  // In clip space: a pixel across, a pixel down, and a row in depth. MAPPED needs them positive.
in int frame;
in int x;
in int y;
#ifdef WARP
in mat3x2 warp;
#else
const mat3x2 warp = mat3x2(0);
#endif
#ifdef COLOR
in vec4 color;
#else
const vec4 color = vec4(1);
#endif
#ifdef BLEND
in float blend;
#endif
#ifdef CANVAS
in ivec4 canvas;
#endif
#ifdef OVERLAY
in vec4 overlay;
#endif

#ifdef MAPPED
// The quad is only the bounding box. Each pixel decides for itself, so no card's rasterizer has a say.
vec2 corner_of(ivec3 stored, vec4 rectangle, vec2 which) {
    bool warped = vec4(warp[0], warp[1]) != vec4(0);
    vec4 axes = warped ? vec4(warp[0], warp[1]) : vec4(1, 0, 0, 1);
    vec2 whole = vec2(x, y) + (warped ? vec2(0) : rectangle.xy), offset = warped ? warp[2] : vec2(0);
    vec2 origin = whole + offset;
    memory = stored;
    to_texels = vec4(axes.w, -axes.z, -axes.y, axes.x) / (axes.x * axes.w - axes.y * axes.z);
    place_and_size = vec4(whole, rectangle.zw);
    texel_at_place = -vec2(dot(to_texels.xy, offset), dot(to_texels.zw, offset));
    float margin = 0.0;
#ifdef SMOOTH
    margin = float(axes.yz != vec2(0));
    fade_and_filtered = vec3(margin > 0.0 ? vec2(length(axes.xy), length(axes.zw)) : vec2(0), warped);
#endif
    vec2 across = axes.xy * rectangle.z, down = axes.zw * rectangle.w;
    vec2 low = floor(origin + min(across, 0.0) + min(down, 0.0) - margin);
    vec2 high = ceil(origin + max(across, 0.0) + max(down, 0.0) + margin);
    vec2 corner = clamp(mix(low, high, bvec2(which)), vec2(0), 2.0 / steps.xy);
    return rectangle.z * rectangle.w > 0.0 ? corner : vec2(0);
}
#else
// Pixel centres fall on texel centres, so interpolation has half a texel to spare.
vec2 corner_of(ivec3 stored, vec4 rectangle, vec2 which) {
    vec2 within = which * rectangle.zw;
    texel_place = vec3(place(stored.x)) + 0.5 + vec3(sign(vec2(stored.yz)) * (within - 0.5), 0);
    return vec2(x, y) + rectangle.xy + within;
}
#endif

void main() {
    ivec3 at = place(2 * max(frame, 0)), stored = texelFetch(frames, at, 0).xyz;
    vec4 rectangle = vec4(texelFetch(frames, at + ivec3(1, 0, 0), 0));
#ifdef CANVAS
    if (frame < 0) {
        stored = ivec3(-1, canvas.xy);
        rectangle = vec4(0, 0, canvas.zw);
    }
#endif
    vec2 corner = corner_of(stored, rectangle, vec2(gl_VertexID & 1, gl_VertexID >> 1));
    gl_Position = vec4(corner * steps.xy - sign(steps.xy), 0, 1);
#ifdef FRONT_FIRST
    gl_Position.z = float(gl_InstanceID) * steps.z;  // Where rounding makes two depths equal, the first still wins.
#endif
#ifdef TINTED
    tint = vec4(color.rgb * color.a, color.a);
#endif
#ifdef OVERLAY
    tint.rgb *= 1.0 - overlay.a;
    laid_over = overlay.rgb * overlay.a * color.a;
#endif
#ifdef BLEND
    blending = int(blend * 255.0 + 0.5);
#endif
}
#endif

#ifdef FRAGMENT
uniform sampler2DArray texels;
uniform sampler2D offscreen;
uniform vec4 corners;  // Where the list's corner lies on the target, and where its light's does offscreen.
// An output's alpha says how much it hides, which for an added row is nothing, so one blend function serves
// those too. Where the picture's own alpha is wanted as well, that builds up in a second target.
layout(location = 0) out vec4 picture;
#ifdef OPACITY
layout(location = 1) out vec4 opacity;
#endif

vec4 premultiplied(ivec3 at) {
    vec4 straight = texelFetch(texels, at, 0);
    return vec4(straight.rgb * straight.a, straight.a);
}

#ifdef MAPPED
vec4 texel(vec2 at) {
    ivec2 within = ivec2(clamp(at, vec2(0), place_and_size.zw - 1.0));
#ifdef CANVAS
    if (memory.x < 0) return texelFetch(offscreen, memory.yz + within, 0);
#endif
    return premultiplied(place(memory.x + within.x * memory.y + within.y * memory.z));
}

vec4 blend_of_four(vec2 at) {
    vec2 first = floor(at), part = at - first;
    vec4 upper = mix(texel(first), texel(first + vec2(1, 0)), part.x);
    vec4 lower = mix(texel(first + vec2(0, 1)), texel(first + vec2(1, 1)), part.x);
    return mix(upper, lower, part.y);
}

vec4 art() {
    vec2 pixel = gl_FragCoord.xy - corners.xy - place_and_size.xy, size = place_and_size.zw;
    vec2 uv = vec2(dot(to_texels.xy, pixel), dot(to_texels.zw, pixel)) + texel_at_place;
    vec2 edges = vec2(greaterThanEqual(uv, vec2(0))) * vec2(lessThan(uv, size));
#ifdef SMOOTH
    if (fade_and_filtered.x > 0.0) edges = clamp(min(uv, size - uv) * fade_and_filtered.xy + 0.5, 0.0, 1.0);
#endif
    float coverage = edges.x * edges.y;
    if (!(coverage > 0.0)) discard;
#ifdef SMOOTH
    if (fade_and_filtered.z > 0.0) return blend_of_four(uv - 0.5) * coverage;
#endif
    return texel(uv);
}
#else
vec4 art() {
    return premultiplied(ivec3(texel_place));
}
#endif

void main() {
    vec4 texel_color = art();
#ifdef FRONT_FIRST
    if (texel_color.a == 0.0) discard;
#endif
    vec4 shown = texel_color;
#if defined(LIGHT) && defined(BLEND)
    if (blending == LIT) shown.rgb *= texelFetch(offscreen, ivec2(gl_FragCoord.xy - corners.xy + corners.zw), 0).rgb;
#endif
#ifdef TINTED
    shown *= tint;
#endif
#ifdef OVERLAY
    shown.rgb += laid_over * texel_color.a;
#endif
    picture = shown;
#ifdef BLEND
    if (blending == ADD) picture.a = 0.0;
#endif
#ifdef OPACITY
    opacity = vec4(shown.aaa, picture.a);
#endif
}
#endif
