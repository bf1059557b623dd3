#version 330 core
// The surface of a body, lit and coloured by temperature. What is before the slice is cut away.

in vec2 place;
uniform sampler3D field;
uniform sampler3D shape;  // the share that is solid, and the region's number
uniform sampler2D colours;
uniform vec3 eye;
uniform mat3 ray_from_place;
uniform vec3 half_size;
uniform vec4 slice;  // where dot(slice.xyz, point) is slice.w
uniform vec2 to_colour;
uniform vec2 to_isotherms;  // they lie on the whole numbers
uniform float line_width;
out vec4 pixel;  // premultiplied

float solid_at(vec3 point) {
  return textureLod(shape, point, 0.0).r;
}

float region_at(vec3 point) {
  ivec3 size = textureSize(shape, 0);
  return texelFetch(shape, clamp(ivec3(point * vec3(size)), ivec3(0), size - 1), 0).g;
}

// The distance to the first solid point, or more than `to`. A step is less than a texel.
float march(vec3 ray, float from, float to) {
  float stride = 0.7 / length(ray * vec3(textureSize(shape, 0)));
  float far = from;
  while (far <= to && solid_at(eye + far * ray) < 0.5) far += stride;
  if (far > to || far == from) return far;
  for (int k = 0; k < 5; ++k) {
    stride *= 0.5;
    if (solid_at(eye + (far - stride) * ray) >= 0.5) far -= stride;
  }
  return far;
}

vec3 normal_at(vec3 point) {
  vec3 texel = 1.0 / vec3(textureSize(shape, 0));
  vec3 slope;
  for (int axis = 0; axis < 3; ++axis) {
    vec3 reach = vec3(0.0);
    reach[axis] = 0.8 * texel[axis];
    slope[axis] = solid_at(point - reach) - solid_at(point + reach);
  }
  return slope / texel;
}

void main() {
  vec3 ray = normalize(ray_from_place * vec3(place, 1.0)) + 1e-7;
  vec3 entries = min(-eye / ray, (1.0 - eye) / ray);
  vec3 exits = max(-eye / ray, (1.0 - eye) / ray);
  float from = max(max(entries.x, entries.y), max(entries.z, 0.0));
  float to = min(min(exits.x, exits.y), exits.z);
  vec3 normal = step(from, entries);
  if (slice.xyz != vec3(0.0)) {
    float to_slice = (slice.w - dot(slice.xyz, eye)) / dot(slice.xyz, ray);
    if (to_slice < 0.0) to = -1.0;
    if (to_slice > from) normal = slice.xyz;
    from = max(from, to_slice);
  }
  float along = march(ray, from, to);
  vec3 point = eye + along * ray;
  normal = along > from ? normal_at(point) : -sign(ray) * normal;
  normal = normalize(normal / half_size + 1e-9);

  float value = textureLod(field, point, 0.0).r;
  float share = clamp(to_colour.x * value + to_colour.y, 0.0, 1.0);
  // Grey is added, or the coldest parts would be too dark to show their form.
  vec3 colour = textureLod(colours, vec2((0.5 + 255.0 * share) / 256.0, 0.5), 0.0).rgb;
  colour += 0.22 * (1.0 - share) * (1.0 - share);

  float level = to_isotherms.x * value + to_isotherms.y;
  float slope = length(vec2(dFdx(level), dFdy(level)));
  float pixels_away = abs(fract(level + 0.5) - 0.5) / max(slope, 1e-9);
  float strength = (1.0 - smoothstep(0.15, 0.4, slope * line_width)) * smoothstep(1e-5, 1e-4, slope);
  colour = mix(colour, vec3(share < 0.6 ? 1.0 : 0.05),
               0.5 * strength * clamp(0.6 * line_width + 0.5 - pixels_away, 0.0, 1.0));

  float region = region_at(point);
  bool is_border = region_at(point + dFdx(point)) != region || region_at(point + dFdy(point)) != region;
  if (is_border && fwidth(along) < 0.02 && fwidth(step(along, to)) == 0.0) colour = vec3(0.35, 0.85, 0.95);

  vec3 to_eye = -normalize(ray * half_size);
  vec3 to_lamp = normalize(to_eye + vec3(0.3, 0.1, 0.9));
  colour *= 0.35 + 0.5 * max(dot(normal, to_lamp), 0.0) + 0.25 * max(dot(normal, to_eye), 0.0);
  pixel = along <= to ? vec4(colour, 1.0) : vec4(0.0);
}
