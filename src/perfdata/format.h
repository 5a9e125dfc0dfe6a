/* The layout of perf.data, shared by the reader and the writer. See docs/file-format.md. */
#ifndef PERFDATA_FORMAT_H
#define PERFDATA_FORMAT_H

#include <stdint.h>

#define FILE_MAGIC 0x32454c4946524550U /* "PERFILE2" in little-endian order */
#define FILE_MAGIC_VERSION_1 "PERFFILE"
#define MAGIC_BYTES 8
#define PIPE_HEADER_BYTES 16
#define FILE_HEADER_BYTES 104
#define FILE_HEADER_BYTES_WITHOUT_FEATURES 72

struct section {
	uint64_t offset;
	uint64_t size_bytes;
};

#define SECTION_BYTES 16

enum feature {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OS_RELEASE = 4,
	FEATURE_VERSION = 5,
	FEATURE_ARCH = 6,
	FEATURE_CPU_COUNT = 7,
	FEATURE_CPU_DESCRIPTION = 8,
	FEATURE_CPU_ID = 9,
	FEATURE_COMMAND_LINE = 11,
	FEATURE_EVENT_DESCRIPTION = 12,
	FEATURE_BRANCH_STACK = 15,
	FEATURE_PMU_MAPPINGS = 16,
	FEATURE_GROUPS = 17,
	FEATURE_AUXTRACE = 18,
	FEATURE_SAMPLE_TIME = 21,
	FEATURE_DIRECTORY = 24,
	FEATURE_COMPRESSED = 27,
	FEATURE_PERF_END = 33, /* past the last one that perf is known to write */
	FEATURE_SIMPLEPERF_FILES = 128,
	FEATURE_SIMPLEPERF_INFO = 129,
	FEATURE_SIMPLEPERF_FILES2 = 132,
	FEATURE_HIPERF_FILES = 192,
	FEATURE_HIPERF_STACKS = 197,
	FEATURE_SONDE = 250,
	FEATURE_COUNT = 256,
};

#define SONDE_FEATURE_VERSION 1

/* A description block is a set of features outside the feature table. Its header is the magic,
 * a 32-bit version, 32 bits of flags and the 64-bit size of what follows. */
#define BLOCK_MAGIC "SONDEDSC"
#define BLOCK_VERSION 1
#define BLOCK_HEADER_BYTES 24
#define BLOCK_FLAG_FINAL 1U

/* In a pipe, a block travels in EVENT_TYPE records, which perf skips. A piece has this magic and
 * then bytes of the block. The footer, which ends the pipe, has the size of the final pieces. */
#define PIECE_MAGIC "SONDEPCE"
#define FOOTER_MAGIC "SONDEEND"
#define FOOTER_BYTES 24

/* A build-ID entry has a header and a pid, then this field, then the path. */
#define BUILD_ID_FIELD_BYTES 24
#define AUXTRACE_RECORD_BYTES 48

/* Limits on what a file may claim, far above real use. */
#define MOST_EVENTS 65536U
#define MOST_EVENT_IDS (4U << 20)
#define LARGEST_SECTION_BYTES (1U << 30)

#endif
