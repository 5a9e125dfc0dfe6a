/* The model that every view reads: distinct stacks of sites, each with its thread and weight. */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include "profile/backtrace.h"
#include "profile/calls.h"
#include "profile/wall_clock.h"

/* What a view needs. Leaving a part out saves its time and memory. */
enum profile_detail {
	PROFILE_STACKS = 1 << 0, /* otherwise only the sampled instruction is kept */
	PROFILE_LINES = 1 << 1,
	PROFILE_CPUS = 1 << 2,
	PROFILE_ADDRESSES = 1 << 3, /* otherwise a site may stand for a whole function */
	PROFILE_RANGES = 1 << 9,    /* of trace and branch stacks: see struct profile_trace */
	PROFILE_CALLS = 1 << 10,    /* of trace: likewise */
	PROFILE_GAPS = 1 << 11,	    /* the same, with only the gaps */
	PROFILE_TIMELINE = 1 << 8,  /* takes memory for every sample */
	/* The view only uses profile_each_stack(), so stacks may be in a file. Not with a timeline.
	 */
	PROFILE_SEQUENTIAL = 1 << 12,
};

/* Events of one name in several recordings are one. */
struct profile_event {
	const char *name;
	struct attr attr;
	uint64_t samples, weight;	    /* with those that a filter excluded */
	uint64_t kept_samples, kept_weight; /* those that the stacks hold */
	uint64_t lost_samples, throttled_ns;
	uint64_t state_weights[STATE_COUNT]; /* of the kept samples */
	uint64_t verdicts[VERDICT_COUNT];    /* samples for each */
	bool exact; /* counted from trace: each instruction is a sample of weight one */
};

/* Who was sampled, and by what. */
struct profile_context {
	const char *comm;
	uint32_t pid, tid;
	uint32_t cpu; /* UINT32_MAX if unknown */
	uint32_t event;
};

struct profile_stack {
	uint64_t samples, weight;
	uint32_t context;
	uint32_t self; /* the innermost site of the sampled instruction */
	uint32_t depth;
	uint32_t sites[]; /* innermost first; then SITE_TRUNCATED if cut, then any thread state */
};

/* The room that a stack takes, with its padding. */
static inline size_t stack_bytes(const struct profile_stack *stack)
{
	return ROUND_UP(sizeof(*stack) + stack->depth * sizeof(*stack->sites), sizeof(uint64_t));
}

/* One sample of the timeline. Times count from the first sample of their recording. */
struct profile_moment {
	uint64_t time_ns;
	uint64_t weight;
	const struct profile_stack *stack;
};

enum mark_kind {
	MARK_LOSS,
	MARK_THROTTLE,
	MARK_TRACE_GAP,
	MARK_KIND_COUNT
};

/* A time at which something is missing. */
struct profile_mark {
	uint64_t time_ns;
	enum mark_kind kind;
};

/* Instructions that were seen to run from first to last. Ranges may overlap. One from a branch
 * stack ends with the first byte of its last instruction, has no `instructions` or `ending`, and
 * may have the count zero if it is only the end of a branch. */
struct profile_range {
	uint64_t offset; /* in the module */
	uint64_t count;
	uint64_t taken_count; /* how often its last instruction branched */
	uint32_t module;
	uint32_t size_bytes, instructions;
	uint8_t last_bytes; /* the size of the last instruction */
	uint8_t ending;	    /* enum trace_ending */
	bool thumb;
};

/* The offset of the last instruction. */
static inline uint64_t range_last(const struct profile_range *range)
{
	return range->offset + range->size_bytes - range->last_bytes;
}

/* A taken branch, from the last instruction of one range to the first of another. */
struct profile_branch {
	uint32_t from, to;
	uint64_t count;
	uint64_t mispredicted; /* only branch stacks tell */
};

struct profile_gaps {
	uint64_t count;
	const char *cause, *remedy;
};

struct profile_trace {
	bool present;
	ARRAY(struct profile_gaps) gaps;
	uint64_t unplaced_instructions;
	/* With PROFILE_RANGES. Filters on the thread, CPU and time apply. Each recording adds its
	 * own. */
	ARRAY(struct profile_range) ranges;
	ARRAY(struct profile_branch) branches;
	bool has_branch_stacks; /* some of those are from samples */
	struct calls calls;	/* with PROFILE_CALLS or PROFILE_GAPS */
};

