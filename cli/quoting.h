/* Writing names that may hold any bytes. */
#ifndef CLI_QUOTING_H
#define CLI_QUOTING_H

#include <stdio.h>

/* Writes text with \xNN for each byte that is not part of a printable UTF-8 character. */
void put_printable(const char *text, FILE *out);
/* Writes a JSON string, with U+FFFD for each malformed byte, or null for NULL. */
void put_json_string(const char *text, FILE *out);

#endif
