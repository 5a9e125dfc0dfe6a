/* Reading what surrounds the records of a file: its header, attributes and feature table. */
#ifndef PERFDATA_HEADER_H
#define PERFDATA_HEADER_H

#include "perfdata/catalog.h"
#include "perfdata/input.h"

struct header {
	struct section data; /* its size is UINT64_MAX where the records go on to the end */
	bool cut;	     /* the file was never finished, or has lost its end */
	bool has_members;    /* more records are in the files data.0, data.1 and so on */
};

/* Describes an input in the catalog. `start` holds the bytes that input_open() read. */
int header_read(const struct input *input, struct blob start, const struct notifier *notifier,
		struct catalog *catalog, struct header *header, struct sonde_error *error);

#endif
