/* The report's count of records by type. */
#ifndef EXPORT_REPORT_STATS_H
#define EXPORT_REPORT_STATS_H

#include <sonde/profile.h>

#include "export/output.h"

int report_stats(const struct sonde_input *input, struct output *out, struct sonde_error *error);

#endif
