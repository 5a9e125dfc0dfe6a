/* The backend that is the running kernel, through perf_event_open(2). */
#ifndef EVENTS_KERNEL_H
#define EVENTS_KERNEL_H

#include "events/backend.h"

/* The system calls made on events. Each returns what the call does, or a negative errno. */
struct kernel_calls {
	int (*open)(void *context, const uint8_t *attr, const struct backend_target *target,
		    int leader_fd);
	int (*ioctl)(void *context, int fd, unsigned long request, uintptr_t argument);
	int (*fcntl)(void *context, int fd, int command, uintptr_t argument);
	ssize_t (*read)(void *context, int fd, void *bytes, size_t size_bytes);
	int (*mmap)(void *context, int fd, const struct backend_mapping *mapping, void **start);
	void (*munmap)(void *context, void *start, size_t size_bytes);
	void (*close)(void *context, int fd);
};

/* The real ones, for a test to copy and change. */
extern const struct kernel_calls kernel_system_calls;

/* What the members point to outlives the backend. Zero means the real thing. */
struct kernel_options {
	const struct kernel_calls *calls;
	void *context;
	const char *root; /* a folder that holds proc and sys */
};

/* `options` may be NULL. Returns 0 or -ENOMEM. */
int kernel_backend_new(const struct kernel_options *options, struct backend **backend);

#endif
