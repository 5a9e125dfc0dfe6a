/* Linked into a copy of the command, in place of the real kernel. tests/support/board.py plays the
 * rest: $FAKE_ROOT has its /proc and /sys, and receives a log of the calls and a file for each
 * mapping. $FAKE_ARCH is the machine, and $FAKE_LOCKABLE the bytes that can be mapped. */
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#include "events/kernel.h"

enum {
	CPUS_MAX = 4096,
	FIRST_ID = 1000,
};

static uint64_t mapped_bytes;

PRINTF_LIKE(1) static void log_call(const char *format, ...)
{
	char path[PATH_MAX];
	va_list arguments;
	FILE *log;

	snprintf(path, sizeof(path), "%s/calls", getenv("FAKE_ROOT"));
	log = fopen(path, "ae");
	if (!log)
		abort();
	va_start(arguments, format);
	vfprintf(log, format, arguments);
	va_end(arguments);
	fclose(log);
}

static int fake_open(void *context, const uint8_t *bytes, const struct backend_target *target,
		     int leader_fd)
{
	struct attr attr;
	int fd;

	(void)context, (void)leader_fd;
	if (target->cpu > CPUS_MAX)
		return -EINVAL;
	attr_decode(&attr, bytes, ATTR_FILE_BYTES, false);
	fd = eventfd(0, EFD_CLOEXEC);
	log_call("open %d %d %d %" PRIu32 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64
		 " %" PRIu64 " %" PRIu32 "\n",
		 fd, target->cpu, target->tid, attr.type, attr.config, attr.config2,
		 attr.sample_period, attr.sample_type, attr.flags, attr.aux_watermark);
	return fd;
}

static int fake_ioctl(void *context, int fd, unsigned long request, uintptr_t argument)
{
	void *pointer = (void *)argument; /* NOLINT(performance-no-int-to-ptr): as ioctl() does */

	(void)context;
	if (request == PERF_EVENT_IOC_ID)
		*(uint64_t *)pointer = FIRST_ID + (uint64_t)fd;
	else if (request == PERF_EVENT_IOC_SET_FILTER)
		log_call("filter %d %s\n", fd, (const char *)pointer);
	else if (request == PERF_EVENT_IOC_SET_OUTPUT)
		log_call("output %d %d\n", fd, (int)argument);
	else if (request == PERF_EVENT_IOC_ENABLE || request == PERF_EVENT_IOC_DISABLE)
		log_call("%s %d\n", request == PERF_EVENT_IOC_ENABLE ? "enable" : "disable", fd);
	return 0;
}

static ssize_t fake_read(void *context, int fd, void *bytes, size_t size_bytes)
{
	(void)context, (void)fd;
	memset(bytes, 1, sizeof(uint64_t));
	memset((uint64_t *)bytes + 1, 0, size_bytes - sizeof(uint64_t));
	return (ssize_t)size_bytes;
}

static int fake_mmap(void *context, int fd, const struct backend_mapping *mapping, void **start)
{
	const char *limit = getenv("FAKE_LOCKABLE"), *kind = mapping->offset ? "aux" : "ring";
	char path[PATH_MAX];
	int file;

	(void)context;
	if (limit && mapped_bytes + mapping->size_bytes > strtoull(limit, NULL, 10))
		return -EPERM;
	snprintf(path, sizeof(path), "%s/%s-%d", getenv("FAKE_ROOT"), kind, fd);
	file = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	if (file < 0 || ftruncate(file, (off_t)mapping->size_bytes))
		abort();
	*start = mmap(NULL, mapping->size_bytes, PROT_READ | (mapping->read_only ? 0 : PROT_WRITE),
		      MAP_SHARED, file, 0);
	close(file);
	if (*start == MAP_FAILED)
		abort();
	if (!mapping->offset && getenv("FAKE_TIME_ZERO")) {
		struct perf_event_mmap_page *page = *start;

		page->cap_user_time_zero = 1;
		page->time_mult = 1;
		page->time_zero = strtoull(getenv("FAKE_TIME_ZERO"), NULL, 10);
	}
	mapped_bytes += mapping->size_bytes;
	log_call("%s %d %zu %d\n", kind, fd, mapping->size_bytes, mapping->read_only);
	return 0;
}

static void fake_munmap(void *context, void *start, size_t size_bytes)
{
	mapped_bytes -= size_bytes;
	kernel_system_calls.munmap(context, start, size_bytes);
}

static void fake_close(void *context, int fd)
{
	log_call("close %d\n", fd);
	kernel_system_calls.close(context, fd);
}

/* The linker's --wrap option gives these their names. */
int real_backend_new(const struct kernel_options *options,
		     struct backend **backend) __asm__("__real_kernel_backend_new");
int fake_backend_new(const struct kernel_options *options,
		     struct backend **backend) __asm__("__wrap_kernel_backend_new");

int fake_backend_new(const struct kernel_options *options, struct backend **backend)
{
	static struct kernel_calls calls;
	int result;

	(void)options;
	calls = (struct kernel_calls){ .open = fake_open,
				       .ioctl = fake_ioctl,
				       .fcntl = kernel_system_calls.fcntl,
				       .read = fake_read,
				       .mmap = fake_mmap,
				       .munmap = fake_munmap,
				       .close = fake_close };
	result = real_backend_new(
		&(struct kernel_options){ .calls = &calls, .root = getenv("FAKE_ROOT") }, backend);
	if (!result)
		(*backend)->arch = arch_from_name(getenv("FAKE_ARCH"));
	return result;
}
