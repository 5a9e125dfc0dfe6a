/* What a recording says about itself, as the comment that perf prints for --header. */
#ifndef EXPORT_DESCRIPTION_H
#define EXPORT_DESCRIPTION_H

#include <sonde/profile.h>

#include "export/output.h"

/* Describes each recording of the input. `read_again` says that the caller goes on to read them,
 * which a pipe does not allow. Returns 0, -EINVAL for such a pipe, or an error from opening. */
int description_print_all(struct output *out, const struct sonde_input *input, bool read_again,
			  struct sonde_error *error);

#endif
