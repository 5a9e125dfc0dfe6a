/* Text files that Windows saved as "Unicode". */
#ifndef BASE_UTF16_H
#define BASE_UTF16_H

#include "base/buffer.h"

/* If a text starts with the byte order mark of UTF-16, converts it and returns true. The result,
 * unless the buffer has failed, is followed by a terminator that is not counted. */
bool utf16_to_utf8(struct buffer *text);

#endif
