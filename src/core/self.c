#include "core/self.h"

#include <time.h>
#include <unistd.h>

#include "core/internal.h"
#include "core/self_stack.h"
#include "core/self_usage.h"

#define UNSUPPORTED_FIELDS (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR | PERF_SAMPLE_STACK_USER)

enum {
	SIGNALS_LEFT_TO_OTHERS = 4, /* emulators and checkers keep the highest for themselves */
	CHAIN_ENTRIES = 1024,
};

struct core_self {
	struct core_host host;
	struct core_pmu pmu;
	struct core_self *next; /* in the registry */
	uint64_t chain[CHAIN_ENTRIES];
};

struct self_event {
	uint64_t total;	       /* the thread's, when the count was last brought up to date */
	uint64_t unsampled_ns; /* of that count */
	bool has_timer;
	timer_t timer;
	struct self_stack_reader *stack; /* if it takes call chains */
};

/* The library's only shared state. A signal's handler belongs to the whole process, and a timer's
 * signal can arrive after its backend is freed, so the handler looks here before it trusts one. */
static struct {
	pthread_mutex_t mutex; /* taken with all signals blocked, and before a core's lock */
	struct core_self *first;
	bool has_key;
	pthread_key_t key; /* its destructor tells of the end of a thread that watches itself */
} registry = { .mutex = PTHREAD_MUTEX_INITIALIZER };

static sigset_t lock_registry(void)
{
	sigset_t all, previous;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &previous);
	pthread_mutex_lock(&registry.mutex);
	return previous;
}

static void unlock_registry(const sigset_t *previous)
{
	pthread_mutex_unlock(&registry.mutex);
	pthread_sigmask(SIG_SETMASK, previous, NULL);
}

/* Takes the final counts while the thread can still be asked. */
static void on_thread_end(void *unused)
{
	sigset_t previous = lock_registry();

	(void)unused;
	for (struct core_self *self = registry.first; self; self = self->next) {
		struct core_task *task;

		core_lock(self->host.core);
		task = core_task_find(self->host.core, gettid());
		if (task)
			core_task_exit(task);
		core_unlock(self->host.core);
	}
	unlock_registry(&previous);
}

static void set_registered(struct core_self *self, bool registered)
{
	struct core_self **link = &registry.first;
	sigset_t previous = lock_registry();

	if (!registry.has_key)
		registry.has_key = !pthread_key_create(&registry.key, on_thread_end);
	while (*link && *link != self)
		link = &(*link)->next;
	*link = registered ? self : self->next;
	unlock_registry(&previous);
}

static void read_event(struct core_event *event)
{
	struct self_event *own = event->pmu_data;
	uint64_t total;

	if (self_usage_read(event->task->tid, event->attr.config, &total) || total < own->total)
		return;
	event->count += total - own->total;
	own->unsampled_ns += total - own->total;
	own->total = total;
}

static void sample_event(struct core_self *self, struct core_event *event,
			 const ucontext_t *context)
{
	struct self_event *own = event->pmu_data;
	struct sonde_sample sample = { .misc = PERF_RECORD_MISC_USER,
				       .ip = self_stack_ip(context),
				       .callchain = self->chain };
	uint64_t elapsed_ns;

	read_event(event);
	elapsed_ns = own->unsampled_ns;
	own->unsampled_ns = 0;
	if (own->stack)
		sample.callchain_count =
			self_stack_walk(own->stack, context, self->chain, CHAIN_ENTRIES);
	core_event_elapse(event, elapsed_ns, &sample);
}

static void sample_thread(struct core_self *self, const ucontext_t *context)
{
	struct core_task *task = core_task_find(self->host.core, gettid());

	core_tick(self->host.core);
	for (struct core_event *at = task ? task->context.events : NULL; at; at = at->next) {
		if (at->pmu == &self->pmu && core_event_samples(at) && core_event_counts(at))
			sample_event(self, at, context);
	}
}

static void on_timer(int signal, siginfo_t *info, void *context)
{
	int saved_errno = errno;
	struct core_self *self;

	(void)signal;
	if (info->si_code != SI_TIMER)
		return;
	pthread_mutex_lock(&registry.mutex);
	for (self = registry.first; self && self != info->si_value.sival_ptr;)
		self = self->next;
	if (self)
		core_lock(self->host.core);
	pthread_mutex_unlock(&registry.mutex);
	if (self) {
		sample_thread(self, context);
		core_unlock(self->host.core);
	}
	errno = saved_errno;
}

/* Returns the signal that has our handler, or is given it now; 0 if all are taken. */
static int claim_signal(void)
{
	struct sigaction ours = { .sa_sigaction = on_timer,
				  .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK };
	struct sigaction present;

	sigfillset(&ours.sa_mask);
	for (int signal = SIGRTMAX - SIGNALS_LEFT_TO_OTHERS; signal >= SIGRTMIN; signal--) {
		if (sigaction(signal, NULL, &present))
			continue;
		if (present.sa_sigaction == on_timer ||
		    (present.sa_handler == SIG_DFL && !sigaction(signal, &ours, NULL)))
			return signal;
	}
	return 0;
}

static int prepare_sampling(struct core_event *event)
{
	struct sigevent notice = { .sigev_notify = SIGEV_THREAD_ID,
				   .sigev_signo = claim_signal(),
				   .sigev_value.sival_ptr = event->core->host };
	struct self_event *own = event->pmu_data;
	struct self_stack_reader *stack;
	int result;

	if (!notice.sigev_signo)
		return -EBUSY;
	notice._sigev_un._tid = event->task->tid;
	if (timer_create(self_thread_clock(event->task->tid), &notice, &own->timer))
		return negative_code(errno);
	own->has_timer = true;
	core_event_use_clock_period(event);
	if (!(event->attr.sample_type & PERF_SAMPLE_CALLCHAIN))
		return 0;
	stack = core_alloc(event->core, sizeof(*stack));
	result = stack ? self_stack_open(stack) : -ENOMEM;
	if (result)
		core_release(event->core, stack);
	else
		own->stack = stack;
	return result;
}

