#include "events/target.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/options.h"
#include "events/cgroups.h"

enum {
	ATTACH_ATTEMPTS = 5
};

bool target_is_chosen(const struct sonde_target *choice)
{
	struct sonde_target ours;

	/* A choice that cannot be read counts, so that target_init() gets to say why. */
	return options_copy(&ours, sizeof(ours), choice, NULL) || ours.pids || ours.tids ||
	       ours.cpus || ours.cgroups || ours.all_cpus;
}

static bool is_over(const struct target_task *task, const struct task_state *state)
{
	/* A first thread that has exited stays listed for as long as the others run. */
	return state->exited && (!task->whole_process || state->thread_count <= 1);
}

static int add_task(struct target *target, pid_t tid, bool whole_process, struct sonde_error *error)
{
	const char *root = target->backend->root, *kind = whole_process ? "process" : "thread";
	struct target_task task = { .whole_process = whole_process };
	struct task_state state;
	uint64_t pid = 0;
	int result = task_read_number(root, tid, "status", "Tgid", &pid);

	task.id = (struct task_id){ (pid_t)pid, whole_process ? (pid_t)pid : tid };
	if (!result)
		result = task_read_state(root, task.id.tid, &state);
	if (result == -ESRCH)
		return fail(error, ESRCH, "there is no %s %d", kind, tid);
	if (result)
		return fail_system(error, result, "cannot look at %s %d", kind, tid);
	if (is_over(&task, &state))
		return fail(error, ESRCH, "%s %d has already ended", kind, tid);
	task.start_ticks = state.start_ticks;
	return array_push(&target->named, task) ? 0 : fail_memory(error);
}

static int add_tasks(struct target *target, const char *text, bool whole_processes,
		     struct sonde_error *error)
{
	int result = 0;

	for (const char *at = text; !result && at;) {
		char *end;
		unsigned long long id = strtoull(at, &end, 10);

		if (!isdigit((unsigned char)*at) || !id || id > INT_MAX || (*end && *end != ','))
			return fail(error, EINVAL, "'%s' is not a list of %s IDs, such as 12,34",
				    text, whole_processes ? "process" : "thread");
		result = add_task(target, (pid_t)id, whole_processes, error);
		at = *end ? end + 1 : NULL;
	}
	return result;
}

static int add_cgroups(struct target *target, const char *text, struct sonde_error *error)
{
	for (const char *at = text; at;) {
		size_t length = strcspn(at, ",");
		char name[PATH_MAX];
		int fd = -1;

		if (!array_reserve(&target->cgroup_fds, target->cgroup_fds.count + 1))
			return fail_memory(error);
		if (length) {
			snprintf(name, sizeof(name), "%.*s", (int)length, at);
			fd = cgroup_open(target->backend->root, name, error);
			if (fd < 0)
				return fd;
		}
		target->cgroup_fds.items[target->cgroup_fds.count++] = fd;
		at = at[length] ? at + length + 1 : NULL;
	}
	return 0;
}

static int choose_cpus(struct target *target, const char *text, struct sonde_error *error)
{
	struct cpu_list online = { 0 };
	int result = target->backend->ops->cpus(target->backend, text ? &online : &target->cpus);

	if (result) {
		result = fail_system(error, result, "cannot list the CPUs");
	} else if (text) {
		target->cpus_chosen = true;
		result = cpu_list_parse(&target->cpus, text);
		if (result == -ENOMEM)
			result = fail_memory(error);
		else if (result || !target->cpus.count)
			result = fail(error, EINVAL, "'%s' is not a list of CPUs, such as 0-3,8",
				      text);
	}
	for (size_t i = 0; !result && text && i < target->cpus.count; i++) {
		if (!cpu_list_has(&online, target->cpus.items[i]))
			result = fail(error, EINVAL, "CPU %d is offline or does not exist",
				      target->cpus.items[i]);
	}
	array_free(&online);
	return result;
}

int target_init(struct target *target, struct backend *backend, const struct sonde_target *choice,
		pid_t command_pid, struct sonde_error *error)
{
	struct sonde_target ours;
	int result = options_copy(&ours, sizeof(ours), choice, error);

	*target = (struct target){ .backend = backend };
	if (result)
		return result;
	if (ours.pids || ours.tids)
		target->kind = TARGET_TASKS;
	else if (ours.all_cpus || ours.cpus || ours.cgroups)
		target->kind = TARGET_CPUS;
	else if (!command_pid)
		return fail(error, EINVAL, "name a command, a process, a thread or CPUs");
	else if (!array_push(&target->threads, (struct task_id){ command_pid, command_pid }))
		return fail_memory(error);
	if (target->kind == TARGET_TASKS && (ours.all_cpus || ours.cgroups))
		return fail(error, EINVAL, "choose either processes and threads, or %s",
			    ours.cgroups ? "cgroups" : "all CPUs");
	result = choose_cpus(target, ours.cpus, error);
	if (!result)
		result = add_tasks(target, ours.pids, true, error);
	if (!result)
		result = add_tasks(target, ours.tids, false, error);
	return result ? result : add_cgroups(target, ours.cgroups, error);
}

static int list_threads(const struct target *target, struct task_list *threads,
			struct sonde_error *error)
{
	int result = 0;

