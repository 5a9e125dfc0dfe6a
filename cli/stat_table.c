#include "stat_table.h"

#include <linux/perf_event.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HARDWARE(id) PERF_COUNT_HW_##id
#define CACHE_MISS_BIT ((uint64_t)PERF_COUNT_HW_CACHE_RESULT_MISS << 16)
/* Above these bits, a hardware or cache event names its kind of core. */
#define EVENT_BITS 0xffffffffULL

static const struct ratio {
	uint64_t event;
	uint64_t base;
	const char *unit;
	bool percent;
} ratios[] = {
	{ HARDWARE(INSTRUCTIONS), HARDWARE(CPU_CYCLES), "insn per cycle", false },
	{ HARDWARE(BRANCH_MISSES), HARDWARE(BRANCH_INSTRUCTIONS), "of all branches", true },
	{ HARDWARE(CACHE_MISSES), HARDWARE(CACHE_REFERENCES), "of all cache refs", true },
	{ HARDWARE(STALLED_CYCLES_FRONTEND), HARDWARE(CPU_CYCLES), "frontend cycles idle", true },
	{ HARDWARE(STALLED_CYCLES_BACKEND), HARDWARE(CPU_CYCLES), "backend cycles idle", true },
};

static const char *const miss_units[PERF_COUNT_HW_CACHE_MAX] = {
	"of all L1-dcache accesses",  "of all L1-icache accesses",  "of all LL-cache accesses",
	"of all dTLB cache accesses", "of all iTLB cache accesses", "of all branch accesses",
	"of all node accesses",
};

static void average_add(struct average *average, double value)
{
	double distance = value - average->mean;

	average->count++;
	average->mean += distance / (double)average->count;
	average->squares += distance * (value - average->mean);
}

double average_error(const struct average *average)
{
	double count = (double)average->count;

	return average->count > 1 ? sqrt(average->squares / (count - 1) / count) : 0;
}

double average_error_percent(const struct average *average)
{
	return average->mean > 0 ? 100 * average_error(average) / average->mean : 0;
}

static bool own(const char **text)
{
	if (!*text)
		return true;
	*text = strdup(*text);
	return *text;
}

static bool make_rows(struct stat_table *table, const struct sonde_stat_reading *reading)
{
	bool complete = true;

	table->rows = calloc(reading->count + 1, sizeof(*table->rows));
	if (!table->rows)
		return false;
	for (; table->count < reading->count; table->count++) {
		struct sonde_stat_count *count = &table->rows[table->count].count;

		*count = *reading->counts[table->count];
		complete &= own(&count->event);
		complete &= own(&count->unit);
		complete &= own(&count->cgroup);
		complete &= own(&count->thread_name);
	}
	return complete;
}

bool stat_table_add(struct stat_table *table, const struct sonde_stat_reading *reading)
{
	if (!table->rows && !make_rows(table, reading))
		return false;
	for (size_t i = 0; i < table->count && i < reading->count; i++) {
		const struct sonde_stat_count *count = reading->counts[i];
		struct table_row *row = &table->rows[i];

		average_add(&row->enabled_ns, (double)count->enabled_ns);
		average_add(&row->running_ns, (double)count->running_ns);
		if (count->state >= SONDE_STAT_NOT_COUNTED)
			continue;
		if (!row->value.count || count->state == SONDE_STAT_SCALED)
			row->count.state = count->state;
		average_add(&row->value, (double)count->value);
	}
	average_add(&table->elapsed_ns, (double)reading->elapsed_ns);
	table->time_ns = reading->time_ns;
	table->has_times = reading->has_times;
	table->user_ns = reading->user_ns;
	table->system_ns = reading->system_ns;
	return true;
}

void stat_table_free(struct stat_table *table)
{
	for (size_t i = 0; i < table->count; i++) {
		const struct sonde_stat_count *count = &table->rows[i].count;

		free((char *)count->event);
		free((char *)count->unit);
		free((char *)count->cgroup);
		free((char *)count->thread_name);
	}
	free(table->rows);
	*table = (struct stat_table){ 0 };
}

