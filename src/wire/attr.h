/* An event's attributes, independent of byte order and of the build machine's kernel headers. */
#ifndef WIRE_ATTR_H
#define WIRE_ATTR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "wire/abi.h"

/* The members of perf_event_attr. */
struct attr {
	uint32_t type;
	uint64_t config;
	uint64_t sample_period; /* in hertz with ATTR_FREQ */
	uint64_t sample_type;
	uint64_t read_format;
	uint64_t flags;		/* ATTR_*, numbered as on a little-endian machine */
	uint32_t wakeup_events; /* in bytes with ATTR_WATERMARK */
	uint32_t bp_type;
	uint64_t config1; /* also a breakpoint's address */
	uint64_t config2; /* also a breakpoint's length */
	uint64_t branch_sample_type;
	uint64_t sample_regs_user;
	uint32_t sample_stack_user;
	int32_t clockid;
	uint64_t sample_regs_intr;
	uint32_t aux_watermark;
	uint16_t sample_max_stack;
	uint32_t aux_sample_size;
	uint32_t aux_action;
	uint64_t sig_data;
	uint64_t config3;
};

#define ATTR_DISABLED (1ULL << 0)
#define ATTR_INHERIT (1ULL << 1)
#define ATTR_PINNED (1ULL << 2)
#define ATTR_EXCLUSIVE (1ULL << 3)
#define ATTR_EXCLUDE_USER (1ULL << 4)
#define ATTR_EXCLUDE_KERNEL (1ULL << 5)
#define ATTR_EXCLUDE_HV (1ULL << 6)
#define ATTR_EXCLUDE_IDLE (1ULL << 7)
#define ATTR_MMAP (1ULL << 8)
#define ATTR_COMM (1ULL << 9)
#define ATTR_FREQ (1ULL << 10)
#define ATTR_INHERIT_STAT (1ULL << 11)
#define ATTR_ENABLE_ON_EXEC (1ULL << 12)
#define ATTR_TASK (1ULL << 13)
#define ATTR_WATERMARK (1ULL << 14)
#define ATTR_PRECISE_IP_SHIFT 15
#define ATTR_PRECISE_IP_MASK (3ULL << ATTR_PRECISE_IP_SHIFT)
#define ATTR_MMAP_DATA (1ULL << 17)
#define ATTR_SAMPLE_ID_ALL (1ULL << 18)
#define ATTR_EXCLUDE_HOST (1ULL << 19)
#define ATTR_EXCLUDE_GUEST (1ULL << 20)
#define ATTR_EXCLUDE_CALLCHAIN_KERNEL (1ULL << 21)
#define ATTR_EXCLUDE_CALLCHAIN_USER (1ULL << 22)
#define ATTR_MMAP2 (1ULL << 23)
#define ATTR_COMM_EXEC (1ULL << 24)
#define ATTR_USE_CLOCKID (1ULL << 25)
#define ATTR_CONTEXT_SWITCH (1ULL << 26)
#define ATTR_WRITE_BACKWARD (1ULL << 27)
#define ATTR_NAMESPACES (1ULL << 28)
#define ATTR_KSYMBOL (1ULL << 29)
#define ATTR_BPF_EVENT (1ULL << 30)
#define ATTR_AUX_OUTPUT (1ULL << 31)
#define ATTR_CGROUP (1ULL << 32)
#define ATTR_TEXT_POKE (1ULL << 33)
#define ATTR_BUILD_ID (1ULL << 34)
#define ATTR_INHERIT_THREAD (1ULL << 35)
#define ATTR_REMOVE_ON_EXEC (1ULL << 36)
#define ATTR_SIGTRAP (1ULL << 37)
#define ATTR_DEFER_CALLCHAIN (1ULL << 38)
#define ATTR_DEFER_OUTPUT (1ULL << 39)

/* The names of the two events whose periods are nanoseconds off the CPU. */
#define BLOCKED_TIME_EVENT "offcpu-time"
#define RUNNABLE_TIME_EVENT "runnable-time"

/* The largest form that perf 6.1 reads, and the one that also holds config3. */
#define ATTR_FILE_BYTES 128
#define ATTR_MAX_BYTES 136

/* Whether the event counts nanoseconds of CPU time. */
static inline bool weight_is_time(const struct attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
						    attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

/* Reads an attribute of any size. Members that it is too short for become zero. */
void attr_decode(struct attr *attr, const uint8_t *bytes, size_t size_bytes, bool swap);
/* Writes the host's form in `size_bytes` bytes, one of the two sizes above. */
void attr_encode(const struct attr *attr, uint8_t *bytes, size_t size_bytes);
/* Writes perf's name for the event, with modifiers, for a recording that does not give one. */
void attr_name(const struct attr *attr, char *name, size_t size_bytes);

#endif