	threads->count = 0;
	for (size_t i = 0; !result && i < target->named.count; i++) {
		const struct target_task *task = &target->named.items[i];

		if (task->whole_process)
			result =
				task_list_add_threads(threads, target->backend->root, task->id.pid);
		else if (!array_push(threads, task->id))
			result = -ENOMEM;
	}
	task_list_sort(threads);
	if (result)
		return fail_system(error, result, "cannot list the threads");
	return threads->count ? 0 : fail(error, ESRCH, "the process has ended");
}

/* The events come on top of what the process was allowed, which it may need for other things. */
static void make_room_for_descriptors(struct target *target, uint64_t count)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) || limit.rlim_cur >= limit.rlim_max)
		return;
	if (!target->descriptor_limit)
		target->descriptor_limit = limit.rlim_cur;
	limit.rlim_cur = MIN(target->descriptor_limit + count, limit.rlim_max);
	setrlimit(RLIMIT_NOFILE, &limit);
}

static int open_once(struct target *target, struct event_set *set, struct event_list *list,
		     bool per_cpu, const struct notifier *notifier, struct sonde_error *error)
{
	static const int any_cpu = -1;
	struct event_targets sites = { .cpus = &any_cpu,
				       .cpu_count = 1,
				       .tid_count = MAX(target->threads.count, 1),
				       .threads_may_end = target->kind == TARGET_TASKS,
				       .cgroup_fds = target->cgroup_fds.items,
				       .cgroup_count = target->cgroup_fds.count };
	pid_t *tids = calloc(sites.tid_count, sizeof(*tids));
	int result = 0;

	if (!tids)
		return fail_memory(error);
	for (size_t i = 0; i < sites.tid_count; i++)
		tids[i] = target->threads.count ? target->threads.items[i].tid : -1;
	sites.tids = tids;
	if (per_cpu || target->cpus_chosen || target->kind == TARGET_CPUS) {
		sites.cpus = target->cpus.items;
		sites.cpu_count = target->cpus.count;
		result = hotplug_begin(&target->hotplug, target->backend, &target->cpus,
				       target->kind == TARGET_CPUS, !target->cpus_chosen);
	}
	make_room_for_descriptors(target,
				  (uint64_t)sites.cpu_count * sites.tid_count * list->all.count);
	result = result ? fail_memory(error)
			: event_set_open(set, target->backend, list, &sites, notifier, error);
	free(tids);
	return result;
}

size_t target_count_new_threads(const struct target *target)
{
	struct task_list now = { 0 };
	size_t count = 0;

	list_threads(target, &now, NULL);
	for (size_t i = 0; i < now.count; i++)
		count += !task_list_has(&target->threads, now.items[i].tid);
	array_free(&now);
	return count;
}

/* A thread that starts meanwhile may or may not have inherited the events, and nothing tells which.
 * Opening them on it could count it twice, so everything is closed and opened again. */
static int attach(struct target *target, struct event_set *set, struct event_list *list,
		  bool per_cpu, const struct notifier *notifier, struct sonde_error *error)
{
	for (int attempt = 1;; attempt++) {
		int result = list_threads(target, &target->threads, error);
		size_t new_count;

		if (!result)
			result = open_once(target, set, list, per_cpu, notifier, error);
		new_count = result ? 0 : target_count_new_threads(target);
		if (!new_count)
			return result;
		if (attempt == ATTACH_ATTEMPTS) {
			notify(notifier,
			       "threads keep starting; up to %zu that started while attaching may "
			       "be missed",
			       new_count);
			return 0;
		}
		event_set_close(set);
	}
}

int target_open_set(struct target *target, struct event_set *set, struct event_list *list,
		    bool per_cpu, const struct notifier *notifier, struct sonde_error *error)
{
	if (target->cgroup_fds.count > list->all.count)
		return fail(error, EINVAL, "there are more cgroups than events");
	if (target->kind == TARGET_TASKS)
		return attach(target, set, list, per_cpu, notifier, error);
	for (size_t i = 0; target->kind == TARGET_CPUS && i < list->all.count; i++)
		list->all.items[i].attr.flags &= ~ATTR_INHERIT;
	return open_once(target, set, list, per_cpu, notifier, error);
}

bool target_has_ended(struct target *target)
{
	for (; target->ended_count < target->named.count; target->ended_count++) {
		const struct target_task *task = &target->named.items[target->ended_count];
		struct task_state state;
		int result = task_read_state(target->backend->root, task->id.tid, &state);

		if (result ? result != -ESRCH
			   : state.start_ticks == task->start_ticks && !is_over(task, &state))
			return false;
	}
	return target->kind == TARGET_TASKS;
}

void target_free(struct target *target)
{
	struct rlimit limit;

	if (target->descriptor_limit && !getrlimit(RLIMIT_NOFILE, &limit)) {
		limit.rlim_cur = target->descriptor_limit;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
	for (size_t i = 0; i < target->cgroup_fds.count; i++) {
		if (target->cgroup_fds.items[i] >= 0)
			close(target->cgroup_fds.items[i]);
	}
	hotplug_free(&target->hotplug);
	array_free(&target->cgroup_fds);
	array_free(&target->cpus);
	array_free(&target->named);
	array_free(&target->threads);
	*target = (struct target){ 0 };
}
