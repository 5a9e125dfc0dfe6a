/* Choosing samples by thread, place and time. */
#ifndef PROFILE_FILTER_H
#define PROFILE_FILTER_H

#include <sonde/profile.h>

#include "base/array.h"

struct interval {
	uint64_t first, last;
};

/* An empty list lets everything through. */
struct intervals {
	ARRAY(struct interval) list;
};

struct filter {
	const char *comms, *dsos, *symbols; /* borrowed from the input */
	struct intervals pids, tids, cpus, times;
	bool times_are_shares; /* in millionths of the recording, until filter_fix_times() */
};

/* Returns 0, -EINVAL or -ENOMEM. Free the filter in every case. */
int filter_parse(struct filter *filter, const struct sonde_input *input, struct sonde_error *error);
void filter_fix_times(struct filter *filter, uint64_t first_ns, uint64_t last_ns);
void filter_free(struct filter *filter);

/* Whether a list with commas has the name, which may itself hold commas. */
bool name_is_listed(const char *list, const char *name);

bool filter_admits_thread(const struct filter *filter, uint32_t pid, uint32_t tid,
			  const char *comm);

static inline bool intervals_admit(const struct intervals *intervals, uint64_t value)
{
	for (size_t i = 0; i < intervals->list.count; i++) {
		if (value >= intervals->list.items[i].first &&
		    value <= intervals->list.items[i].last)
			return true;
	}
	return !intervals->list.count;
}

#endif
