/* Reading a hardware counter without a system call, through its event's control page. */
#ifndef EVENTS_USER_READ_H
#define EVENTS_USER_READ_H

#include "events/set.h"

/* The instructions that read the CPU's registers. */
struct user_registers {
	uint64_t (*counter)(uint32_t number);
	uint64_t (*timestamp)(void);
};

/* Those of this machine, or NULL if it has none. */
const struct user_registers *user_registers_of_host(void);

/* Asks for user access in an event's attributes, where that takes asking and can be had. */
void user_read_request(const struct backend *backend, struct event *event);
/* Whether the kernel lets the event be read in this way while it is on the PMU. */
bool user_read_allowed(const volatile struct perf_event_mmap_page *page);

/* Gives what read() would, or returns false if the event is not on the PMU just now. Only the
 * thread that the event watches may call this: any other would read its own CPU's register. */
bool user_read(const volatile struct perf_event_mmap_page *page,
	       const struct user_registers *registers, struct event_reading *reading);

#endif