static bool is_clock(const struct sonde_stat_count *count)
{
	return count->type == PERF_TYPE_SOFTWARE && (count->config == PERF_COUNT_SW_CPU_CLOCK ||
						     count->config == PERF_COUNT_SW_TASK_CLOCK);
}

static bool in_same_place(const struct sonde_stat_count *a, const struct sonde_stat_count *b)
{
	return a->cpu == b->cpu && a->tid == b->tid &&
	       (!a->cgroup || !strcmp(a->cgroup, b->cgroup));
}

/* These two return the value of a related row, or zero. A clock runs at every privilege level. */
static double clock_beside(const struct stat_table *table, const struct sonde_stat_count *count)
{
	for (const struct table_row *row = table->rows; row < table->rows + table->count; row++) {
		if (row->value.count && is_clock(&row->count) && in_same_place(&row->count, count))
			return row->value.mean;
	}
	return 0;
}

static double event_beside(const struct stat_table *table, const struct sonde_stat_count *count,
			   uint64_t event)
{
	for (const struct table_row *row = table->rows; row < table->rows + table->count; row++) {
		if (row->value.count && row->count.type == count->type &&
		    row->count.config == ((count->config & ~EVENT_BITS) | event) &&
		    row->count.scope == count->scope && in_same_place(&row->count, count))
			return row->value.mean;
	}
	return 0;
}

static struct ratio ratio_for(const struct sonde_stat_count *count)
{
	uint64_t event = count->config & EVENT_BITS;
	uint8_t cache = (uint8_t)event;

	for (size_t i = 0; i < sizeof(ratios) / sizeof(*ratios); i++) {
		if (count->type == PERF_TYPE_HARDWARE && event == ratios[i].event)
			return ratios[i];
	}
	if (count->type == PERF_TYPE_HW_CACHE && event & CACHE_MISS_BIT &&
	    cache < PERF_COUNT_HW_CACHE_MAX)
		return (struct ratio){ event, event & ~CACHE_MISS_BIT, miss_units[cache], true };
	return (struct ratio){ 0 };
}

static struct derived_figure figure(double value, int decimals, const char *unit, bool percent)
{
	struct derived_figure made = { .value = percent ? 100 * value : value,
				       .decimals = decimals,
				       .percent = percent };

	snprintf(made.unit, sizeof(made.unit), "%s", unit);
	return made;
}

static struct derived_figure rate(double per_second)
{
	static const char *const units[] = { "/sec", "K/sec", "M/sec", "G/sec" };
	size_t step = 0;

	for (; per_second >= 1000 && step + 1 < sizeof(units) / sizeof(*units); step++)
		per_second /= 1000;
	return figure(per_second, 3, units[step], false);
}

struct derived_figure stat_table_derive(const struct stat_table *table, const struct table_row *row)
{
	const struct sonde_stat_count *count = &row->count;
	struct ratio ratio = ratio_for(count);
	double value = row->value.mean, base;

	if (row->value.count && is_clock(count) && table->elapsed_ns.mean > 0)
		return figure(value / table->elapsed_ns.mean, 3, "CPUs utilized", false);
	if (!row->value.count || count->unit[0])
		return (struct derived_figure){ 0 };
	base = ratio.unit ? event_beside(table, count, ratio.base) : 0;
	if (base > 0)
		return figure(value / base, 2, ratio.unit, ratio.percent);
	base = clock_beside(table, count);
	if (base <= 0)
		return (struct derived_figure){ 0 };
	if (count->type == PERF_TYPE_HARDWARE &&
	    (count->config & EVENT_BITS) == HARDWARE(CPU_CYCLES))
		return figure(value / base, 3, "GHz", false);
	return rate(value / base * 1e9);
}
