/* Filling in errors and sending notices. Every `error` may be NULL. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <errno.h>

#include <sonde/error.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

PRINTF_LIKE(3) void error_set(struct sonde_error *error, int code, const char *format, ...);
PRINTF_LIKE(3) void error_set_system(struct sonde_error *error, int code, const char *format, ...);
PRINTF_LIKE(2) void error_remedy(struct sonde_error *error, const char *format, ...);
/* Puts "PREFIX: " before the message. */
PRINTF_LIKE(2) void error_prefix(struct sonde_error *error, const char *format, ...);

static inline int negative_code(int code)
{
	return code > 0 ? -code : (code < 0 ? code : -EIO);
}

/* Describes a failure and yields its negative code. The code may have either sign, and may be
 * `errno`. These are macros so that compilers see that the result is never zero. */
#define FAIL_WITH(setter, error, code, ...)              \
	__extension__({                                  \
		int failure_ = negative_code(code);      \
		setter((error), -failure_, __VA_ARGS__); \
		if (failure_ >= 0)                       \
			__builtin_unreachable();         \
		failure_;                                \
	})
#define fail(error, code, ...) FAIL_WITH(error_set, error, code, __VA_ARGS__)
/* The same, with the system's text for the code after the message. */
#define fail_system(error, code, ...) FAIL_WITH(error_set_system, error, code, __VA_ARGS__)
#define fail_memory(error) fail(error, ENOMEM, "out of memory")

/* Where notices go. With no function they are dropped. */
struct notifier {
	sonde_notice_fn *function;
	void *context;
};

PRINTF_LIKE(2) void notify(const struct notifier *notifier, const char *format, ...);

#endif
