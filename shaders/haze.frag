#version 330 core
// Marches each ray through the grid, front to back, as far as the slice.

in vec2 place;
uniform sampler3D field;
uniform sampler2D colours;
uniform vec3 eye;
uniform mat3 ray_from_place;
uniform vec4 slice;  // where dot(slice.xyz, point) is slice.w
uniform vec2 to_colour;
uniform float stride;
uniform float density;
out vec4 pixel;  // premultiplied

void main() {
  vec3 ray = normalize(ray_from_place * vec3(place, 1.0)) + 1e-7;
  vec3 to_low = -eye / ray;
  vec3 to_high = (1.0 - eye) / ray;
  vec3 entries = min(to_low, to_high);
  vec3 exits = max(to_low, to_high);
  float from = max(max(entries.x, entries.y), max(entries.z, 0.0));
  float to = min(min(exits.x, exits.y), exits.z);
  float to_slice = (slice.w - dot(slice.xyz, eye)) / (dot(slice.xyz, ray) + 1e-12);
  if (to_slice > from - 1e-4 && to_slice < to) to = to_slice;

  pixel = vec4(0.0);
  for (float near = from; near < to && pixel.a < 0.98; near += stride) {
    float piece = min(stride, to - near);
    float value = textureLod(field, eye + (near + 0.5 * piece) * ray, 0.0).r;
    float share = clamp(to_colour.x * value + to_colour.y, 0.0, 1.0);
    float opacity = 1.0 - exp(-28.0 * density * share * share * piece);
    vec3 colour = textureLod(colours, vec2((0.5 + 255.0 * share) / 256.0, 0.5), 0.0).rgb;
    pixel += (1.0 - pixel.a) * opacity * vec4(colour, 1.0);
  }
}
