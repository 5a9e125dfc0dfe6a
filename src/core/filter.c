/* Address filters: "filter|start|stop ADDRESS[/SIZE][@FILE]", apart by spaces or commas. */
#include <ctype.h>
#include <limits.h>
#include <sys/stat.h>

#include "core/internal.h"

#define SEPARATORS " ,\n"

static bool parse_action(const char **text, enum core_filter_action *action)
{
	static const char *const names[] = { [CORE_FILTER_RANGE] = "filter",
					     [CORE_FILTER_START] = "start",
					     [CORE_FILTER_STOP] = "stop" };
	size_t length = strcspn(*text, SEPARATORS);

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		if (length == strlen(names[i]) && !strncmp(*text, names[i], length)) {
			*action = (enum core_filter_action)i;
			*text += length + strspn(*text + length, SEPARATORS);
			return true;
		}
	}
	return false;
}

static bool parse_number(const char **text, uint64_t *value)
{
	char *end;

	if (!isdigit((unsigned char)**text))
		return false;
	errno = 0;
	*value = strtoull(*text, &end, 0);
	*text = end;
	return !errno;
}

static int parse_file(const char **text, struct core_filter *filter)
{
	size_t length = strcspn(*text, SEPARATORS);
	char path[PATH_MAX];
	struct stat status;

	if (length >= sizeof(path))
		return -ENAMETOOLONG;
	memcpy(path, *text, length);
	path[length] = '\0';
	*text += length;
	if (stat(path, &status))
		return negative_code(errno);
	filter->device = status.st_dev;
	filter->inode = status.st_ino;
	return S_ISREG(status.st_mode) ? 0 : -EINVAL;
}

static bool skip(const char **text, char character)
{
	bool found = **text == character;

	*text += found;
	return found;
}

static int parse_filter(const char **text, struct core_filter *filter)
{
	if (!parse_action(text, &filter->action) || !parse_number(text, &filter->offset) ||
	    (skip(text, '/') && !parse_number(text, &filter->size_bytes)) ||
	    (filter->action == CORE_FILTER_RANGE && !filter->size_bytes) ||
	    filter->size_bytes > UINT64_MAX - filter->offset)
		return -EINVAL;
	if (skip(text, '@'))
		return parse_file(text, filter);
	filter->placed = true;
	filter->start = filter->offset;
	filter->placed_bytes = filter->size_bytes;
	return !**text || strchr(SEPARATORS, **text) ? 0 : -EINVAL;
}

static int parse_filters(const struct core_event *event, const char *text,
			 struct core_filters *filters)
{
	while (*(text += strspn(text, SEPARATORS))) {
		struct core_filter *filter = &filters->items[filters->count];
		int result;

		if (filters->count++ == CORE_FILTERS_MAX)
			return -EOPNOTSUPP;
		result = parse_filter(&text, filter);
		if (result)
			return result;
		if (!filter->placed && !event->task)
			return -EOPNOTSUPP;
	}
	return 0;
}

static void change_filters(struct core_event *event, const struct core_filters *filters)
{
	core_event_suspend(event);
	*event->filters = *filters;
	core_event_resume(event);
}

static int set_filter(struct core_event *opened, const char *text)
{
	struct core_filters filters = { 0 };
	struct core_event *event;
	int result;

	if (!opened->pmu->ops->check_filters)
		return -EINVAL;
	result = parse_filters(opened, text, &filters);
	if (!result)
		result = opened->pmu->ops->check_filters(opened, &filters);
	for (event = opened; event && !result; event = core_family_next(event)) {
		if (!event->filters)
			event->filters = core_alloc(event->core, sizeof(filters));
		result = event->filters ? 0 : -ENOMEM;
	}
	for (event = opened; event && !result; event = core_family_next(event))
		change_filters(event, &filters);
	return result;
}

int core_set_filter(struct backend_event *handle, const char *text)
{
	struct core_event *event = core_event_of(handle);
	int result;

	core_lock(event->core);
	result = set_filter(event, text);
	core_unlock(event->core);
	return result;
}

static bool place(struct core_filter *filter, const struct sideband *mapping)
{
	uint64_t first = MAX(filter->offset, mapping->mmap.file_offset);
	uint64_t end = MIN(filter->offset + MAX(filter->size_bytes, 1),
			   mapping->mmap.file_offset + mapping->mmap.size_bytes);
	struct stat status;

	/* By path: on an overlay, /proc and stat() disagree about a file's device. */
	if (first >= end || stat(mapping->mmap.path, &status) || status.st_dev != filter->device ||
	    status.st_ino != filter->inode)
		return false;
	filter->placed = true;
	filter->start = mapping->mmap.start + first - mapping->mmap.file_offset;
	filter->placed_bytes = filter->size_bytes ? end - first : 0;
	return true;
}

void core_filters_place(struct core_task *task, const struct sideband *mapping)
{
	for (struct core_event *event = task->context.events; event; event = event->next) {
		struct core_filters filters;
		bool moved = false;

		if (!event->filters)
			continue;
		filters = *event->filters;
		for (size_t i = 0; i < filters.count; i++) {
			struct core_filter *filter = &filters.items[i];

			if (filter->inode && mapping) {
				moved |= place(filter, mapping);
			} else if (filter->inode) {
				moved |= filter->placed;
				filter->placed = false;
			}
		}
		if (moved)
			change_filters(event, &filters);
	}
}
