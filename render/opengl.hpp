// OpenGL's functions. libOpenGL exports them all and finds the driver itself, so no loader is
// needed.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
