/* Taking in the size-first option structs of the public API. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include <stddef.h>

#include <sonde/error.h>

/* Copies the caller's options, which may be NULL, older or newer, into a struct of this version.
 * Returns 0, -EINVAL if their size was not set, or -E2BIG if an unknown member is in use. */
int options_copy(void *ours, size_t size_bytes, const void *theirs, struct sonde_error *error);

#endif
