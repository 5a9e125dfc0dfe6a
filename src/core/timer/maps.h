/* Reporting the mappings of a traced process before a sample needs them. Tracing mmap() would cost
 * two stops for every system call, so they are read from /proc when there is a sign of change. */
#ifndef CORE_TIMER_MAPS_H
#define CORE_TIMER_MAPS_H

#include "base/array.h"
#include "core/timer/procfs.h"

struct tracee_map {
	uint64_t start, end, file_offset, inode;
	bool executable;
};

/* All zero is a process of which nothing was reported. */
struct tracee_maps {
	ARRAY(struct tracee_map) reported; /* by address */
	uint64_t code_pages;
	uint64_t first_read_ns, last_read_ns, spent_ns;
	bool cannot_query;
};

/* Reports what is new since the last call, if anything seems to be, to the task's events. Takes
 * the core's lock. `pc` is where the task stands. */
void tracee_maps_update(struct tracee_maps *maps, struct procfs *files, struct core_task *task,
			uint64_t pc, bool with_data);
/* Whether both addresses are in one mapping that was reported. */
bool tracee_maps_same(const struct tracee_maps *maps, uint64_t one, uint64_t other);
/* For a new process. Without memory it starts empty, which only repeats records. */
void tracee_maps_copy(struct tracee_maps *maps, const struct tracee_maps *parent);
/* Leaves it all zero. */
void tracee_maps_free(struct tracee_maps *maps);

#endif
