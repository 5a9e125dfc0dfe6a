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

#endif
