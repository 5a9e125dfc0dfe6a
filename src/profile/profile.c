#include "profile/profile.h"

#include "profile/stack_file.h"

#define SPILL_REMEDY "set TMPDIR to a folder on a disk with room"

/* The index is a table of its own because there can be millions of stacks: a slot is a third the
 * size of a general one. */
struct stack_slot {
	uint32_t hash;
	uint32_t number; /* one more than the stack's index; zero in a free slot */
};

int profile_new(unsigned int detail, bool inlines, struct sonde_profile **profile)
{
	struct sonde_profile *made = calloc(1, sizeof(*made));
	unsigned int site_detail = (detail & PROFILE_LINES ? SITES_LINES : 0) |
				   (detail & PROFILE_ADDRESSES ? SITES_ADDRESSES : 0);

	if (!made)
		return -ENOMEM;
	made->detail = detail;
	made->stack_budget_bytes = detail & PROFILE_SEQUENTIAL ? stack_budget_bytes() : SIZE_MAX;
	if (inlines && (detail & PROFILE_STACKS))
		site_detail |= SITES_INLINES;
	if (sites_init(&made->sites, site_detail)) {
		sonde_profile_free(made);
		return -ENOMEM;
	}
	*profile = made;
	return 0;
}

static void forget_stacks(struct sonde_profile *profile)
{
	array_free(&profile->stacks);
	arena_free(&profile->stack_memory);
	free(profile->stack_index);
	profile->stack_index = NULL;
	profile->stack_index_capacity = 0;
}

void sonde_profile_free(struct sonde_profile *profile)
{
	if (!profile)
		return;
	for (size_t i = 0; i < profile->recordings.count; i++)
		machine_free(profile->recordings.items[i].machine);
	sites_free(&profile->sites);
	array_free(&profile->recordings);
	array_free(&profile->events);
	array_free(&profile->contexts);
	forget_stacks(profile);
	stack_file_free(profile->stack_file);
	array_free(&profile->trace.gaps);
	array_free(&profile->trace.ranges);
	array_free(&profile->trace.branches);
	calls_free(&profile->trace.calls);
	array_free(&profile->moments);
	array_free(&profile->marks);
	table_free(&profile->context_index);
	free(profile);
}

int profile_event(struct sonde_profile *profile, const char *name, const struct attr *attr)
{
	struct profile_event event = { .attr = *attr };

	event.name = strpool_add_escaped(&profile->sites.names, name, strlen(name));
	for (size_t i = 0; i < profile->events.count; i++) {
		if (profile->events.items[i].name == event.name)
			return (int)i;
	}
	if (!event.name || !array_push(&profile->events, event))
		return -ENOMEM;
	return (int)profile->events.count - 1;
}

int profile_context(struct sonde_profile *profile, struct profile_context context)
{
	uint64_t thread = (uint64_t)context.pid << 32 | context.tid, rest, number;

	context.comm = strpool_add(&profile->sites.names, context.comm, strlen(context.comm));
	if (!context.comm)
		return -ENOMEM;
	rest = hash_pair((uintptr_t)context.comm, (uint64_t)context.cpu << 32 | context.event);
	for (; (number = table_get(&profile->context_index, thread, rest)); rest++) {
		const struct profile_context *known = &profile->contexts.items[number - 1];

		if (known->comm == context.comm && known->cpu == context.cpu &&
		    known->event == context.event)
			return (int)number - 1;
	}
	if (!array_push(&profile->contexts, context) ||
	    !table_put(&profile->context_index, thread, rest, profile->contexts.count))
		return -ENOMEM;
	return (int)profile->contexts.count - 1;
}

