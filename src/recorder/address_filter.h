/* Address filters for hardware trace: from perf's syntax, which has symbols, to the kernel's.
 *
 *	filter|start|stop|tracestop START [/ SIZE] [@ FILE]
 *
 * START is a number, a symbol, or * for the whole file. SIZE is a number, or a symbol at whose end
 * the range ends. A symbol may be followed by #N for the Nth of that name, or #g for the global
 *one.
 */
#ifndef RECORDER_ADDRESS_FILTER_H
#define RECORDER_ADDRESS_FILTER_H

#include "base/buffer.h"

/* What a text holds, so that a PMU's rules can be checked with a better answer than EINVAL. */
struct address_filter_counts {
	size_t ranges;
	size_t stopping_ranges; /* those of the ranges that are tracestop */
	size_t points;
	size_t in_files;
};

/* Adds the kernel's form of the filters to `out`, as text. Symbols without a file are those of
 * /proc/kallsyms under `root`. Returns 0, -EINVAL or -ENOMEM. */
int address_filter_translate(const char *text, const char *root, struct buffer *out,
			     struct address_filter_counts *counts, struct sonde_error *error);

#endif
