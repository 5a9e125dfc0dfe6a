/* The records other than samples that `script` can show. */
#include <inttypes.h>
#include <sys/mman.h>

#include "export/script.h"

bool script_shows_sideband(const struct sonde_script_options *options, uint32_t type)
{
	switch (type) {
	case PERF_RECORD_COMM:
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		return options->show_task_events;
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		return options->show_mmap_events;
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		return options->show_switch_events;
	case PERF_RECORD_LOST:
		return options->show_lost_events;
	default:
		return false;
	}
}

static void print_file_identity(struct output *out, const struct sideband *record)
{
	if (!(record->misc & PERF_RECORD_MISC_MMAP_BUILD_ID)) {
		output_printf(out, " %02x:%02x %" PRIu64 " %" PRIu64, record->mmap.major,
			      record->mmap.minor, record->mmap.inode,
			      record->mmap.inode_generation);
		return;
	}
	output_text(out, " <");
	for (size_t i = 0; i < record->mmap.build_id.size_bytes; i++)
		output_printf(out, "%02x", record->mmap.build_id.bytes[i]);
	output_char(out, '>');
}

static void print_mapping(struct output *out, const struct sideband *record)
{
	uint32_t protection = record->mmap.protection;

	output_printf(out, " %d/%d: [%#" PRIx64 "(%#" PRIx64 ") @ %#" PRIx64, (int)record->pid,
		      (int)record->tid, record->mmap.start, record->mmap.size_bytes,
		      record->mmap.file_offset);
	if (record->type == PERF_RECORD_MMAP2) {
		print_file_identity(out, record);
		output_printf(out, "]: %c%c%c%c ", protection & PROT_READ ? 'r' : '-',
			      protection & PROT_WRITE ? 'w' : '-',
			      protection & PROT_EXEC ? 'x' : '-',
			      record->mmap.flags & MAP_SHARED ? 's' : 'p');
	} else {
		output_text(out, protection & PROT_EXEC ? "]: x " : "]: r ");
	}
	output_escaped(out, record->mmap.path, strlen(record->mmap.path));
}

static void print_switch(struct output *out, const struct sideband *record)
{
	bool leaves = record->misc & PERF_RECORD_MISC_SWITCH_OUT;
	bool preempted = record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT;

	output_printf(out, " %-11s", !leaves ? "IN" : preempted ? "OUT preempt" : "OUT");
	if (record->type == PERF_RECORD_SWITCH_CPU_WIDE)
		output_printf(out, "  %s pid/tid: %5d/%-5d", leaves ? "next" : "prev",
			      (int)record->context_switch.other_pid,
			      (int)record->context_switch.other_tid);
}

void script_print_sideband(struct output *out, const struct sideband *record)
{
	output_printf(out, "PERF_RECORD_%s", sonde_record_type_name(record->type));
	switch (record->type) {
	case PERF_RECORD_COMM:
		output_text(out, record->misc & PERF_RECORD_MISC_COMM_EXEC ? " exec: " : ": ");
		output_escaped(out, record->comm.name, strlen(record->comm.name));
		output_printf(out, ":%d/%d", (int)record->pid, (int)record->tid);
		break;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		output_printf(out, "(%d:%d):(%d:%d)", (int)record->pid, (int)record->tid,
			      (int)record->task.parent_pid, (int)record->task.parent_tid);
		break;
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		print_mapping(out, record);
		break;
	case PERF_RECORD_LOST:
		output_printf(out, " lost %" PRIu64, record->lost.count);
		break;
	default:
		print_switch(out, record);
	}
	output_char(out, '\n');
}
