/* Compression for the formats that call for it. */
#ifndef EXPORT_DEFLATE_H
#define EXPORT_DEFLATE_H

#include "base/buffer.h"

/* Replaces a buffer's contents by their gzip form. Returns 0 or -ENOMEM. */
int deflate_to_gzip(struct buffer *contents);

#endif
