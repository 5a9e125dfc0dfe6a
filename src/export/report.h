/* The parts of the text report, for a profile that is loaded already. */
#ifndef EXPORT_REPORT_H
#define EXPORT_REPORT_H

#include <sonde/export.h>

#include "export/output.h"
#include "profile/trust.h"

void report_print_trust(struct output *out, const struct trust *trust);
/* Prints up to so many rows for each event. Returns 0, -EINVAL or -ENOMEM. */
int report_print_tables(struct output *out, const struct sonde_profile *profile,
			const struct sonde_report_options *options, size_t rows,
			struct sonde_error *error);

#endif
