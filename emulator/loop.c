/* The host's thread: it goes round the queues, and notices births and deaths. */
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/wait.h>

#include "emulator/internal.h"

enum {
	/* Nothing rings for a death or for room in a ring, so the thread also looks by itself. */
	SHORTEST_SLEEP_NS = 50000,
	STALLED_SLEEP_NS = 1000000,
	LONGEST_SLEEP_NS = 10000000,
	ORPHAN_WAIT_MS = 1000,
	READER_WAIT_MS = 1000,
};

/* What a round found. */
struct round {
	bool progressed;
	bool stalled;
	bool has_deaths; /* of threads that are not retired yet */
};

static bool command_has_ended(const struct emulator *emulator)
{
	siginfo_t info = { 0 };

	return waitid(P_PID, (id_t)emulator->command.pid, &info, WEXITED | WNOHANG | WNOWAIT) ||
	       info.si_pid;
}

/* Deaths are noted before queues are read, so a dead thread's queue is seen whole. */
static void note_deaths(struct emulator *emulator, bool command_ended)
{
	for (struct guest_thread *thread = emulator->threads; thread; thread = thread->next) {
		const struct core_task *task = thread->task;

		if (thread->dead)
			continue;
		if (command_ended && task->pid == emulator->command.pid)
			thread->dead = true;
		else if (thread->queue)
			thread->dead = link_has_died(&thread->queue->life);
		else
			thread->dead = tgkill(task->pid, task->tid, 0) && errno == ESRCH;
	}
}

/* A thread runs only once its parent's queue has told of it. If the parent was killed before it
 * could, a relative stands in. */
static struct guest_thread *adopt(struct emulator *emulator, uint32_t index, bool now)
{
	const struct link_queue *queue = &emulator->link->queues[index];
	struct guest_thread *parent = emulator->threads;
	uint64_t now_ns = emulator_real_ns();

	if (!emulator->orphaned_ns[index])
		emulator->orphaned_ns[index] = now_ns;
	if (!now && now_ns - emulator->orphaned_ns[index] < ORPHAN_WAIT_MS * EMULATOR_NS_PER_MS)
		return NULL;
	for (struct guest_thread *thread = parent; thread; thread = thread->next) {
		pid_t pid = thread->task->pid;

		if (pid == queue->pid ||
		    (pid == queue->parent_pid && parent->task->pid != queue->pid))
			parent = thread;
	}
	return parent ? guest_threads_fork(emulator, parent, queue->pid, queue->tid)
		      : guest_threads_add_first(emulator, queue->tid);
}

static bool is_untaken(const struct emulator *emulator, uint32_t index)
{
	return !emulator->queue_taken[index] &&
	       emulator->link->queue_states[index] == LINK_QUEUE_OPEN;
}

/* `ending` is a process that will tell of no more children, or zero. */
static void take_queues(struct emulator *emulator, pid_t ending, struct round *round)
{
	uint32_t count = emulator->link->queue_count;

	for (uint32_t i = 0; i < MIN(count, LINK_QUEUES); i++) {
		struct link_queue *queue = &emulator->link->queues[i];
		struct guest_thread *thread;

		if (!is_untaken(emulator, i))
			continue;
		core_lock(emulator->host.core);
		thread = guest_threads_find(emulator, queue->tid);
		if (!thread)
			thread = adopt(
				emulator, i,
				ending && (queue->pid == ending || queue->parent_pid == ending));
		core_unlock(emulator->host.core);
		if (!thread || thread->queue)
			continue;
		thread->queue = queue;
		emulator->queue_taken[i] = true;
		emulator->orphaned_ns[i] = 0;
		round->progressed = true;
	}
}

static int note_result(struct round *round, int result)
{
	round->stalled |= result == REPLAY_NO_ROOM;
	return result < 0 ? result : 0;
}

static int take_turn(struct emulator *emulator, struct guest_thread *thread, uint32_t most_words,
		     struct round *round)
{
	uint32_t tail = thread->tail, queued = thread->queue->head - tail;
	int result;

	if (queued > LINK_QUEUE_WORDS)
		return -EBADMSG;
	result = replay_thread(emulator, thread, tail + MIN(queued, most_words));
	/* Coming back at once for the few words that were added meanwhile would only spin. */
	round->progressed |= thread->tail != tail && (queued > most_words || result != REPLAY_DONE);
	return result;
}

/* All that the process has run so far comes first: a mapping may replace the code that it ran. */
static int serve_mail(struct emulator *emulator, struct guest_thread *sender, struct round *round)
{
	int result = REPLAY_DONE;

	for (struct guest_thread *thread = emulator->threads; thread && result == REPLAY_DONE;
	     thread = thread->next) {
		if (thread->queue && thread->task->pid == sender->task->pid)
			result = take_turn(emulator, thread, LINK_QUEUE_WORDS, round);
	}
	return result == REPLAY_DONE ? mail_deliver(emulator, sender) : result;
}

static bool is_spent(const struct guest_thread *thread)
{
	return thread->dead && (!thread->queue || thread->tail == thread->queue->head);
}

