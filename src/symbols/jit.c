#include "symbols/jit.h"

#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/utf16.h"
#include "symbols/scan.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
	MAP_MAX_BYTES = 1024 * 1024 * 1024,
	STATUS_MAX_BYTES = 1024 * 1024,
	REFRESH_INTERVAL_NS = 200 * 1000 * 1000,
	EAGER_ATTEMPTS = 16,
};

/* In another PID namespace, a runtime names its map by the last of the NSpid numbers. */
static void inspect_process(const struct image *image, struct jit_files *jit)
{
	struct buffer text = { 0 };
	char path[PATH_MAX];
	struct stat status;
	const char *line;

	if (!format_path(path, "/proc/%u/status", image->pid) || stat(path, &status))
		return;
	jit->process_owner = status.st_uid;
	if (!file_read(path, STATUS_MAX_BYTES, &text) &&
	    (line = strstr((const char *)text.bytes, "\nNSpid:"))) {
		const char *last = memrchr(line, '\t', strcspn(line + 1, "\n"));

		if (last)
			jit->inner_pid = (uint32_t)strtoul(last, NULL, 10);
	}
	buffer_free(&text);
}

static struct jit_files *get_files(struct image *image)
{
	if (image->jit)
		return image->jit;
	image->jit = calloc(1, sizeof(*image->jit));
	if (!image->jit)
		return NULL;
	image->jit->map = (struct jit_file){ .path = image->identity.path, .fd = -1 };
	image->jit->dump.fd = -1;
	image->jit->inner_pid = image->pid;
	image->symbols.later_wins = true;
	if (image->machine->options.live)
		inspect_process(image, image->jit);
	return image->jit;
}

/* Anyone can put a file in /tmp. */
static bool try_open(struct image *image, struct jit_file *file, const char *path)
{
	struct stat status;
	int fd = file_open_regular(path, &status);

	if (fd < 0)
		return false;
	if (status.st_uid && status.st_uid != geteuid() &&
	    status.st_uid != image->jit->process_owner) {
		if (!image->warned)
			notify(&image->machine->options.notifier,
			       "%s belongs to another user and is ignored; to trust it, copy it to "
			       "a "
			       "folder and pass --symfs",
			       names_add(&image->machine->names, file->path) ?: image->info.path);
		image->warned = true;
		close(fd);
		return false;
	}
	file->fd = fd;
	image->machine->descriptor_count++;
	return true;
}

static bool try_in_process(struct image *image, struct jit_file *file)
{
	char path[PATH_MAX];

	return (file == &image->jit->map
			? format_path(path, "/proc/%u/root/tmp/perf-%u.map", image->pid,
				      image->jit->inner_pid)
			: format_path(path, "/proc/%u/root%s", image->pid, file->path)) &&
	       try_open(image, file, path);
}

static bool open_file(struct image *image, struct jit_file *file)
{
	const struct machine_options *options = &image->machine->options;
	char path[PATH_MAX];

	if (file->fd >= 0 || !file->path)
		return file->fd >= 0;
	if (options->live && try_in_process(image, file))
		return true;
	if (options->symfs &&
	    ((format_path(path, "%s/%s", options->symfs, file->path) &&
	      try_open(image, file, path)) ||
	     (format_path(path, "%s%s", options->symfs, strrchr(file->path, '/')) &&
	      try_open(image, file, path))))
		return true;
	return try_open(image, file, file->path);
}

static void close_file(struct image *image, struct jit_file *file)
{
	if (file->fd < 0)
		return;
	close(file->fd);
	file->fd = -1;
	image->machine->descriptor_count--;
}

static bool may_hold_files(const struct machine *machine)
{
	return machine->options.live && machine->descriptor_count < machine->descriptor_limit;
}

int jit_set_dump(struct image *image, const char *path, uint64_t time_ns)
{
	struct jit_files *jit = get_files(image);

	if (!jit)
		return -ENOMEM;
	if (jit->dump.path == path)
		return 0;
	close_file(image, &jit->dump);
	jit->dump = (struct jit_file){ .path = path, .fd = -1 };
	jit->marker_ns = time_ns;
	image->symbols_sought = false;
	if (may_hold_files(image->machine))
		open_file(image, &jit->dump);
	return 0;
}

