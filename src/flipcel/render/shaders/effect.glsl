// The operations of a traced effect; see effects/sources.py, which defines the columns of `value`.
// GLSL leaves NaN and division by zero to the card, so these spell out what NumPy does.
#define INFINITE uintBitsToFloat(0x7f800000u)
#define NOT_A_NUMBER uintBitsToFloat(0x7fc00000u)

bool is_nan(float a) { return (floatBitsToUint(a) & 0x7fffffffu) > 0x7f800000u; }
bool is_finite(float a) { return (floatBitsToUint(a) & 0x7fffffffu) < 0x7f800000u; }
bool are_numbers(float a, float b) { return !is_nan(a) && !is_nan(b); }

bool do_less(float a, float b) { return are_numbers(a, b) && a < b; }
bool do_less_equal(float a, float b) { return are_numbers(a, b) && a <= b; }
bool do_equal(float a, float b) { return are_numbers(a, b) && a == b; }
bool do_and(bool a, bool b) { return a && b; }
bool do_or(bool a, bool b) { return a || b; }
bool do_not(bool a) { return !a; }
float do_where(bool test, float yes, float no) { return test ? yes : no; }
float do_negative(float a) { return -a; }
float do_absolute(float a) { return abs(a); }
float do_floor(float a) { return is_finite(a) ? floor(a) : a; }
float do_minimum(float a, float b) { return are_numbers(a, b) ? min(a, b) : NOT_A_NUMBER; }
float do_maximum(float a, float b) { return are_numbers(a, b) ? max(a, b) : NOT_A_NUMBER; }
float do_sqrt(float a) { return do_less_equal(0.0, a) ? (is_finite(a) ? sqrt(a) : a) : NOT_A_NUMBER; }
float do_exp(float a) { return is_nan(a) ? a : a > 88.0 ? INFINITE : a < -87.0 ? 0.0 : exp(a); }

float do_log(float a) {
    if (!do_less_equal(0.0, a)) return NOT_A_NUMBER;
    return a == 0.0 ? -INFINITE : is_finite(a) ? log(a) : a;
}

float do_divide(float a, float b) {
    if (do_equal(b, 0.0)) {
        uint sign_bit = (floatBitsToUint(a) ^ floatBitsToUint(b)) & 0x80000000u;
        return do_less(0.0, abs(a)) ? uintBitsToFloat(0x7f800000u | sign_bit) : NOT_A_NUMBER;
    }
    // A card may give 6 / 3 as a hair under 2, which `floor` would show.
    float rough = a / b, nearest = round(rough);
    return do_equal(nearest * b, a) ? nearest : rough;
}

int whole(float place) {
    return is_nan(place) ? -16777216 : int(clamp(do_floor(place), -16777216.0, 16777216.0));
}

float do_noise(float x, float y) {
    uint bits = uint(whole(x)) * 0x9E3779B1u + uint(whole(y)) * 0x85EBCA77u + 0x27D4EB2Fu;
    bits = (bits ^ (bits >> 16)) * 0x7FEB352Du;
    bits = (bits ^ (bits >> 15)) * 0x846CA68Bu;
    return float(bits >> 8) / 16777216.0;
}

vec2 place_of(ivec2 pixel) {
    bvec2 mirrored = notEqual(vec2(value(MIRROR_X), value(MIRROR_Y)), vec2(0));
    return mix(vec2(pixel), vec2(target_size() - 1 - pixel), mirrored) + vec2(value(TARGET_X), value(TARGET_Y)) + 0.5;
}

vec4 read(int which, float x, float y) {
    ivec2 corner = ivec2(value(SOURCE_X + 2 * which), value(SOURCE_Y + 2 * which)), size = source_size(which);
    ivec2 wanted = ivec2(whole(x), whole(y)) - corner, nearest = max(min(wanted, size - 1), 0);
    if (size.x * size.y == 0 || (wanted != nearest && value(CLAMPED) == 0.0)) return vec4(0);
    vec4 color = source(which, nearest);
    return vec4(color.rgb * (STRAIGHT ? float(color.a > 0.0) : color.a), color.a);
}

vec4 stored(vec4 color) {
    color = clamp(mix(color, vec4(0), bvec4(is_nan(color.r), is_nan(color.g), is_nan(color.b), is_nan(color.a))), 0.0, 1.0);
    float alpha = floor(color.a * 255.0 + 0.5) / 255.0;
    return vec4(STRAIGHT ? color.rgb * alpha : min(color.rgb, alpha), alpha);
}
