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

/* Writes the profile in another tool's format. */
SONDE_API int sonde_export(const struct sonde_input *input,
			   const struct sonde_export_options *options, int fd,
			   struct sonde_error *error);

SONDE_END_DECLS

#endif
