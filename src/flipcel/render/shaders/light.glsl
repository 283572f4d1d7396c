// One light, by the rule in lighting.py, as the end of shading.glsl. Its values are the columns of lighting.py, with
// its place counted from its rectangle and the number of its rays in place of their row, and then those rays.
float passing(int ray, float distance) {
    int at = 11 + 2 * (ray % int(value(10)));
    return clamp((value(at + 1) - distance) / (value(at + 1) - value(at)), 0.0, 1.0);
}

vec4 shade(ivec2 pixel) {
    vec2 away = vec2(pixel) + 0.5 - vec2(value(0), value(1));
    float squared = dot(away, away), share = max(1.0 - squared / (value(2) * value(2)), 0.0);
    share *= share;
    if (value(9) > 0.0) {
        float cosine = dot(away, vec2(value(6), value(7))) * inversesqrt(squared + 1e-6);
        share *= clamp((cosine - value(8)) * value(9), 0.0, 1.0);
    }
    if (value(10) > 0.0) {
        float distance = abs(away.x) + abs(away.y), slant = away.y / (distance + 1e-6);
        float around = (away.x >= 0.0 ? 1.0 + slant : 3.0 - slant) * value(10) / 4.0;
        share *= mix(passing(int(around), distance), passing(int(around) + 1, distance), fract(around));
    }
    return vec4(vec3(value(3), value(4), value(5)) * share, 0);
}
