#include "recorder/address_filter.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#include "symbols/elf_symbols.h"

#define SPACES " \t\n"
#define SEPARATORS SPACES ","

enum {
	NAME_BYTES = 1024,
	CHOICE_ONLY = 0,
	CHOICE_GLOBAL = -1,
};

/* A number or a symbol. */
struct place {
	char name[NAME_BYTES]; /* empty for a number */
	long choice;	       /* among symbols of that name, from 1 */
	uint64_t number;
	bool present;
};

static const struct action {
	const char *name, *kernel_name;
	bool has_range;
} actions[] = {
	{ "filter", "filter", true },
	{ "start", "start", false },
	{ "stop", "stop", false },
	{ "tracestop", "stop", true },
};

struct filter {
	const struct action *action;
	struct place start, size;
	char path[PATH_MAX]; /* empty for the kernel */
};

/* The symbols of a file or of the kernel. All zero can be freed. */
struct scope {
	const char *name;
	struct binary binary;
	struct segments segments;
	struct symtab table;
};

struct extent {
	uint64_t start, end;
};

static bool take_mark(const char **at, char mark)
{
	const char *next = *at + strspn(*at, SPACES);

	if (*next == mark)
		*at = next + 1;
	return *next == mark;
}

/* Returns false for a word that is empty or too long. */
static bool take_word(const char **at, const char *stops, char *word, size_t size_bytes)
{
	size_t length;

	*at += strspn(*at, SPACES);
	length = strcspn(*at, stops);
	snprintf(word, size_bytes, "%.*s", (int)MIN(length, size_bytes), *at);
	*at += length;
	return length && length < size_bytes;
}

static bool read_number(const char *word, uint64_t *number)
{
	char *end;

	errno = 0;
	*number = strtoull(word, &end, 0);
	return isdigit((unsigned char)*word) && !*end && !errno;
}

static bool take_place(const char **at, struct place *place)
{
	char choice[16];
	uint64_t number = 0;

	place->present = take_word(at, SEPARATORS "/@#", place->name, sizeof(place->name));
	if (place->present && isdigit((unsigned char)*place->name)) {
		place->present = read_number(place->name, &place->number);
		place->name[0] = '\0';
		return place->present;
	}
	if (!place->present || !take_mark(at, '#'))
		return place->present;
	if (!take_word(at, SEPARATORS "/@", choice, sizeof(choice)) ||
	    (strcasecmp(choice, "g") != 0 && (!read_number(choice, &number) || number > INT_MAX)))
		return false;
	place->choice = number ? (long)number : CHOICE_GLOBAL;
	return true;
}

static bool take_filter(const char **at, struct filter *filter)
{
	char word[16];

	*filter = (struct filter){ 0 };
	take_word(at, SEPARATORS, word, sizeof(word));
	for (size_t i = 0; i < COUNT_OF(actions); i++) {
		if (!strcmp(word, actions[i].name))
			filter->action = &actions[i];
	}
	return filter->action && take_place(at, &filter->start) &&
	       (!take_mark(at, '/') || take_place(at, &filter->size)) &&
	       (!take_mark(at, '@') ||
		take_word(at, SEPARATORS, filter->path, sizeof(filter->path)));
}

static int load_kernel(struct scope *scope, const char *root, struct sonde_error *error)
{
	char line[PATH_MAX], name[NAME_BYTES], type;
	bool fits = true;
	FILE *file;

	scope->name = "the kernel";
	snprintf(line, sizeof(line), "%s/proc/kallsyms", root);
	file = fopen(line, "re");
	while (fits && file && fgets(line, sizeof(line), file)) {
		char *rest;
		uint64_t address = strtoull(line, &rest, 16);
		struct symtab_entry entry = { .name = name, .unsized = true };

		if (!address || sscanf(rest, " %c %1023s", &type, name) != 2)
			continue;
		entry.binding = isupper((unsigned char)type) ? BINDING_GLOBAL : BINDING_LOCAL;
		fits = symtab_add_copy(&scope->table, address, UINT64_MAX, entry, strlen(name));
	}
	if (file)
		fclose(file);
	if (!fits)
		return fail_memory(error);
	if (scope->table.entries.count)
		return 0;
	error_set(error, EINVAL,
		  "a symbol without a file is the kernel's, whose addresses are hidden");
	error_remedy(error, "name the program or library, as in 'filter main @ ./program'");
	return -EINVAL;
}

static int load_file(struct scope *scope, const char *path, struct sonde_error *error)
{
	int result = binary_open(&scope->binary, path);

	scope->name = path;
	if (result == -ENOEXEC)
		return fail(error, EINVAL, "%s is not an ELF file", path);
	if (result)
		return fail(error, EINVAL, "cannot read %s: %s", path, strerror(-result));
	if (!elf_symbols_add(&scope->table, &scope->binary, SHT_SYMTAB))
		elf_symbols_add(&scope->table, &scope->binary, SHT_DYNSYM);
	return binary_segments(&scope->binary, &scope->segments) ? 0 : fail_memory(error);
}

static void scope_free(struct scope *scope)
{
	symtab_free(&scope->table);
	array_free(&scope->segments.all);
	binary_close(&scope->binary);
}

/* A symbol without a size ends where the next begins. */
static struct extent extent_of(const struct symtab *table, const struct span *span)
{
	const struct span *end = table->spans.all.items + table->spans.all.count;
	struct extent extent = { span->start, span->end };

	while (symtab_entry(table, span)->unsized && --end > span && end->start > span->start)
		extent.end = MIN(extent.end, end->start);
	return extent;
}

