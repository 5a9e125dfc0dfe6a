/* The entry points for JIT code, source lines and saved symbols, which know nothing yet. */
#include "symbols/internal.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
int jit_set_dump(struct image *image, const char *path)
{
	return 0;
}
void jit_secure(struct image *image)
{
}
void jit_symbols_load(struct image *image)
{
}
void jit_free(struct jit_files *jit)
{
}
void source_index_free(struct source_index *source)
{
}
void marks_free(struct marks *marks)
{
}
void saved_image_free(struct saved_image *saved)
{
}
size_t image_source(struct image *image, uint64_t offset, bool lines,
		    struct source_frame frames[SOURCE_FRAMES_MAX])
{
	return 0;
}
int machine_mark_sample(struct machine *machine, const struct sonde_sample *sample)
{
	return 0;
}
int machine_save_symbols(struct machine *machine, struct buffer *out)
{
	return 0;
}
int machine_load_symbols(struct machine *machine, const uint8_t *bytes, size_t size_bytes,
			 struct sonde_error *error)
{
	return 0;
}
