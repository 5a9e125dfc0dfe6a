/* The deformatter. The first byte picks the layout and how the input is cut. The portable loop on
 * cut input must give what the vector loop gives on whole input. */
#include <stdlib.h>

#include "base/array.h"
#include "trace/frames.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes);

static uint64_t digest_of(struct frames *frames, const uint8_t *data, size_t size_bytes,
			  size_t cut_bytes)
{
	uint8_t *out = malloc(cut_bytes);
	uint64_t digest = 0;

	for (size_t at = 0; out && at < size_bytes; at += cut_bytes) {
		frames_feed(frames, data + at, MIN(cut_bytes, size_bytes - at));
		for (int id; (id = frames_peek(frames)) != FRAMES_EMPTY;) {
			size_t count =
				id == FRAMES_BARRIER ? 0 : frames_take(frames, out, cut_bytes);

			digest += id == FRAMES_BARRIER;
			for (size_t i = 0; i < count; i++)
				digest = digest * 1000003 + (uint64_t)id * 256 + out[i];
		}
	}
	free(out);
	return digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
	struct frames whole, cut;

	if (!size_bytes)
		return 0;
	frames_init(&whole, (enum frame_layout)(data[0] % 4));
	cut = whole;
	cut.copy = frames_copy_portable;
	if (digest_of(&whole, data + 1, size_bytes - 1, size_bytes) !=
	    digest_of(&cut, data + 1, size_bytes - 1, data[0] / 4 + 1))
		abort();
	return 0;
}
