// Stretches what sprites.glsl drew, which lies in a corner of its target, over the viewport.
#ifdef GL_ES
precision highp float;
#endif

#ifdef VERTEX
out vec2 along;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
#ifdef TO_ARRAY  // Arrays hold straight RGBA, top row first.
    along = corner;
#else
    along = vec2(corner.x, 1.0 - corner.y);
#endif
    gl_Position = vec4(corner * 2.0 - 1.0, 0, 1);
}
#endif

#ifdef FRAGMENT
uniform sampler2D picture;
#ifdef OPACITY
uniform sampler2D opacity;
#endif
// The picture's size, then its sharpness. At 1, neighbours blend all the way. At the number of pixels that a texel
// covers, only the pixel that straddles two texels is a blend of them.
uniform vec4 size_and_sharpness;
in vec2 along;
out vec4 color;

void main() {
    vec2 size = size_and_sharpness.xy, at = along * size, edge = floor(at + 0.5);
    at = clamp(edge + clamp((at - edge) * size_and_sharpness.zw, -0.5, 0.5), vec2(0.5), size - 0.5);
    at /= vec2(textureSize(picture, 0));
    color = texture(picture, at);
#ifdef OPACITY
    color.a = texture(opacity, at).r;
#endif
#ifdef TO_ARRAY
    color.rgb = color.a > 0.0 ? color.rgb / color.a : vec3(0);
#endif
}
#endif
