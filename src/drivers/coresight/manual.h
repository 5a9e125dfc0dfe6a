/* Manual control of sources, which the kernel offers through sysfs. A source traces whatever its
 * CPU runs, into a buffer that wraps. All of these take the core's lock themselves. */
#ifndef DRIVERS_CORESIGHT_MANUAL_H
#define DRIVERS_CORESIGHT_MANUAL_H

#include "drivers/coresight/system.h"

/* `sink_name` is NULL for the nearest. A sink's first source drops its unread trace. Returns 0,
 * -ENODEV if there is no such source, sink or path, -ENOMEM, or an error of cs_path_enable(). */
int cs_manual_enable(struct cs_system *system, int cpu, const char *sink_name,
		     const struct cs_config *config, struct sonde_error *error);
/* Returns 0, -ENODEV, -EINVAL if the source is not under manual control, -ETIME or -EIO. */
int cs_manual_disable(struct cs_system *system, int cpu, struct sonde_error *error);
/* Reads a register of a source, whoever owns it. Returns 0, -ENODEV or -EINVAL. */
int cs_manual_register(struct cs_system *system, int cpu, uint32_t offset, uint32_t *value,
		       struct sonde_error *error);

struct cs_reading {
	uint8_t *bytes;
	size_t room_bytes;
	/* Set by reading. */
	size_t size_bytes;
	bool lost;
};

/* Takes the newest trace that fits. A sink that is capturing is stopped, and started again.
 * `sink_name` is NULL for the first that has been used manually. Returns 0, -ENODEV, -EBUSY if an
 * event has the sink, -ETIME or -EIO. */
int cs_manual_read(struct cs_system *system, const char *sink_name, struct cs_reading *reading,
		   struct sonde_error *error);

/* Disables every source that is under manual control, and frees the buffers. */
void cs_manual_end(struct cs_system *system);

#endif
