#version 330 core

flat in float opacity;
uniform bool is_on_paper;
out vec4 colour;

void main() {
  colour = vec4(is_on_paper ? vec3(0.0, 0.42, 0.3) : vec3(0.3, 0.9, 0.65), opacity);
}
