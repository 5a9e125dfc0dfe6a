#include "trace/history.h"

#include "symbols/space.h"

/* A space's number is that of an epoch, from 1, and above it how many earlier epochs it covers. */
enum {
	EPOCH_BITS = 24,
	EPOCH_MASK = (1 << EPOCH_BITS) - 1,
	EARLIER_MAX = 255,
};

/* Keeps these spaces' versions apart from those of the machine's. */
#define FIRST_VERSION (1ULL << 36)

struct epoch {
	struct space space;
	struct moment since;
	uint32_t previous, program;
	bool has_code;
};

struct thread_name {
	struct moment since;
	const char *comm;
	uint32_t pid, previous;
};

static struct epoch *epoch_of(const struct history *history, uint64_t number)
{
	return number ? history->epochs.items[number - 1] : NULL;
}

static struct epoch *latest_epoch(const struct history *history, uint32_t pid)
{
	return epoch_of(history, table_get(&history->latest_epoch, pid, 0));
}

static struct epoch *begin_epoch(struct history *history, uint32_t pid,
				 const struct epoch *original, struct moment now)
{
	struct epoch *epoch = history->epochs.count < EPOCH_MASK ? calloc(1, sizeof(*epoch)) : NULL;

	if (!epoch || !array_push(&history->epochs, epoch)) {
		free(epoch);
		return NULL;
	}
	history->versions = MAX(history->versions, FIRST_VERSION);
	epoch->since = now;
	epoch->previous = (uint32_t)table_get(&history->latest_epoch, pid, 0);
	epoch->program = original ? original->program : (uint32_t)history->epochs.count;
	epoch->has_code = original && original->has_code;
	if (space_init(&epoch->space, &history->versions) ||
	    (original && space_copy(&epoch->space, &original->space)) ||
	    !table_put(&history->latest_epoch, pid, 0, history->epochs.count))
		return NULL;
	return epoch;
}

static bool same_code(const struct mapping *one, const struct mapping *other)
{
	return one->image == other->image &&
	       one->start - one->image_offset == other->start - other->image_offset;
}

/* A mapping that lies wholly inside the new one is found by probing, a page apart at first. */
static bool replaces_code(struct epoch *epoch, const struct mapping *added)
{
	const uint64_t page_bytes = 4096, probes = 256;
	uint64_t size_bytes = added->end - added->start;
	uint64_t stride = MAX(page_bytes, size_bytes / probes);

	for (uint64_t at = 0, step = 0; step <= probes + 1; at += stride, step++) {
		const struct mapping *old =
			space_find(&epoch->space, added->start + MIN(at, size_bytes - 1));

		if (old && image_info(old->image)->kind == IMAGE_FILE && !same_code(old, added))
			return true;
		if (at >= size_bytes)
			break;
	}
	return false;
}

static int note_mapping(struct history *history, const struct task *task, uint64_t start,
			struct moment now)
{
	const struct mapping *mapping = space_find(task->space, start);
	struct epoch *epoch = latest_epoch(history, task->pid);

	if (!mapping || !mapping->executable)
		return 0;
	if (!epoch || replaces_code(epoch, mapping))
		epoch = begin_epoch(history, task->pid, epoch, now);
	if (!epoch)
		return -ENOMEM;
	epoch->has_code = true;
	return space_map(&epoch->space, mapping);
}

static int note_name(struct history *history, const struct task *task, struct moment now)
{
	struct thread_name name = { .since = now, .comm = task->comm, .pid = task->pid };

	name.previous = (uint32_t)table_get(&history->latest_name, task->tid, 0);
	if (name.previous && history->names.items[name.previous - 1].comm == name.comm &&
	    history->names.items[name.previous - 1].pid == name.pid)
		return 0;
	return array_push(&history->names, name) &&
			       table_put(&history->latest_name, task->tid, 0, history->names.count)
		       ? 0
		       : -ENOMEM;
}

