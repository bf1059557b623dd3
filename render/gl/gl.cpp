#include "render/gl/gl.hpp"

#include <array>

#include <fmt/format.h>
#include <glad/gl.h>

#include "assets/embedded.hpp"
#include "sim/core/registry.hpp"

namespace laplace::render::gl {
namespace {

using Log = std::array<char, 2048>;

void require_context(GLenum error) {
  // Mesa may notice a reset only when it is asked.
  if (error == GL_CONTEXT_LOST ||
      (GLAD_GL_KHR_robustness != 0 && glGetGraphicsResetStatus() != GL_NO_ERROR))
    throw ContextLost("the graphics driver has reset the GPU, and OpenGL can draw no more");
}

// In a lost context everything fails, and that is then the cause to name.
[[noreturn]] void fail(const std::string& message) {
  require_context(glGetError());
  throw RunError(message);
}

Object compile(Kind kind, std::string_view file) {
  const std::string_view source = find_row(embedded_shaders(), "shader", file).content;
  Object shader(kind);
  const char* text = source.data();
  const auto length = static_cast<GLint>(source.size());
  glShaderSource(shader.name(), 1, &text, &length);
  glCompileShader(shader.name());
  GLint compiled = 0;
  glGetShaderiv(shader.name(), GL_COMPILE_STATUS, &compiled);
  if (compiled != 0) return shader;
  Log log{};
  glGetShaderInfoLog(shader.name(), log.size(), nullptr, log.data());
  fail(fmt::format("cannot compile {}: {}", file, log.data()));
}

}  // namespace

void load_functions(Function (*find)(const char* name)) {
  if (gladLoadGL(find) < GLAD_MAKE_VERSION(3, 3)) throw RunError("OpenGL 3.3 is not available");
}

void check(std::string_view doing) {
  const GLenum error = glGetError();
  require_context(error);
  if (error == GL_NO_ERROR) return;
  throw RunError(fmt::format(
      "OpenGL failed while {}: {}", doing,
      error == GL_OUT_OF_MEMORY ? "out of memory" : fmt::format("error {:#06x}", error)));
}

void finish() {
  glFinish();
  check("drawing");
}

Object::Object(Kind kind) : kind_(kind) {
  switch (kind) {
    case Kind::buffer:
      glGenBuffers(1, &name_);
      break;
    case Kind::texture:
      glGenTextures(1, &name_);
      break;
    case Kind::framebuffer:
      glGenFramebuffers(1, &name_);
      break;
    case Kind::renderbuffer:
      glGenRenderbuffers(1, &name_);
      break;
    case Kind::vertex_array:
      glGenVertexArrays(1, &name_);
      break;
    case Kind::program:
      name_ = glCreateProgram();
      break;
    case Kind::vertex_shader:
      name_ = glCreateShader(GL_VERTEX_SHADER);
      break;
    case Kind::fragment_shader:
      name_ = glCreateShader(GL_FRAGMENT_SHADER);
      break;
  }
  if (name_ == 0) fail("OpenGL cannot create an object");
}

Object::~Object() {
  if (name_ == 0) return;
  switch (kind_) {
    case Kind::buffer:
      glDeleteBuffers(1, &name_);
      break;
    case Kind::texture:
      glDeleteTextures(1, &name_);
      break;
    case Kind::framebuffer:
      glDeleteFramebuffers(1, &name_);
      break;
    case Kind::renderbuffer:
      glDeleteRenderbuffers(1, &name_);
      break;
    case Kind::vertex_array:
      glDeleteVertexArrays(1, &name_);
      break;
    case Kind::program:
      glDeleteProgram(name_);
      break;
    case Kind::vertex_shader:
    case Kind::fragment_shader:
      glDeleteShader(name_);
      break;
  }
}

Program::Program(std::string_view vertex_file, std::string_view fragment_file) {
  const Object vertex = compile(Kind::vertex_shader, vertex_file);
  const Object fragment = compile(Kind::fragment_shader, fragment_file);
  glAttachShader(program_.name(), vertex.name());
  glAttachShader(program_.name(), fragment.name());
  glLinkProgram(program_.name());
  GLint linked = 0;
  glGetProgramiv(program_.name(), GL_LINK_STATUS, &linked);
  if (linked != 0) return;
  Log log{};
  glGetProgramInfoLog(program_.name(), log.size(), nullptr, log.data());
  fail(fmt::format("cannot link {} with {}: {}", vertex_file, fragment_file, log.data()));
}

void Program::use() const {
  glUseProgram(program_.name());
}

int Program::uniform(const char* name) const {
  const GLint location = glGetUniformLocation(program_.name(), name);
  if (location < 0) fail(fmt::format("a shader has no uniform '{}'", name));
  return location;
}

void Program::bind(const char* sampler, int unit, const Object& texture) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glUniform1i(uniform(sampler), unit);
}

Object make_texture() {
  Object texture(Kind::texture);
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

void FloatTexture::load(Name buffer, Size size) {
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
  glBindTexture(GL_TEXTURE_2D, texture_.name());
  if (std::exchange(size_, size) == size) {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, GL_RED, GL_FLOAT, nullptr);
  } else {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, size.width, size.height, 0, GL_RED, GL_FLOAT, nullptr);
  }
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

Target::Target(Size size, Pixels pixels) : size_(size) {
  glTexImage2D(GL_TEXTURE_2D, 0, pixels == Pixels::floats ? GL_RGBA16F : GL_RGBA8, size.width,
               size.height, 0, GL_RGBA, GL_FLOAT, nullptr);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.name(), 0);
  if (pixels == Pixels::picture) {
    glBindRenderbuffer(GL_RENDERBUFFER, depth_.name());
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, size.width, size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth_.name());
  }
  check("making a render target");
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    fail(fmt::format("OpenGL cannot draw to {}x{} pixels", size.width, size.height));
  }
}

void Area::select() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(left, bottom, size.width, size.height);
}

void Area::clear(glm::vec3 colour) const {
  if (is_empty()) return;
  select();
  glEnable(GL_SCISSOR_TEST);
  glScissor(left, bottom, size.width, size.height);
  glClearColor(colour.r, colour.g, colour.b, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glDisable(GL_SCISSOR_TEST);
}

void fill_viewport(const Object& vertex_array) {
  glBindVertexArray(vertex_array.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace laplace::render::gl
