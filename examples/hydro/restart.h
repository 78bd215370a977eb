/* Checkpoints of a run. Both functions exit with a message when they fail. */
#ifndef HYDRO_RESTART_H
#define HYDRO_RESTART_H

#include "hydro/hydro.h"

void hydro_save(hydro *h, const char *path);

/* Takes up the saved run, if the file exists. Its deck may differ only in when it stops. */
void hydro_resume(hydro *h, const char *path);

#endif
