/* Coverage, as an lcov trace file. Within one copy of a function, a line ran as often as its
 * busiest instruction. The copies that inlining and templates make are added up. */
#include <inttypes.h>

#include "export/executed.h"

/* A line, or with a name the function that is declared on it. */
struct covered {
	const char *file, *name;
	uint64_t count;
	uint32_t line;
};

struct coverage {
	struct executed executed;
	ARRAY(struct covered) list;
	struct table line_index, function_index; /* by copy */
	struct table tidy_files;
	struct strpool files;
};

/* Takes "." and "folder/.." out of a path, in place. */
static void tidy_path(char *path)
{
	char *floor = path + (*path == '/'), *out = floor;

	for (const char *in = floor; *in;) {
		size_t length = strcspn(in, "/"), with_slash = length + (in[length] == '/');
		bool goes_up = length == 2 && !strncmp(in, "..", 2);

		if (goes_up && out > floor) {
			for (out--; out > floor && out[-1] != '/';)
				out--;
		} else if (length > 1 || (length && *in != '.')) {
			memmove(out, in, with_slash);
			out += with_slash;
			floor = goes_up ? out : floor;
		}
		in += with_slash;
	}
	*out = '\0';
}

/* Units in different folders reach one header by different paths. NULL when out of memory. */
static const char *tidy_file(struct coverage *coverage, const char *file)
{
	const char *tidy = table_get_pointer(&coverage->tidy_files, (uintptr_t)file, 0);
	char *copy = tidy ? NULL : strdup(file);

	if (!copy)
		return tidy;
	tidy_path(copy);
	tidy = strpool_add(&coverage->files, copy, strlen(copy));
	free(copy);
	return tidy && table_put_pointer(&coverage->tidy_files, (uintptr_t)file, 0, tidy) ? tidy
											  : NULL;
}

/* Raises an item's count to that of the one given. Returns 0 or -ENOMEM. */
static int cover(struct coverage *coverage, uint64_t copy, struct covered item)
{
	struct table *index = item.name ? &coverage->function_index : &coverage->line_index;
	uint64_t place, number;

	if (!item.file || !item.line)
		return 0;
	item.file = tidy_file(coverage, item.file);
	if (!item.file)
		return -ENOMEM;
	place = hash_pair((uintptr_t)item.file, item.line);
	number = table_get(index, copy, place);
	if (number) {
		struct covered *known = &coverage->list.items[number - 1];

		known->count = MAX(known->count, item.count);
		return 0;
	}
	if (!array_push(&coverage->list, item) ||
	    !table_put(index, copy, place, coverage->list.count))
		return -ENOMEM;
	return 0;
}

/* A call that was inlined counts for its line as often as it was entered. */
static int add_piece(void *context, const struct executed_piece *piece)
{
	struct coverage *coverage = context;
	uint64_t count = piece->count;

	for (size_t i = 0; i < piece->frame_count; i++) {
		const struct source_frame *frame = &piece->frames[i];
		struct covered line = { .file = frame->file, .line = frame->line, .count = count };
		struct covered function = { .file = frame->function_file,
					    .line = frame->function_line,
					    .name = frame->linkage_name };

		if (cover(coverage, frame->copy, line))
			return -ENOMEM;
		if (!frame->linkage_name)
			break;
		count = i + 1 < piece->frame_count
				? executed_inlined_entries(&coverage->executed, piece->offset,
							   frame->copy)
				: executed_entries(&coverage->executed, frame->entry_offset);
		/* Trace may begin in the middle of a function. */
		function.count = count = MAX(count, piece->count > 0);
		if (cover(coverage, frame->copy, function))
			return -ENOMEM;
	}
	return 0;
}

/* By file; then functions by name, and after them lines. */
static int compare_covered(const void *left, const void *right)
{
	const struct covered *a = left, *b = right;
	int order = a->file == b->file ? 0 : strcmp(a->file, b->file);

	order = order ?: COMPARE(!a->name, !b->name);
	return order ?: a->name && b->name ? strcmp(a->name, b->name) : COMPARE(a->line, b->line);
}

static void add_up_copies(struct coverage *coverage)
{
	struct covered *list = coverage->list.items;
	size_t kept = 0;

	array_sort(&coverage->list, compare_covered);
	for (size_t i = 0; i < coverage->list.count; i++) {
		if (kept && !compare_covered(&list[kept - 1], &list[i])) {
			list[kept - 1].count += list[i].count;
			list[kept - 1].line = MIN(list[kept - 1].line, list[i].line);
		} else {
			list[kept++] = list[i];
		}
	}
	coverage->list.count = kept;
}

/* Writes the file that the list starts with, and returns how many items it has. */
static size_t write_file(struct output *out, const struct covered *list, size_t count)
{
	size_t functions = 0, end, hit = 0;

	output_printf(out, "TN:\nSF:%s\n", list->file);
	for (; functions < count && list[functions].file == list->file && list[functions].name;
	     functions++) {
		output_printf(out, "FN:%" PRIu32 ",", list[functions].line);
		output_text(out, list[functions].name);
		output_char(out, '\n');
	}
	for (size_t i = 0; i < functions; i++) {
		output_printf(out, "FNDA:%" PRIu64 ",", list[i].count);
		output_text(out, list[i].name);
		output_char(out, '\n');
		hit += list[i].count > 0;
	}
	output_printf(out, "FNF:%zu\nFNH:%zu\n", functions, hit);
	hit = 0;
	for (end = functions; end < count && list[end].file == list->file; end++) {
		output_printf(out, "DA:%" PRIu32 ",%" PRIu64 "\n", list[end].line, list[end].count);
		hit += list[end].count > 0;
	}
	output_printf(out, "LF:%zu\nLH:%zu\nend_of_record\n", end - functions, hit);
	return end;
}

int export_lcov(const struct export_job *job)
{
	struct coverage coverage = { 0 };
	int result = executed_init(&coverage.executed, job);

	if (!result)
		result = executed_visit(&coverage.executed, true, add_piece, &coverage, job->error);
	if (!result && job->profile->trace.has_branch_stacks)
		notify(&job->notifier, "branch stacks are samples: a line with the count zero may "
				       "have run unseen");
	add_up_copies(&coverage);
	for (size_t at = 0; !result && at < coverage.list.count;)
		at += write_file(job->out, coverage.list.items + at, coverage.list.count - at);
	executed_free(&coverage.executed);
	array_free(&coverage.list);
	table_free(&coverage.line_index);
	table_free(&coverage.function_index);
	table_free(&coverage.tidy_files);
	strpool_free(&coverage.files);
	return result;
}
