/* What a recording says about itself: its events, its machine and its binaries. */
#ifndef PERFDATA_META_H
#define PERFDATA_META_H

#include <sonde/recording.h>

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

struct meta_symbol {
	uint64_t start;
	uint64_t size_bytes;
	const char *name; /* as the recorder stored it, usually demangled */
};

/* The symbols that simpleperf or hiperf stored for one file, in the order they came. */
struct meta_symbol_file {
	const char *path;
	bool kernel;	       /* the symbols have the addresses of the running kernel */
	bool absolute;	       /* likewise, of the process: JIT code */
	uint64_t text_address; /* the lowest executable address in the file's own terms */
	uint64_t text_offset; /* where that is in the file; META_OFFSET_UNKNOWN in old recordings */
	ARRAY(struct meta_symbol) symbols;
};

#define META_OFFSET_UNKNOWN UINT64_MAX

/* From TIME_CONV: how the hardware's counter becomes the recording's time. */
struct meta_time_conversion {
	bool present;
	bool short_counter; /* `cycles` and `mask` apply */
	uint64_t shift, multiplier, zero, cycles, mask;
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
	const char *cpu_id;
	bool has_auxtrace; /* only for writing: the file gets an index of its AUXTRACE records */

	/* The rest is only read, never written. */
	ARRAY(struct meta_symbol_file) symbol_files;
	ARRAY(struct sonde_rate_change) rate_changes;
	struct blob kallsyms;	   /* the text of /proc/kallsyms, which old simpleperf stores */
	struct blob auxtrace_info; /* the body of the AUXTRACE_INFO record */
	struct meta_time_conversion time_conversion;
	uint32_t unknown_features;
	bool pipe, directory, compressed;
};

static inline bool meta_is_emulated(const struct meta *meta)
{
	return meta->backend && !strcmp(meta->backend, "emulator");
}

#endif
