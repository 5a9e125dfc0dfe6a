/* Opening an image's DWARF without inflating sections that will not be read.
 * All zero is a closed one. */
#ifndef SYMBOLS_DEBUG_INFO_H
#define SYMBOLS_DEBUG_INFO_H

#include <elfutils/libdw.h>

#include "symbols/internal.h"

struct debug_info {
	Dwarf *dwarf;
	Dwarf *shared; /* what dwz moved to a file of its own */
	struct binary shared_binary;
};

/* Returns false if the image has none. */
bool debug_info_open(struct debug_info *info, struct image *image, bool lines);
/* Keeps the shared file open, for opening again with lines. */
void debug_info_end(struct debug_info *info);
void debug_info_close(struct debug_info *info);

#endif
