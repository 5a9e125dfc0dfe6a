/* The forms in which a comparison is written. Each returns 0 or -ENOMEM. */
#ifndef EXPORT_DIFF_H
#define EXPORT_DIFF_H

#include "export/output.h"
#include "profile/comparison.h"

int diff_write_text(struct output *out, const struct comparison *comparison);
int diff_write_json(struct output *out, const struct comparison *comparison);
int diff_write_html(struct output *out, const struct comparison *comparison);

struct path_names {
	ARRAY(const char *) list;
};

/* Replaces the names by those along a path, from the root. */
int diff_name_path(struct path_names *names, const struct comparison *comparison, uint32_t path);

#endif
