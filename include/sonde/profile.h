/* Recordings as profiles: distinct call stacks, named and weighted. */
#ifndef SONDE_PROFILE_H
#define SONDE_PROFILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <sonde/error.h>

SONDE_BEGIN_DECLS

/* Called now and then during long work. The total is zero when it is not known. A last call has
 * `done_bytes` equal to UINT64_MAX. */
typedef void sonde_progress_fn(void *context, uint64_t done_bytes, uint64_t total_bytes);

/* Which recordings to read, how to name their addresses, and which samples to keep. */
struct sonde_input {
	size_t size;
	const char *const *paths; /* merged; "-" is standard input; the default is perf.data */
	size_t path_count;

	const char *symfs;    /* a root under which binaries are looked for */
	const char *kallsyms; /* a copy of the recorded machine's /proc/kallsyms */
	const char *vmlinux;
	uint64_t max_stack; /* keep only this many of the innermost frames */
	bool no_inline;
	bool no_demangle;
	bool hide_unresolved; /* filters out samples in code without a name */

	/* Lists with commas, as in perf. A DSO or a symbol is that of the sampled instruction. */
	const char *comms;
	const char *pids;
	const char *tids;
	const char *dsos;
	const char *symbols;
	const char *cpus; /* with ranges, as in "0,2-3" */
	const char *time; /* "START,STOP" in seconds, or shares such as "10%/2" and "0%-50%" */

	sonde_notice_fn *notice;
	sonde_progress_fn *progress;
	void *context; /* for both; while trace is decoded, any thread may call them, one at a time
			*/

	/* Hardware trace. By default a profile counts every instruction, and `script` lists
	 * branches. */
	const char *itrace; /* makes samples instead, as perf's --itrace does */
	bool no_itrace;	    /* leaves the trace out */
	uint64_t jobs;	    /* threads that decode; the default is one for each CPU */
	/* Where the code contradicts the trace, count the gap but walk on as OpenCSD does, although
	 * such instructions cannot have run. */
	bool trust_code;
};

struct sonde_profile;

/* The library owns the next two structs, and may add members at the end. Their strings are safe to
 * print, and live as long as the profile. */
struct sonde_stack {
	const char *event;
	const char *comm;
	uint32_t pid;
	uint32_t tid;
	uint64_t samples;
	uint64_t weight; /* the sum of their periods */
	size_t depth;
	bool truncated; /* a frame "[truncated]" then stands for the missing callers */
};

struct sonde_frame {
	const char *function; /* NULL if unknown */
	const char *dso;
	uint64_t offset; /* in the DSO's file; an address in the kernel and in JIT code */
	bool inlined;
	bool kernel;
};

/* Reads the input. Returns 0, -EINVAL for a malformed filter, -EBADMSG for a damaged recording,
 * -ENOMEM, or the errno of a failed read. A recording that was cut short only gives a notice. */
SONDE_API int sonde_profile_load(const struct sonde_input *input, struct sonde_profile **profile,
				 struct sonde_error *error);
/* Accepts NULL. */
SONDE_API void sonde_profile_free(struct sonde_profile *profile);

/* Returns a distinct stack by its number, or NULL past the last. Borrowed until the next call. */
SONDE_API const struct sonde_stack *sonde_profile_stack(struct sonde_profile *profile,
							size_t index);
/* Returns one of its frames, innermost first, or NULL. Borrowed until the next call. */
SONDE_API const struct sonde_frame *sonde_profile_frame(struct sonde_profile *profile, size_t index,
							size_t depth);

SONDE_END_DECLS

#endif
