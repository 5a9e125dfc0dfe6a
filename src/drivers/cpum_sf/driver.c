/* Events, their intervals, and the facility's controls. */
#include <inttypes.h>
#include <stdio.h>

#include "drivers/cpum_sf/internal.h"

enum {
	US_PER_SECOND = 1000000,
	SAMPLE_BYTES = 256, /* in a ring, generously */
};

/* An entry has an address and a thread, and nothing else. */
#define UNSUPPORTED_FIELDS                                                       \
	(PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR | \
	 PERF_SAMPLE_STACK_USER)

static struct sf_driver *driver_of(const struct core_event *event)
{
	return (struct sf_driver *)event->pmu;
}

static struct sf_cpu *cpu_of(const struct core_event *event)
{
	return &driver_of(event)->cpus[event->active_cpu];
}

/* Returns zero for a period that would sample faster than the core allows. */
static uint64_t interval_for(const struct core_event *event, bool by_frequency, uint64_t value)
{
	const struct sf_information *limits = &driver_of(event)->information;
	uint64_t cycles = by_frequency ? US_PER_SECOND / value * limits->cycles_per_us : value;

	cycles = MIN(MAX(cycles, limits->min_interval_cycles), limits->max_interval_cycles);
	if (!by_frequency && (uint64_t)limits->cycles_per_us * US_PER_SECOND / cycles >
				     core_sample_rate_hz(event->core))
		return 0;
	return cycles;
}

/* Counting cycles is left to a counter, which does it exactly. */
static bool is_ours(const struct core_event *event)
{
	const struct attr *attr = &event->attr;

	return sf_takes_event(attr->type, attr->config) &&
	       (attr->type == PERF_TYPE_RAW || core_event_samples(event));
}

static int init(struct core_event *event)
{
	const struct sf_information *information = &driver_of(event)->information;
	struct attr *attr = &event->attr;
	struct sf_event state = { .by_frequency = attr->flags & ATTR_FREQ,
				  .diagnostic = attr->config == SF_CYCLES_BASIC_DIAG,
				  .full_blocks = attr->config1 & SF_FULL_BLOCKS };

	if (!is_ours(event) || !information->basic_authorized)
		return -ENOENT;
	/* Times come from the TOD clock, which follows the core's own. */
	if (attr->sample_type & UNSUPPORTED_FIELDS || attr->flags & ATTR_USE_CLOCKID)
		return -EOPNOTSUPP;
	if (state.diagnostic && !information->diagnostic_authorized)
		return -EPERM;
	if (state.by_frequency && !attr->sample_period)
		return -EINVAL;
	state.interval_cycles = interval_for(event, state.by_frequency, attr->sample_period);
	if (!state.interval_cycles)
		return -EINVAL;
	event->pmu_data = core_alloc(event->core, sizeof(state));
	if (!event->pmu_data)
		return -ENOMEM;
	*(struct sf_event *)event->pmu_data = state;
	attr->flags &= ~ATTR_EXCLUDE_IDLE;
	return 0;
}

static void destroy(struct core_event *event)
{
	core_release(event->core, event->pmu_data);
}

static int check_period(struct core_event *event, uint64_t value)
{
	struct sf_event *state = event->pmu_data;
	uint64_t interval_cycles = interval_for(event, state->by_frequency, value);

	if (!interval_cycles)
		return -EINVAL;
	state->interval_cycles = interval_cycles;
	return 0;
}

/* A CPU has one facility. */
static int add(struct core_event *event)
{
	if (cpu_of(event)->event)
		return -EAGAIN;
	cpu_of(event)->event = event;
	return 0;
}

static void take_off(struct core_event *event)
{
	cpu_of(event)->event = NULL;
}

static void start(struct core_event *event)
{
	const struct sf_event *state = event->pmu_data;
	struct sf_cpu *cpu = cpu_of(event);

	cpu->started = true;
	cpu->controls = (struct sf_controls){ .basic_enabled = true,
					      .basic_active = true,
					      .diagnostic_enabled = state->diagnostic,
					      .diagnostic_active = state->diagnostic };
	sf_buffer_aim(&cpu->buffer, &cpu->controls);
}

/* The buffer is left empty, so a block never mixes two events or two intervals. */
static void stop(struct core_event *event)
{
	struct sf_cpu *cpu = cpu_of(event);

	sf_collect(driver_of(event), cpu, SF_REACH_THE_END);
	cpu->started = false;
	cpu->controls = (struct sf_controls){ 0 };
}

static void read_count(struct core_event *event)
{
	sf_collect(driver_of(event), cpu_of(event), SF_REACH_FULL_BLOCKS);
}

/* Pauses the facility, and notes how far it has got. */
static void disable(struct core_pmu *pmu, int number)
{
	struct sf_driver *driver = (struct sf_driver *)pmu;
	struct sf_facility *facility = driver->options.facility;
	struct sf_cpu *cpu = &driver->cpus[number];
	struct sf_information now;

	if (!cpu->started)
		return;
	facility->ops->query(facility, number, &now);
	if (!now.controls.basic_enabled)
		return;
	cpu->controls.table_entry = now.controls.table_entry;
	cpu->controls.data_entry = now.controls.data_entry;
	now.controls.basic_active = now.controls.diagnostic_active = false;
	facility->ops->load(facility, number, &now.controls);
}

