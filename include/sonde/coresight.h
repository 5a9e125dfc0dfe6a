/* Manual control of the CoreSight sources of an emulated Arm machine, which the kernel offers
 * through sysfs. docs/coresight.md is the guide. This is part of libsonde, not of libsonde-events.
 *
 * A source traces whatever its CPU runs, into a sink whose buffer wraps. These functions may be
 * called before, while and after the command runs, from any thread. Each returns -ENODEV if the
 * machine has no such source or sink. sonde_emulated_free() ends manual control. */
#ifndef SONDE_CORESIGHT_H
#define SONDE_CORESIGHT_H

#include <sonde/emulation.h>

SONDE_BEGIN_DECLS

enum sonde_source_flag {
	SONDE_SOURCE_BRANCH_BROADCAST = 1 << 0,
	SONDE_SOURCE_CYCLE_COUNTS = 1 << 1,
	SONDE_SOURCE_CONTEXT_IDS = 1 << 2,
	SONDE_SOURCE_TIMESTAMPS = 1 << 3,
	SONDE_SOURCE_RETURN_STACK = 1 << 4,
};

struct sonde_source_options {
	size_t size;
	const char *sink; /* such as "tmc_etr1"; by default the nearest */
	uint64_t flags;	  /* of enum sonde_source_flag */
	/* Only code in this range is traced; by default all. */
	uint64_t address, size_bytes;
};

/* Takes the source of a CPU and starts it. The first source of a sink drops what that had not been
 * read. Returns 0, -EBUSY if the source has an owner or an event has the sink, -EOPNOTSUPP for an
 * option that the source lacks, -EINVAL, -E2BIG, -ENOMEM, or -ETIME if a device does not answer. */
SONDE_API int sonde_source_enable(struct sonde_emulated *emulated, int cpu,
				  const struct sonde_source_options *options,
				  struct sonde_error *error);

/* Stops the source and gives it up. The sink keeps the trace. Returns 0, -EINVAL if the source is
 * not under manual control, or -ETIME or -EIO if a device failed. */
SONDE_API int sonde_source_disable(struct sonde_emulated *emulated, int cpu,
				   struct sonde_error *error);

/* Reads the register at an offset in bytes, as Arm's manuals give it. A decoder needs the trace ID,
 * the ID registers, and TRCCONFIGR or ETMCR. Returns 0, or -EINVAL for a bad offset. */
SONDE_API int sonde_source_register(struct sonde_emulated *emulated, int cpu, uint32_t offset,
				    uint32_t *value, struct sonde_error *error);

/* Takes the trace out of a sink, or with NULL out of the first that has been used, as 16-byte
 * frames, oldest first. Its sources may stay enabled. *size_bytes is the room at `frames`, and
 * becomes what was written; a sink holds 1 MiB. Returns 0, or 1 if older trace was overwritten or
 * did not fit, in which case the first frame is a barrier. Otherwise it returns -EBUSY if an event
 * has the sink, or -ETIME or -EIO if that failed. */
SONDE_API int sonde_sink_read(struct sonde_emulated *emulated, const char *sink, void *frames,
			      size_t *size_bytes, struct sonde_error *error);

SONDE_END_DECLS

#endif