/* The kernel wants offsets in a file, since it finds where the file is mapped by itself. */
static int make_relative(const struct scope *scope, const char *name, struct extent *extent,
			 struct sonde_error *error)
{
	for (size_t i = 0; i < scope->segments.all.count; i++) {
		const struct segment *segment = &scope->segments.all.items[i];

		if (extent->start - segment->address < segment->size_bytes) {
			extent->start += segment->offset - segment->address;
			extent->end += segment->offset - segment->address;
			return 0;
		}
	}
	return scope->binary.elf ? fail(error, EINVAL, "'%s' is not code", name) : 0;
}

static int find_symbol(const struct scope *scope, const struct place *place, struct extent *extent,
		       struct sonde_error *error)
{
	const struct symtab *table = &scope->table;
	const struct span *chosen = NULL, *previous = NULL;
	long count = 0;

	for (size_t i = 0; i < table->spans.all.count; i++) {
		const struct span *span = &table->spans.all.items[i];
		const struct symtab_entry *entry = symtab_entry(table, span);

		if (strcmp(entry->name, place->name) != 0 ||
		    (previous && previous->start == span->start) ||
		    (place->choice == CHOICE_GLOBAL && entry->binding == BINDING_LOCAL))
			continue;
		previous = span;
		if (++count == MAX(place->choice, 1))
			chosen = span;
	}
	if (!chosen) {
		error_set(error, EINVAL, "%s has no %ssymbol '%s'", scope->name,
			  place->choice == CHOICE_ONLY ? "" : "such ", place->name);
		error_remedy(
			error,
			scope->binary.elf
				? "give a name as nm prints it, or an offset and a size"
				: "name the program or library, as in 'filter main @ ./program'");
		return -EINVAL;
	}
	if (count > 1 && place->choice == CHOICE_ONLY) {
		error_set(error, EINVAL, "%s has %ld symbols named '%s'", scope->name, count,
			  place->name);
		error_remedy(error, "add #1 to #%ld to choose by address, or #g for the global one",
			     count);
		return -EINVAL;
	}
	*extent = extent_of(table, chosen);
	return make_relative(scope, place->name, extent, error);
}

static int find_extent(const struct scope *scope, const struct filter *filter,
		       struct extent *extent, struct sonde_error *error)
{
	struct extent last = { 0 };
	int result = 0;

	*extent = (struct extent){ filter->start.number, filter->start.number };
	if (!strcmp(filter->start.name, "*") && scope->binary.elf)
		extent->end = (uint64_t)scope->binary.status.st_size;
	else if (filter->start.name[0])
		result = find_symbol(scope, &filter->start, extent, error);
	if (result || !filter->size.present)
		return result;
	if (filter->size.name[0])
		result = find_symbol(scope, &filter->size, &last, error);
	extent->end = filter->size.name[0] ? last.end : extent->start + filter->size.number;
	return result;
}

static int resolve(const struct filter *filter, const char *root, struct extent *extent,
		   struct sonde_error *error)
{
	struct scope scope = { 0 };
	int result = 0;

	if (filter->start.name[0] || filter->size.name[0])
		result = filter->path[0] ? load_file(&scope, filter->path, error)
					 : load_kernel(&scope, root, error);
	spans_sort(&scope.table.spans);
	if (!result)
		result = find_extent(&scope, filter, extent, error);
	scope_free(&scope);
	return result;
}

static int add_filter(const struct filter *filter, const char *root, struct buffer *out,
		      struct sonde_error *error)
{
	const struct action *action = filter->action;
	char path[PATH_MAX] = "";
	struct extent extent;
	int result;

	if (filter->size.present && !action->has_range)
		return fail(error, EINVAL, "'%s' takes one address, and no size", action->name);
	if (filter->path[0] && !realpath(filter->path, path))
		return fail(error, EINVAL, "cannot find %s: %s", filter->path, strerror(errno));
	result = resolve(filter, root, &extent, error);
	if (result)
		return result;
	if (action->has_range && extent.end <= extent.start)
		return fail(error, EINVAL, "'%s' needs a size, or an end after its start",
			    action->name);
	buffer_printf(out, "%s%s 0x%" PRIx64, out->size_bytes ? "," : "", action->kernel_name,
		      extent.start);
	if (action->has_range)
		buffer_printf(out, "/0x%" PRIx64, extent.end - extent.start);
	/* The kernel cannot read these in a path. As written it has none, and starts from here. */
	if (path[0])
		buffer_printf(out, "@%s", strpbrk(path, SEPARATORS) ? filter->path : path);
	return out->failed ? fail_memory(error) : 0;
}

int address_filter_translate(const char *text, const char *root, struct buffer *out,
			     struct address_filter_counts *counts, struct sonde_error *error)
{
	const char *at = text;
	struct filter filter;

	*counts = (struct address_filter_counts){ 0 };
	do {
		int result;

		if (!take_filter(&at, &filter)) {
			error_set(error, EINVAL, "'%s' is not an address filter", text);
			error_remedy(error, "write filter, start, stop or tracestop, then START [/ "
					    "SIZE] [@ FILE]");
			return -EINVAL;
		}
		result = add_filter(&filter, root, out, error);
		if (result)
			return result;
		counts->ranges += filter.action->has_range;
		counts->stopping_ranges += !strcmp(filter.action->name, "tracestop");
		counts->points += !filter.action->has_range;
		counts->in_files += filter.path[0] != '\0';
		at += strspn(at, SEPARATORS);
	} while (*at);
	return 0;
}
