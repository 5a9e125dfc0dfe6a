#include "symbols/names.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <time.h>

#include <libiberty/demangle.h>

#define NS_PER_MS 1000000L

/* Back references let a short name expand exponentially, and the demanglers take stack in
 * proportion to their input. */
enum {
	MANGLED_MAX_BYTES = 8 * 1024,
	DEMANGLED_MAX_BYTES = 64 * 1024,
	/* Each reference can at most double the work, and ends with an underscore. */
	HARMLESS_UNDERSCORES = 14,
	SLOW_NAME_MS = 20,
	SLOW_NAMES_MS = 1000,
	WATCHED_STACK_BYTES = 8 << 20,
};

struct output {
	const char *mangled, *suffix;
	jmp_buf too_long;
	size_t length;
	char text[DEMANGLED_MAX_BYTES];
};

const char *names_add(struct names *names, const char *text)
{
	return strpool_add_escaped(&names->pool, text, strlen(text));
}

static void add_text(const char *text, size_t length, void *context)
{
	struct output *output = context;

	/* The callback interfaces have no other way to stop, and keep their state on the stack. */
	if (length > sizeof(output->text) - output->length)
		longjmp(output->too_long, 1);
	if (length) /* an empty Rust identifier has no text */
		memcpy(output->text + output->length, text, length);
	output->length += length;
}

static bool demangle(struct output *output)
{
	const char *mangled = output->mangled, *suffix = output->suffix;

	if (setjmp(output->too_long))
		return false;
	/* Rust first: its legacy names are also valid C++, with a hash as the last part. */
	output->length = 0;
	if (!rust_demangle_callback(mangled, DMGL_NO_OPTS, add_text, output)) {
		output->length = 0;
		if (!cplus_demangle_v3_callback(mangled, DMGL_NO_OPTS | DMGL_NO_RECURSE_LIMIT,
						add_text, output))
			return false;
	}
	add_text(suffix, strlen(suffix), output);
	return output->length;
}

/* The demanglers can work for years without a byte of output: on Rust's binders, and in C++ on
 * pack expansions and conversion operators. Names that merely hold the same letters count too. */
static bool may_take_forever(const char *mangled)
{
	size_t underscores = 0;

	if (mangled[1] == 'R')
		return strstr(mangled, "FG") || strstr(mangled, "DG");
	for (const char *at = mangled; (at = strchr(at, '_')); at++)
		underscores++;
	return underscores > HARMLESS_UNDERSCORES &&
	       (strstr(mangled, "Dp") || strstr(mangled, "sp") || strstr(mangled, "sZ") ||
		strstr(mangled, "cv"));
}

static void *demangle_until_cancelled(void *output)
{
	/* The demanglers only compute, on this thread's stack. */
	pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
	return demangle(output) ? output : NULL;
}

static bool start_watched(pthread_t *thread, struct output *output)
{
	pthread_attr_t attributes;
	sigset_t signals;
	bool started;

	sigfillset(&signals);
	if (pthread_attr_init(&attributes))
		return false;
	started = !pthread_attr_setsigmask_np(&attributes, &signals) &&
		  !pthread_attr_setstacksize(&attributes, WATCHED_STACK_BYTES) &&
		  !pthread_create(thread, &attributes, demangle_until_cancelled, output);
	pthread_attr_destroy(&attributes);
	return started;
}

/* CPU time decides, so that a busy machine gives the same names. */
static bool is_slow(pthread_t thread)
{
	struct timespec used;
	clockid_t clock;

	return !pthread_getcpuclockid(thread, &clock) && !clock_gettime(clock, &used) &&
	       (used.tv_sec || used.tv_nsec >= SLOW_NAME_MS * NS_PER_MS);
}

static bool demangle_watched(struct names *names, struct output *output)
{
	struct timespec deadline;
	pthread_t thread;
	void *result;

	if (names->slow_ms >= SLOW_NAMES_MS || !start_watched(&thread, output))
		return false;
	do {
		clock_gettime(CLOCK_REALTIME, &deadline);
		deadline.tv_nsec += SLOW_NAME_MS * NS_PER_MS;
		deadline.tv_sec += deadline.tv_nsec / (1000 * NS_PER_MS);
		deadline.tv_nsec %= 1000 * NS_PER_MS;
		if (!pthread_timedjoin_np(thread, &result, &deadline))
			return result;
	} while (!is_slow(thread));
	pthread_cancel(thread);
	pthread_join(thread, NULL);
	names->slow_ms += SLOW_NAME_MS;
	return false;
}

static const char *add_demangled(struct names *names, const char *linkage_name)
{
	/* A symbol version, or "@plt", is no part of the mangling. */
	size_t length = strcspn(linkage_name, "@");
	char mangled[MANGLED_MAX_BYTES];
	struct output output;

	if (length >= sizeof(mangled))
		return linkage_name;
	memcpy(mangled, linkage_name, length);
	mangled[length] = '\0';
	output.mangled = mangled;
	output.suffix = linkage_name + length;
	if (!(may_take_forever(mangled) ? demangle_watched(names, &output) : demangle(&output)))
		return linkage_name;
	return strpool_add_escaped(&names->pool, output.text, output.length);
}

const char *names_demangle(struct names *names, const char *linkage_name)
{
	const char *name;

	if (!linkage_name || names->no_demangle || linkage_name[0] != '_' ||
	    !strchr("ZRG", linkage_name[1]))
		return linkage_name;
	name = table_get_pointer(&names->demangled, (uintptr_t)linkage_name, 0);
	if (name)
		return name;
	name = add_demangled(names, linkage_name);
	if (name && !table_put_pointer(&names->demangled, (uintptr_t)linkage_name, 0, name))
		return NULL;
	return name;
}

void names_free(struct names *names)
{
	strpool_free(&names->pool);
	table_free(&names->demangled);
}
