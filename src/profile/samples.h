/* One recording as a stream of samples that are unwound, placed in their task, and filtered. */
#ifndef PROFILE_SAMPLES_H
#define PROFILE_SAMPLES_H

#include <pthread.h>

#include "perfdata/reader.h"
#include "profile/auxtrace.h"
#include "profile/filter.h"
#include "profile/sites.h"
#include "unwind/unwind.h"

/* A sample, or another record of the kernel. It is borrowed until the next call. */
struct observation {
	const struct reader_item *item;
	bool is_sample;
	int event;
	const struct attr *attr;
	/* With the unwound call chain. */
	const struct sonde_sample *sample;
	struct task *task;
	enum privilege privilege;
	struct site_range place; /* of the sampled instruction */
	bool unwound;		 /* from a copy of the stack, just now */
	bool excluded;		 /* by a filter on the thread or the place; it counts in totals */

	bool from_trace;
	uint32_t branch_flags; /* enum branch_flag */
	/* The cause, if this is a gap in trace. The sample then says whose and where. */
	const char *gap;
	uint32_t gap_code;
};

struct samples {
	struct reader *reader;
	struct machine *machine;
	struct sites *sites;
	bool with_sideband;  /* hand out other records too */
	bool without_stacks; /* skip the unwinding */
	bool with_gaps;	     /* hand out gaps in trace too */

	const struct sonde_input *input;
	const char *path;
	struct notifier notifier;
	struct filter filter;
	struct unwinder *unwinder;
	struct observation current;
	struct sonde_sample edited;
	ARRAY(uint64_t) chain;
	pthread_mutex_t *live_lock; /* see samples_open_live() */
	uint32_t record_count;
	size_t build_ids_known;

	struct itrace itrace;
	const struct auxtrace_decoder *auxtrace; /* NULL if there is no trace to decode */
	void *auxtrace_state;
	ARRAY(struct meta_event) made_events;
	bool records_ended;
};

static inline bool attr_has_stacks(const struct attr *attr)
{
	return attr->sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER);
}

/* Copies the caller's input, and fills in the default path. */
int input_copy(struct sonde_input *ours, const struct sonde_input *theirs,
	       struct sonde_error *error);

/* The input and the sites must outlive the stream. Close it in every case. */
int samples_open(struct samples *stream, const struct sonde_input *input, const char *path,
		 struct sites *sites, struct sonde_error *error);
/* The same for a pipe from a recorder that is running here, and sorts its records itself. The
 * caller holds the lock, if there is one, and the stream releases it while it waits for input. */
int samples_open_live(struct samples *stream, const struct sonde_input *input, const char *path,
		      struct sites *sites, pthread_mutex_t *lock, struct sonde_error *error);
/* Frees the machine too, unless the caller has taken it and left NULL. */
void samples_close(struct samples *stream);

/* Returns 1, 0 at the end, or a negative errno. */
int samples_next(struct samples *stream, const struct observation **observation,
		 struct sonde_error *error);

/* The recording's events, and after them those of samples that are made from trace. */
size_t samples_event_count(const struct samples *stream);
const struct meta_event *samples_event(const struct samples *stream, size_t index);
/* Returns the new event's index, or -ENOMEM. */
int samples_add_event(struct samples *stream, const char *name, const struct attr *attr);
/* Whether the filters on the place let a sampled instruction through. */
bool samples_admit_site(const struct samples *stream, uint32_t site);

/* Returns the space in which a task's addresses of some privilege lie, or NULL if none is known. */
static inline struct space *samples_space(const struct samples *stream, const struct task *task,
					  enum privilege privilege)
{
	if (privilege == PRIVILEGE_KERNEL)
		return machine_kernel_space(stream->machine);
	return privilege == PRIVILEGE_USER ? task->space : NULL;
}

#endif
