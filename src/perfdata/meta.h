/* What a recording says about itself: its events, its machine and its binaries. */
#ifndef PERFDATA_META_H
#define PERFDATA_META_H

#include "base/array.h"
#include "wire/sideband.h"

struct blob {
	const uint8_t *bytes;
	size_t size_bytes;
};

struct meta_event {
	struct attr attr;
	const char *name; /* never NULL */
	ARRAY(uint64_t) ids;
	int group_leader; /* index of the leader, which is its own; -1 outside a group */
};

struct meta_build_id {
	const char *path;
	struct build_id id;
	bool padded; /* the writer did not give the length, so trailing zeros may be padding */
	uint16_t cpumode;
};

struct meta_pmu {
	const char *name;
	uint32_t type;
};

/* A string is NULL where the recording does not have it. */
struct meta {
	bool swap; /* the writer's byte order is not the host's */
	const char *arch;
	const char *hostname;
	const char *os_release;
	const char *writer_version;
	const char *cpu_description;
	const char *backend; /* "kernel" unless sonde recorded otherwise; never NULL */
	uint32_t cpus_online, cpus_available;
	ARRAY(const char *) command_line;
	ARRAY(struct meta_event) events;
	ARRAY(struct meta_build_id) build_ids;
	ARRAY(struct meta_pmu) pmus;
	struct blob tracing_data; /* tracepoint formats */
	struct blob symbols;	  /* from machine_save_symbols() */
};

#endif
