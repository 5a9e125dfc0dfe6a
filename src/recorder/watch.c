#include "recorder/watch.h"

#include "recorder/clock.h"
#include "recorder/sleeper.h"
#include "recorder/waits.h"

enum {
	TIME_SIGNAL_INTERVAL_NS = 50 * 1000 * 1000,
	/* So that a crowd of threads does not keep the rings waiting. The rest come next time. */
	READS_PER_LOOK = 64,
};

struct watched {
	pid_t pid, tid;
	uint64_t switched_ns; /* its latest switch; zero for none */
	bool blocked;
	bool listed;   /* among the newly blocked */
	bool measured; /* `queued_ns` was read during the present block */
	uint64_t queued_ns;
};

struct watch {
	const struct roster *roster;
	struct table threads;
	ARRAY(pid_t) newly_blocked;
	struct buffer samples;
	uint64_t signalled_ns;
	bool kernel_gives_stacks;
	struct sleeper sleeper;
};

static size_t event_of(const struct watch *watch, enum wait_kind kind)
{
	return watch->roster->rig->named_count - WAIT_KIND_COUNT + kind;
}

static void add_sample(struct watch *watch, enum wait_kind kind, struct sonde_sample *sample)
{
	const struct attr *attr = roster_attr(watch->roster, event_of(watch, kind));
	uint8_t *bytes = buffer_extend(&watch->samples, sample_encoded_bytes(attr, sample));

	sample->id = rig_id(watch->roster->rig, event_of(watch, kind));
	if (bytes)
		sample_encode(attr, sample, bytes);
}

static struct watched *find_thread(struct watch *watch, pid_t pid, pid_t tid)
{
	struct watched *thread = table_get_pointer(&watch->threads, (uint64_t)tid, 0);

	if (thread)
		return thread;
	thread = calloc(1, sizeof(*thread));
	if (!thread || !table_put_pointer(&watch->threads, (uint64_t)tid, 0, thread)) {
		free(thread);
		watch->samples.failed = true;
		return NULL;
	}
	*thread = (struct watched){ .pid = pid, .tid = tid };
	return thread;
}

static void note_blocked(struct watch *watch, struct watched *thread)
{
	thread->blocked = true;
	if (!thread->listed && !array_push(&watch->newly_blocked, thread->tid))
		watch->samples.failed = true;
	thread->listed = true;
}

static void follow_switch(struct watch *watch, const struct sonde_record *record,
			  const struct sonde_sample *trailer)
{
	struct watched *thread = find_thread(watch, (pid_t)trailer->pid, (pid_t)trailer->tid);
	struct sonde_sample queued = { .pid = trailer->pid,
				       .tid = trailer->tid,
				       .time_ns = trailer->time_ns - 1 };
	bool leaves = record->misc & PERF_RECORD_MISC_SWITCH_OUT;

	if (!thread)
		return;
	if (!leaves && thread->measured &&
	    sleeper_queued_ns(thread->pid, thread->tid, &queued.period)) {
		queued.period -= MIN(queued.period, thread->queued_ns);
		add_sample(watch, WAIT_RUNNABLE, &queued);
	}
	thread->measured &= leaves;
	/* The rings are read one after another, so a thread's switches are not in order. */
	if (trailer->time_ns < thread->switched_ns)
		return;
	thread->switched_ns = trailer->time_ns;
	thread->blocked = false;
	if (leaves && !(record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT))
		note_blocked(watch, thread);
}

static void follow_batch(struct watch *watch, const struct buffer *batch)
{
	for (size_t offset = 0; offset < batch->size_bytes;) {
		struct sonde_record record = record_at(batch->bytes + offset, false);
		struct sonde_sample trailer;

		offset += record.size_bytes;
		if ((record.type != PERF_RECORD_SWITCH && record.type != PERF_RECORD_EXIT) ||
		    sample_parse_trailer(roster_attr(watch->roster, 0), &record, false, &trailer))
			continue;
		if (record.type == PERF_RECORD_SWITCH) {
			follow_switch(watch, &record, &trailer);
		} else {
			free(table_get_pointer(&watch->threads, trailer.tid, 0));
			table_remove(&watch->threads, trailer.tid, 0);
		}
	}
}

static void look_at(struct watch *watch, struct watched *thread)
{
	int result;

	thread->measured = sleeper_queued_ns(thread->pid, thread->tid, &thread->queued_ns);
	if (watch->kernel_gives_stacks && thread->switched_ns)
		return;
	result = sleeper_read(&watch->sleeper, thread->pid, thread->tid,
			      roster_attr(watch->roster, event_of(watch, WAIT_BLOCKED)),
			      watch->roster->rig->set.backend->arch);
	if (!result)
		add_sample(watch, WAIT_BLOCKED, &watch->sleeper.sample);
}

void watch_look(struct watch *watch, struct buffer *batch, bool last)
{
	struct sonde_sample now = { 0 };

	follow_batch(watch, batch);
	for (int reads = 0; reads < READS_PER_LOOK && watch->newly_blocked.count;) {
		pid_t tid = watch->newly_blocked.items[--watch->newly_blocked.count];
		struct watched *thread = table_get_pointer(&watch->threads, (uint64_t)tid, 0);

		if (!thread)
			continue;
		thread->listed = false;
		if (thread->blocked)
			look_at(watch, thread);
		reads += thread->blocked;
	}
	now.time_ns = recorder_clock_ns(CLOCK_MONOTONIC);
	if (last || now.time_ns - watch->signalled_ns >= TIME_SIGNAL_INTERVAL_NS) {
		watch->signalled_ns = now.time_ns;
		add_sample(watch, WAIT_RUNNABLE, &now);
	}
	buffer_add(batch, watch->samples.bytes, watch->samples.size_bytes);
	batch->failed |= watch->samples.failed;
	watch->samples.size_bytes = 0;
}

/* Threads that were there before may be blocked already, and stay so. */
static void note_existing(struct watch *watch, const struct target *target)
{
	for (size_t i = 0; target->kind != TARGET_COMMAND && i < target->threads.count; i++) {
		struct watched *thread = find_thread(watch, target->threads.items[i].pid,
						     target->threads.items[i].tid);

		if (thread)
			note_blocked(watch, thread);
	}
}

int watch_new(const struct roster *roster, const struct target *target, struct watch **watch)
{
	struct watch *made = calloc(1, sizeof(*made));

	if (!made)
		return -ENOMEM;
	made->roster = roster;
	made->kernel_gives_stacks =
		roster_attr(roster, event_of(made, WAIT_BLOCKED))->config != PERF_COUNT_SW_DUMMY;
	note_existing(made, target);
	*watch = made;
	return 0;
}

void watch_free(struct watch *watch)
{
	if (!watch)
		return;
	for (size_t slot = 0; slot < watch->threads.capacity; slot++)
		free((void *)(uintptr_t)watch->threads.slots[slot].value);
	table_free(&watch->threads);
	array_free(&watch->newly_blocked);
	buffer_free(&watch->samples);
	free(watch);
}