/* The event's interval may have changed since the last time, so it is loaded afresh. */
static void enable(struct core_pmu *pmu, int number)
{
	struct sf_driver *driver = (struct sf_driver *)pmu;
	struct sf_facility *facility = driver->options.facility;
	struct sf_cpu *cpu = &driver->cpus[number];

	if (cpu->started) {
		const struct sf_event *state = cpu->event->pmu_data;

		cpu->controls.interval_cycles = state->interval_cycles;
		cpu->event->period = cpu->event->last_period = state->interval_cycles;
	}
	/* A refusal cannot be returned. The loss at least says that the recording is short. */
	if (facility->ops->load(facility, number, &cpu->controls) && cpu->started)
		core_event_lost_samples(cpu->event, 1);
}

static int setup_aux(struct core_event *event, const struct core_aux_area *area, void **data)
{
	const struct sf_event *state = event->pmu_data;

	*data = NULL;
	if (!state->diagnostic)
		return -EOPNOTSUPP;
	return area->size_bytes < SF_BLOCK_BYTES ? -EINVAL : 0;
}

static int add_number(struct pmu *description, const char *name, uint64_t number)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRIu64, number);
	return pmu_add_entry(description, PMU_CAPS, name, text);
}

static int describe(struct core_pmu *pmu, struct pmu *description)
{
	const struct sf_driver *driver = (struct sf_driver *)pmu;
	const struct sf_information *information = &driver->information;

	if (pmu_add_entry(description, PMU_FORMATS, "event", "config:0-63") ||
	    pmu_add_entry(description, PMU_FORMATS, "full_blocks", "config1:2") ||
	    pmu_add_entry(description, PMU_ALIASES, "SF_CYCLES_BASIC", "event=0xb0000") ||
	    (information->diagnostic_authorized &&
	     pmu_add_entry(description, PMU_ALIASES, "SF_CYCLES_BASIC_DIAG", "event=0xbd000")) ||
	    pmu_add_entry(description, PMU_CAPS, "cpuid", driver->options.cpu_id) ||
	    add_number(description, "min_interval", information->min_interval_cycles) ||
	    add_number(description, "max_interval", information->max_interval_cycles))
		return -ENOMEM;
	return 0;
}

int sf_driver_new(struct core *core, const struct sf_driver_options *options,
		  struct sf_driver **made)
{
	static const struct core_pmu_ops ops = { .init = init,
						 .destroy = destroy,
						 .add = add,
						 .remove = take_off,
						 .start = start,
						 .stop = stop,
						 .read = read_count,
						 .disable = disable,
						 .enable = enable,
						 .check_period = check_period,
						 .setup_aux = setup_aux,
						 .describe = describe };
	struct sf_driver *driver =
		calloc(1, sizeof(*driver) + (size_t)options->cpu_count * sizeof(*driver->cpus));

	if (!driver)
		return -ENOMEM;
	driver->options = *options;
	driver->pmu = (struct core_pmu){ .ops = &ops,
					 .name = "cpum_sf",
					 .type = PERF_TYPE_RAW,
					 .flags = CORE_PMU_GENERIC | CORE_PMU_OWN_FREQUENCY };
	options->facility->ops->query(options->facility, 0, &driver->information);
	for (int cpu = 0; cpu < options->cpu_count; cpu++) {
		if (sf_buffer_init(&driver->cpus[cpu].buffer, options->blocks_per_cpu)) {
			sf_driver_free(driver);
			return -ENOMEM;
		}
	}
	core_add_pmu(core, &driver->pmu);
	*made = driver;
	return 0;
}

void sf_driver_free(struct sf_driver *driver)
{
	for (int cpu = 0; driver && cpu < driver->options.cpu_count; cpu++)
		sf_buffer_free(&driver->cpus[cpu].buffer);
	free(driver);
}

void sf_driver_alert(struct sf_driver *driver, int number, unsigned int causes)
{
	struct sf_cpu *cpu = &driver->cpus[number];

	if (!cpu->started)
		return;
	if (!(causes & SF_ALERT_INVALID_ENTRY)) {
		sf_collect(driver, cpu, SF_REACH_FULL_BLOCKS);
		return;
	}
	/* The facility has given up its place, so it starts again with an empty buffer. */
	stop(cpu->event);
	start(cpu->event);
	enable(&driver->pmu, number);
}

void sf_driver_poll(struct sf_driver *driver, int number)
{
	if (driver->cpus[number].started)
		sf_collect(driver, &driver->cpus[number], SF_REACH_ALL_ENTRIES);
}

bool sf_driver_lacks_room(struct sf_driver *driver, int number)
{
	struct core_event *event = driver->cpus[number].event;
	size_t room_bytes, needed_bytes;
	struct sf_event *state;

	if (!driver->cpus[number].started)
		return false;
	state = event->pmu_data;
	room_bytes = core_ring_room_bytes(event);
	needed_bytes =
		(size_t)SAMPLE_BYTES *
		(state->full_blocks && !state->diagnostic ? SF_ENTRIES_BYTES / SF_BASIC_BYTES : 2);
	state->most_room_bytes = MAX(state->most_room_bytes, room_bytes);
	if (room_bytes >= MIN(needed_bytes, state->most_room_bytes / 4 * 3) &&
	    core_aux_room_bytes(event) >= SF_BLOCK_BYTES)
		return false;
	core_event_wake(event);
	return true;
}
