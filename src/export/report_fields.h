/* The columns that `report --fields` asks for. */
#ifndef EXPORT_REPORT_FIELDS_H
#define EXPORT_REPORT_FIELDS_H

#include <sonde/export.h>

#include "profile/sort_keys.h"

enum measure {
	MEASURE_TOTAL,
	MEASURE_SELF,
	MEASURE_SAMPLES,
	MEASURE_PERIOD,
	MEASURE_KEY,
};

#define REPORT_FIELDS_MAX (MEASURE_KEY + SORT_KEYS_MAX)

struct report_field {
	enum measure measure;
	size_t key; /* for MEASURE_KEY, the index in the order */
};

struct report_fields {
	struct report_field items[REPORT_FIELDS_MAX];
	size_t count;
};

/* Chooses the columns and the keys that group rows. Returns 0 or -EINVAL. */
int report_fields_choose(struct report_fields *fields, struct sort_order *order,
			 const struct sonde_report_options *options, struct sonde_error *error);

#endif
