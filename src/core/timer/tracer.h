/* The core's host for other processes. It follows and samples them with ptrace.
 * docs/timer.md says how, and what a program can notice. */
#ifndef CORE_TIMER_TRACER_H
#define CORE_TIMER_TRACER_H

#include "events/backend.h"

/* Makes a core with that host. Returns 0, or the errno of creating a thread or a timer. */
int tracer_backend_new(struct backend **backend, struct sonde_error *error);
/* Says whether the ptrace call itself is refused, whatever it is asked. */
bool tracer_is_denied(void);

#endif
