#version 330 core

in vec2 place;
uniform sampler2D field;
uniform sampler2D colours;
// Each map is a gain and then an offset.
uniform vec4 to_field;
uniform vec2 to_colour;
out vec4 pixel;

void main() {
  float value = texture(field, to_field.xy * place + to_field.zw).r;
  float share = clamp(to_colour.x * value + to_colour.y, 0.0, 1.0);
  pixel = vec4(texture(colours, vec2((0.5 + 255.0 * share) / 256.0, 0.5)).rgb, 1.0);
}
