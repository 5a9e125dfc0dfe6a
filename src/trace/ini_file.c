#include "trace/ini_file.h"

#include <ctype.h>
#include <ini.h>
#include <strings.h>

#include "base/file.h"
#include "base/utf16.h"

enum {
	FILE_MAX_BYTES = 4 << 20,
};

struct parse {
	struct ini_file *file;
	struct arena *arena;
	const char *at;
	/* The end of a line that was too long for inih. */
	const char *excess;
	size_t excess_length;
	bool failed;
};

static size_t length_without_comment(const char *line, size_t length)
{
	for (size_t at = 0; at < length; at++) {
		if ((line[at] == ';' || line[at] == '#') && (!at || isblank((uint8_t)line[at - 1])))
			length = at;
	}
	while (length && isspace((uint8_t)line[length - 1]))
		length--;
	return length;
}

/* Takes off the indentation, which inih would read as going on with the value before. */
static char *next_line(char *out, int room_bytes, void *context)
{
	struct parse *parse = context;
	const char *line = parse->at + strspn(parse->at, " \t");
	size_t length = strcspn(line, "\r\n"), kept;

	if (!*line)
		return NULL;
	parse->at = line + length + (line[length] == '\r');
	parse->at += *parse->at == '\n';
	length = length_without_comment(line, length);
	kept = MIN(length, (size_t)room_bytes / 2);
	while (kept < length && kept && isspace((uint8_t)line[kept - 1]))
		kept--;
	parse->excess = line + kept;
	parse->excess_length = length - kept;
	memcpy(out, line, kept);
	memcpy(out + kept, "\n", 2);
	/* inih would end a key such as PC(size:64) at its colon. */
	for (char *at = out; strchr(out, '=') && *at != '='; at++)
		*at = *at == ':' ? ' ' : *at;
	return out;
}

static const char *trimmed(struct parse *parse, const char *text, size_t length)
{
	const char *copy;

	for (; length && isspace((uint8_t)*text); length--)
		text++;
	while (length && (isspace((uint8_t)text[length - 1]) || text[length - 1] == ','))
		length--;
	if (length >= 2 && (*text == '"' || *text == '\'') && text[length - 1] == *text) {
		text++;
		length -= 2;
	}
	copy = arena_string(parse->arena, text, length);
	parse->failed |= !copy;
	return copy;
}

static int add_entry(void *context, const char *section, const char *key, const char *value)
{
	struct parse *parse = context;
	struct buffer whole = { 0 };
	struct ini_entry entry = { .section = trimmed(parse, section, strlen(section)),
				   .key = trimmed(parse, key, strlen(key)) };

	buffer_printf(&whole, "%s%.*s", value ? value : "", (int)parse->excess_length,
		      parse->excess);
	if (!whole.failed)
		entry.value = trimmed(parse, (const char *)whole.bytes, whole.size_bytes);
	parse->failed |= whole.failed || !array_push(&parse->file->entries, entry);
	buffer_free(&whole);
	return 1;
}

int ini_file_read(struct ini_file *file, const char *path, struct arena *arena,
		  struct sonde_error *error)
{
	struct parse parse = { .file = file, .arena = arena };
	struct buffer text = { 0 };
	int result = file_read(path, FILE_MAX_BYTES, &text), bad_line = 0;

	file->path = path;
	if (!result)
		utf16_to_utf8(&text);
	if (!result && !text.failed) {
		parse.at = (const char *)text.bytes;
		parse.at += strncmp(parse.at, "\xef\xbb\xbf", 3) ? 0 : 3;
		bad_line = ini_parse_stream(next_line, &parse, add_entry, &parse);
	}
	parse.failed |= text.failed || bad_line < 0;
	buffer_free(&text);
	if (result)
		return fail_system(error, result, "cannot read %s", path);
	if (parse.failed)
		return fail_memory(error);
	if (bad_line)
		return fail(error, EBADMSG, "%s: line %d is neither [section] nor key=value", path,
			    bad_line);
	return 0;
}

const char *ini_file_get(const struct ini_file *file, const char *section, const char *key)
{
	for (size_t i = 0; i < file->entries.count; i++) {
		const struct ini_entry *entry = &file->entries.items[i];

		if (!strcasecmp(entry->section, section) && !strcasecmp(entry->key, key))
			return entry->value;
	}
	return NULL;
}
