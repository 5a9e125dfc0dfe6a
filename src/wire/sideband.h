/* The kernel's records other than samples. */
#ifndef WIRE_SIDEBAND_H
#define WIRE_SIDEBAND_H

#include "wire/sample.h"

#define BUILD_ID_MAX_BYTES 20

struct build_id {
	uint8_t size_bytes; /* zero when unknown */
	uint8_t bytes[BUILD_ID_MAX_BYTES];
};

/* Strings are terminated, and borrowed from the record. */
struct sideband {
	uint32_t type; /* PERF_RECORD_*, which selects the member of the union */
	uint16_t misc;
	uint32_t pid; /* of the task that the record is about, where it names one */
	uint32_t tid;
	uint64_t time_ns; /* the record's own time, or else that of its trailer, or zero */
	union {
		struct {
			uint64_t start;
			uint64_t size_bytes;
			uint64_t file_offset;
			uint32_t major, minor;
			uint64_t inode, inode_generation;
			struct build_id build_id;
			uint32_t protection; /* PROT_*; for MMAP, inferred from `misc` */
			uint32_t flags;
			const char *path;
		} mmap; /* MMAP and MMAP2 */
		struct {
			const char *name;
		} comm;
		struct {
			uint32_t parent_pid, parent_tid;
		} task; /* FORK and EXIT */
		struct {
			uint64_t id; /* zero for LOST_SAMPLES */
			uint64_t count;
		} lost; /* LOST and LOST_SAMPLES */
		struct {
			uint64_t id, stream_id;
		} throttle; /* THROTTLE and UNTHROTTLE */
		struct {
			uint64_t offset, size_bytes, flags;
		} aux;
		struct {
			uint64_t hardware_id;
		} aux_output;
		struct {
			uint32_t other_pid, other_tid; /* SWITCH_CPU_WIDE only */
		} context_switch;
		struct {
			uint64_t start;
			uint32_t size_bytes;
			uint16_t kind, flags;
			const char *name;
		} ksymbol;
		struct {
			uint64_t id;
			const char *path;
		} cgroup;
		struct {
			uint64_t cookie;
			uint32_t count;
			const uint8_t *entries; /* 8 bytes each, in the writer's byte order */
		} deferred;			/* CALLCHAIN_DEFERRED */
	};
};

/* Parses a record's body, and its trailer into `trailer`. A type without a member above gets only
 * the common fields. A record with no room for a trailer gets an empty one.
 * Returns 0 or -EBADMSG. */
int sideband_parse(const struct attr *attr, const struct sonde_record *record, bool swap,
		   struct sideband *sideband, struct sonde_sample *trailer);

/* Adds the record to a buffer, with the trailer that the attributes call for. */
void sideband_encode(const struct attr *attr, const struct sideband *sideband,
		     const struct sonde_sample *trailer, struct buffer *out);

#endif
