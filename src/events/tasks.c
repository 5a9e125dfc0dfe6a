#include "events/tasks.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>

#include "base/file.h"
#include "events/sysfs.h"

enum {
	FILE_LIMIT_BYTES = 1 << 20,
	/* Fields of the file "stat", numbered as in proc(5). */
	FIELD_STATE = 3,
	FIELD_MINOR_FAULTS = 10,
	FIELD_MAJOR_FAULTS = 12,
	FIELD_THREAD_COUNT = 20,
	FIELD_START_TIME = 22,
};

struct thread_walk {
	struct task_list *list;
	pid_t pid;
};

static int add_thread(void *context, const char *name)
{
	struct thread_walk *walk = context;
	struct task_id id = { walk->pid, (pid_t)strtol(name, NULL, 10) };

	return id.tid <= 0 || array_push(walk->list, id) ? 0 : -ENOMEM;
}

int task_list_add_threads(struct task_list *list, const char *root, pid_t pid)
{
	char path[PATH_MAX];
	int result;

	snprintf(path, sizeof(path), "%s/proc/%d/task", root, pid);
	result = folder_visit(AT_FDCWD, path, add_thread, &(struct thread_walk){ list, pid });
	return result == -ENOMEM || result == -EMFILE ? result : 0;
}

static int compare_threads(const void *a, const void *b)
{
	return COMPARE(((const struct task_id *)a)->tid, ((const struct task_id *)b)->tid);
}

void task_list_sort(struct task_list *list)
{
	size_t kept = 0;

	array_sort(list, compare_threads);
	for (size_t i = 0; i < list->count; i++) {
		if (!kept || list->items[kept - 1].tid != list->items[i].tid)
			list->items[kept++] = list->items[i];
	}
	list->count = kept;
}

bool task_list_has(const struct task_list *list, pid_t tid)
{
	struct task_id key = { .tid = tid };

	return list->count && bsearch(&key, list->items, list->count, sizeof(key), compare_threads);
}

static int read_task_file(const char *root, pid_t tid, const char *file, struct buffer *contents)
{
	char path[PATH_MAX];
	int result;

	snprintf(path, sizeof(path), "%s/proc/%d/task/%d/%s", root, tid, tid, file);
	result = file_read(path, FILE_LIMIT_BYTES, contents);
	return result == -ENOENT || (!result && !contents->size_bytes) ? -ESRCH : result;
}

/* The name is in parentheses, and may itself hold any character. */
static int parse_state(const char *text, struct task_state *state)
{
	const char *name = strchr(text, '('), *at = strrchr(text, ')');

	if (!name || !at || at < name)
		return -EBADMSG;
	snprintf(state->name, sizeof(state->name), "%.*s", (int)(at - name - 1), name + 1);
	for (int field = FIELD_STATE; field <= FIELD_START_TIME; field++) {
		at = strchr(at, ' ');
		if (!at++)
			return -EBADMSG;
		if (field == FIELD_STATE)
			state->exited = *at == 'Z' || *at == 'X';
		else if (field == FIELD_MINOR_FAULTS)
			state->minor_faults = strtoull(at, NULL, 10);
		else if (field == FIELD_MAJOR_FAULTS)
			state->major_faults = strtoull(at, NULL, 10);
		else if (field == FIELD_THREAD_COUNT)
			state->thread_count = strtoull(at, NULL, 10);
	}
	state->start_ticks = strtoull(at, NULL, 10);
	return 0;
}

int task_read_state(const char *root, pid_t tid, struct task_state *state)
{
	struct buffer contents = { 0 };
	int result = read_task_file(root, tid, "stat", &contents);

	*state = (struct task_state){ 0 };
	if (!result)
		result = parse_state((const char *)contents.bytes, state);
	buffer_free(&contents);
	return result;
}

static int find_number(const char *text, const char *label, uint64_t *number)
{
	size_t length = strlen(label);

	for (const char *line = strchr(text, '\n'); line++; line = strchr(line, '\n')) {
		const char *after;

		if (strncmp(line, label, length) != 0)
			continue;
		after = line + length + strspn(line + length, " ");
		if (*after == ':') {
			*number = strtoull(after + 1, NULL, 10);
			return 0;
		}
	}
	return -ENODATA;
}

int task_read_number(const char *root, pid_t tid, const char *file, const char *label,
		     uint64_t *number)
{
	struct buffer contents = { 0 };
	int result = read_task_file(root, tid, file, &contents);

	if (!result)
		result = find_number((const char *)contents.bytes, label, number);
	buffer_free(&contents);
	return result;
}
