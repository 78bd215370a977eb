#include "trial.h"

const call checkpoint_calls[] = {{0}};
