/* The self-contained HTML page that reports and comparisons share. web/data.js reads its data.
 *
 * A writer calls page_begin(), adds members to the open JSON object, each starting with a comma,
 * and calls page_end().
 */
#ifndef EXPORT_PAGE_H
#define EXPORT_PAGE_H

#include "export/output.h"
#include "profile/paths.h"

/* The weight of one call path in one track, during one slice of time. */
struct page_cell {
	uint32_t track;
	uint32_t slice;
	uint32_t path;
	uint64_t weight;
};

struct page {
	struct labels labels;
	struct paths paths;
	ARRAY(struct page_cell) cells;
};

/* What keeps a page under 10 MB and quick to open. */
enum {
	PAGE_PATHS_MAX = 1000000,
	PAGE_CELLS_MAX = 500000,
};

void page_begin(struct output *out, const struct labels *labels, const char *title);
/* Sorts the cells. Returns 0 or -ENOMEM. */
int page_end(struct output *out, struct page *page);
void page_free(struct page *page);

/* Adds the member "sources": the hot lines of the functions with the most weight of their own.
 * Returns 0 or -ENOMEM. */
int page_write_sources(struct output *out, const struct sonde_profile *profile, uint32_t event,
		       const struct labels *labels);

/* The files of web/, put together by the build: what comes before the data, and after it. */
extern const char page_head[], page_tail[];

#endif
