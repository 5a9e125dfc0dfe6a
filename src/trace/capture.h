/* CoreSight trace, wherever it was stored: its sources, where their bytes lie, and the code. */
#ifndef TRACE_CAPTURE_H
#define TRACE_CAPTURE_H

#include <pthread.h>

#include "trace/code.h"
#include "trace/config.h"
#include "trace/history.h"
#include "trace/snapshot.h"

#define CAPTURE_UNKNOWN UINT32_MAX

struct capture_source {
	const char *name;
	const char *protocol;
	bool decodable; /* it traces instructions */
	struct trace_config config;
	uint8_t id;
	uint32_t buffer; /* CAPTURE_UNKNOWN if it may be in any */
	uint32_t cpu, sink;
	bool tid_in_vmid;
	bool kernel_timestamps; /* they are known to count the recording's clock */
	uint32_t memory;	/* in a snapshot, which set of dumps its core has */
};

struct capture_buffer {
	const char *name;
	uint32_t cpu, tid; /* one is known in a recording */
};

/* Bytes of one buffer that lie together in a file. */
struct capture_segment {
	uint64_t file_offset, size_bytes;
	/* It was written between these records, and ended at this time, or zero. */
	uint64_t from_order, to_order, time_ns;
	uint32_t file, buffer;
	uint32_t cpu, tid;
	enum frame_layout layout;
	uint32_t successor; /* the index of a segment that goes on without loss, or zero */
	bool lost;	    /* trace is missing after it */
};

struct capture_dump {
	struct mapping mapping; /* without an image; the offset is into the file */
	uint32_t file;
	uint16_t spaces;
};

struct capture_memory {
	ARRAY(struct capture_dump) dumps;
};

/* Turns a timestamp into the recording's time, in nanoseconds. */
struct capture_clock {
	uint64_t shift, multiplier, zero, cycles, mask;
	uint64_t first_ns, last_ns; /* of the records */
};

struct capture {
	ARRAY(struct capture_source) sources;
	ARRAY(struct capture_buffer) buffers;
	ARRAY(struct capture_segment) segments; /* in the order in which they were written */
	ARRAY(struct capture_file {
		int fd;
		const char *path;
	})
	files;
	size_t piece_bytes; /* how finely work is cut */
	struct capture_clock clock;
	struct notifier notifier;

	struct history history; /* a recording's; its machine is NULL for a snapshot */
	ARRAY(struct capture_memory) memories;

	/* Held while images and address spaces are used, as they load and cache on demand. */
	pthread_mutex_t lock;
	struct table pages;
	struct arena arena;
};

/* Returns NULL when out of memory. */
struct capture *capture_new(struct notifier notifier);
void capture_free(struct capture *capture);
/* Fills an empty capture. With a buffer's name, the others are left out. Returns 0, -EINVAL if
 * there is no such buffer, or an error of snapshot_read(). */
int capture_load_snapshot(struct capture *capture, const char *path, const char *buffer,
			  struct sonde_error *error);
/* Takes over a descriptor, also on failure. Returns the file's index or -ENOMEM. */
int capture_add_file(struct capture *capture, int fd, const char *path);
/* Drops the segments of all other buffers. Returns 0 or -EINVAL. */
int capture_select_buffer(struct capture *capture, const char *name, struct sonde_error *error);

/* Returns the index of the source that wrote under an ID in a segment, or -1. */
int capture_source_of(const struct capture *capture, const struct capture_segment *segment, int id);
uint64_t capture_total_bytes(const struct capture *capture);
/* Returns the recording's time at a timestamp, or zero if that is by another clock. */
uint64_t capture_time(const struct capture *capture, const struct capture_source *source,
		      uint64_t timestamp);
/* The number of the space in which a snapshot's core runs in some state. */
uint32_t capture_snapshot_space(const struct capture_source *source,
				const struct trace_context *context);

/* These two take the lock. The first is a trace_read_fn whose cookies are struct mapping. */
bool capture_read(void *capture, uint32_t space, uint64_t address, struct trace_code *code);
const struct mapping *capture_mapping(struct capture *capture, uint32_t space, uint64_t address,
				      bool *ambiguous);
/* The caller holds the lock. The bytes live as long as the capture. */
bool capture_read_mapping(struct capture *capture, const struct mapping *mapping, uint64_t address,
			  struct trace_code *code);
/* The size of the instruction at an address. The caller holds the lock. */
unsigned int capture_instruction_bytes(struct capture *capture, const struct mapping *mapping,
				       enum trace_isa isa, uint64_t address);

static inline bool mapping_is_kernel(const struct mapping *mapping)
{
	return mapping && mapping->image &&
	       (image_info(mapping->image)->kind == IMAGE_KERNEL ||
		image_info(mapping->image)->kind == IMAGE_MODULE);
}

#endif
