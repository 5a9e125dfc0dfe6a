/* The formats of sonde_export(). */
#ifndef EXPORT_FORMAT_H
#define EXPORT_FORMAT_H

#include "export/output.h"
#include "profile/profile.h"

struct export_job {
	const struct sonde_profile *profile;
	const struct sonde_input *input;
	struct notifier notifier;
	uint32_t event; /* for a format with one weight */
	struct output *out;
	struct sonde_error *error;
};

/* Each returns 0 or a negative errno, with the job's error filled in. */
int export_bolt(const struct export_job *job);
int export_chrome(const struct export_job *job);
int export_firefox(const struct export_job *job);
int export_folded(const struct export_job *job);
int export_html(const struct export_job *job);
int export_lcov(const struct export_job *job);
int export_llvm_sample(const struct export_job *job);
int export_pprof(const struct export_job *job);
int export_svg(const struct export_job *job);

#endif