static bool grow_stack_index(struct sonde_profile *profile)
{
	size_t capacity = MAX(profile->stack_index_capacity * 2, 1024);
	struct stack_slot *slots = array_new_dense(capacity, sizeof(*slots));

	if (!slots)
		return false;
	for (size_t i = 0; i < profile->stack_index_capacity; i++) {
		struct stack_slot slot = profile->stack_index[i];
		size_t at = slot.hash & (capacity - 1);

		if (!slot.number)
			continue;
		while (slots[at].number)
			at = (at + 1) & (capacity - 1);
		slots[at] = slot;
	}
	free(profile->stack_index);
	profile->stack_index = slots;
	profile->stack_index_capacity = capacity;
	return true;
}

static struct profile_stack *intern_stack(struct sonde_profile *profile,
					  const struct profile_stack *wanted, const uint32_t *sites)
{
	size_t sites_bytes = wanted->depth * sizeof(*sites);
	uint32_t hash = (uint32_t)hash_pair((uint64_t)wanted->context << 32 | wanted->self,
					    wanted->depth > 1 ? hash_bytes(sites, sites_bytes) : 0);
	struct profile_stack *stack;
	struct stack_slot *slot;

	if (profile->stacks.count >= profile->stack_index_capacity / 2 &&
	    !grow_stack_index(profile))
		return NULL;
	for (size_t at = hash;; at++) {
		slot = &profile->stack_index[at & (profile->stack_index_capacity - 1)];
		if (!slot->number)
			break;
		if (slot->hash != hash)
			continue;
		stack = profile->stacks.items[slot->number - 1];
		if (stack->context == wanted->context && stack->self == wanted->self &&
		    stack->depth == wanted->depth && !memcmp(stack->sites, sites, sites_bytes))
			return stack;
	}
	stack = arena_alloc(&profile->stack_memory, sizeof(*stack) + sites_bytes);
	if (!stack || profile->stacks.count >= INT32_MAX || !array_push(&profile->stacks, stack))
		return NULL;
	stack->context = wanted->context;
	stack->self = wanted->self;
	stack->depth = wanted->depth;
	memcpy(stack->sites, sites, sites_bytes);
	profile->frame_count += stack->depth;
	*slot = (struct stack_slot){ .hash = hash, .number = (uint32_t)profile->stacks.count };
	return stack;
}

struct profile_stack *profile_add(struct sonde_profile *profile, const struct profile_stack *stack,
				  const uint32_t *sites)
{
	struct profile_event *event = &profile->events.items[stack_context(profile, stack)->event];
	struct profile_stack *interned = intern_stack(profile, stack, sites);

	if (!interned)
		return NULL;
	interned->samples += stack->samples;
	interned->weight += stack->weight;
	event->kept_samples += stack->samples;
	event->kept_weight += stack->weight;
	return interned;
}

static int move_to_file(struct sonde_profile *profile, const struct notifier *notifier,
			struct sonde_error *error)
{
	struct stack_file *file = profile->stack_file;
	int result = file ? 0 : stack_file_new(&file, error);

	result = result
			 ?: stack_file_append(file, profile->stacks.items, profile->stacks.count,
					      error);
	if (result) {
		if (!profile->stack_file)
			stack_file_free(file);
		return result;
	}
	if (!profile->stack_file && stack_file_is_in_memory(file))
		notify(notifier, "stacks go to a file in %s, which takes memory too; %s",
		       file->folder, SPILL_REMEDY);
	profile->stack_file = file;
	forget_stacks(profile);
	return 0;
}

int profile_spill(struct sonde_profile *profile, const struct notifier *notifier)
{
	struct sonde_error refusal;
	int result = profile->stack_budget_bytes == SIZE_MAX
			     ? 0
			     : move_to_file(profile, notifier, &refusal);

	if (!result || result == -ENOMEM)
		return result;
	notify(notifier, "%s, so stacks stay in memory; %s", refusal.message, SPILL_REMEDY);
	profile->stack_budget_bytes = SIZE_MAX;
	return 0;
}

