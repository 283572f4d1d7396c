// The two targets of sprites.glsl as one picture that fills the viewport.
uniform bool to_array;  // Arrays hold straight RGBA, top row first.

#ifdef VERTEX
out vec2 uv;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    uv = to_array ? corner : vec2(corner.x, 1.0 - corner.y);
    gl_Position = vec4(corner * 2.0 - 1.0, 0, 1);
}
#endif

#ifdef FRAGMENT
uniform sampler2D picture, opacity;
in vec2 uv;
out vec4 color;

void main() {
    color = vec4(texture(picture, uv).rgb, texture(opacity, uv).r);
    if (to_array) color.rgb = color.a > 0.0 ? color.rgb / color.a : vec3(0);
}
#endif
