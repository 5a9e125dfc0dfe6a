#include "record_values.h"

#include <ctype.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <sonde/recorder.h>

/* A table of these ends with { 0 }. */
struct word {
	const char *name;
	uint64_t value;
};

static const struct word *find_word(const struct word *words, const char *text, size_t length)
{
	for (; words->name; words++) {
		if (strlen(words->name) == length && !strncasecmp(words->name, text, length))
			return words;
	}
	return NULL;
}

/* Reads a number of units, or of bytes if it ends in B, K, M or G. */
static bool read_size(const char *text, uint64_t unit_bytes, uint64_t *size_bytes)
{
	static const char suffixes[] = "BKMG";
	char *end;
	uint64_t count = strtoull(text, &end, 10);

	if (!isdigit((unsigned char)*text) || !count)
		return false;
	if (*end) {
		const char *suffix = strchr(suffixes, toupper((unsigned char)*end));

		if (!suffix || end[1])
			return false;
		unit_bytes = 1ULL << 10 * (suffix - suffixes);
	}
	return !__builtin_mul_overflow(count, unit_bytes, size_bytes);
}

const char *record_parse_frequency(void *target, const char *value)
{
	uint64_t *frequency_hz = target;
	char *end;

	if (!strcmp(value, "max")) {
		*frequency_hz = UINT64_MAX;
		return NULL;
	}
	*frequency_hz = strtoull(value, &end, 10);
	if (isdigit((unsigned char)*value) && !*end && *frequency_hz)
		return NULL;
	return "expected a whole number above zero, or max";
}

const char *record_parse_call_graph(void *target, const char *value)
{
	static const char *const modes[] = {
		[SONDE_CALL_GRAPH_NONE] = "no", [SONDE_CALL_GRAPH_AUTO] = "auto",
		[SONDE_CALL_GRAPH_FP] = "fp",	[SONDE_CALL_GRAPH_DWARF] = "dwarf",
		[SONDE_CALL_GRAPH_LBR] = "lbr",
	};
	struct sonde_recorder_options *options = target;
	size_t length = strcspn(value, ",");
	uint64_t size_bytes = 0;

	for (uint32_t mode = 0; mode < sizeof(modes) / sizeof(*modes); mode++) {
		if (strlen(modes[mode]) != length || strncmp(value, modes[mode], length) != 0)
			continue;
		if (value[length] && mode != SONDE_CALL_GRAPH_AUTO &&
		    mode != SONDE_CALL_GRAPH_DWARF)
			return "only auto and dwarf take a size";
		if (value[length] &&
		    (!read_size(value + length + 1, 1, &size_bytes) || size_bytes > UINT32_MAX))
			return "expected the size of the stack copy in bytes";
		options->call_graph = mode;
		options->stack_copy_bytes = (uint32_t)size_bytes;
		return NULL;
	}
	return "expected auto, fp, dwarf or lbr";
}

const char *record_parse_bytes(void *target, const char *value)
{
	return read_size(value, 1, target) ? NULL : "expected a size, such as 4096 or 10M";
}

const char *record_parse_ring_sizes(void *target, const char *value)
{
	struct sonde_recorder_options *options = target;
	uint64_t page_bytes = (uint64_t)sysconf(_SC_PAGESIZE);
	const char *comma = strchr(value, ',');
	char data[32];

	snprintf(data, sizeof(data), "%.*s", (int)strcspn(value, ","), value);
	if ((comma == value || read_size(data, page_bytes, &options->ring_bytes)) &&
	    (!comma || read_size(comma + 1, page_bytes, &options->aux_ring_bytes)))
		return NULL;
	return "expected a number of pages, or a size such as 512K";
}

const char *record_parse_snapshot(void *target, const char *value)
{
	struct sonde_recorder_options *options = target;
	const char *size = value + (*value == 'e');

	options->flags |=
		SONDE_RECORD_SNAPSHOT | (*value == 'e' ? SONDE_RECORD_SNAPSHOT_AT_EXIT : 0);
	if (!*size || read_size(size, 1, &options->snapshot_bytes))
		return NULL;
	return "expected e, a size such as 64K, or both: e64K";
}

const char *record_parse_delay(void *target, const char *value)
{
	char *end;

	*(uint64_t *)target = strtoull(value, &end, 10);
	return isdigit((unsigned char)*value) && !*end ? NULL : "expected milliseconds";
}

