#include "perfdata/tracing_data.h"

#include <unistd.h>

static const char magic[] = { 23, 8, 68, 't', 'r', 'a', 'c', 'i', 'n', 'g' };

static void add_sized(struct buffer *out, struct blob contents)
{
	buffer_add_u64(out, contents.size_bytes);
	buffer_add(out, contents.bytes, contents.size_bytes);
}

static bool is_repeat(const struct tracing_files *files, size_t index)
{
	struct blob text = files->formats[index].text;

	for (size_t earlier = 0; earlier < index; earlier++) {
		struct blob other = files->formats[earlier].text;

		if (other.size_bytes == text.size_bytes &&
		    !memcmp(other.bytes, text.bytes, text.size_bytes))
			return true;
	}
	return false;
}

static bool is_wanted(const struct tracing_files *files, size_t index)
{
	return files->formats[index].text.size_bytes && !is_repeat(files, index);
}

void tracing_data_build(const struct tracing_files *files, struct buffer *out)
{
	/* Samples do not use the page header, but perf refuses a block without one. */
	static const uint8_t page[] = "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
				      "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
				      "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
				      "\tfield: char data;\toffset:16;\tsize:4080;\tsigned:0;\n";
	const struct blob stand_in = { page, sizeof(page) - 1 };
	uint32_t format_count = 0;

	buffer_add(out, magic, sizeof(magic));
	buffer_add_string(out, "0.6");
	buffer_add_u8(out, HOST_IS_BIG_ENDIAN);
	buffer_add_u8(out, sizeof(long));
	buffer_add_u32(out, (uint32_t)sysconf(_SC_PAGESIZE));
	buffer_add_string(out, "header_page");
	add_sized(out, files->header_page.size_bytes ? files->header_page : stand_in);
	buffer_add_string(out, "header_event");
	add_sized(out, files->header_event);
	buffer_add_u32(out, 0); /* formats of ftrace's own events */

	/* A system may be named more than once, so each format gets an entry to itself. */
	for (size_t at = 0; at < files->format_count; at++)
		format_count += is_wanted(files, at);
	buffer_add_u32(out, format_count);
	for (size_t at = 0; at < files->format_count; at++) {
		if (!is_wanted(files, at))
			continue;
		buffer_add_string(out, files->formats[at].system);
		buffer_add_u32(out, 1);
		add_sized(out, files->formats[at].text);
	}
	buffer_add_u32(out, 0); /* kallsyms */
	buffer_add_u32(out, (uint32_t)files->printk_formats.size_bytes);
	buffer_add(out, files->printk_formats.bytes, files->printk_formats.size_bytes);
	buffer_add_u64(out, 0); /* names of processes */
}

static struct blob take_blob(struct cursor *cursor, uint64_t size_bytes)
{
	const uint8_t *bytes = cursor_take(cursor, size_bytes);

	return (struct blob){ bytes, bytes ? (size_t)size_bytes : 0 };
}

static void walk_system(struct cursor *cursor, const char *system, tracing_format_fn *visit,
			void *context)
{
	for (uint32_t left = cursor_u32(cursor); left; left--) {
		struct tracing_format format = { system, take_blob(cursor, cursor_u64(cursor)) };

		if (cursor->overrun)
			return;
		visit(context, &format);
	}
}

bool tracing_data_walk(struct blob data, tracing_format_fn *visit, void *context,
		       struct tracing_summary *summary)
{
	struct cursor cursor = cursor_over(data.bytes, data.size_bytes, false);
	const uint8_t *start = cursor_take(&cursor, sizeof(magic));

	*summary = (struct tracing_summary){ 0 };
	if (!start || memcmp(start, magic, sizeof(magic)) != 0)
		return false;
	cursor_string(&cursor); /* the version */
	summary->big_endian = cursor_u8(&cursor);
	summary->long_bytes = cursor_u8(&cursor);
	cursor.swap = summary->big_endian != HOST_IS_BIG_ENDIAN;
	summary->page_bytes = cursor_u32(&cursor);
	for (int header = 0; header < 2; header++) {
		cursor_string(&cursor);
		cursor_take(&cursor, cursor_u64(&cursor));
	}
	walk_system(&cursor, "ftrace", visit, context);
	for (uint32_t left = cursor_u32(&cursor); left && !cursor.overrun; left--)
		walk_system(&cursor, cursor_string(&cursor), visit, context);
	cursor_take(&cursor, cursor_u32(&cursor)); /* kallsyms */
	summary->printk_formats = take_blob(&cursor, cursor_u32(&cursor));
	return !cursor.overrun;
}

/* Takes a line that starts with the label, and returns the rest of it. */
static struct blob take_line(struct cursor *cursor, const char *label)
{
	size_t label_length = strlen(label);
	const uint8_t *start = cursor_take(cursor, label_length), *end;
	struct blob rest;

	if (!start || memcmp(start, label, label_length) != 0)
		return (struct blob){ 0 };
	end = memchr(cursor->at, '\n', cursor_left(cursor));
	rest = take_blob(cursor, end ? (uint64_t)(end - cursor->at) : UINT64_MAX);
	cursor_u8(cursor);
	return rest;
}

bool tracing_format_identify(const struct tracing_format *format, uint64_t *id, struct blob *name)
{
	struct cursor cursor = cursor_over(format->text.bytes, format->text.size_bytes, false);
	struct blob digits;

	*name = take_line(&cursor, "name: ");
	digits = take_line(&cursor, "ID: ");
	*id = 0;
	for (size_t at = 0; at < digits.size_bytes; at++) {
		if (digits.bytes[at] < '0' || digits.bytes[at] > '9')
			return false;
		*id = *id * 10 + (digits.bytes[at] - '0');
	}
	return name->size_bytes && digits.size_bytes;
}
