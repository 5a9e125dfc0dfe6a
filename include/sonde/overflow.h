/* For the handler of a sampler's signal, which the program itself installs, with SA_SIGINFO.
 * This header needs POSIX's <signal.h>. Both functions are safe in a handler.
 */
#ifndef SONDE_OVERFLOW_H
#define SONDE_OVERFLOW_H

#include <signal.h>
#include <stdbool.h>

#include <sonde/sampler.h>

SONDE_BEGIN_DECLS

/* Returns the event whose overflow sent a signal, or -ENOENT if the signal is not this sampler's or
 * the sampler is NULL. Unless `last` is NULL, sets it to whether the overflow was the last that
 * sonde_sampler_arm() allowed. */
SONDE_API int sonde_overflow_event(const struct sonde_sampler *sampler, const siginfo_t *info,
				   bool *last);

/* Passes a foreign signal on to the handler that sigaction() gave as the previous one, with that
 * handler's mask. Returns false, having done nothing, if that was SIG_DFL or SIG_IGN. */
SONDE_API bool sonde_overflow_pass_on(const struct sigaction *previous, siginfo_t *info,
				      void *context);

SONDE_END_DECLS

#endif
