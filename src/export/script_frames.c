/* The text of addresses and call graphs in `script`. */
#include <inttypes.h>

#include "export/script.h"

#define NAMING_FIELDS (FIELD_SYM | FIELD_SYMOFF | FIELD_DSO | FIELD_SRCLINE)

/* How a site is shown. */
enum form {
	FORM_FRAME,
	FORM_RETURN_FRAME, /* with the return address, as the kernel stored it */
	FORM_PLACE,	   /* after a sample's own address */
	FORM_COUNT
};

struct frame_text {
	const char *bytes;
	size_t length;
};

struct frame_cache {
	uint32_t fields;
	ARRAY(struct frame_text) texts; /* by site and form */
};

static struct frame_cache *cache_for(struct script *script, uint32_t fields)
{
	struct frame_cache *cache = NULL;

	fields &= NAMING_FIELDS;
	for (size_t i = 0; i < script->frame_caches.count && !cache; i++) {
		if (script->frame_caches.items[i].fields == fields)
			cache = &script->frame_caches.items[i];
	}
	if (!cache) {
		if (!array_push(&script->frame_caches, (struct frame_cache){ .fields = fields }))
			return NULL;
		cache = &script->frame_caches.items[script->frame_caches.count - 1];
	}
	return array_extend(&cache->texts, script->sites.list.count * FORM_COUNT) ? cache : NULL;
}

static void describe_line(struct buffer *text, const struct sites *sites, uint32_t site)
{
	const struct site *place = &sites->list.items[site];

	if (place->file)
		buffer_printf(text, "\n  %s:%" PRIu32, basename(place->file), place->line);
	else if (site_module(sites, site)->image)
		buffer_printf(text, "\n  %s[%" PRIx64 "]", site_module(sites, site)->name,
			      place->offset);
}

static void describe(struct buffer *text, const struct sites *sites, uint32_t site, enum form form,
		     uint32_t fields)
{
	const struct function *outermost = site_function(sites, site_outermost(sites, site));
	const struct function *function =
		form == FORM_PLACE ? outermost : site_function(sites, site);
	uint64_t offset = sites->list.items[site].offset + (form == FORM_RETURN_FRAME);

	if (form != FORM_PLACE)
		buffer_printf(text, "\t%16" PRIx64, offset);
	if (fields & FIELD_SYM) {
		buffer_printf(text, " %s", function->name ? function->name : "[unknown]");
		if ((fields & FIELD_SYMOFF) && function->name && site != SITE_TRUNCATED)
			buffer_printf(text, "+0x%" PRIx64, offset - outermost->offset);
	}
	if ((fields & FIELD_DSO) && !function->inlined)
		buffer_printf(text, " (%s)", site_module(sites, site)->path);
	if (fields & FIELD_SRCLINE)
		describe_line(text, sites, site);
	if (form != FORM_PLACE)
		buffer_printf(text, "%s\n", function->inlined ? " (inlined)" : "");
}

static bool make_text(struct script *script, struct frame_text *cached, uint32_t site,
		      enum form form, uint32_t fields)
{
	struct buffer *text = &script->text;

	text->size_bytes = 0;
	describe(text, &script->sites, site, form, fields);
	cached->length = text->size_bytes;
	cached->bytes = text->failed
				? NULL
				: arena_copy(&script->frame_texts, text->bytes, text->size_bytes);
	return cached->bytes;
}

static inline int print_site(struct script *script, struct frame_cache *cache, uint32_t site,
			     enum form form)
{
	struct frame_text *cached = &cache->texts.items[(size_t)site * FORM_COUNT + form];

	if (!cached->bytes && !make_text(script, cached, site, form, cache->fields))
		return -ENOMEM;
	output_bytes(script->out, cached->bytes, cached->length);
	return 0;
}

int script_print_place(struct script *script, struct site_range place, uint32_t fields)
{
	struct frame_cache *cache = cache_for(script, fields);

	return cache && place.count ? print_site(script, cache, place.first, FORM_PLACE) : -ENOMEM;
}

int script_print_call_graph(struct script *script, const struct observation *seen, uint32_t fields)
{
	enum stack_end end = callchain_end(seen->sample->callchain, seen->sample->callchain_count);
	struct backtrace *backtrace = &script->backtrace;
	struct frame_cache *cache;

	if (backtrace_resolve(backtrace, &script->stream, seen, BACKTRACE_RETURN))
		return -ENOMEM;
	/* Only the unwinder knows that a stack is cut. Other chains are printed as they are. */
	if (end != STACK_UNMARKED && end != STACK_COMPLETE)
		backtrace->sites.items[backtrace->sites.count++] = SITE_TRUNCATED;
	cache = cache_for(script, fields);
	if (!cache)
		return -ENOMEM;
	output_char(script->out, '\n');
	for (size_t i = 0; i < backtrace->sites.count; i++) {
		uint32_t site = backtrace->sites.items[i] & ~BACKTRACE_RETURN;
		bool is_return = backtrace->sites.items[i] & BACKTRACE_RETURN;

		/* For frames that it unwinds itself, perf shows the last byte of the call. */
		if (seen->unwound &&
		    site_function(&script->sites, site)->privilege == PRIVILEGE_USER)
			is_return = false;
		if (print_site(script, cache, site, is_return ? FORM_RETURN_FRAME : FORM_FRAME))
			return -ENOMEM;
	}
	return 0;
}

void script_free_frames(struct script *script)
{
	for (size_t i = 0; i < script->frame_caches.count; i++)
		array_free(&script->frame_caches.items[i].texts);
	array_free(&script->frame_caches);
	arena_free(&script->frame_texts);
}
