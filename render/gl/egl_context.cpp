#include "render/gl/egl_context.hpp"

#include <array>
#include <vector>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "render/gl/gl.hpp"
#include "sim/core/error.hpp"

namespace laplace::render {
namespace {

// Drivers list their GPUs before Mesa lists its software renderer.
std::vector<EGLDisplay> candidate_displays() {
  std::vector<EGLDisplay> displays;
  const auto query_devices =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::array<EGLDeviceEXT, 32> devices{};
  EGLint count = 0;
  if (query_devices != nullptr &&
      query_devices(devices.size(), devices.data(), &count) == EGL_TRUE) {
    for (EGLint k = 0; k < count; ++k) {
      displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices.at(k), nullptr));
    }
  }
  displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
  return displays;
}

EGLContext create_context(EGLDisplay display, bool reports_resets) {
  if (eglBindAPI(EGL_OPENGL_API) != EGL_TRUE) return EGL_NO_CONTEXT;
  std::vector<EGLint> attributes{
      EGL_CONTEXT_MAJOR_VERSION,       3,
      EGL_CONTEXT_MINOR_VERSION,       3,
      EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT};
  if (reports_resets) {
    attributes.push_back(EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY);
    attributes.push_back(EGL_LOSE_CONTEXT_ON_RESET);
  }
  attributes.push_back(EGL_NONE);
  return eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
}

}  // namespace

bool EglContext::try_display(void* display) {
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) != EGL_TRUE)
    return false;
  EGLContext context = create_context(display, true);
  // Not every driver can report a reset.
  if (context == EGL_NO_CONTEXT) context = create_context(display, false);
  if (context == EGL_NO_CONTEXT ||
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) != EGL_TRUE) {
    eglTerminate(display);
    return false;
  }
  display_ = display;
  context_ = context;
  return true;
}

EglContext::EglContext() {
  for (EGLDisplay display : candidate_displays()) {
    if (!try_display(display)) continue;
    gl::load_functions(eglGetProcAddress);
    return;
  }
  throw RunError("EGL offers no OpenGL 3.3 here: install libegl-mesa0 and libgl1-mesa-dri");
}

EglContext::~EglContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
  eglTerminate(display_);
}

}  // namespace laplace::render
