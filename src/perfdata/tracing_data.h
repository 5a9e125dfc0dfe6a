/* The block of tracepoint formats that a recording carries, in the layout of trace-cmd and perf. */
#ifndef PERFDATA_TRACING_DATA_H
#define PERFDATA_TRACING_DATA_H

#include "perfdata/meta.h"

struct tracing_format {
	const char *system; /* such as "sched" */
	struct blob text;   /* events/SYSTEM/NAME/format */
};

/* The contents of files of tracefs. Any may be empty. */
struct tracing_files {
	struct blob header_page;	      /* events/header_page */
	struct blob header_event;	      /* events/header_event */
	struct blob printk_formats;	      /* printk_formats, which names constant strings */
	const struct tracing_format *formats; /* in any order, and repeats do no harm */
	size_t format_count;
};

/* Adds the block, for meta.tracing_data, to a buffer. */
void tracing_data_build(const struct tracing_files *files, struct buffer *out);

/* What a block says about the machine that wrote it. */
struct tracing_summary {
	bool big_endian;
	uint8_t long_bytes;
	uint32_t page_bytes;
	struct blob printk_formats;
};

typedef void tracing_format_fn(void *context, const struct tracing_format *format);

/* Calls `visit` for each format, after filling in all of the summary but its printk_formats.
 * Returns false if the block is damaged; the formats before the damage have then been visited. */
bool tracing_data_walk(struct blob data, tracing_format_fn *visit, void *context,
		       struct tracing_summary *summary);

/* Finds the ID and the name at the start of a format. Returns false if they are not there. */
bool tracing_format_identify(const struct tracing_format *format, uint64_t *id, struct blob *name);

#endif
