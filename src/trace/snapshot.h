/* Arm's snapshot directories, as DS-5, CSAL and OpenCSD write them: trace buffers, the registers of
 * the sources that filled them, and dumps of each core's memory. Names are escaped. */
#ifndef TRACE_SNAPSHOT_H
#define TRACE_SNAPSHOT_H

#include "trace/frames.h"
#include "trace/ini_file.h"

/* A dump's `spaces` has bit SNAPSHOT_SPACE(level, security) for each state in which it is seen. */
enum snapshot_security {
	SNAPSHOT_SECURE,
	SNAPSHOT_NON_SECURE,
	SNAPSHOT_ROOT,
	SNAPSHOT_REALM,
};
#define SNAPSHOT_SPACE(level, security) (1U << (4 * (security) + (level)))

struct snapshot_dump {
	const char *path;
	uint64_t address;
	uint64_t file_offset;
	uint64_t size_bytes; /* UINT64_MAX for the rest of the file */
	uint16_t spaces;
};

struct snapshot_device {
	const char *name;
	const char *type; /* such as "Cortex-A53", "ETM4" or "STM" */
	bool is_source;
	int buffer, core; /* a source's; indexes, or -1 */
	ARRAY(struct snapshot_dump) dumps;
	struct ini_file file;
};

struct snapshot_buffer {
	const char *name;
	enum frame_layout layout;
	ARRAY(const char *) paths; /* their contents follow one another */
};

struct snapshot {
	const char *folder;
	ARRAY(struct snapshot_device) devices;
	ARRAY(struct snapshot_buffer) buffers;
	struct arena arena;
};

/* Whether a path is a folder with a snapshot.ini, or that file. */
bool snapshot_is_at(const char *path);
/* Reads the INI files only. Returns 0, -EBADMSG, or the errno of a failed read. Free the snapshot
 * in every case. */
int snapshot_read(struct snapshot *snapshot, const char *path, struct sonde_error *error);
void snapshot_free(struct snapshot *snapshot);

/* Finds a register by name. Returns false if it is absent or is not a number. */
bool snapshot_register(const struct snapshot_device *device, const char *name, uint64_t *value);

#endif
