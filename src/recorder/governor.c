#include "recorder/governor.h"

#include "perfdata/rate_change.h"
#include "recorder/clock.h"

enum {
	INTERVAL_MS = 100,
	/* The kernel's share cannot be measured from here. This is an interrupt and a copy. */
	KERNEL_NS_PER_SAMPLE = 2000,
	KERNEL_BYTES_PER_NS = 4,
	/* With fewer in an interval, the cost is not that of samples, and no lower rate would help.
	 */
	ENOUGH_SAMPLES = 5,
	FIXED_NS_PER_INTERVAL = 200000, /* waking up and writing, likewise */
};

/* Returns how many samples a second of the targets' CPU time gives, or zero if that varies. */
static double samples_per_cpu_second(const struct governor *governor)
{
	const struct rig *rig = governor->rig;
	double total_hz = 0;

	for (size_t i = 0; i < rig->list.all.count; i++) {
		const struct attr *attr = &rig->list.all.items[i].attr;
		const struct rig_role *role = &rig->roles.items[i];
		bool clock = attr->type == PERF_TYPE_SOFTWARE &&
			     (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
			      attr->config == PERF_COUNT_SW_TASK_CLOCK);

		if (!attr->sample_period || (role->geared && role->gear != governor->gear))
			continue;
		if (attr->flags & ATTR_FREQ && (clock || attr->type == PERF_TYPE_HARDWARE))
			total_hz += (double)attr->sample_period;
		else if (clock)
			total_hz += 1e9 / (double)attr->sample_period;
		else
			return 0;
	}
	return total_hz;
}

static double cost_percent(const struct governor *governor, uint64_t now_ms, uint64_t cpu_ns)
{
	const struct collector_counts *now = governor->counts, *since = &governor->since_counts;
	uint64_t samples = now->samples - since->samples;
	uint64_t own_ns = MAX(cpu_ns - governor->since_cpu_ns, FIXED_NS_PER_INTERVAL);
	uint64_t cost_ns = own_ns - FIXED_NS_PER_INTERVAL + samples * KERNEL_NS_PER_SAMPLE +
			   (now->sample_bytes - since->sample_bytes) / KERNEL_BYTES_PER_NS;
	uint64_t wall_ns = (now_ms - governor->since_ms) * NS_PER_MS * MAX(now->busy_rings, 1);
	double rate_hz = samples_per_cpu_second(governor);
	double work_ns = rate_hz > 0 ? (double)samples * 1e9 / rate_hz : (double)wall_ns;

	return samples < ENOUGH_SAMPLES ? 0 : 100 * (double)cost_ns / work_ns;
}

static void shift(struct governor *governor, unsigned int gear, enum sonde_rate_cause cause,
		  struct buffer *batch)
{
	struct rig *rig = governor->rig;

	governor->gear = gear;
	governor->settling = true;
	governor->previous_percent = 0;
	rig_engage(rig, gear);
	for (size_t i = rig->named_count; i < rig->list.all.count; i++) {
		const struct attr *attr = &rig->list.all.items[i].attr;
		struct sonde_rate_change change = { .time_ns = governor->counts->latest_ns,
						    .event = (uint32_t)rig->roles.items[i].named,
						    .cause = cause };

		*(attr->flags & ATTR_FREQ ? &change.frequency_hz : &change.period) =
			attr->sample_period;
		if (rig->roles.items[i].gear == gear)
			rate_change_encode(&change, batch);
	}
}

static void judge(struct governor *governor, double percent, struct buffer *batch)
{
	const struct collector_counts *now = governor->counts, *since = &governor->since_counts;
	/* Loading a binary costs once, so a cost counts only if two intervals in a row have it. */
	double excess = MIN(percent, governor->previous_percent) / governor->limit_percent;
	unsigned int gear = governor->gear + 1;

	governor->previous_percent = percent;
	if (gear == RIG_GEARS)
		return;
	while (gear + 1 < RIG_GEARS && rig_divisor(gear) < excess * rig_divisor(governor->gear))
		gear++;
	if (now->throttles > since->throttles)
		shift(governor, gear, SONDE_RATE_THROTTLED, batch);
	else if (now->overflows > since->overflows)
		shift(governor, gear, SONDE_RATE_LOST, batch);
	else if (excess > 1)
		shift(governor, gear, SONDE_RATE_OVERHEAD, batch);
}

void governor_look(struct governor *governor, uint64_t now_ms, uint64_t cpu_ns,
		   struct buffer *batch)
{
	if (now_ms - governor->since_ms < INTERVAL_MS)
		return;
	if (governor->settling) {
		/* A thread that was being created may have copied the state from before. */
		rig_engage(governor->rig, governor->gear);
		governor->settling = false;
	} else if (governor->since_ms) {
		judge(governor, cost_percent(governor, now_ms, cpu_ns), batch);
	}
	governor->counts->busy_rings = 0;
	governor->since_counts = *governor->counts;
	governor->since_ms = now_ms;
	governor->since_cpu_ns = cpu_ns;
}
