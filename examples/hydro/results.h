/* Files of results. Zones appear row by row, however the mesh is cut. Both functions close the
 * output, and do nothing if it has no path. */
#ifndef HYDRO_RESULTS_H
#define HYDRO_RESULTS_H

#include "common/output.h"
#include "hydro/hydro.h"

/* PENNANT's table of density (zr), specific energy (ze) and pressure (zp). */
void hydro_write_table(hydro *h, output *out);

/* The same values on the mesh as it now is, with the points' velocities, as a legacy VTK file. */
void hydro_write_vtk(hydro *h, output *out);

#endif