const char *record_parse_branch_filter(void *target, const char *value)
{
	static const struct word kinds[] = {
		{ "u", PERF_SAMPLE_BRANCH_USER },
		{ "k", PERF_SAMPLE_BRANCH_KERNEL },
		{ "hv", PERF_SAMPLE_BRANCH_HV },
		{ "any", PERF_SAMPLE_BRANCH_ANY },
		{ "any_call", PERF_SAMPLE_BRANCH_ANY_CALL },
		{ "any_ret", PERF_SAMPLE_BRANCH_ANY_RETURN },
		{ "ind_call", PERF_SAMPLE_BRANCH_IND_CALL },
		{ "abort_tx", PERF_SAMPLE_BRANCH_ABORT_TX },
		{ "in_tx", PERF_SAMPLE_BRANCH_IN_TX },
		{ "no_tx", PERF_SAMPLE_BRANCH_NO_TX },
		{ "cond", PERF_SAMPLE_BRANCH_COND },
		{ "ind_jmp", PERF_SAMPLE_BRANCH_IND_JUMP },
		{ "call", PERF_SAMPLE_BRANCH_CALL },
		{ "no_flags", PERF_SAMPLE_BRANCH_NO_FLAGS },
		{ "no_cycles", PERF_SAMPLE_BRANCH_NO_CYCLES },
		{ "save_type", PERF_SAMPLE_BRANCH_TYPE_SAVE },
		{ "stack", PERF_SAMPLE_BRANCH_CALL_STACK },
		{ "hw_index", PERF_SAMPLE_BRANCH_HW_INDEX },
		{ "priv", PERF_SAMPLE_BRANCH_PRIV_SAVE },
		{ 0 },
	};
	uint64_t *filter = target;

	if (*filter)
		return "-b and -j can be given only once";
	do {
		size_t length = strcspn(value, ",");
		const struct word *kind = find_word(kinds, value, length);

		if (!kind)
			return "expected kinds such as any, any_call, any_ret, ind_call, cond, u "
			       "or k";
		*filter |= kind->value;
		value += length;
	} while (*value++);
	if (!(*filter & ~(uint64_t)PERF_SAMPLE_BRANCH_PLM_ALL))
		*filter |= PERF_SAMPLE_BRANCH_ANY;
	return NULL;
}

const char *record_parse_branch_any(void *target, const char *value)
{
	(void)value;
	return record_parse_branch_filter(target, "any");
}

const char *record_parse_clock(void *target, const char *value)
{
	static const struct word clocks[] = {
		{ "monotonic", CLOCK_MONOTONIC },
		{ "mono", CLOCK_MONOTONIC },
		{ "monotonic_raw", CLOCK_MONOTONIC_RAW },
		{ "raw", CLOCK_MONOTONIC_RAW },
		{ "realtime", CLOCK_REALTIME },
		{ "real", CLOCK_REALTIME },
		{ "boottime", CLOCK_BOOTTIME },
		{ "boot", CLOCK_BOOTTIME },
		{ "tai", CLOCK_TAI },
		{ 0 },
	};
	struct sonde_recorder_options *options = target;
	const char *name = value + (strncasecmp(value, "CLOCK_", 6) ? 0 : 6);
	const struct word *clock = find_word(clocks, name, strlen(name));
	char *end;
	uint64_t id = clock ? clock->value : strtoull(value, &end, 10);

	if (!clock && (end == value || *end || id > INT32_MAX))
		return "expected monotonic, monotonic_raw, realtime, boottime or tai";
	options->flags |= SONDE_RECORD_CLOCK;
	options->clock_id = (int64_t)id;
	return NULL;
}

const char *record_parse_affinity(void *target, const char *value)
{
	static const struct word places[] = {
		{ "node", SONDE_RECORD_AFFINITY_NODE },
		{ "cpu", SONDE_RECORD_AFFINITY_CPU },
		{ "sys", 0 },
		{ 0 },
	};
	struct sonde_recorder_options *options = target;
	const struct word *place = find_word(places, value, strlen(value));

	if (!place)
		return "expected node or cpu";
	options->flags |= place->value;
	return NULL;
}

/* A small m is minutes, and a large one megabytes. */
const char *record_parse_switch_output(void *target, const char *value)
{
	static const struct word units_ms[] = {
		{ "s", 1000 }, { "m", 60000 }, { "h", 3600000 }, { "d", 86400000 }, { 0 },
	};
	struct sonde_recorder_options *options = target;
	char *end;
	uint64_t count = strtoull(value, &end, 10);
	const struct word *unit = find_word(units_ms, end, strlen(end));

	options->flags |= SONDE_RECORD_SWITCH_OUTPUT;
	if (!strcmp(value, "signal") ||
	    (isupper((unsigned char)*end) && read_size(value, 1, &options->switch_size_bytes)) ||
	    (isdigit((unsigned char)*value) && count && unit &&
	     !__builtin_mul_overflow(count, unit->value, &options->switch_interval_ms)))
		return NULL;
	return "expected signal, a size such as 100M, or a time such as 30s";
}

const char *record_parse_overhead(void *target, const char *value)
{
	struct sonde_recorder_options *options = target;
	char *end;
	double percent = strtod(value, &end);

	options->max_overhead_percent = percent;
	if ((!*end || !strcmp(end, "%")) && percent > 0 && percent <= 100)
		return NULL;
	return "expected a percentage above 0 and up to 100";
}

const char *record_parse_aio(void *target, const char *value)
{
	(void)target;
	return *value && !value[strspn(value, "0123456789")] ? NULL : "expected a number, 1 to 4";
}

const char *record_parse_nothing(void *target, const char *value)
{
	(void)target;
	(void)value;
	return NULL;
}