int profile_each_stack(const struct sonde_profile *profile, stack_visit_fn *visit, void *context)
{
	int result = profile->stack_file ? stack_file_each(profile->stack_file, visit, context) : 0;

	for (size_t i = 0; i < profile->stacks.count && !result; i++)
		result = visit(context, profile->stacks.items[i]);
	return result;
}

int profile_fail(const struct sonde_profile *profile, struct sonde_error *error)
{
	const struct stack_file *file = profile->stack_file;

	if (!file || !file->read_failure)
		return fail_memory(error);
	return fail_system(error, file->read_failure, "cannot read back the stacks in %s",
			   file->folder);
}

struct profile_branch *profile_count_branch(struct profile_trace *trace, struct table *index,
					    uint32_t from, uint32_t to)
{
	uint64_t number = table_get(index, from, to);

	if (!number) {
		number = trace->branches.count + 1;
		if (!array_push(&trace->branches,
				(struct profile_branch){ .from = from, .to = to }) ||
		    !table_put(index, from, to, number))
			return NULL;
	}
	trace->branches.items[number - 1].count++;
	return &trace->branches.items[number - 1];
}

int profile_complete_timeline(struct sonde_profile *profile)
{
	bool *timed = calloc(profile->events.count + 1, sizeof(*timed)), done = timed;

	for (size_t i = 0; done && i < profile->moments.count; i++)
		timed[stack_context(profile, profile->moments.items[i].stack)->event] = true;
	for (size_t i = 0; done && i < profile->stacks.count; i++) {
		const struct profile_stack *stack = profile->stacks.items[i];

		if (!timed[stack_context(profile, stack)->event])
			done = array_push(&profile->moments,
					  (struct profile_moment){ 0, stack->weight, stack });
	}
	free(timed);
	return done ? 0 : -ENOMEM;
}

int profile_choose_event(const struct sonde_profile *profile, const char *name,
			 struct sonde_error *error)
{
	size_t length = name ? strlen(name) : 0;
	int result;

	for (size_t i = 0; i < profile->events.count; i++) {
		const struct profile_event *event = &profile->events.items[i];

		/* "cycles" also finds "cycles:u". */
		if (name ? !strncmp(event->name, name, length) && strchr(":/", event->name[length])
			 : event->samples > 0)
			return (int)i;
	}
	if (!name)
		return 0;
	result = fail(error, EINVAL, "the recording has no event '%s'", name);
	error_remedy(error, "'sonde info' lists its events");
	return result;
}

const struct sonde_stack *sonde_profile_stack(struct sonde_profile *profile, size_t index)
{
	const struct profile_context *context;
	const struct profile_stack *stack;

	if (index >= profile->stacks.count)
		return NULL;
	stack = profile->stacks.items[index];
	context = stack_context(profile, stack);
	profile->public_stack = (struct sonde_stack){
		.event = profile->events.items[context->event].name,
		.comm = context->comm,
		.pid = context->pid,
		.tid = context->tid,
		.samples = stack->samples,
		.weight = stack->weight,
		.depth = stack->depth,
		.truncated = stack->sites[stack->depth - 1] == SITE_TRUNCATED ||
			     (stack->depth > 1 && stack->sites[stack->depth - 2] == SITE_TRUNCATED),
	};
	return &profile->public_stack;
}

const struct sonde_frame *sonde_profile_frame(struct sonde_profile *profile, size_t index,
					      size_t depth)
{
	const struct function *function;
	uint32_t site;

	if (index >= profile->stacks.count || depth >= profile->stacks.items[index]->depth)
		return NULL;
	site = profile->stacks.items[index]->sites[depth];
	function = site_function(&profile->sites, site);
	profile->public_frame = (struct sonde_frame){
		.function = function->name,
		.dso = site_module(&profile->sites, site)->path,
		.offset = profile->sites.list.items[site].offset,
		.inlined = function->inlined,
		.kernel = function->privilege == PRIVILEGE_KERNEL,
	};
	return &profile->public_frame;
}
