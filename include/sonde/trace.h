/* Arm CoreSight trace: ETMv3, PTM, ETMv4 and ETE, from a cs_etm recording or a snapshot directory.
 *
 * There are three layers, each a pull iterator with a position of its own: the bytes of each source
 * out of their frames, packets, and executed ranges. Each source comes in order, and sources take
 * turns. Every iterator returns 1, 0 at the end, -ENOMEM, or the errno of a failed read. Bad trace
 * is never an error: it is a gap. For the exact profile, give the recording to
 * sonde_profile_load().
 *
 * A recording of s390's cpum_sf opens too. Its sources are `sampled`: their packets are the entries
 * of sample-data blocks, and asking for bytes or ranges gives -ENODATA.
 *
 * What a function hands out is borrowed until its next call. The library may add members at the end
 * of every struct but sonde_trace_range. Strings are safe to print. One thread may use a trace at a
 * time.
 */
#ifndef SONDE_TRACE_H
#define SONDE_TRACE_H

#include <sonde/profile.h>

SONDE_BEGIN_DECLS

struct sonde_trace;

struct sonde_trace_options {
	size_t size;
	const char *buffer; /* read only the buffer of this name */
};

/* Opens the input's one path. Its symfs, kallsyms, vmlinux, trust_code, jobs and callbacks apply,
 * and must outlive the trace; its filters do not. Returns 0, -ENODATA if there is no trace, -EINVAL
 * for an unknown buffer or several paths, -EBADMSG, -ENOMEM, or the errno of a failed read.
 */
SONDE_API int sonde_trace_open(const struct sonde_input *input,
			       const struct sonde_trace_options *options,
			       struct sonde_trace **trace, struct sonde_error *error);
/* Accepts NULL. */
SONDE_API void sonde_trace_close(struct sonde_trace *trace);

struct sonde_trace_source {
	const char *name;
	const char *protocol; /* such as "ETMv4" or "STM" */
	const char *buffer;   /* NULL in a recording, where it may write to any */
	size_t index;
	uint8_t id;
	bool decodable; /* otherwise it traces no instructions, and only its bytes are handed out */
	bool sampled;
};

/* Returns a source, which lives as long as the trace, or NULL past the last. */
SONDE_API const struct sonde_trace_source *sonde_trace_source(const struct sonde_trace *trace,
							      size_t index);

/* Offsets count the bytes that one source wrote to one buffer. */
struct sonde_trace_bytes {
	const struct sonde_trace_source *source;
	uint64_t offset;
	const uint8_t *bytes;
	size_t size_bytes;
	bool follows_on; /* from the bytes before; otherwise a decoder must look for a sync */
};

/* Hands out the next run of one source's bytes, with the frames taken off. */
SONDE_API int sonde_trace_next_bytes(struct sonde_trace *trace,
				     const struct sonde_trace_bytes **bytes,
				     struct sonde_error *error);

struct sonde_trace_packet {
	const struct sonde_trace_source *source;
	uint64_t offset;
	const uint8_t *bytes;
	size_t size_bytes;
	const char *name;   /* such as "atoms" */
	const char *fields; /* as text; may be empty */
};

/* Hands out the next packet. */
SONDE_API int sonde_trace_next_packet(struct sonde_trace *trace,
				      const struct sonde_trace_packet **packet,
				      struct sonde_error *error);

enum sonde_trace_flag {
	SONDE_TRACE_A32 = 1 << 0, /* with neither of these, the code is A64 */
	SONDE_TRACE_T32 = 1 << 1,
	/* The others describe the last instruction. */
	SONDE_TRACE_TAKEN = 1 << 2, /* a branch that was taken; the next three come only with it */
	SONDE_TRACE_INDIRECT = 1 << 3,
	SONDE_TRACE_CALL = 1 << 4,
	SONDE_TRACE_RETURN = 1 << 5,
};

/* Instructions that ran one after the other. */
struct sonde_trace_range {
	uint64_t start;
	uint64_t end; /* exclusive */
	uint32_t instructions;
	uint32_t flags;
};

struct sonde_trace_event {
	/* "gap", "exception", "exception-return", "context", "timestamp", "cycles", "trace-on",
	 * "unknown-path", "transaction", "marker" or "instrumentation" */
	const char *kind;
	const char *detail; /* as text; for a gap, its cause */
	uint64_t offset;
	uint64_t value;	  /* a timestamp, a count, an exception's number or a context ID */
	uint64_t address; /* where an exception returns to or code is at fault, or zero */
	bool is_gap;
};

/* Ranges of one thread that ran one after the other. */
struct sonde_trace_batch {
	const struct sonde_trace_source *source;
	const struct sonde_trace_range *ranges;
	size_t count;			       /* may be zero */
	const struct sonde_trace_event *event; /* what came after them, or NULL */
	uint32_t pid, tid;		       /* UINT32_MAX if unknown */
	uint32_t space;			       /* says which code the addresses mean */
};

/* At the end, sends a notice for each kind of gap, with its remedy. */
SONDE_API int sonde_trace_next_ranges(struct sonde_trace *trace,
				      const struct sonde_trace_batch **batch,
				      struct sonde_error *error);

struct sonde_trace_instruction {
	uint32_t size_bytes;
	const char *text;
	const char *function; /* NULL if unknown */
	uint64_t function_offset;
	const char *dso; /* NULL in a snapshot */
};

/* Describes the instruction at an address of a range with these flags, from any earlier batch.
 * Returns 0, -EFAULT if there is no code, -ENOENT if Capstone is not installed, or -ENOMEM. */
SONDE_API int sonde_trace_instruction(struct sonde_trace *trace, uint32_t space, uint32_t flags,
				      uint64_t address,
				      const struct sonde_trace_instruction **instruction,
				      struct sonde_error *error);

struct sonde_trace_totals {
	uint64_t size_bytes; /* without frames */
	uint64_t instructions;
	uint64_t exceptions;
	uint64_t gaps;
	uint64_t unplaced_instructions; /* these ran too, but the trace does not say where */
	/* Of sampled sources. Entries of a waiting CPU, and invalid ones, are not samples. */
	uint64_t samples, wait_entries, invalid_entries, lost_samples;
};

/* The gaps that have one cause. */
struct sonde_trace_problem {
	uint64_t gaps;
	const char *cause;
	const char *remedy; /* may be empty */
};

/* Decodes everything, on as many threads as the input asks for, to answer the next two. Returns 0
 * or an iterator's error. */
SONDE_API int sonde_trace_count(struct sonde_trace *trace, struct sonde_error *error);
/* Returns the totals of a source, or of all if that is NULL. */
SONDE_API const struct sonde_trace_totals *
sonde_trace_totals(struct sonde_trace *trace, const struct sonde_trace_source *source);
/* Returns NULL past the last. */
SONDE_API const struct sonde_trace_problem *sonde_trace_problem(struct sonde_trace *trace,
								size_t index);

SONDE_END_DECLS

#endif
