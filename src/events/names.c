#include "events/names.h"

#include <stdio.h>
#include <strings.h>

#include "base/array.h"

#define HARDWARE(id) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id
#define SOFTWARE(id) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##id

const struct generic_event generic_events[] = {
	{ "cycles", "cpu-cycles", HARDWARE(CPU_CYCLES) },
	{ "instructions", NULL, HARDWARE(INSTRUCTIONS) },
	{ "cache-references", NULL, HARDWARE(CACHE_REFERENCES) },
	{ "cache-misses", NULL, HARDWARE(CACHE_MISSES) },
	{ "branches", "branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS) },
	{ "branch-misses", NULL, HARDWARE(BRANCH_MISSES) },
	{ "bus-cycles", NULL, HARDWARE(BUS_CYCLES) },
	{ "stalled-cycles-frontend", "idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND) },
	{ "stalled-cycles-backend", "idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND) },
	{ "ref-cycles", NULL, HARDWARE(REF_CPU_CYCLES) },
	{ "cpu-clock", NULL, SOFTWARE(CPU_CLOCK) },
	{ "task-clock", NULL, SOFTWARE(TASK_CLOCK) },
	{ "page-faults", "faults", SOFTWARE(PAGE_FAULTS) },
	{ "context-switches", "cs", SOFTWARE(CONTEXT_SWITCHES) },
	{ "cpu-migrations", "migrations", SOFTWARE(CPU_MIGRATIONS) },
	{ "minor-faults", NULL, SOFTWARE(PAGE_FAULTS_MIN) },
	{ "major-faults", NULL, SOFTWARE(PAGE_FAULTS_MAJ) },
	{ "alignment-faults", NULL, SOFTWARE(ALIGNMENT_FAULTS) },
	{ "emulation-faults", NULL, SOFTWARE(EMULATION_FAULTS) },
	{ "dummy", NULL, SOFTWARE(DUMMY) },
	{ "bpf-output", NULL, SOFTWARE(BPF_OUTPUT) },
	{ "cgroup-switches", NULL, SOFTWARE(CGROUP_SWITCHES) },
	{ 0 },
};

const char *const tool_event_names[TOOL_COUNT] = {
	[TOOL_DURATION] = "duration_time",
	[TOOL_USER_TIME] = "user_time",
	[TOOL_SYSTEM_TIME] = "system_time",
};

enum {
	SPELLINGS = 4,
	CACHE_OP_SHIFT = 8,
	CACHE_RESULT_SHIFT = 16,
	RAW_DIGITS_MAX = 16,
};

/* Rows are in the kernel's order, and start with the usual spelling. */
static const char *const caches[PERF_COUNT_HW_CACHE_MAX][SPELLINGS] = {
	{ "L1-dcache", "l1-d", "l1d", "L1-data" },
	{ "L1-icache", "l1-i", "l1i", "L1-instruction" },
	{ "LLC", "L2" },
	{ "dTLB", "d-tlb", "Data-TLB" },
	{ "iTLB", "i-tlb", "Instruction-TLB" },
	{ "branch", "bpu", "btb", "bpc" },
	{ "node" },
};
static const char *const operations[PERF_COUNT_HW_CACHE_OP_MAX][SPELLINGS] = {
	{ "load", "loads", "read" },
	{ "store", "stores", "write" },
	{ "prefetch", "prefetches", "speculative-read", "speculative-load" },
};
static const char *const results[PERF_COUNT_HW_CACHE_RESULT_MAX][SPELLINGS] = {
	{ "refs", "Reference", "ops", "access" },
	{ "misses", "miss" },
};

static bool cache_has_operation(size_t cache, size_t operation)
{
	if (cache == PERF_COUNT_HW_CACHE_ITLB || cache == PERF_COUNT_HW_CACHE_BPU)
		return operation == PERF_COUNT_HW_CACHE_OP_READ;
	return cache != PERF_COUNT_HW_CACHE_L1I || operation != PERF_COUNT_HW_CACHE_OP_WRITE;
}

bool cache_event_name(size_t index, char *name, size_t size_bytes)
{
	size_t pairs_before = index / 2;
	bool misses = index % 2;

	for (size_t cache = 0; cache < COUNT_OF(caches); cache++) {
		for (size_t operation = 0; operation < COUNT_OF(operations); operation++) {
			if (!cache_has_operation(cache, operation) || pairs_before--)
				continue;
			snprintf(name, size_bytes, "%s-%s%s", caches[cache][0],
				 operations[operation][misses ? 0 : 1], misses ? "-misses" : "");
			return true;
		}
	}
	return false;
}

/* Takes one word and the dash after it. Returns its row, or -1. */
static int take_word(const char **text, const char *const rows[][SPELLINGS], size_t row_count)
{
	for (size_t row = 0; row < row_count; row++) {
		for (size_t i = 0; i < SPELLINGS && rows[row][i]; i++) {
			size_t length = strlen(rows[row][i]);
			const char *end;

			if (strncasecmp(*text, rows[row][i], length) != 0)
				continue;
			end = *text + length;
			if (*end && (*end != '-' || !end[1]))
				continue;
			*text = *end ? end + 1 : end;
			return (int)row;
		}
	}
	return -1;
}

static bool find_cache_event(const char *name, struct attr *attr)
{
	int cache = take_word(&name, caches, COUNT_OF(caches));
	int operation = take_word(&name, operations, COUNT_OF(operations));
	int result = take_word(&name, results, COUNT_OF(results));

	if (operation < 0)
		operation = take_word(&name, operations, COUNT_OF(operations));
	if (operation < 0)
		operation = PERF_COUNT_HW_CACHE_OP_READ;
	if (result < 0)
		result = PERF_COUNT_HW_CACHE_RESULT_ACCESS;
	if (cache < 0 || *name || !cache_has_operation(cache, operation))
		return false;
	attr->type = PERF_TYPE_HW_CACHE;
	attr->config = cache | operation << CACHE_OP_SHIFT | result << CACHE_RESULT_SHIFT;
	return true;
}

static bool find_raw_event(const char *name, struct attr *attr)
{
	size_t digits;

	if (*name++ != 'r')
		return false;
	if (!strncmp(name, "0x", 2))
		name += 2;
	digits = strspn(name, "0123456789abcdefABCDEF");
	if (!digits || digits > RAW_DIGITS_MAX || name[digits])
		return false;
	attr->type = PERF_TYPE_RAW;
	attr->config = strtoull(name, NULL, 16);
	return true;
}

bool generic_event_find(const char *name, struct attr *attr)
{
	for (const struct generic_event *event = generic_events; event->name; event++) {
		if (!strcmp(name, event->name) ||
		    (event->other_name && !strcmp(name, event->other_name))) {
			attr->type = event->type;
			attr->config = event->config;
			return true;
		}
	}
	return find_cache_event(name, attr) || find_raw_event(name, attr);
}
