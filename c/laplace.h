/* Laplace's C interface: the forces on bodies, and simulations of gravity and heat.
 *
 * Arrays hold doubles in C order: x, y and z of the first body, then of the second. In a grid, x
 * varies fastest.
 *
 * `settings` may be NULL. Otherwise it has a KEY=VALUE on each line, as `laplace run --set` takes
 * them. A key's table may be left out: "softening=0.05\ndevice=cpu".
 *
 * Any thread may call, but only one at a time with the same simulation. Nothing is printed.
 */
#ifndef LAPLACE_H
#define LAPLACE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a function that returns an int returns. They are the exit statuses of the command. */
enum {
  LAPLACE_OK = 0,
  LAPLACE_BAD_INPUT = 2, /* nothing has been changed */
  LAPLACE_FAILED = 3
};

const char* laplace_version(void);

/* Why this thread's last call failed, or "" if it did not. It lasts until the thread's next call.
 */
const char* laplace_error(void);

/* The warnings of this thread's last call, one a line. They last as long. */
const char* laplace_warnings(void);

/* For n bodies. Either result may be NULL: `accelerations` gets 3n numbers, and `potentials` n. */
int laplace_forces(int64_t n, const double* masses, const double* positions, const char* settings,
                   double* accelerations, double* potentials);

/* The accelerations and their rates of change, 3n numbers each. Either may be
 * NULL. */
int laplace_jerks(int64_t n, const double* masses, const double* positions,
                  const double* velocities, const char* settings, double* accelerations,
                  double* jerks);

typedef struct laplace_simulation laplace_simulation;

/* Each of these sets *simulation, to NULL if it fails. */

/* `source` is a built-in scene, or the path of a scene, bodies, a snapshot or a run. */
int laplace_open(const char* source, const char* settings, laplace_simulation** simulation);

/* `velocities` may be NULL, for bodies at rest. */
int laplace_open_bodies(int64_t n, const double* masses, const double* positions,
                        const double* velocities, const char* settings,
                        laplace_simulation** simulation);

/* A 2D grid has nz = 0, and a 1D one ny = 0 too. */
int laplace_open_grid(int64_t nx, int64_t ny, int64_t nz, const double* temperature,
                      const char* settings, laplace_simulation** simulation);

/* It may be NULL. */
void laplace_close(laplace_simulation* simulation);

int laplace_step(laplace_simulation* simulation, int64_t steps);

/* To that time. The last step is shortened to end there. */
int laplace_run(laplace_simulation* simulation, double until);

/* `name` is "masses", "positions", "velocities", "radii", "potentials" or "elements" (six a body)
 * for gravity. For heat it is "temperature", "liquid", "peak", "flux" (one axis after another), a
 * coupled field's name, or "x", "y" or "z" for the centres of the cells. */
int laplace_count(laplace_simulation* simulation, const char* name, int64_t* count);

/* `count` is how many numbers `values` has room for, and must be what laplace_count gives. */
int laplace_read(laplace_simulation* simulation, const char* name, int64_t count, double* values);

/* Replaces the masses, positions, velocities, radii, temperature or a coupled field. */
int laplace_write(laplace_simulation* simulation, const char* name, int64_t count,
                  const double* values);

/* A number of `laplace run --json`, such as "time", "steps", "energy", "mean" or "probes.NAME". */
int laplace_measure(laplace_simulation* simulation, const char* name, double* value);

/* Writes a snapshot, from which laplace_open goes on exactly. Unless `overwrite` is set, a file
 * that is there already is bad input. */
int laplace_save(laplace_simulation* simulation, const char* path, int overwrite);

#ifdef __cplusplus
}
#endif

#endif
