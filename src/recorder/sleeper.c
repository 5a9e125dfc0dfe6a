#include "recorder/sleeper.h"

#include <stdio.h>
#include <sys/uio.h>

#include "base/array.h"
#include "base/file.h"
#include "recorder/clock.h"
#include "unwind/unwind.h"

enum {
	LINE_BYTES = 256,
	/* No page is smaller, and a read stops at the first piece that is not mapped. */
	PIECE_BYTES = 4096,
	PIECES_MAX = RECORD_MAX_BYTES / PIECE_BYTES + 2,
	ROOM_FOR_OTHER_FIELDS = 1024,
};

static int read_line(pid_t pid, pid_t tid, const char *name, char line[LINE_BYTES])
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/task/%d/%s", pid, tid, name);
	return file_read_line(path, line, LINE_BYTES);
}

/* The line is "running", or ends with the stack pointer and the address. */
static bool parse_place(const char *line, uint64_t *sp, uint64_t *pc)
{
	const char *last = strrchr(line, ' ');
	const char *before = last ? memrchr(line, ' ', (size_t)(last - line)) : NULL;

	if (!before)
		return false;
	*sp = strtoull(before, NULL, 16);
	*pc = strtoull(last, NULL, 16);
	return *sp && *pc;
}

static size_t copy_stack(pid_t tid, uint64_t sp, uint8_t *bytes, size_t size_bytes)
{
	struct iovec ours = { bytes, size_bytes }, theirs[PIECES_MAX];
	size_t count = 0;
	ssize_t got;

	for (size_t done = 0; done < size_bytes; count++) {
		size_t step = MIN(size_bytes - done, PIECE_BYTES - (sp + done) % PIECE_BYTES);

		theirs[count] = (struct iovec){ (void *)(uintptr_t)(sp + done), step };
		done += step;
	}
	got = process_vm_readv(tid, &ours, 1, theirs, count, 0);
	return got < 0 ? 0 : (size_t)got / sizeof(uint64_t) * sizeof(uint64_t);
}

int sleeper_read(struct sleeper *sleeper, pid_t pid, pid_t tid, const struct attr *attr,
		 enum arch arch)
{
	size_t room_bytes =
		MIN(attr->sample_stack_user, RECORD_MAX_BYTES + 1 - ROOM_FOR_OTHER_FIELDS);
	struct sonde_sample *sample = &sleeper->sample;
	char line[LINE_BYTES], again[LINE_BYTES];
	int result = read_line(pid, tid, "syscall", line);
	uint64_t sp, pc;

	if (result || !parse_place(line, &sp, &pc))
		return result ?: -EAGAIN;
	*sample = (struct sonde_sample){ .ip = pc,
					 .pid = (uint32_t)pid,
					 .tid = (uint32_t)tid,
					 .misc = PERF_RECORD_MISC_USER,
					 .stack = sleeper->stack };
	sample->stack_size_bytes = copy_stack(tid, sp, sleeper->stack, room_bytes);
	sample->stack_room_bytes = sample->stack_size_bytes + sizeof(uint64_t);
	sample->time_ns = recorder_clock_ns(CLOCK_MONOTONIC);
	unwind_make_registers(arch, sp, pc, sleeper->registers, &sample->user_registers);
	result = read_line(pid, tid, "syscall", again);
	return result ?: strcmp(line, again) != 0 ? -EAGAIN : 0;
}

bool sleeper_queued_ns(pid_t pid, pid_t tid, uint64_t *queued_ns)
{
	char line[LINE_BYTES];
	const char *second = read_line(pid, tid, "schedstat", line) ? NULL : strchr(line, ' ');

	if (second)
		*queued_ns = strtoull(second, NULL, 10);
	return second;
}
