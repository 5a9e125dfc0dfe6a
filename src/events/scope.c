#include "events/scope.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "events/sysfs.h"

static int add_site(struct scope_sites *sites, pid_t tid, int cpu)
{
	return array_push(sites, (struct backend_target){ .tid = tid, .cpu = cpu }) ? 0 : -ENOMEM;
}

static int add_named_thread(void *sites, const char *name)
{
	return add_site(sites, (pid_t)strtol(name, NULL, 10), -1);
}

static int add_process(struct scope_sites *sites, pid_t pid, struct sonde_error *error)
{
	char path[sizeof("/proc/2147483647/task")];
	int result;

	snprintf(path, sizeof(path), "/proc/%d/task", pid);
	result = folder_visit(AT_FDCWD, path, add_named_thread, sites);
	if (result == -ENOENT)
		return fail(error, ESRCH, "there is no process %d", pid);
	return result ? fail_system(error, result, "cannot list %s", path) : 0;
}

static int add_cpu(struct backend *backend, struct scope_sites *sites, int cpu,
		   struct sonde_error *error)
{
	struct cpu_list cpus = { 0 };
	int result = backend->ops->cpus(backend, &cpus);
	bool online = !result && cpu_list_has(&cpus, cpu);

	array_free(&cpus);
	if (result)
		return fail_system(error, result, "cannot list the CPUs");
	if (!online)
		return fail(error, ENODEV, "CPU %d is not online", cpu);
	return add_site(sites, -1, cpu) ? fail_memory(error) : 0;
}

int scope_list_sites(struct backend *backend, uint32_t scope, int32_t id, struct scope_sites *sites,
		     struct sonde_error *error)
{
	if (id < 0)
		return fail(error, EINVAL, "%d is not the number of a thread, process or CPU", id);
	switch (scope) {
	case SONDE_SCOPE_THREAD:
		return add_site(sites, id == gettid() ? 0 : id, -1) ? fail_memory(error) : 0;
	case SONDE_SCOPE_PROCESS:
		return add_process(sites, id ? id : getpid(), error);
	case SONDE_SCOPE_CPU:
		return add_cpu(backend, sites, id, error);
	default:
		return fail(error, EINVAL, "there is no scope %u", scope);
	}
}
