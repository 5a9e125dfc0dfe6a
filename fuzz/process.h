/* One recorded process, whose files are in the sandbox. */
#ifndef FUZZ_PROCESS_H
#define FUZZ_PROCESS_H

#include <sys/mman.h>

#include "base/array.h"
#include "sandbox.h"
#include "symbols/machine.h"

#define PROCESS_ID 7

static inline struct machine *process_new(enum arch arch)
{
	struct machine *machine;

	if (machine_new(&(struct machine_options){ .arch = arch, .symfs = sandbox_folder() },
			&machine))
		abort();
	return machine;
}

/* Returns the address space. */
static inline struct space *process_map(struct machine *machine, const char *path, uint64_t start,
					uint64_t size_bytes)
{
	struct sideband record = { .type = PERF_RECORD_MMAP2,
				   .misc = PERF_RECORD_MISC_USER,
				   .pid = PROCESS_ID,
				   .tid = PROCESS_ID };

	record.mmap.start = start;
	record.mmap.size_bytes = size_bytes;
	record.mmap.protection = PROT_READ | PROT_EXEC;
	record.mmap.path = path;
	if (machine_apply(machine, &record))
		abort();
	return machine_task(machine, PROCESS_ID, PROCESS_ID)->space;
}

#endif
