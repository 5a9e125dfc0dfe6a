/* Views of recordings, written to a descriptor that stays the caller's.
 *
 * Each function returns 0, -EINVAL for a malformed option, the errno of a failed write, or an error
 * of sonde_profile_load().
 */
#ifndef SONDE_EXPORT_H
#define SONDE_EXPORT_H

#include <sonde/profile.h>

SONDE_BEGIN_DECLS

/* The strings have the syntax of the options of `sonde report`. */
struct sonde_report_options {
	size_t size;
	const char *sort;	     /* the default is "comm,dso,symbol" */
	const char *call_graph;	     /* the default is "graph,0.5" */
	const char *field_separator; /* replaces the padding between columns */
	const char *fields; /* the columns; the default is the shares and the keys of `sort` */
	double percent_limit;
	bool no_children;
	bool show_samples;
	bool show_period;
	bool relative; /* shares are of what the filters kept, not of everything */
	bool quiet;    /* leaves out the trust summary and the headings */
	bool stats;    /* counts records instead */
	bool header;   /* starts with the machine, the command line and the events */
	bool header_only;
};

/* Writes the trust summary, and for each event a table with call graphs. */
SONDE_API int sonde_report(const struct sonde_input *input,
			   const struct sonde_report_options *options, int fd,
			   struct sonde_error *error);

struct sonde_script_options {
	size_t size;
	const char *const *fields; /* each as for `sonde script -F`, applied in order */
	size_t field_count;
	bool hide_call_graph;
	bool nanoseconds;
	bool relative_time; /* times are since the first sample */
	bool delta_time;    /* times are since the sample before */
	bool header;	    /* starts with the machine, the command line and the events */
	bool header_only;
	bool show_task_events;
	bool show_mmap_events;
	bool show_switch_events;
	bool show_lost_events;
};

/* Writes every sample, in the layout of perf script. */
SONDE_API int sonde_script(const struct sonde_input *input,
			   const struct sonde_script_options *options, int fd,
			   struct sonde_error *error);

struct sonde_export_options {
	size_t size;
	const char *format; /* the default is "folded" */
	const char *event; /* for a format with one weight; the default is the first with samples */
};

/* Writes the profile in another tool's format, or as "html": one page that works offline. */
SONDE_API int sonde_export(const struct sonde_input *input,
			   const struct sonde_export_options *options, int fd,
			   struct sonde_error *error);

enum sonde_diff_format {
	SONDE_DIFF_TEXT,
	SONDE_DIFF_JSON,
	SONDE_DIFF_HTML,
};

struct sonde_diff_options {
	size_t size;
	const char *event;    /* the default is the first with samples */
	double percent_limit; /* changes under this share of the total are left out; the default is
				 2 */
};

struct sonde_diff;

/* Compares two sets of recordings of a job. Each path of an input is one run, and is not merged.
 * Also returns -ENODATA if a recording has no samples of the event. */
SONDE_API int sonde_diff_new(const struct sonde_input *before, const struct sonde_input *after,
			     const struct sonde_diff_options *options, struct sonde_diff **diff,
			     struct sonde_error *error);
/* Accepts NULL. */
SONDE_API void sonde_diff_free(struct sonde_diff *diff);

/* Returns how many significant changes are, with 95% confidence, growth of over so many percent. */
SONDE_API size_t sonde_diff_count_growth(const struct sonde_diff *diff, double percent);

/* Writes the findings, in the forms that docs/diff.md describes. */
SONDE_API int sonde_diff_write(const struct sonde_diff *diff, enum sonde_diff_format format, int fd,
			       struct sonde_error *error);

SONDE_END_DECLS

#endif
