#include "recorder/waits.h"

#include "base/array.h"

#define NS_PER_MS UINT64_C(1000000)

enum {
	/* A long wait is stored in growing pieces, so that a killed recorder has most of it. */
	SHORTEST_PIECE_MS = 100,
	PIECE_AGE_DIVISOR = 4,
	/* Waits whose lengths are within this factor are taken to be of one kind. */
	ALIKE_FACTOR = 4,
};

struct waiter {
	struct sonde_sample place; /* of its latest stack; the call chain is in `chain` */
	ARRAY(uint64_t) chain;
	bool placed; /* that stack is the one of the present or the coming wait */
	bool waiting;
	bool running; /* it is known to be on a CPU */
	enum wait_kind kind;
	uint64_t since_ns, stored_until_ns;
	uint64_t queued_ns; /* at the end of a block, between the wake-up and the CPU */
	/* Blocks that ended before their stack was read. */
	uint64_t unseen_ns, unseen_count;
};

static struct waiter *find_waiter(struct waits *waits, const struct sonde_sample *sample)
{
	struct waiter *waiter = table_get_pointer(&waits->threads, sample->tid, 0);

	waits->now_ns = MAX(waits->now_ns, sample->time_ns);
	if (waiter)
		return waiter;
	waiter = calloc(1, sizeof(*waiter));
	if (!waiter || !table_put_pointer(&waits->threads, sample->tid, 0, waiter)) {
		free(waiter);
		return NULL;
	}
	waiter->place = (struct sonde_sample){ .pid = sample->pid,
					       .tid = sample->tid,
					       .misc = PERF_RECORD_MISC_USER };
	return waiter;
}

static bool keep_stack(struct waiter *waiter, const struct sonde_sample *sample)
{
	if (!array_reserve(&waiter->chain, sample->callchain_count))
		return false;
	if (sample->callchain_count)
		memcpy(waiter->chain.items, sample->callchain,
		       sample->callchain_count * sizeof(uint64_t));
	waiter->place.ip = sample->ip;
	waiter->place.cpu = sample->cpu;
	waiter->place.misc = sample->misc;
	waiter->place.callchain = waiter->chain.items;
	waiter->place.callchain_count = sample->callchain_count;
	return true;
}

static int store(struct waits *waits, const struct waiter *waiter, enum wait_kind kind,
		 uint64_t length_ns, bool with_stack, struct sonde_error *error)
{
	struct sonde_sample sample = { .pid = waiter->place.pid,
				       .tid = waiter->place.tid,
				       .misc = PERF_RECORD_MISC_USER };

	if (with_stack)
		sample = waiter->place;
	sample.time_ns = waits->now_ns;
	sample.period = length_ns;
	if (kind == WAIT_BLOCKED) {
		waits->blocked_ns += length_ns;
		waits->stackless_ns += with_stack ? 0 : length_ns;
	}
	return length_ns ? waits->store(waits->context, kind, &sample, error) : 0;
}

static int store_unseen(struct waits *waits, struct waiter *waiter, bool with_stack,
			struct sonde_error *error)
{
	uint64_t length_ns = waiter->unseen_ns;

	waiter->unseen_ns = waiter->unseen_count = 0;
	return store(waits, waiter, WAIT_BLOCKED, length_ns, with_stack, error);
}

/* A short block that was seen is a sample of those like it that were not, and takes their time. */
static int settle_unseen(struct waits *waits, struct waiter *waiter, struct sonde_error *error)
{
	uint64_t typical_ns =
		MAX(waiter->unseen_ns / MAX(waiter->unseen_count, 1), WAITS_LOOK_MS * NS_PER_MS);

	if (waiter->placed && waits->now_ns - waiter->since_ns <= ALIKE_FACTOR * typical_ns)
		return store_unseen(waits, waiter, true, error);
	return waiter->unseen_ns >= SHORTEST_PIECE_MS * NS_PER_MS
		       ? store_unseen(waits, waiter, false, error)
		       : 0;
}

static int store_piece(struct waits *waits, struct waiter *waiter, struct sonde_error *error)
{
	uint64_t length_ns = waits->now_ns - waiter->stored_until_ns;
	uint64_t queued_ns = MIN(waiter->queued_ns, length_ns);
	bool with_stack = waiter->placed || waiter->kind == WAIT_RUNNABLE;

	waiter->stored_until_ns = waits->now_ns;
	waiter->queued_ns = 0;
	return store(waits, waiter, waiter->kind, length_ns - queued_ns, with_stack, error)
		       ?: store(waits, waiter, WAIT_RUNNABLE, queued_ns, with_stack, error);
}

