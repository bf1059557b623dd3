#version 330 core

in vec2 place;
uniform sampler2D field;
uniform sampler2D colours;
// From the frame's own range to that of the colour bar.
uniform float gain;
uniform float offset;
out vec4 pixel;

void main() {
  float share = clamp(gain * texture(field, place).r + offset, 0.0, 1.0);
  pixel = vec4(texture(colours, vec2((0.5 + 255.0 * share) / 256.0, 0.5)).rgb, 1.0);
}
