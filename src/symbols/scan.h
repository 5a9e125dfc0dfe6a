/* Reading addresses from lines of text that have no terminator. */
#ifndef SYMBOLS_SCAN_H
#define SYMBOLS_SCAN_H

#include <stdint.h>

/* Takes up to 16 hexadecimal digits. `*at` stays where it is if there are none. */
static inline uint64_t scan_hex(const char **at, const char *end)
{
	const char *next = *at;
	uint64_t value = 0;

	for (; next < end && next - *at < 16; next++) {
		unsigned int digit = (unsigned int)*next - '0';
		unsigned int letter = ((unsigned int)*next | ('a' - 'A')) - 'a';

		if (digit > 9 && letter > 5)
			break;
		value = value << 4 | (digit <= 9 ? digit : letter + 10);
	}
	*at = next;
	return value;
}

#endif
