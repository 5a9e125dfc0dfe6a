#include "events/scope.h"

#include <unistd.h>

#include "events/tasks.h"

enum {
	ATTACH_ATTEMPTS = 4
};

struct opening {
	struct event_set *set;
	struct backend *backend;
	struct event_list *list;
	const struct notifier *notifier;
	struct sonde_error *error;
};

static int open_at(const struct opening *opening, int cpu, const pid_t *tids, size_t tid_count)
{
	struct event_targets targets = { .cpus = &cpu,
					 .cpu_count = 1,
					 .tids = tids,
					 .tid_count = tid_count,
					 .threads_may_end = tids[0] > 0 };

	return event_set_open(opening->set, opening->backend, opening->list, &targets,
			      opening->notifier, opening->error);
}

static int open_on_threads(const struct opening *opening, const struct task_list *threads)
{
	pid_t *tids = calloc(threads->count, sizeof(*tids));
	int result;

	if (!tids)
		return fail_memory(opening->error);
	for (size_t i = 0; i < threads->count; i++)
		tids[i] = threads->items[i].tid;
	result = open_at(opening, -1, tids, threads->count);
	free(tids);
	return result;
}

static int list_threads(const struct opening *opening, pid_t pid, struct task_list *threads)
{
	int result = task_list_add_threads(threads, opening->backend->root, pid);

	if (result)
		return fail_system(opening->error, result, "cannot list the threads of %d", pid);
	task_list_sort(threads);
	return threads->count ? 0 : fail(opening->error, ESRCH, "there is no process %d", pid);
}

static bool has_new_thread(const struct opening *opening, pid_t pid, const struct task_list *known)
{
	struct task_list now = { 0 };
	bool found = false;

	task_list_add_threads(&now, opening->backend->root, pid);
	for (size_t i = 0; !found && i < now.count; i++)
		found = !task_list_has(known, now.items[i].tid);
	array_free(&now);
	return found;
}

/* A thread that starts meanwhile may or may not have inherited the events. Opening them on it could
 * count it twice, so the only sure way is to begin again. */
static int open_on_process(const struct opening *opening, pid_t pid)
{
	for (int attempt = 1;; attempt++) {
		struct task_list threads = { 0 };
		int result = list_threads(opening, pid, &threads);
		bool raced;

		if (!result)
			result = open_on_threads(opening, &threads);
		raced = !result && has_new_thread(opening, pid, &threads);
		array_free(&threads);
		if (!raced)
			return result;
		if (attempt == ATTACH_ATTEMPTS)
			break;
		event_set_close(opening->set);
	}
	notify(opening->notifier,
	       "threads that started while the events were opened may be missed");
	return 0;
}

static int open_on_cpu(const struct opening *opening, int cpu)
{
	static const pid_t everything = -1;
	struct cpu_list cpus = { 0 };
	int result = opening->backend->ops->cpus(opening->backend, &cpus);
	bool online = !result && cpu_list_has(&cpus, cpu);

	array_free(&cpus);
	if (result)
		return fail_system(opening->error, result, "cannot list the CPUs");
	if (!online)
		return fail(opening->error, ENODEV, "CPU %d is not online", cpu);
	return open_at(opening, cpu, &everything, 1);
}

int scope_open_set(struct event_set *set, struct backend *backend, struct event_list *list,
		   uint32_t scope, int32_t id, const struct notifier *notifier,
		   struct sonde_error *error)
{
	struct opening opening = { set, backend, list, notifier, error };
	pid_t tid = scope_is_caller(scope, id, gettid()) ? 0 : id;

	if (id < 0)
		return fail(error, EINVAL, "%d is not the number of a thread, process or CPU", id);
	switch (scope) {
	case SONDE_SCOPE_THREAD:
		return open_at(&opening, -1, &tid, 1);
	case SONDE_SCOPE_PROCESS:
		return open_on_process(&opening, id ? id : getpid());
	case SONDE_SCOPE_CPU:
		return open_on_cpu(&opening, id);
	default:
		return fail(error, EINVAL, "there is no scope %u", scope);
	}
}