/* A forked child has none of its parent's timers, and may have others with the same IDs. */
static bool has_timer(const struct core_event *event)
{
	return ((struct self_event *)event->pmu_data)->has_timer && event->owner_pid == getpid();
}

static void destroy_event(struct core_event *event)
{
	struct self_event *own = event->pmu_data;

	if (has_timer(event))
		timer_delete(own->timer);
	if (own->stack)
		self_stack_close(own->stack);
	core_release(event->core, own->stack);
	core_release(event->core, own);
}

static bool can_sample(const struct attr *attr)
{
	return (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
		attr->config == PERF_COUNT_SW_TASK_CLOCK) &&
	       !(attr->sample_type & UNSUPPORTED_FIELDS);
}

static int init_event(struct core_event *event)
{
	const struct attr *attr = &event->attr;
	uint64_t total;
	int result;

	result = self_usage_read(event->task->tid, attr->config, &total);
	if (result)
		return result;
	if (event->cpu >= 0 || (core_event_samples(event) && !can_sample(attr)) ||
	    attr->flags & (ATTR_INHERIT | ATTR_CONTEXT_SWITCH | ATTR_EXCLUDE_USER))
		return -EOPNOTSUPP;
	if (registry.has_key && event->task->tid == gettid())
		pthread_setspecific(registry.key, &registry);
	event->pmu_data = core_alloc(event->core, sizeof(struct self_event));
	if (!event->pmu_data)
		return -ENOMEM;
	result = core_event_samples(event) ? prepare_sampling(event) : 0;
	if (result)
		destroy_event(event);
	return result;
}

static struct timespec timespec_of(uint64_t time_ns)
{
	return (struct timespec){ .tv_sec = (time_t)(time_ns / CORE_NS_PER_SECOND),
				  .tv_nsec = (long)(time_ns % CORE_NS_PER_SECOND) };
}

static void set_timer(struct core_event *event, uint64_t first_ns, uint64_t interval_ns)
{
	struct itimerspec times = { .it_value = timespec_of(first_ns),
				    .it_interval = timespec_of(interval_ns) };

	if (has_timer(event))
		timer_settime(((struct self_event *)event->pmu_data)->timer, 0, &times, NULL);
}

static void start_event(struct core_event *event)
{
	struct self_event *own = event->pmu_data;
	uint64_t left_ns;

	self_usage_read(event->task->tid, event->attr.config, &own->total);
	if (event->period_left <= 0) {
		event->period_left = (int64_t)event->period;
		own->unsampled_ns = 0;
	}
	left_ns = (uint64_t)event->period_left;
	set_timer(event, left_ns > own->unsampled_ns ? left_ns - own->unsampled_ns : 1,
		  event->period);
}

/* The timer outlasts stop(), because its signal is also the tick that lifts a throttle. */
static void remove_event(struct core_event *event)
{
	set_timer(event, 0, 0);
}

static const struct core_pmu_ops self_pmu_ops = {
	.init = init_event,
	.destroy = destroy_event,
	.remove = remove_event,
	.start = start_event,
	.stop = read_event,
	.read = read_event,
};

static uint64_t thread_time_ns(struct core_host *host, struct core_task *task)
{
	uint64_t time_ns = 0;

	(void)host;
	self_usage_read(task->tid, PERF_COUNT_SW_TASK_CLOCK, &time_ns);
	return time_ns;
}

static bool thread_exists(pid_t tid)
{
	uint64_t time_ns;

	return !self_usage_read(tid, PERF_COUNT_SW_TASK_CLOCK, &time_ns);
}

/* Nothing tells of the end of a thread that only others watch, and there may be many. */
static void forget_ended_threads(struct core *core)
{
	for (size_t i = 0; i < CORE_TASK_BUCKETS; i++) {
		struct core_task *task, *next;

		for (task = core->tasks[i]; task; task = next) {
			next = task->next;
			if (!thread_exists(task->tid))
				core_task_exit(task);
		}
	}
}

static int attach_thread(struct core_host *host, pid_t tid)
{
	struct core_task *task;

	if (!thread_exists(tid))
		return -ESRCH;
	forget_ended_threads(host->core);
	task = core_task_new(host->core, getpid(), tid, "");
	if (!task)
		return -ENOMEM;
	core_task_switch_in(task, 0);
	return 0;
}

static void free_host(struct core_host *host)
{
	set_registered((struct core_self *)host, false);
	/* Waits for a handler that has already found it. */
	core_lock(host->core);
	core_unlock(host->core);
	free(host);
}

int core_self_backend_new(struct backend **backend)
{
	static const struct core_host_ops ops = { .attach = attach_thread,
						  .task_time_ns = thread_time_ns,
						  .free = free_host };
	struct core_self *self = calloc(1, sizeof(*self));
	struct core *core;

	if (!self)
		return -ENOMEM;
	self->host.ops = &ops;
	if (core_new(&(struct core_options){ .host = &self->host }, &core)) {
		free(self);
		return -ENOMEM;
	}
	self->pmu = (struct core_pmu){ .ops = &self_pmu_ops,
				       .name = "software",
				       .type = PERF_TYPE_SOFTWARE };
	core_add_pmu(core, &self->pmu);
	set_registered(self, true);
	*backend = core_backend(core);
	return 0;
}
