#include "perfdata/opening.h"

#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>

#include "perfdata/features.h"
#include "perfdata/header.h"

#define MOST_MEMBERS 8192

static struct source *add_source(struct order *order)
{
	if (!array_push(&order->sources, (struct source){ .end_offset = UINT64_MAX }))
		return NULL;
	return &order->sources.items[order->sources.count - 1];
}

static int open_members(struct order *order, const char *directory, struct sonde_error *error)
{
	for (unsigned int number = 0; number <= MOST_MEMBERS; number++) {
		struct source *source = add_source(order);
		char name[32];
		int result;

		if (!source)
			return fail_memory(error);
		snprintf(name, sizeof(name), "data.%u", number);
		source->cut = order->sources.items[0].cut;
		result = input_open_member(&source->input, directory, name, error);
		if (result == -ENOENT) {
			input_close(&source->input);
			order->sources.count--;
			return 0;
		}
		if (result < 0)
			return result;
	}
	return fail(error, E2BIG, "%s: more than %d files of records", directory, MOST_MEMBERS);
}

static int open_members_beside(struct order *order, const char *path, struct sonde_error *error)
{
	char *copy = strdup(path);
	int result = copy ? open_members(order, dirname(copy), error) : fail_memory(error);

	free(copy);
	order->context.catalog->meta.directory = true;
	if (!result && order->sources.count == 1) {
		notify(&order->context.notifier,
		       "%s: the samples are in files data.0, data.1 and so on, which are not "
		       "beside it",
		       path);
		order->sources.items[0].cut = true;
	}
	return result;
}

static int open_main(struct order *order, const char *path, bool in_directory,
		     struct sonde_error *error)
{
	struct source *source = add_source(order);
	uint8_t start[PIPE_HEADER_BYTES];
	struct header header;
	int result = source ? input_open(&source->input, path, start, error) : fail_memory(error);

	if (result >= 0)
		result = header_read(&source->input, (struct blob){ start, (size_t)result },
				     &order->context.notifier, order->context.catalog, &header,
				     error);
	if (result < 0)
		return result;
	source->cut = header.cut;
	source->offset = header.data.offset;
	if (header.data.size_bytes != UINT64_MAX)
		source->end_offset = header.data.offset + header.data.size_bytes;
	/* A directory may also hold just one file of records, beside a copy of the kernel. */
	if (header.has_members || (in_directory && header.cut))
		return open_members_beside(order, path, error);
	return 0;
}

static int open_directory(struct order *order, const char *path, struct sonde_error *error)
{
	struct stat status;
	char *main_path;
	int result;

	if (asprintf(&main_path, "%s/data", path) < 0)
		return fail_memory(error);
	if (stat(main_path, &status) ? errno == ENOENT : !S_ISREG(status.st_mode)) {
		result = fail(error, EISDIR,
			      "%s: a directory with no file 'data' is not a recording", path);
		error_remedy(error, "name a perf.data file with -i");
	} else {
		result = open_main(order, main_path, true, error);
	}
	free(main_path);
	return result;
}

int open_sources(struct order *order, const char *path, struct sonde_error *error)
{
	struct catalog *catalog = order->context.catalog;
	struct stat status;
	int result;

	catalog->meta.backend = "kernel";
	if (strcmp(path, "-") != 0 && !stat(path, &status) && S_ISDIR(status.st_mode))
		result = open_directory(order, path, error);
	else
		result = open_main(order, path, false, error);
	if (result < 0)
		return result;
	order_read_description(order);
	if (!features_settle(catalog))
		notify(&order->context.notifier,
		       "%s: the names or groups of its events are damaged",
		       order->sources.items[0].input.name);
	return catalog->out_of_memory ? fail_memory(error) : 0;
}
