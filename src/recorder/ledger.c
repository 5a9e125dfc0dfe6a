#include "recorder/ledger.h"

#define KERNEL_PID UINT32_MAX

struct ledger_process {
	ARRAY(struct sideband) mappings; /* oldest first, as later ones may cover parts of them */
	size_t thread_count;
};

struct extent {
	uint64_t start;
	uint64_t size_bytes;
};

static struct ledger_process *get_process(struct ledger *ledger, uint32_t pid)
{
	struct ledger_process *process = table_get_pointer(&ledger->processes, pid, 0);

	if (process)
		return process;
	process = calloc(1, sizeof(*process));
	if (process && table_put_pointer(&ledger->processes, pid, 0, process))
		return process;
	free(process);
	return NULL;
}

static void free_process(struct ledger_process *process)
{
	if (process)
		array_free(&process->mappings);
	free(process);
}

static struct extent extent_of(const struct sideband *record)
{
	if (record->type == PERF_RECORD_KSYMBOL)
		return (struct extent){ record->ksymbol.start, record->ksymbol.size_bytes };
	return (struct extent){ record->mmap.start, record->mmap.size_bytes };
}

static void remove_covered(struct ledger_process *process, struct extent cover)
{
	size_t kept = 0;

	for (size_t i = 0; i < process->mappings.count; i++) {
		struct extent old = extent_of(&process->mappings.items[i]);

		if (old.start < cover.start || old.size_bytes > cover.size_bytes ||
		    old.start - cover.start > cover.size_bytes - old.size_bytes)
			process->mappings.items[kept++] = process->mappings.items[i];
	}
	process->mappings.count = kept;
}

static bool add_mapping(struct ledger *ledger, struct sideband record)
{
	bool symbol = record.type == PERF_RECORD_KSYMBOL;
	struct ledger_process *process = get_process(ledger, symbol ? KERNEL_PID : record.pid);
	const char **name = symbol ? &record.ksymbol.name : &record.mmap.path;

	if (!process)
		return false;
	remove_covered(process, extent_of(&record));
	if (symbol && record.ksymbol.flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER)
		return true;
	*name = strpool_add(&ledger->strings, *name, strlen(*name));
	return *name && array_push(&process->mappings, record);
}

/* The name is one of the ledger's strings, or empty if it is not known. */
static struct ledger_process *name_thread(struct ledger *ledger, const struct sideband *record,
					  const char *name)
{
	struct ledger_process *process = name ? get_process(ledger, record->pid) : NULL;

	if (!process)
		return NULL;
	process->thread_count += !table_get(&ledger->names, record->pid, record->tid);
	return table_put_pointer(&ledger->names, record->pid, record->tid, name) ? process : NULL;
}

static bool apply_comm(struct ledger *ledger, const struct sideband *record)
{
	const char *name = record->comm.name;
	struct ledger_process *process =
		name_thread(ledger, record, strpool_add(&ledger->strings, name, strlen(name)));

	if (process && record->misc & PERF_RECORD_MISC_COMM_EXEC)
		process->mappings.count = 0;
	return process;
}

static bool apply_fork(struct ledger *ledger, const struct sideband *record)
{
	uint32_t parent_pid = record->task.parent_pid;
	const struct ledger_process *parent = table_get_pointer(&ledger->processes, parent_pid, 0);
	const char *name = table_get_pointer(&ledger->names, parent_pid, record->task.parent_tid);
	struct ledger_process *child = name_thread(ledger, record, name ?: "");

	if (!child || !parent || child == parent)
		return child;
	child->mappings.count = 0;
	for (size_t i = 0; i < parent->mappings.count; i++) {
		struct sideband mapping = parent->mappings.items[i];

		mapping.pid = mapping.tid = record->pid;
		if (!array_push(&child->mappings, mapping))
			return false;
	}
	return true;
}

static void apply_exit(struct ledger *ledger, const struct sideband *record)
{
	struct ledger_process *process = table_get_pointer(&ledger->processes, record->pid, 0);

	if (!process || !table_get(&ledger->names, record->pid, record->tid))
		return;
	table_remove(&ledger->names, record->pid, record->tid);
	if (--process->thread_count)
		return;
	table_remove(&ledger->processes, record->pid, 0);
	free_process(process);
}

int ledger_apply(struct ledger *ledger, const struct sideband *record)
{
	switch (record->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
	case PERF_RECORD_KSYMBOL:
		return add_mapping(ledger, *record) ? 0 : -ENOMEM;
	case PERF_RECORD_COMM:
		return apply_comm(ledger, record) ? 0 : -ENOMEM;
	case PERF_RECORD_FORK:
		return apply_fork(ledger, record) ? 0 : -ENOMEM;
	case PERF_RECORD_EXIT:
		apply_exit(ledger, record);
		return 0;
	default:
		return 0;
	}
}

static void *value_at(const struct table *table, size_t at)
{
	return (void *)(uintptr_t)table->slots[at].value;
}

int ledger_replay(const struct ledger *ledger, struct stream *stream, uint64_t id,
		  struct sonde_error *error)
{
	int result = 0;

	for (size_t at = 0; !result && at < ledger->names.capacity; at++) {
		struct sideband comm = { .type = PERF_RECORD_COMM,
					 .pid = (uint32_t)ledger->names.slots[at].key,
					 .tid = (uint32_t)ledger->names.slots[at].subkey,
					 .comm.name = value_at(&ledger->names, at) };

		if (comm.comm.name && comm.comm.name[0])
			result = stream_add_own(stream, id, &comm, error);
	}
	for (size_t at = 0; at < ledger->processes.capacity; at++) {
		const struct ledger_process *process = value_at(&ledger->processes, at);

		for (size_t i = 0; !result && process && i < process->mappings.count; i++) {
			struct sideband mapping = process->mappings.items[i];

			/* The thread that made it may be gone. */
			if (mapping.pid != KERNEL_PID)
				mapping.tid = mapping.pid;
			result = stream_add_own(stream, id, &mapping, error);
		}
	}
	return result;
}

void ledger_free(struct ledger *ledger)
{
	for (size_t at = 0; at < ledger->processes.capacity; at++)
		free_process(value_at(&ledger->processes, at));
	table_free(&ledger->processes);
	table_free(&ledger->names);
	strpool_free(&ledger->strings);
}
