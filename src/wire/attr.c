#include "wire/attr.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/array.h"
#include "base/cursor.h"
#include "wire/bits.h"

struct member {
	uint8_t wire_offset;
	uint8_t offset;
	uint8_t size_bytes;
};

#define MEMBER(wire_offset, name)                                                          \
	{                                                                                  \
		wire_offset, offsetof(struct attr, name), sizeof(((struct attr *)0)->name) \
	}
#define SIZE_WIRE_OFFSET 4

static const struct member members[] = {
	MEMBER(0, type),
	MEMBER(8, config),
	MEMBER(16, sample_period),
	MEMBER(24, sample_type),
	MEMBER(32, read_format),
	MEMBER(40, flags),
	MEMBER(48, wakeup_events),
	MEMBER(52, bp_type),
	MEMBER(56, config1),
	MEMBER(64, config2),
	MEMBER(72, branch_sample_type),
	MEMBER(80, sample_regs_user),
	MEMBER(88, sample_stack_user),
	MEMBER(92, clockid),
	MEMBER(96, sample_regs_intr),
	MEMBER(104, aux_watermark),
	MEMBER(108, sample_max_stack),
	MEMBER(112, aux_sample_size),
	MEMBER(116, aux_action),
	MEMBER(120, sig_data),
	MEMBER(128, config3),
};

static void mirror_bit_fields(struct attr *attr, bool to_big_endian)
{
	/* precise_ip is the only field of more than one bit. */
	static const uint8_t widths[] = { 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2 };
	uint64_t action = attr->aux_action;

	attr->flags = bits_mirror(attr->flags, widths, sizeof(widths), to_big_endian);
	attr->aux_action = (uint32_t)bits_mirror(action << 32, NULL, 0, false);
}

void attr_decode(struct attr *attr, const uint8_t *bytes, size_t size_bytes, bool swap)
{
	memset(attr, 0, sizeof(*attr));
	for (const struct member *member = members; member < members + COUNT_OF(members);
	     member++) {
		uint8_t *to = (uint8_t *)attr + member->offset;
		size_t size = member->size_bytes;

		if (member->wire_offset + size > size_bytes)
			break;
		for (size_t at = 0; at < size; at++)
			to[at] = bytes[member->wire_offset + (swap ? size - 1 - at : at)];
	}
	if (swap == SWAP_BIG_ENDIAN)
		mirror_bit_fields(attr, false);
}

void attr_encode(const struct attr *attr, uint8_t *bytes, size_t size_bytes)
{
	struct attr host = *attr;
	uint32_t size = (uint32_t)size_bytes;

	if (HOST_IS_BIG_ENDIAN)
		mirror_bit_fields(&host, true);
	memset(bytes, 0, size_bytes);
	memcpy(bytes + SIZE_WIRE_OFFSET, &size, sizeof(size));
	for (const struct member *member = members; member < members + COUNT_OF(members);
	     member++) {
		if ((size_t)member->wire_offset + member->size_bytes <= size_bytes)
			memcpy(bytes + member->wire_offset, (uint8_t *)&host + member->offset,
			       member->size_bytes);
	}
}

static bool cache_name(uint64_t config, char *name, size_t size_bytes)
{
	static const char *const caches[] = { "L1-dcache", "L1-icache", "LLC", "dTLB",
					      "iTLB",	   "branch",	"node" };
	static const char *const outcomes[][2] = { { "loads", "load-misses" },
						   { "stores", "store-misses" },
						   { "prefetches", "prefetch-misses" } };
	uint8_t cache = (uint8_t)config, operation = (uint8_t)(config >> 8);
	uint8_t result = (uint8_t)(config >> 16);

	if (cache >= COUNT_OF(caches) || operation >= COUNT_OF(outcomes) ||
	    result >= COUNT_OF(outcomes[0]))
		return false;
	snprintf(name, size_bytes, "%s-%s", caches[cache], outcomes[operation][result]);
	return true;
}

static void base_name(const struct attr *attr, char *name, size_t size_bytes)
{
	static const char *const hardware[] = {
		"cycles",
		"instructions",
		"cache-references",
		"cache-misses",
		"branches",
		"branch-misses",
		"bus-cycles",
		"stalled-cycles-frontend",
		"stalled-cycles-backend",
		"ref-cycles",
	};
	static const char *const software[] = {
		"cpu-clock",	    "task-clock",   "page-faults",  "context-switches",
		"cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
		"emulation-faults", "dummy",	    "bpf-output",   "cgroup-switches",
	};
	enum {
		BREAK_READ = 1,
		BREAK_WRITE = 2,
		BREAK_EXECUTE = 4
	};
	uint64_t generic = attr->config & PERF_HW_EVENT_MASK;

	if (attr->type == PERF_TYPE_HW_CACHE && cache_name(generic, name, size_bytes))
		return;
	if (attr->type == PERF_TYPE_HARDWARE && generic < COUNT_OF(hardware))
		snprintf(name, size_bytes, "%s", hardware[generic]);
	else if (attr->type == PERF_TYPE_SOFTWARE && attr->config < COUNT_OF(software))
		snprintf(name, size_bytes, "%s", software[attr->config]);
	else if (attr->type == PERF_TYPE_RAW)
		snprintf(name, size_bytes, "raw 0x%" PRIx64, attr->config);
	else if (attr->type == PERF_TYPE_TRACEPOINT)
		snprintf(name, size_bytes, "tracepoint-%" PRIu64, attr->config);
	else if (attr->type == PERF_TYPE_BREAKPOINT)
		snprintf(name, size_bytes, "mem:0x%" PRIx64 ":%s%s%s", attr->config1,
			 attr->bp_type & BREAK_READ ? "r" : "",
			 attr->bp_type & BREAK_WRITE ? "w" : "",
			 attr->bp_type & BREAK_EXECUTE ? "x" : "");
	else
		snprintf(name, size_bytes, "pmu-%" PRIu32 "/config=0x%" PRIx64 "/", attr->type,
			 attr->config);
}

/* Writes at most 8 letters and a terminator. */
static void modifier_letters(uint64_t flags, char *letters)
{
	bool some_modes = flags & (ATTR_EXCLUDE_KERNEL | ATTR_EXCLUDE_USER | ATTR_EXCLUDE_HV);
	unsigned int precision = (flags & ATTR_PRECISE_IP_MASK) >> ATTR_PRECISE_IP_SHIFT;
	bool guests_off_by_default = some_modes || precision;

	if (some_modes && !(flags & ATTR_EXCLUDE_KERNEL))
		*letters++ = 'k';
	if (some_modes && !(flags & ATTR_EXCLUDE_USER))
		*letters++ = 'u';
	if (some_modes && !(flags & ATTR_EXCLUDE_HV))
		*letters++ = 'h';
	while (precision--)
		*letters++ = 'p';
	if ((flags & ATTR_EXCLUDE_HOST) ||
	    !!(flags & ATTR_EXCLUDE_GUEST) == guests_off_by_default) {
		if (!(flags & ATTR_EXCLUDE_HOST))
			*letters++ = 'H';
		if (!(flags & ATTR_EXCLUDE_GUEST))
			*letters++ = 'G';
	}
	*letters = '\0';
}

void attr_name(const struct attr *attr, char *name, size_t size_bytes)
{
	char base[64], letters[16] = "";

	base_name(attr, base, sizeof(base));
	if (attr->type != PERF_TYPE_TRACEPOINT)
		modifier_letters(attr->flags, letters);
	snprintf(name, size_bytes, "%s%s%s", base, *letters ? ":" : "", letters);
}
