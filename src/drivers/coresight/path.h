/* The way from a source to a sink, through funnels and replicators. */
#ifndef DRIVERS_CORESIGHT_PATH_H
#define DRIVERS_CORESIGHT_PATH_H

#include "drivers/coresight/etr.h"
#include "drivers/coresight/source.h"

#define CS_PATH_LINKS_MAX 8

/* A funnel, whose ports are its inputs, or a replicator, whose ports are its outputs. */
struct cs_link {
	struct cs_device device;
	unsigned int users[FUNNEL_INPUTS_MAX]; /* enabled paths, by port */
	unsigned int total_users;
};

struct cs_path {
	struct cs_source *source;
	struct cs_etr *sink;
	size_t link_count;
	struct cs_step {
		struct cs_link *link;
		unsigned int port;
	} steps[CS_PATH_LINKS_MAX]; /* from the source on */
};

/* Finds the shortest path to that sink, or with NULL to any. Returns false if there is none. */
bool cs_path_find(struct cs_source *source, const struct cs_etr *sink, struct cs_path *path);

/* With the core's lock. Enables the sink, then the links backwards, then the source, so that no
 * trace is sent where nothing takes it. A failure undoes all of that, and is that of the device. */
int cs_path_enable(const struct cs_path *path, enum cs_owner owner, struct cs_buffer *buffer,
		   const struct cs_config *config, struct cs_fault *fault);
/* Disables it in the opposite order. The last source of a sink gets what the sink captured, and
 * any other gets a capture with no buffer. Returns 0, or the last error on the way. */
int cs_path_disable(const struct cs_path *path, enum cs_owner owner, struct cs_capture *capture,
		    struct cs_fault *fault);

#endif