/* Says whether the process has other threads, and with `dead`, other dead ones. */
static bool has_siblings(const struct emulator *emulator, const struct guest_thread *thread,
			 bool dead)
{
	for (const struct guest_thread *other = emulator->threads; other; other = other->next) {
		if (other != thread && other->task->pid == thread->task->pid &&
		    (other->dead || !dead))
			return true;
	}
	return false;
}

/* A process's first thread goes last, as its exit is taken for the end of the process. */
static void retire(struct emulator *emulator, struct guest_thread *thread, struct round *round)
{
	struct link_queue *queue = thread->queue;
	bool fits;

	if (!has_siblings(emulator, thread, false))
		take_queues(emulator, thread->task->pid, round);
	if (queue != thread->queue ||
	    (thread->task->tid == thread->task->pid && has_siblings(emulator, thread, true)))
		return;
	core_lock(emulator->host.core);
	fits = guest_threads_have_room(emulator, thread);
	if (fits)
		guest_threads_exit(emulator, thread);
	core_unlock(emulator->host.core);
	round->stalled |= !fits;
	round->progressed |= fits;
	if (fits && queue) {
		emulator->queue_taken[queue - emulator->link->queues] = false;
		emulator->link->queue_states[queue - emulator->link->queues] = LINK_QUEUE_FREE;
	}
}

static int go_round(struct emulator *emulator, bool command_ended, struct round *round)
{
	unsigned int births = emulator->births;
	struct guest_thread *thread, *next;
	int result = 0;

	note_deaths(emulator, command_ended);
	take_queues(emulator, 0, round);
	for (thread = emulator->threads; thread && !result; thread = next) {
		next = thread->next;
		if (thread->queue && thread->queue->mail_kind)
			result = note_result(round, serve_mail(emulator, thread, round));
		else if (thread->queue)
			result = note_result(
				round, take_turn(emulator, thread, 2 * LINK_BATCH_WORDS, round));
		round->has_deaths |= thread->dead;
		if (!result && is_spent(thread))
			retire(emulator, thread, round);
	}
	round->progressed |= emulator->births != births;
	return result;
}

static void announce_end(struct emulator *emulator)
{
	if (!atomic_exchange(&emulator->drained, true))
		eventfd_write(emulator->command.poll_fd, 1);
}

static void sleep_unless_rung(struct link *link, uint32_t rung, long limit_ns)
{
	link->host_sleeps = 1;
	link_sleep(&link->doorbell, rung, limit_ns);
	link->host_sleeps = 0;
}

/* A reader that only waits for the command would wait for ever. */
static void watch_reader(struct emulator *emulator, const struct round *round, uint64_t *since_ns)
{
	if (!round->stalled || round->progressed || !emulator->awaited)
		*since_ns = 0;
	else if (!*since_ns)
		*since_ns = emulator_real_ns();
	else if (emulator_real_ns() - *since_ns > READER_WAIT_MS * EMULATOR_NS_PER_MS)
		emulator->lossy = true;
}

/* Children that outlive the command are followed for as long as anybody listens. */
static int serve(struct emulator *emulator)
{
	long sleep_ns = LONGEST_SLEEP_NS;
	uint64_t stalled_since_ns = 0;
	bool command_ended = false;

	while (!emulator->stopping) {
		uint32_t rung = emulator->link->doorbell;
		unsigned int births = emulator->births;
		struct round round = { 0 };
		int result;

		command_ended = command_ended || command_has_ended(emulator);
		result = go_round(emulator, command_ended, &round);
		if (result)
			return result;
		if (command_ended && !round.has_deaths && emulator->births == births)
			announce_end(emulator);
		watch_reader(emulator, &round, &stalled_since_ns);
		if (emulator->exit_seen || round.has_deaths || (round.stalled && round.progressed))
			sleep_ns = SHORTEST_SLEEP_NS;
		emulator->exit_seen = false;
		if (round.progressed)
			continue;
		sleep_unless_rung(emulator->link, rung,
				  round.stalled ? MIN(sleep_ns, STALLED_SLEEP_NS) : sleep_ns);
		sleep_ns = MIN(2 * sleep_ns, LONGEST_SLEEP_NS);
	}
	return 0;
}

static void let_program_go(struct link *link)
{
	link->closed = 1;
	for (uint32_t i = 0; i < MIN(link->queue_count, LINK_QUEUES); i++) {
		link_wake(&link->queues[i].tail);
		link_wake(&link->queues[i].mail_kind);
	}
	pthread_mutex_unlock(&link->host_life);
}

void *emulator_loop(void *argument)
{
	struct emulator *emulator = argument;

	link_begin_life(&emulator->link->host_life);
	emulator->listening = 1;
	link_wake(&emulator->listening);
	emulator->failure = serve(emulator);
	let_program_go(emulator->link);
	while (!emulator->stopping && !command_has_ended(emulator))
		link_sleep(&emulator->listening, 1, LONGEST_SLEEP_NS);
	announce_end(emulator);
	return NULL;
}
