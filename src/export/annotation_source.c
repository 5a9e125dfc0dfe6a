#include "export/annotation_source.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

enum {
	SOURCE_MAX_BYTES = 32 << 20,
	SHOWN_MAX_BYTES = 400,
	TAB_COLUMNS = 8,
};

static int read_source(struct source_file *file, const char *root)
{
	char rooted[PATH_MAX];
	struct stat status;
	int fd = -ENOENT, result;

	if (root && (size_t)snprintf(rooted, PATH_MAX, "%s/%s", root, file->path) < PATH_MAX)
		fd = file_open_regular(rooted, &status);
	if (fd < 0)
		fd = file_open_regular(file->path, &status);
	if (fd < 0)
		return fd;
	file->modified = status.st_mtim;
	/* Files of /proc claim to be empty, and reading some of them waits for ever. */
	result = status.st_size ? file_read_rest(fd, SOURCE_MAX_BYTES, &file->text) : 0;
	close(fd);
	for (size_t at = 0; !result && at < file->text.size_bytes; at++) {
		if ((!at || file->text.bytes[at - 1] == '\n') &&
		    !array_push(&file->starts, (uint32_t)at))
			result = -ENOMEM;
	}
	return result;
}

const struct source_file *source_files_get(struct source_files *files, const char *path)
{
	struct source_file *file;

	for (size_t i = files->list.count; i--;) {
		if (!strcmp(files->list.items[i].path, path))
			return &files->list.items[i];
	}
	if (!array_push(&files->list, (struct source_file){ .path = path }))
		return NULL;
	file = &files->list.items[files->list.count - 1];
	file->problem = read_source(file, files->root);
	return file;
}

void source_files_free(struct source_files *files)
{
	for (size_t i = 0; i < files->list.count; i++) {
		buffer_free(&files->list.items[i].text);
		array_free(&files->list.items[i].starts);
	}
	array_free(&files->list);
}

const char *source_file_line(const struct source_file *file, uint32_t line, struct arena *arena)
{
	char plain[SHOWN_MAX_BYTES + TAB_COLUMNS], safe[sizeof(plain) * TEXT_ESCAPE_GROWTH + 1];
	size_t length = 0;

	if (file->problem || !line || line > file->starts.count)
		return "";
	for (const char *at = (const char *)file->text.bytes + file->starts.items[line - 1];
	     !strchr("\r\n", *at) && length < SHOWN_MAX_BYTES; at++) {
		size_t count = *at == '\t' ? TAB_COLUMNS - length % TAB_COLUMNS : 1;

		memset(plain + length, *at == '\t' ? ' ' : *at, count);
		length += count;
	}
	return arena_string(arena, safe, text_escape(safe, sizeof(safe), plain, length));
}