int history_note(struct history *history, const struct sideband *record, struct moment now)
{
	bool maps = record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2;
	const struct epoch *epoch = latest_epoch(history, record->pid);
	const struct task *task;

	if (record->pid == UINT32_MAX ||
	    (!maps && record->type != PERF_RECORD_COMM && record->type != PERF_RECORD_FORK &&
	     record->type != PERF_RECORD_ITRACE_START))
		return 0;
	task = machine_task(history->machine, record->pid, record->tid);
	if (!task || note_name(history, task, now))
		return -ENOMEM;
	if (maps)
		return note_mapping(history, task, record->mmap.start, now);
	if (record->type == PERF_RECORD_COMM && (record->misc & PERF_RECORD_MISC_COMM_EXEC) &&
	    epoch && epoch->has_code)
		return begin_epoch(history, record->pid, NULL, now) ? 0 : -ENOMEM;
	if (record->type == PERF_RECORD_FORK && record->pid != record->task.parent_pid) {
		/* The recorder makes up a fork for each process that already runs. */
		bool made_up = record->misc & PERF_RECORD_MISC_FORK_EXEC;
		struct epoch *child = begin_epoch(
			history, record->pid,
			made_up ? NULL : latest_epoch(history, record->task.parent_pid), now);

		return child ? 0 : -ENOMEM;
	}
	return 0;
}

void history_free(struct history *history)
{
	for (size_t i = 0; i < history->epochs.count; i++) {
		space_release(&history->epochs.items[i]->space);
		free(history->epochs.items[i]);
	}
	array_free(&history->epochs);
	array_free(&history->names);
	table_free(&history->latest_epoch);
	table_free(&history->latest_name);
}

static bool is_after(struct moment moment, uint64_t order, uint64_t time_ns)
{
	return time_ns ? moment.time_ns > time_ns : moment.order > order;
}

struct trace_thread history_thread(const struct history *history, uint32_t tid, uint64_t from_order,
				   uint64_t to_order, uint64_t time_ns)
{
	struct trace_thread thread = { .pid = tid, .tid = tid };
	uint64_t number = table_get(&history->latest_name, tid, 0);
	const struct epoch *epoch;
	uint32_t earlier = 0;

	while (number) {
		const struct thread_name *name = &history->names.items[number - 1];

		thread.pid = name->pid;
		thread.comm = name->comm;
		number = is_after(name->since, to_order, time_ns) ? name->previous : 0;
	}
	number = table_get(&history->latest_epoch, thread.pid, 0);
	if (!number)
		return thread;
	while ((epoch = epoch_of(history, number))->previous &&
	       is_after(epoch->since, to_order, time_ns))
		number = epoch->previous;
	thread.program = epoch->program;
	for (; epoch->previous && is_after(epoch->since, from_order, time_ns) &&
	       earlier < EARLIER_MAX;
	     earlier++)
		epoch = epoch_of(history, epoch->previous);
	thread.space = (uint32_t)number | earlier << EPOCH_BITS;
	return thread;
}

static struct epoch *last_epoch_of_space(const struct history *history, uint32_t space)
{
	return (space & EPOCH_MASK) <= history->epochs.count ? epoch_of(history, space & EPOCH_MASK)
							     : NULL;
}

const struct mapping *history_mapping(struct history *history, uint32_t space, uint64_t address,
				      bool *ambiguous)
{
	struct epoch *epoch = last_epoch_of_space(history, space);
	const struct mapping *found = NULL;

	for (uint32_t i = 0; epoch && i <= space >> EPOCH_BITS; i++) {
		const struct mapping *mapping = space_find(&epoch->space, address);

		if (found && mapping && !same_code(found, mapping)) {
			*ambiguous = true;
			return NULL;
		}
		found = found ? found : mapping;
		epoch = epoch_of(history, epoch->previous);
	}
	return found ? found : space_find(machine_kernel_space(history->machine), address);
}

struct space *history_user_space(struct history *history, uint32_t space, uint64_t address)
{
	struct epoch *last = last_epoch_of_space(history, space), *epoch = last;

	for (uint32_t i = 0; epoch && space >> EPOCH_BITS && i <= space >> EPOCH_BITS; i++) {
		if (space_find(&epoch->space, address))
			return &epoch->space;
		epoch = epoch_of(history, epoch->previous);
	}
	return last ? &last->space : NULL;
}
