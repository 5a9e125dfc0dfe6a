/* Starting, stopping and reading counters. */
#include <unistd.h>

#include "events/counters.h"

/* A read gives a value, or the size of a group, then two times, then a group's values. */
enum {
	WORD_ENABLED = 1,
	WORD_RUNNING = 2,
	WORD_MEMBERS = 3,
	WORDS_MAX = 2048, /* the kernel refuses groups that need more */
};

int sonde_counters_start(struct sonde_counters *counters)
{
	return event_set_enable(&counters->set, true);
}

int sonde_counters_stop(struct sonde_counters *counters)
{
	return event_set_enable(&counters->set, false);
}

/* Gives the words that a read would, or returns false if a member has no register just now. */
static bool read_registers(const struct sonde_counters *counters, const struct counter_group *group,
			   uint64_t *words)
{
	uint64_t *value = group->grouped ? &words[WORD_MEMBERS] : words;
	struct event_reading reading = { 0 };

	for (size_t i = group->first; i < group->end; i++) {
		const struct perf_event_mmap_page *page = counters->counters[i].page;

		if (!group->slots[i].handle)
			continue;
		if (!page || !user_read(page, counters->registers, &reading))
			return false;
		*value++ = reading.value;
	}
	words[WORD_ENABLED] = reading.enabled_ns;
	words[WORD_RUNNING] = reading.running_ns;
	return true;
}

/* Each frame that is open across the system call can cost 15 ns on the way back, which is 4% of the
 * call. So this passes the backend by where it can, and add_totals() has no frame of its own. */
static inline ssize_t read_event(const struct backend *backend, struct backend_event *event,
				 uint64_t *words, size_t size_bytes)
{
	ssize_t result;

	if (!event->reads_plainly)
		return backend->ops->read(event, words, size_bytes);
	result = read(event->poll_fd, words, size_bytes);
	return result < 0 ? negative_code(errno) : result;
}

/* Adds the raw values and times since the opening. */
static inline __attribute__((always_inline)) int
add_totals(const struct sonde_counters *counters, struct sonde_count *counts, size_t count)
{
	bool own = counters->reader && pthread_equal(*counters->reader, pthread_self());
	uint64_t words[WORDS_MAX];

	for (size_t at = 0; at < counters->groups.count; at++) {
		const struct counter_group *group = &counters->groups.items[at];
		const uint64_t *value = group->grouped ? &words[WORD_MEMBERS] : words;

		if (!own || !read_registers(counters, group, words)) {
			ssize_t size_bytes =
				read_event(counters->backend, group->slots[group->first].handle,
					   words, sizeof(words));

			if (size_bytes < 0)
				return (int)size_bytes;
			/* A pinned group that found no room on the PMU gives nothing. */
			if (!size_bytes)
				continue;
		}
		for (size_t i = group->first; i < group->end && i < count; i++) {
			if (!group->slots[i].handle)
				continue;
			counts[i].raw_value += *value++;
			counts[i].enabled_ns += words[WORD_ENABLED];
			counts[i].running_ns += words[WORD_RUNNING];
		}
	}
	return 0;
}

static uint64_t since(uint64_t now, uint64_t then)
{
	return now > then ? now - then : 0;
}

static void conclude(struct sonde_count *count, const struct sonde_count *at_reset)
{
	double estimate;

	count->raw_value = since(count->raw_value, at_reset->raw_value);
	count->enabled_ns = since(count->enabled_ns, at_reset->enabled_ns);
	count->running_ns = since(count->running_ns, at_reset->running_ns);
	if (!count->running_ns || count->state != SONDE_COUNT_NOT_COUNTED)
		return;
	if (count->running_ns >= count->enabled_ns) {
		count->state = SONDE_COUNT_EXACT;
		count->value = count->raw_value;
		return;
	}
	estimate = (double)count->raw_value * (double)count->enabled_ns / (double)count->running_ns;
	count->state = SONDE_COUNT_SCALED;
	count->value = estimate < (double)UINT64_MAX ? (uint64_t)(estimate + 0.5) : UINT64_MAX;
}

int sonde_counters_read(const struct sonde_counters *counters, struct sonde_count *counts,
			size_t capacity)
{
	size_t count = MIN(capacity, counters->list.all.count);
	int result;

	for (size_t i = 0; i < count; i++)
		counts[i] = counters->counters[i].blank;
	result = count ? add_totals(counters, counts, count) : 0;
	if (result)
		return result;
	for (size_t i = 0; i < count; i++)
		conclude(&counts[i], &counters->at_reset[i]);
	return (int)counters->list.all.count;
}

int sonde_counters_reset(struct sonde_counters *counters)
{
	size_t count = counters->list.all.count;

	memset(counters->at_reset, 0, count * sizeof(*counters->at_reset));
	return add_totals(counters, counters->at_reset, count);
}

const char *sonde_count_state_name(uint32_t state)
{
	static const char *const names[] = {
		[SONDE_COUNT_NOT_COUNTED] = "not counted",
		[SONDE_COUNT_EXACT] = "exact",
		[SONDE_COUNT_SCALED] = "scaled",
		[SONDE_COUNT_NOT_PERMITTED] = "not permitted",
		[SONDE_COUNT_NOT_SUPPORTED] = "not supported",
	};

	return state < COUNT_OF(names) ? names[state] : "unknown";
}
