#include "profile/branch_stacks.h"

enum {
	BRANCH_MISPREDICTED = 1 << 0,
	UNNAMED_RANGE_MAX_BYTES = 1 << 16,
};

#define PARTIAL_BRANCH_TYPES                                                                   \
	(PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_ANY_RETURN |                         \
	 PERF_SAMPLE_BRANCH_IND_CALL | PERF_SAMPLE_BRANCH_COND | PERF_SAMPLE_BRANCH_IND_JUMP | \
	 PERF_SAMPLE_BRANCH_CALL)

struct branch_end {
	uint64_t offset;
	uint32_t module;
	uint32_t function; /* zero without a symbol */
};

static bool lists_every_branch(const struct attr *attr)
{
	uint64_t type = attr->branch_sample_type;

	return !(type & PERF_SAMPLE_BRANCH_CALL_STACK) &&
	       ((type & PERF_SAMPLE_BRANCH_ANY) || !(type & PARTIAL_BRANCH_TYPES));
}

static int locate(const struct samples *stream, const struct observation *seen, uint64_t address,
		  struct branch_end *end)
{
	struct space *space = seen->task->space;
	const struct mapping *mapping = space ? space_find(space, address) : NULL;
	enum privilege privilege = mapping ? PRIVILEGE_USER : PRIVILEGE_KERNEL;
	const struct function *function;
	struct site_range site;
	uint32_t outermost;

	if (!mapping) {
		space = machine_kernel_space(stream->machine);
		mapping = space_find(space, address);
	}
	*end = (struct branch_end){ .module = MODULE_UNKNOWN };
	if (!mapping)
		return 0;
	end->offset = mapping_offset(mapping, address);
	site = sites_find(stream->sites, space, address, privilege, seen->sample->time_ns);
	if (!site.count)
		return -ENOMEM;
	outermost = site_outermost(stream->sites, site.first);
	function = site_function(stream->sites, outermost);
	end->module = function->module;
	end->function = function->name ? stream->sites->list.items[outermost].function : 0;
	return 0;
}

/* Returns the range's index plus one, or zero when out of memory. */
static uint32_t find_range(struct branch_stacks *stacks, struct profile_trace *trace,
			   const struct branch_end *start, uint32_t size_bytes)
{
	uint64_t subkey = (uint64_t)start->module << 32 | size_bytes;
	uint64_t number = table_get(&stacks->range_index, start->offset, subkey);
	struct profile_range range = { .offset = start->offset,
				       .module = start->module,
				       .size_bytes = size_bytes,
				       .last_bytes = 1 };

	if (number)
		return (uint32_t)number;
	if (!array_push(&trace->ranges, range) ||
	    !table_put(&stacks->range_index, start->offset, subkey, trace->ranges.count))
		return 0;
	return (uint32_t)trace->ranges.count;
}

/* An interrupt, or a branch that the hardware left out, gives a pair that is no range. */
static int count_range(struct branch_stacks *stacks, struct profile_trace *trace,
		       const struct branch_end *first, const struct branch_end *last)
{
	uint64_t distance = last->offset - first->offset;
	uint32_t number;

	if (first->module == MODULE_UNKNOWN || first->module != last->module ||
	    first->function != last->function ||
	    distance >= (first->function ? UINT32_MAX : UNNAMED_RANGE_MAX_BYTES))
		return 0;
	number = find_range(stacks, trace, first, (uint32_t)distance + 1);
	if (!number)
		return -ENOMEM;
	trace->ranges.items[number - 1].count++;
	trace->ranges.items[number - 1].taken_count++;
	return 0;
}

static int count_branch(struct branch_stacks *stacks, struct profile_trace *trace,
			const struct branch_end *from, const struct branch_end *to, uint64_t flags)
{
	uint32_t source = find_range(stacks, trace, from, 1);
	uint32_t target = find_range(stacks, trace, to, 1);
	struct profile_branch *branch =
		source && target
			? profile_count_branch(trace, &stacks->branch_index, source - 1, target - 1)
			: NULL;

	if (!branch)
		return -ENOMEM;
	branch->mispredicted += flags & BRANCH_MISPREDICTED;
	return 0;
}

int branch_stacks_add(struct branch_stacks *stacks, struct sonde_profile *profile,
		      const struct samples *stream, const struct observation *seen)
{
	const struct sonde_sample *sample = seen->sample;
	struct branch_end from, to, next_from = { .module = MODULE_UNKNOWN };

	if (seen->from_trace || !lists_every_branch(seen->attr) ||
	    !filter_admits_thread(&stream->filter, sample->pid, sample->tid, seen->task->comm))
		return 0;
	/* The latest branch comes first. */
	for (uint32_t i = 0; i < sample->branch_count; i++) {
		const struct sonde_branch *branch = &sample->branches[i];

		profile->trace.has_branch_stacks = true;
		if (locate(stream, seen, branch->from, &from) ||
		    locate(stream, seen, branch->to, &to) ||
		    count_branch(stacks, &profile->trace, &from, &to, branch->flags) ||
		    count_range(stacks, &profile->trace, &to, &next_from))
			return -ENOMEM;
		next_from = from;
	}
	return 0;
}

void branch_stacks_free(struct branch_stacks *stacks)
{
	table_free(&stacks->range_index);
	table_free(&stacks->branch_index);
}
