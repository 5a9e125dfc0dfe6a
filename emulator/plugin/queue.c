/* Writing a thread's queue. */
#include <signal.h>

#include "plugin.h"

enum {
	HOST_CHECK_NS = 100000000,
	CLAIM_PAUSE_NS = 1000000,
	CLAIM_ATTEMPTS = 1000,
};

/* Stands for no queue. It is always at its limit, so the fast path needs no other test. */
static struct link_queue nowhere;
static PER_THREAD struct link_queue *own = &nowhere;
static PER_THREAD bool unobserved;
static struct sigaction qemu_on_segv, qemu_on_bus;

static bool host_has_gone(void)
{
	if (!guest.link->closed && link_has_died(&guest.link->host_life))
		guest.link->closed = 1;
	return guest.link->closed;
}

static void open_queue(uint32_t index)
{
	struct link *link = guest.link;
	uint32_t count = link->queue_count;

	own = &link->queues[index];
	own->head = own->limit = own->tail = 0;
	own->fault = own->writer_waits = own->mail_kind = 0;
	own->pid = getpid();
	own->tid = gettid();
	own->parent_pid = getppid();
	link_begin_life(&own->life);
	while (count <= index &&
	       !atomic_compare_exchange_weak(&link->queue_count, &count, index + 1))
		continue;
	link->queue_states[index] = LINK_QUEUE_OPEN;
}

static bool claim_free_queue(void)
{
	for (uint32_t i = 0; i < LINK_QUEUES; i++) {
		uint32_t state = LINK_QUEUE_FREE;

		if (atomic_compare_exchange_strong(&guest.link->queue_states[i], &state,
						   LINK_QUEUE_CLAIMED)) {
			open_queue(i);
			return true;
		}
	}
	return false;
}

/* The queues of threads that have ended come free once the host has read them. */
static bool have_queue(void)
{
	const struct timespec pause = { .tv_nsec = CLAIM_PAUSE_NS };

	if (own != &nowhere || unobserved)
		return !unobserved;
	for (int i = 0; i < CLAIM_ATTEMPTS && !host_has_gone(); i++) {
		if (claim_free_queue())
			return true;
		if (guest.link->missed_threads)
			break;
		link_ring(guest.link);
		nanosleep(&pause, NULL);
	}
	guest.link->missed_threads++;
	unobserved = true;
	return false;
}

/* Returns false if the host has gone. */
static bool wait_for_host(_Atomic uint32_t *word, uint32_t value)
{
	link_sleep(word, value, HOST_CHECK_NS);
	if (*word != value || !host_has_gone())
		return true;
	own = &nowhere;
	unobserved = true;
	return false;
}

/* Waits until a whole batch fits. */
static bool make_room(void)
{
	struct link_queue *queue = own;
	uint32_t head = queue->head;

	link_ring(guest.link);
	while (head - queue->tail > LINK_QUEUE_WORDS - LINK_BATCH_WORDS) {
		uint32_t tail;

		queue->writer_waits = 1;
		tail = queue->tail;
		if (head - tail > LINK_QUEUE_WORDS - LINK_BATCH_WORDS &&
		    !wait_for_host(&queue->tail, tail))
			return false;
	}
	queue->limit = head + LINK_BATCH_WORDS;
	return true;
}

static inline void append(struct link_queue *queue, uint32_t head, uint32_t word)
{
	queue->words[head % LINK_QUEUE_WORDS] = word;
	atomic_store_explicit(&queue->head, head + 1, memory_order_release);
}

static __attribute__((noinline)) void push_at_limit(uint32_t word)
{
	int saved_errno = errno;

	if (have_queue() && make_room()) {
		uint32_t fault = atomic_exchange(&own->fault, 0);

		if (fault)
			append(own, own->head, fault);
		append(own, own->head, word);
	}
	errno = saved_errno;
}

static inline void push(uint32_t word)
{
	struct link_queue *queue = own;
	uint32_t head = atomic_load_explicit(&queue->head, memory_order_relaxed);
	uint32_t limit = atomic_load_explicit(&queue->limit, memory_order_relaxed);

	if (__builtin_expect((int32_t)(limit - head) > 0, true))
		append(queue, head, word);
	else
		push_at_limit(word);
}

void queue_push(uint32_t word)
{
	push(word);
}

void queue_block(unsigned int vcpu, void *number)
{
	(void)vcpu;
	push((uint32_t)(uintptr_t)number);
}

void queue_block_alone(unsigned int vcpu, void *number)
{
	(void)vcpu;
	guest.progress = 0;
	push((uint32_t)(uintptr_t)number);
}

struct link_mail *queue_mail(void)
{
	return have_queue() ? &own->mail : NULL;
}

void queue_send_mail(enum link_mail_kind kind)
{
	struct link_queue *queue = own;

	queue->mail_kind = kind;
	link_ring(guest.link);
	while (queue->mail_kind == kind && wait_for_host(&queue->mail_kind, kind))
		continue;
}

/* A guest's fault is a fault of QEMU, whose handler then does not return. It does return from the
 * faults by which it notices writes to code, and from signals that were sent. */
static void note_fault(int signal, siginfo_t *info, void *context)
{
	struct link_queue *queue = own;
	uint32_t before = queue->fault;

	if (queue != &nowhere) {
		queue->fault = LINK_MARK(LINK_FAULT, guest.threaded ? 0 : guest.progress);
		queue->limit = queue->head;
	}
	(signal == SIGSEGV ? &qemu_on_segv : &qemu_on_bus)->sa_sigaction(signal, info, context);
	queue->fault = before;
}

static void wrap_handler(int signal, struct sigaction *of_qemu)
{
	struct sigaction ours;

	if (sigaction(signal, NULL, of_qemu) || !(of_qemu->sa_flags & SA_SIGINFO))
		return;
	ours = *of_qemu;
	ours.sa_sigaction = note_fault;
	sigaction(signal, &ours, NULL);
}

void queue_watch_faults(void)
{
	wrap_handler(SIGSEGV, &qemu_on_segv);
	wrap_handler(SIGBUS, &qemu_on_bus);
}

static void leave_parents_queue(void)
{
	own = &nowhere;
	unobserved = false;
}

void queue_install(void)
{
	pthread_atfork(NULL, NULL, leave_parents_queue);
}
