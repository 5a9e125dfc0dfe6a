/* Disassembly with source lines and the samples of each instruction. See docs/terminal.md. */
#ifndef SONDE_ANNOTATE_H
#define SONDE_ANNOTATE_H

#include <sonde/profile.h>

SONDE_BEGIN_DECLS

struct sonde_annotate_options {
	size_t size;
	const char *symbol;   /* demangled or not; by default every sampled function */
	const char *syntax;   /* for x86: "att", the default, or "intel" */
	double percent_limit; /* leaves out functions with a smaller share */
	bool no_source;
	bool print_lines;  /* ranks the source lines, and names that of each sampled instruction */
	bool show_samples; /* with either of these two, only the chosen columns are shown */
	bool show_period;
};

/* Writes the functions of each event, hottest first, to a descriptor that stays the caller's.
 * A binary whose code is not to be had gives a notice. Returns 0, -EINVAL for a malformed option,
 * -ENOENT if there is no function to show or Capstone is not installed, the errno of a failed
 * write, or an error of sonde_profile_load(). */
SONDE_API int sonde_annotate(const struct sonde_input *input,
			     const struct sonde_annotate_options *options, int fd,
			     struct sonde_error *error);

SONDE_END_DECLS

#endif
