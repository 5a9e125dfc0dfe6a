/* How far a profile can be trusted, in words, with a remedy for each problem. */
#ifndef PROFILE_TRUST_H
#define PROFILE_TRUST_H

#include "profile/profile.h"

struct trust_line {
	const char *topic; /* such as "Stacks"; "" continues the line before */
	const char *text;
	const char *remedy; /* NULL where there is no problem */
};

struct trust {
	ARRAY(struct trust_line) lines;
	struct arena texts;
	bool failed;
};

/* Returns 0, or -ENOMEM for profile_fail() to explain. Free the result in every case. */
int trust_assess(struct trust *trust, const struct sonde_profile *profile);
void trust_free(struct trust *trust);

/* For views that have no place for a summary: sends a notice if samples are missing. */
void trust_warn(const struct notifier *notifier, uint64_t lost_samples, uint64_t throttled_ns);
void trust_warn_of_trace(const struct notifier *notifier, const struct profile_trace *trace);

#endif
