#include "export/deflate.h"

#include <libdeflate.h>

enum {
	LEVEL = 5
};

int deflate_to_gzip(struct buffer *contents)
{
	struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
	struct buffer packed = { 0 };

	if (compressor && !contents->failed &&
	    buffer_extend(&packed,
			  libdeflate_gzip_compress_bound(compressor, contents->size_bytes)))
		packed.size_bytes =
			libdeflate_gzip_compress(compressor, contents->bytes, contents->size_bytes,
						 packed.bytes, packed.size_bytes);
	libdeflate_free_compressor(compressor);
	buffer_free(contents);
	*contents = packed;
	return packed.size_bytes ? 0 : -ENOMEM;
}