void jit_secure(struct image *image)
{
	struct jit_files *jit = get_files(image);

	if (!jit || jit->map.fd >= 0 || !may_hold_files(image->machine))
		return;
	/* Many runtimes never write a map, so look less and less often. */
	if (++jit->attempts <= EAGER_ATTEMPTS || !(jit->attempts & (jit->attempts - 1)))
		open_file(image, &jit->map);
}

static bool is_blank(char character)
{
	return character == ' ' || character == '\t';
}

/* Takes a number and the blanks around it. */
static bool take_number(const char **at, const char *end, uint64_t *value)
{
	const char *digits;

	while (*at < end && is_blank(**at))
		++*at;
	if (end - *at > 2 && !strncasecmp(*at, "0x", 2))
		*at += 2;
	digits = *at;
	*value = scan_hex(at, end);
	if (*at == digits || *at == end || !is_blank(**at))
		return false;
	while (*at < end && is_blank(**at))
		++*at;
	return true;
}

/* "START SIZE NAME". Returns false when out of memory. */
static bool add_map_line(struct symtab *table, const char *at, const char *end)
{
	uint64_t start, size_bytes;

	while (end > at && is_blank(end[-1]))
		end--;
	if (!take_number(&at, end, &start) || !take_number(&at, end, &size_bytes))
		return true;
	return symtab_add_copy(table, start, size_bytes, (struct symtab_entry){ .name = at },
			       (size_t)(end - at));
}

static const char *find_line_end(const char *at, const char *end)
{
	while (at < end && *at != '\n' && *at != '\r')
		at++;
	return at < end ? at : NULL;
}

/* Returns how many bytes the whole lines take. */
static size_t add_map_lines(struct symtab *table, const struct buffer *text)
{
	const char *start = (const char *)text->bytes, *end = start + text->size_bytes;
	const char *at = start, *newline;

	if (!strncmp(at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		at += strlen(BYTE_ORDER_MARK);
	/* A last line without its newline counts, and is read again if the file grows. */
	do {
		newline = find_line_end(at, end);
		if (!add_map_line(table, at, newline ? newline : end))
			break;
		at = newline ? newline + 1 : at;
	} while (newline);
	return (size_t)(at - start);
}

static void read_map(struct image *image)
{
	struct jit_file *file = &image->jit->map;
	struct buffer text = { 0 };
	int result = lseek(file->fd, (off_t)file->position, SEEK_SET) < 0
			     ? -EIO
			     : file_read_rest(file->fd, MAP_MAX_BYTES, &text);

	if (result == -EFBIG)
		notify(&image->machine->options.notifier, "%s is over 1 GiB and is ignored",
		       image->info.path);
	else if (!result && (file->position || !utf16_to_utf8(&text)))
		file->position += add_map_lines(&image->symbols, &text);
	else if (!result && !text.failed)
		add_map_lines(&image->symbols, &text);
	buffer_free(&text);
}

static void load_file(struct image *image, struct jit_file *file, void (*reader)(struct image *))
{
	struct stat status;

	if (!open_file(image, file))
		return;
	image->state = IMAGE_OK;
	if (!fstat(file->fd, &status) && status.st_size != file->seen_bytes) {
		if (status.st_size < file->seen_bytes)
			file->position = 0;
		file->seen_bytes = status.st_size;
		reader(image);
		symtab_finish(&image->symbols);
	}
	if (!may_hold_files(image->machine))
		close_file(image, file);
}

void jit_symbols_load(struct image *image)
{
	struct jit_files *jit = get_files(image);

	if (!image->symbols.entries.count)
		image->state = IMAGE_MISSING;
	if (!jit)
		return;
	load_file(image, &jit->map, read_map);
	load_file(image, &jit->dump, jitdump_read);
}

void jit_symbols_refresh(struct image *image)
{
	struct timespec now;
	uint64_t now_ns;

	clock_gettime(CLOCK_MONOTONIC, &now);
	now_ns = (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
	if (!image->jit || now_ns - image->jit->refreshed_ns < REFRESH_INTERVAL_NS)
		return;
	image->jit->refreshed_ns = now_ns;
	jit_symbols_load(image);
}

void jit_free(struct jit_files *jit)
{
	if (!jit)
		return;
	if (jit->map.fd >= 0)
		close(jit->map.fd);
	if (jit->dump.fd >= 0)
		close(jit->dump.fd);
	array_free(&jit->lines);
	table_free(&jit->line_ranges);
	table_free(&jit->by_code_index);
	spans_free(&jit->dumped);
	free(jit);
}
