/* Files in the user's cache folder. Nothing depends on them, so failures are silent. */
#ifndef SYMBOLS_CACHE_FILES_H
#define SYMBOLS_CACHE_FILES_H

#include "base/buffer.h"

/* Puts the folder's path in an empty buffer, and makes the folder if need be. Returns false if
 * there is none to write to. The caller frees the buffer in either case. */
bool cache_folder(struct buffer *path);
/* Replaces a file as a whole, so that no reader sees it change. */
void cache_replace(const char *path, const void *bytes, size_t size_bytes);

#endif
