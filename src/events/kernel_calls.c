#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "events/kernel.h"

static long checked(long result)
{
	return result < 0 ? negative_code(errno) : result;
}

static int real_open(void *context, const uint8_t *attr, const struct backend_target *target,
		     int leader_fd)
{
	(void)context;
	return checked(syscall(SYS_perf_event_open, attr, target->tid, target->cpu, leader_fd,
			       target->flags | PERF_FLAG_FD_CLOEXEC));
}

static int real_ioctl(void *context, int fd, unsigned long request, uintptr_t argument)
{
	(void)context;
	return checked(ioctl(fd, request, argument));
}

static int real_fcntl(void *context, int fd, int command, uintptr_t argument)
{
	(void)context;
	return checked(fcntl(fd, command, argument));
}

static ssize_t real_read(void *context, int fd, void *bytes, size_t size_bytes)
{
	(void)context;
	return checked(read(fd, bytes, size_bytes));
}

static int real_mmap(void *context, int fd, const struct backend_mapping *mapping, void **start)
{
	void *mapped = mmap(NULL, mapping->size_bytes,
			    mapping->read_only ? PROT_READ : PROT_READ | PROT_WRITE, MAP_SHARED, fd,
			    (off_t)mapping->offset);

	(void)context;
	if (mapped == MAP_FAILED)
		return negative_code(errno);
	*start = mapped;
	return 0;
}

static void real_munmap(void *context, void *start, size_t size_bytes)
{
	(void)context;
	munmap(start, size_bytes);
}

static void real_close(void *context, int fd)
{
	(void)context;
	close(fd);
}

const struct kernel_calls kernel_system_calls = {
	.open = real_open,
	.ioctl = real_ioctl,
	.fcntl = real_fcntl,
	.read = real_read,
	.mmap = real_mmap,
	.munmap = real_munmap,
	.close = real_close,
};
