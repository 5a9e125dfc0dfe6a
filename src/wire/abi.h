/* The kernel's constants, and those that are newer than the oldest headers we build with. */
#ifndef WIRE_ABI_H
#define WIRE_ABI_H

#include <linux/perf_event.h>

#define RECORD_HEADER_BYTES 8
#define RECORD_MAX_BYTES 65535

#endif
