#include "base/options.h"

#include "base/array.h"
#include "base/error.h"

int options_copy(void *ours, size_t size_bytes, const void *theirs, struct sonde_error *error)
{
	const unsigned char *bytes = theirs;
	size_t their_bytes;

	memset(ours, 0, size_bytes);
	if (theirs) {
		memcpy(&their_bytes, theirs, sizeof(their_bytes));
		if (their_bytes < sizeof(size_t))
			return fail(error, EINVAL, "the options do not start with their size");
		for (size_t i = size_bytes; i < their_bytes; i++) {
			if (bytes[i])
				return fail(error, E2BIG, "an option needs a library newer than %s",
					    SONDE_VERSION);
		}
		memcpy(ours, theirs, MIN(size_bytes, their_bytes));
	}
	memcpy(ours, &size_bytes, sizeof(size_bytes));
	return 0;
}
