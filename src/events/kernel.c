#include "events/kernel.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "events/child.h"
#include "events/diagnosis.h"
#include "events/sysfs.h"
#include "events/tasks.h"
#include "events/tracefs.h"

struct kernel {
	struct backend backend;
	const struct kernel_calls *calls;
	void *context;
	int tracefs_fd; /* negative until needed */
};

struct kernel_event {
	struct backend_event event;
	struct kernel *kernel;
};

static struct kernel *kernel_of(const struct backend_event *event)
{
	return ((const struct kernel_event *)event)->kernel;
}

static int open_event(struct backend *backend, const struct attr *attr,
		      const struct backend_target *target, struct backend_event *leader,
		      struct backend_event **event)
{
	struct kernel *kernel = (struct kernel *)backend;
	struct kernel_event *opened = malloc(sizeof(*opened));
	_Alignas(uint64_t) uint8_t bytes[ATTR_MAX_BYTES];
	int fd;

	if (!opened)
		return -ENOMEM;
	/* An older kernel takes the larger form as long as what it does not know is zero. */
	attr_encode(attr, bytes, sizeof(bytes));
	fd = kernel->calls->open(kernel->context, bytes, target, leader ? leader->poll_fd : -1);
	if (fd < 0) {
		free(opened);
		return fd;
	}
	*opened = (struct kernel_event){
		.event = { .poll_fd = fd, .reads_plainly = kernel->calls == &kernel_system_calls },
		.kernel = kernel,
	};
	*event = &opened->event;
	return 0;
}

static void close_event(struct backend_event *event)
{
	struct kernel *kernel = kernel_of(event);

	kernel->calls->close(kernel->context, event->poll_fd);
	free(event);
}

static int control(struct backend_event *event, unsigned long request, uintptr_t argument)
{
	struct kernel *kernel = kernel_of(event);

	return kernel->calls->ioctl(kernel->context, event->poll_fd, request, argument);
}

static int enable(struct backend_event *event, bool whole_group)
{
	return control(event, PERF_EVENT_IOC_ENABLE, whole_group ? PERF_IOC_FLAG_GROUP : 0);
}

static int disable(struct backend_event *event, bool whole_group)
{
	return control(event, PERF_EVENT_IOC_DISABLE, whole_group ? PERF_IOC_FLAG_GROUP : 0);
}

static int refresh(struct backend_event *event, int overflows)
{
	return control(event, PERF_EVENT_IOC_REFRESH, (uintptr_t)overflows);
}

static int set_period(struct backend_event *event, uint64_t period)
{
	return control(event, PERF_EVENT_IOC_PERIOD, (uintptr_t)&period);
}

static int set_output(struct backend_event *event, struct backend_event *owner)
{
	return control(event, PERF_EVENT_IOC_SET_OUTPUT, (uintptr_t)owner->poll_fd);
}

static int set_filter(struct backend_event *event, const char *filter)
{
	return control(event, PERF_EVENT_IOC_SET_FILTER, (uintptr_t)filter);
}

static int pause_output(struct backend_event *event, bool paused)
{
	return control(event, PERF_EVENT_IOC_PAUSE_OUTPUT, paused);
}

static int event_id(struct backend_event *event, uint64_t *id)
{
	return control(event, PERF_EVENT_IOC_ID, (uintptr_t)id);
}

static int file_control(struct backend_event *event, int command, uintptr_t argument)
{
	struct kernel *kernel = kernel_of(event);

	return kernel->calls->fcntl(kernel->context, event->poll_fd, command, argument);
}

static int set_signal(struct backend_event *event, int signal, pid_t tid)
{
	struct f_owner_ex owner = { .type = F_OWNER_TID, .pid = tid };
	int result;

	if (!signal)
		return file_control(event, F_SETFL, 0);
	result = file_control(event, F_SETOWN_EX, (uintptr_t)&owner);
	/* Also for SIGIO: without F_SETSIG, the signal does not say which descriptor it is from. */
	if (!result)
		result = file_control(event, F_SETSIG, (uintptr_t)signal);
	return result ? result : file_control(event, F_SETFL, O_ASYNC);
}

static ssize_t read_event(struct backend_event *event, uint64_t *words, size_t size_bytes)
{
	struct kernel *kernel = kernel_of(event);

	return kernel->calls->read(kernel->context, event->poll_fd, words, size_bytes);
}

static int map(struct backend_event *event, const struct backend_mapping *mapping, void **start)
{
	struct kernel *kernel = kernel_of(event);

	return kernel->calls->mmap(kernel->context, event->poll_fd, mapping, start);
}

static void unmap(struct backend_event *event, void *start, size_t size_bytes)
{
	struct kernel *kernel = kernel_of(event);

	kernel->calls->munmap(kernel->context, start, size_bytes);
}

static void explain(struct backend *backend, const struct backend_failure *failure,
		    struct sonde_error *error)
{
	struct permissions permissions;
	uint64_t owner;

	permissions_read(backend->root, &permissions);
	permissions.foreign_target =
		failure->target.tid > 0 && !(failure->target.flags & PERF_FLAG_PID_CGROUP) &&
		!task_read_number(backend->root, failure->target.tid, "status", "Uid", &owner) &&
		owner != getuid();
	diagnose(&permissions, failure, error);
}

static void read_limits(struct backend *backend, struct backend_limits *limits)
{
	struct permissions permissions;

	permissions_read(backend->root, &permissions);
	*limits = (struct backend_limits){ .sample_rate_hz = permissions.sample_rate_hz,
					   .ring_bytes = permissions_ring_bytes(&permissions) };
}

static int tracefs(struct backend *backend, struct sonde_error *error)
{
	struct kernel *kernel = (struct kernel *)backend;

	if (kernel->tracefs_fd < 0)
		kernel->tracefs_fd = tracefs_open(backend->root, error);
	return kernel->tracefs_fd;
}

static void free_kernel(struct backend *backend)
{
	struct kernel *kernel = (struct kernel *)backend;

	if (kernel->tracefs_fd >= 0)
		close(kernel->tracefs_fd);
	free(kernel);
}

static const struct backend_ops kernel_ops = {
	.open = open_event,
	.close = close_event,
	.enable = enable,
	.disable = disable,
	.refresh = refresh,
	.set_period = set_period,
	.set_output = set_output,
	.set_filter = set_filter,
	.pause_output = pause_output,
	.id = event_id,
	.set_signal = set_signal,
	.read = read_event,
	.map = map,
	.unmap = unmap,
	.explain = explain,
	.limits = read_limits,
	.cpus = sysfs_cpus,
	.list_pmus = sysfs_list_pmus,
	.describe_pmu = sysfs_describe_pmu,
	.tracefs = tracefs,
	.launch = child_launch,
	.start_command = child_start,
	.wait_command = child_wait,
	.signal_command = child_signal,
	.free_command = child_free,
	.free = free_kernel,
};

int kernel_backend_new(const struct kernel_options *options, struct backend **backend)
{
	struct kernel_options chosen = options ? *options : (struct kernel_options){ 0 };
	struct kernel *kernel = malloc(sizeof(*kernel));

	if (!kernel)
		return -ENOMEM;
	*kernel = (struct kernel){
		.backend = { .ops = &kernel_ops,
			     .name = "kernel",
			     .arch = arch_of_host(),
			     .root = chosen.root ? chosen.root : "" },
		.calls = chosen.calls ? chosen.calls : &kernel_system_calls,
		.context = chosen.context,
		.tracefs_fd = -1,
	};
	*backend = &kernel->backend;
	return 0;
}
