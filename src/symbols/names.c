#include "symbols/names.h"

#include <setjmp.h>
#include <string.h>

#include <libiberty/demangle.h>

/* Back references let a short name expand exponentially, and the demanglers take stack in
 * proportion to their input. */
enum {
	MANGLED_MAX_BYTES = 8 * 1024,
	DEMANGLED_MAX_BYTES = 64 * 1024
};

struct output {
	jmp_buf too_long;
	size_t length;
	char text[DEMANGLED_MAX_BYTES];
};

const char *names_add(struct names *names, const char *text)
{
	return strpool_add_escaped(&names->pool, text, strlen(text));
}

static void add_text(const char *text, size_t length, void *context)
{
	struct output *output = context;

	/* The callback interfaces have no other way to stop, and keep their state on the stack. */
	if (length > sizeof(output->text) - output->length)
		longjmp(output->too_long, 1);
	memcpy(output->text + output->length, text, length);
	output->length += length;
}

static bool demangle(const char *mangled, const char *suffix, struct output *output)
{
	if (setjmp(output->too_long))
		return false;
	/* Rust first: its legacy names are also valid C++, with a hash as the last part. */
	output->length = 0;
	if (!rust_demangle_callback(mangled, DMGL_NO_OPTS, add_text, output)) {
		output->length = 0;
		if (!cplus_demangle_v3_callback(mangled, DMGL_NO_OPTS | DMGL_NO_RECURSE_LIMIT,
						add_text, output))
			return false;
	}
	add_text(suffix, strlen(suffix), output);
	return output->length;
}

static const char *add_demangled(struct names *names, const char *linkage_name)
{
	/* A symbol version, or "@plt", is no part of the mangling. */
	size_t length = strcspn(linkage_name, "@");
	char mangled[MANGLED_MAX_BYTES];
	struct output output;

	if (length >= sizeof(mangled))
		return linkage_name;
	memcpy(mangled, linkage_name, length);
	mangled[length] = '\0';
	if (!demangle(mangled, linkage_name + length, &output))
		return linkage_name;
	return strpool_add_escaped(&names->pool, output.text, output.length);
}

const char *names_demangle(struct names *names, const char *linkage_name)
{
	const char *name;

	if (!linkage_name || names->no_demangle || linkage_name[0] != '_' ||
	    !strchr("ZRG", linkage_name[1]))
		return linkage_name;
	name = table_get_pointer(&names->demangled, (uintptr_t)linkage_name, 0);
	if (name)
		return name;
	name = add_demangled(names, linkage_name);
	if (name && !table_put_pointer(&names->demangled, (uintptr_t)linkage_name, 0, name))
		return NULL;
	return name;
}

void names_free(struct names *names)
{
	strpool_free(&names->pool);
	table_free(&names->demangled);
}
