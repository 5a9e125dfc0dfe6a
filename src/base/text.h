/* Making names from a recording safe to show. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* The most bytes that text_escape() makes of one. */
#define TEXT_ESCAPE_GROWTH 4

/* Returns the length of the printable UTF-8 character at the start of a text that is not empty,
 * or 0 for a control character or a malformed sequence. */
size_t text_printable_length(const char *text, size_t length);
bool text_is_printable(const char *text, size_t length);

/* Copies text, with \xNN for each byte that is not part of a printable character, cutting it to
 * fit. The result is terminated. Returns its length. */
size_t text_escape(char *out, size_t size_bytes, const char *text, size_t length);

#endif