struct profile_recording {
	const char *path;
	const char *backend;
	struct machine *machine; /* keeps the modules' images alive */
	uint64_t first_time_ns, last_time_ns;
	uint64_t lost_samples, throttled_ns;
	size_t moment_end, mark_end; /* its own follow those of the recording before */
	bool finished;
	bool largest_stack_copy; /* no option could have copied more of each stack */
};

struct sonde_profile {
	unsigned int detail;
	struct sites sites; /* its pool of names holds the profile's strings too */
	ARRAY(struct profile_recording) recordings;
	ARRAY(struct profile_event) events;
	ARRAY(struct profile_context) contexts;
	ARRAY(struct profile_stack *) stacks;
	struct stack_file *stack_file;	      /* those that came before `stacks`, or NULL */
	size_t stack_budget_bytes;	      /* SIZE_MAX if stacks stay in memory */
	uint64_t frame_count;		      /* of all stacks */
	ARRAY(struct profile_moment) moments; /* none for weight that was added in bulk */
	ARRAY(struct profile_mark) marks;
	struct profile_trace trace;

	struct arena stack_memory;
	struct table context_index;
	struct stack_slot *stack_index;
	size_t stack_index_capacity;
	struct sonde_stack public_stack;
	struct sonde_frame public_frame;
};

/* Makes an empty profile. Returns 0 or -ENOMEM. */
int profile_new(unsigned int detail, bool inlines, struct sonde_profile **profile);
/* Reads recordings into a new profile. The input has been through input_copy(). */
int profile_load(const struct sonde_input *input, unsigned int detail,
		 struct sonde_profile **profile, struct sonde_error *error);

/* These two find or add, and return the index, or -ENOMEM. They copy the names. */
int profile_event(struct sonde_profile *profile, const char *name, const struct attr *attr);
int profile_context(struct sonde_profile *profile, struct profile_context context);

/* Adds samples and weight to the stack with the context, self and depth of `stack` and these
 * sites, and to its event's kept totals. Returns that stack, or NULL when out of memory. */
struct profile_stack *profile_add(struct sonde_profile *profile, const struct profile_stack *stack,
				  const uint32_t *sites);

/* Whether the stacks in memory are over the budget. */
static inline bool profile_is_full(const struct sonde_profile *profile)
{
	/* Beside its own memory, a stack has a place in the index and in a report's trees. */
	const size_t overhead_bytes = 100;

	return profile->stack_memory.total_bytes + profile->stacks.count * overhead_bytes >
	       profile->stack_budget_bytes;
}

/* Moves the stacks in memory to the end of `stack_file`. If that cannot be made or written, it
 * gives a notice, and they and all later ones stay in memory. Returns 0 or -ENOMEM. */
int profile_spill(struct sonde_profile *profile, const struct notifier *notifier);

/* The stack is borrowed for the call. Returns 0 to go on. */
typedef int stack_visit_fn(void *context, const struct profile_stack *stack);
/* Visits the stacks in the order in which they were first seen. One that is in a file may come
 * several times, each with a part of its weight. Returns 0, what a visit returned to stop it,
 * -ENOMEM or the errno of a failed read. */
int profile_each_stack(const struct sonde_profile *profile, stack_visit_fn *visit, void *context);
/* Describes why work on a profile failed: its file could not be read, or else memory ran out.
 * Returns the negative errno. */
int profile_fail(const struct sonde_profile *profile, struct sonde_error *error);

/* Counts a branch between two ranges. `index` is the caller's, for the branches of one recording.
 * Returns the branch, or NULL when out of memory. */
struct profile_branch *profile_count_branch(struct profile_trace *trace, struct table *index,
					    uint32_t from, uint32_t to);

/* Returns the index of the event that a view with one weight shows: the named one, or else the
 * first with samples. Returns -EINVAL if there is no such event. */
int profile_choose_event(const struct sonde_profile *profile, const char *name,
			 struct sonde_error *error);

/* Gives a moment at time zero to each stack of an event that has no moments, such as decoded trace.
 * Returns 0 or -ENOMEM. */
int profile_complete_timeline(struct sonde_profile *profile);

static inline const struct profile_context *stack_context(const struct sonde_profile *profile,
							  const struct profile_stack *stack)
{
	return &profile->contexts.items[stack->context];
}

#endif
