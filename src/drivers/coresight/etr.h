/* The driver of the TMC-ETR, a sink that writes to memory, and of the CATU that may stand behind
 * it. Everything but probing needs the core's lock. */
#ifndef DRIVERS_CORESIGHT_ETR_H
#define DRIVERS_CORESIGHT_ETR_H

#include "core/core.h"
#include "drivers/coresight/buffer.h"
#include "drivers/coresight/device.h"

#define CS_ETR_DEFAULT_BYTES ((size_t)1 << 20)
#define CS_ETR_MAX_BYTES ((size_t)1 << 31)

/* Trace in a buffer. It may continue at the buffer's start. */
struct cs_capture {
	const struct cs_buffer *buffer;
	size_t offset, size_bytes;
	bool lost; /* trace before it is missing */
};

struct cs_etr {
	struct cs_device device;
	struct core *core;
	struct cs_device *catu; /* or NULL */
	enum cs_buffer_kind preferred;
	bool behind_iommu;
	size_t buffer_bytes; /* the kernel's buffer_size */

	/* Found by probing. */
	bool scatter_gather;
	bool soc600;	   /* it keeps its pointers between runs */
	size_t unit_bytes; /* a frame, or the width of its bus if that is more */

	struct cs_buffer *buffers;
	enum cs_owner owner;
	struct cs_buffer *active; /* while it has an owner */
	unsigned int users;	  /* enabled sources */
	bool capturing;

	struct cs_buffer *manual_buffer;
	struct cs_capture unread; /* of the last manual run */
};

/* Returns 0 or -ENODEV. */
int cs_etr_probe(struct cs_etr *etr, struct cs_fault *fault);

/* Gives a buffer for an AUX area of that size. Every caller with the same `owner_pid` and `shared`
 * set gets the same one. Returns 0 or -ENOMEM. */
int cs_etr_get_buffer(struct cs_etr *etr, pid_t owner_pid, bool shared, size_t area_bytes,
		      struct cs_buffer **buffer, struct cs_fault *fault);
void cs_etr_put_buffer(struct cs_etr *etr, struct cs_buffer *buffer);

/* Counts one more source. The first starts the capture. Returns 0, -EBUSY if the sink is claimed,
 * is not ready or is writing to another buffer, or -ETIME. */
int cs_etr_enable(struct cs_etr *etr, enum cs_owner owner, struct cs_buffer *buffer,
		  struct cs_fault *fault);
/* Counts one fewer. The last frees the sink for another owner. */
void cs_etr_disable(struct cs_etr *etr);

/* Flushes the sources and stops the capture. Returns 0, or -ETIME or -EIO with an empty capture
 * that is marked as lost. */
int cs_etr_stop(struct cs_etr *etr, struct cs_capture *capture, struct cs_fault *fault);
/* Captures again from the start of the buffer. Returns 0 or -EBUSY. */
int cs_etr_restart(struct cs_etr *etr, struct cs_fault *fault);
/* What the buffer holds during a capture. */
size_t cs_etr_fill_bytes(const struct cs_etr *etr);

typedef void cs_copy_fn(void *context, size_t offset, const void *bytes, size_t size_bytes);

/* Cuts the capture to the newest trace that fits, and copies that. If any is lost, a barrier takes
 * the place of the first frame. */
void cs_etr_copy(const struct cs_etr *etr, struct cs_capture *capture, size_t room_bytes,
		 cs_copy_fn *copy, void *context);

#endif