static void begin_wait(const struct waits *waits, struct waiter *waiter, enum wait_kind kind)
{
	waiter->waiting = true;
	waiter->running = false;
	waiter->kind = kind;
	waiter->since_ns = waiter->stored_until_ns = waits->now_ns;
	waiter->queued_ns = 0;
}

static int end_wait(struct waits *waits, struct waiter *waiter, struct sonde_error *error)
{
	int result = 0;

	if (waiter->waiting && waiter->kind == WAIT_BLOCKED && !waiter->placed) {
		waiter->unseen_ns += waits->now_ns - waiter->stored_until_ns;
		waiter->unseen_count++;
	} else if (waiter->waiting) {
		result = store_piece(waits, waiter, error);
	}
	if (!result && waiter->waiting && waiter->kind == WAIT_BLOCKED)
		result = settle_unseen(waits, waiter, error);
	waiter->waiting = waiter->placed = false;
	waiter->running = true;
	return result;
}

static struct waiter *waiter_in_slot(const struct waits *waits, size_t slot)
{
	return (struct waiter *)(uintptr_t)waits->threads.slots[slot].value;
}

static int store_long_waits(struct waits *waits, struct sonde_error *error)
{
	int result = 0;

	for (size_t slot = 0; slot < waits->threads.capacity && !result; slot++) {
		struct waiter *waiter = waiter_in_slot(waits, slot);

		if (waiter && waiter->waiting &&
		    waits->now_ns - waiter->stored_until_ns >=
			    MAX(SHORTEST_PIECE_MS * NS_PER_MS,
				(waits->now_ns - waiter->since_ns) / PIECE_AGE_DIVISOR))
			result = store_piece(waits, waiter, error);
	}
	return result;
}

int waits_take_evidence(struct waits *waits, enum wait_kind event,
			const struct sonde_sample *sample, struct sonde_error *error)
{
	bool from_watch = (sample->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER;
	struct waiter *waiter;

	if (!sample->tid) {
		waits->now_ns = MAX(waits->now_ns, sample->time_ns);
		return store_long_waits(waits, error);
	}
	/* The watch may come too late, even after the thread has ended. */
	waiter = table_get_pointer(&waits->threads, sample->tid, 0);
	if (event == WAIT_RUNNABLE) {
		if (waiter && waiter->waiting && waiter->kind == WAIT_BLOCKED)
			waiter->queued_ns = sample->period;
		return 0;
	}
	waiter = find_waiter(waits, sample);
	if (!waiter)
		return fail_memory(error);
	if (from_watch && (waiter->running || waiter->placed))
		return 0;
	/* A thread that was blocked before the recording began has had no switch. */
	if (from_watch && !waiter->waiting)
		begin_wait(waits, waiter, WAIT_BLOCKED);
	waiter->placed = true;
	return keep_stack(waiter, sample) ? 0 : fail_memory(error);
}

int waits_note_running(struct waits *waits, const struct sonde_sample *sample,
		       struct sonde_error *error)
{
	struct waiter *waiter = find_waiter(waits, sample);

	if (!waiter)
		return fail_memory(error);
	return waiter->placed || keep_stack(waiter, sample) ? 0 : fail_memory(error);
}

static void free_waiter(struct waiter *waiter)
{
	if (waiter)
		array_free(&waiter->chain);
	free(waiter);
}

int waits_follow(struct waits *waits, const struct sideband *record,
		 const struct sonde_sample *trailer, struct sonde_error *error)
{
	struct waiter *waiter;
	int result;

	if (record->type != PERF_RECORD_SWITCH && record->type != PERF_RECORD_EXIT)
		return 0;
	waiter = find_waiter(waits, trailer);
	if (!waiter)
		return fail_memory(error);
	if (record->type == PERF_RECORD_EXIT) {
		result = store_unseen(waits, waiter, false, error);
		table_remove(&waits->threads, trailer->tid, 0);
		free_waiter(waiter);
		return result;
	}
	if (!(record->misc & PERF_RECORD_MISC_SWITCH_OUT))
		return end_wait(waits, waiter, error);
	begin_wait(waits, waiter,
		   record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? WAIT_RUNNABLE
								      : WAIT_BLOCKED);
	return 0;
}

int waits_finish(struct waits *waits, struct sonde_error *error)
{
	int result = 0;

	for (size_t slot = 0; slot < waits->threads.capacity && !result; slot++) {
		struct waiter *waiter = waiter_in_slot(waits, slot);

		if (waiter)
			result = end_wait(waits, waiter, error)
					 ?: store_unseen(waits, waiter, false, error);
	}
	return result;
}

void waits_free(struct waits *waits)
{
	for (size_t slot = 0; slot < waits->threads.capacity; slot++)
		free_waiter(waiter_in_slot(waits, slot));
	table_free(&waits->threads);
}
