/* The part of the export command that `report --html` shares. */
#ifndef CLI_EXPORT_H
#define CLI_EXPORT_H

#include <sonde/export.h>

/* A NULL path means standard output. Returns the exit status. */
int export_to_file(const struct sonde_input *input, const struct sonde_export_options *export,
		   const char *path);

#endif
