/* Finding the inputs of a recording: one file, a pipe, or the files of a directory. */
#ifndef PERFDATA_OPENING_H
#define PERFDATA_OPENING_H

#include "perfdata/order.h"

/* Gives the order its sources, and its catalog the description. Free both either way. */
int open_sources(struct order *order, const char *path, struct sonde_error *error);

#endif
