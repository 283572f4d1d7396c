// Rectangles whose pixels a function gives: an effect, or a light. commands.py puts the #version before this, defines
// VERTEX or FRAGMENT, and appends `vec4 shade(ivec2 pixel)`, which gives the premultiplied colour of a rectangle's pixel.
#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;
precision highp isampler2DArray;
#endif

// A row for each rectangle: its left, top, width and height; the same for each of its two sources in the offscreen
// texture, or else an atlas's frame and -1; and then the function's own values.
uniform sampler2D values;
uniform vec4 corners;

#ifdef VERTEX
#define SHARED out
#else
#define SHARED in
#endif
flat SHARED int row;
flat SHARED ivec4 target;
// Left, top, width and height; or in an atlas, the address and minus the step down in place of the first two.
flat SHARED ivec4 first_source;
flat SHARED ivec4 second_source;

// From an address to a column, row and layer; see textures.py.
ivec3 place(int address) {
    return ivec3(address & 2047, (address >> 11) & 2047, address >> 22);
}

#ifdef VERTEX
uniform isampler2DArray frames;
uniform vec3 steps;

ivec4 four(int first) {
    ivec4 found;
    for (int each = 0; each < 4; each++) found[each] = int(texelFetch(values, ivec2(first + each, gl_InstanceID), 0).r);
    return found;
}

ivec4 located(ivec4 source) {
    if (source.y >= 0) return source;
    ivec3 at = place(2 * source.x), stored = texelFetch(frames, at, 0).xyz;
    return ivec4(stored.x, -max(stored.z, 1), texelFetch(frames, at + ivec3(1, 0, 0), 0).zw);
}

void main() {
    row = gl_InstanceID;
    target = four(0);
    first_source = located(four(4));
    second_source = located(four(8));
    vec2 corner = vec2(target.xy + target.zw * ivec2(gl_VertexID & 1, gl_VertexID >> 1));
    gl_Position = vec4(corner * steps.xy - 1.0, 0, 1);
}
#endif

#ifdef FRAGMENT
uniform sampler2DArray texels;
uniform sampler2D offscreen;
out vec4 picture;

float value(int index) {
    return texelFetch(values, ivec2(12 + index, row), 0).r;
}

ivec2 target_size() {
    return target.zw;
}

ivec2 source_size(int which) {
    return which == 0 ? first_source.zw : second_source.zw;
}

// Straight colour, at a place within the source. An offscreen pixel's alpha is at least as much as its colour.
vec4 source(int which, ivec2 at) {
    ivec4 from = which == 0 ? first_source : second_source;
    if (from.y < 0) return texelFetch(texels, place(from.x + at.x - at.y * from.y), 0);
    vec4 stored = texelFetch(offscreen, from.xy + at, 0);
    float alpha = max(max(stored.r, stored.g), max(stored.b, stored.a));
    return alpha > 0.0 ? vec4(stored.rgb / alpha, alpha) : vec4(0);
}

vec4 shade(ivec2 pixel);

void main() {
    picture = shade(ivec2(gl_FragCoord.xy - corners.xy) - target.xy);
}
#endif
