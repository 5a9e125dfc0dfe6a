/* The file is a series of blocks. Each has its size, and then stacks as they are in memory. */
#include "profile/stack_file.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/file.h"

enum {
	DEFAULT_BUDGET_BYTES = 256 << 20,
	BLOCK_BYTES = 128 << 10, /* small enough to stay in a cache between reading and use */
};

size_t stack_budget_bytes(void)
{
	const char *text = secure_getenv("SONDE_STACK_BYTES");
	char *end;
	size_t bytes = strtoul(text ?: "", &end, 10);

	return bytes && !*end ? bytes : DEFAULT_BUDGET_BYTES;
}

/* Not every file system has O_TMPFILE. */
static int open_unnamed(const char *folder)
{
	char path[PATH_MAX];
	int fd;

	if (snprintf(path, sizeof(path), "%s/sonde-XXXXXX", folder) >= (int)sizeof(path))
		return -ENAMETOOLONG;
	fd = mkostemp(path, O_CLOEXEC);
	if (fd < 0)
		return -errno;
	unlink(path);
	return fd;
}

int stack_file_new(struct stack_file **file, struct sonde_error *error)
{
	const char *folder = secure_getenv("TMPDIR");
	struct stack_file *made;
	int fd;

	/* /tmp comes last, because it is often memory itself. */
	if (!folder || !*folder)
		folder = access("/var/tmp", W_OK) ? "/tmp" : "/var/tmp";
	fd = open_unnamed(folder);
	if (fd < 0)
		return fail_system(error, fd, "cannot make a file in %s", folder);
	made = calloc(1, sizeof(*made) + strlen(folder) + 1);
	if (!made) {
		close(fd);
		return fail_memory(error);
	}
	made->fd = fd;
	memcpy(made->folder, folder, strlen(folder));
	*file = made;
	return 0;
}

void stack_file_free(struct stack_file *file)
{
	if (file)
		close(file->fd);
	free(file);
}

bool stack_file_is_in_memory(const struct stack_file *file)
{
	struct statfs status;

	return !fstatfs(file->fd, &status) &&
	       ((uint32_t)status.f_type == TMPFS_MAGIC || (uint32_t)status.f_type == RAMFS_MAGIC);
}

static int write_block(int fd, struct buffer *block, uint64_t *end)
{
	uint64_t stacks_bytes = block->size_bytes - sizeof(stacks_bytes);
	struct rlimit limit;

	if (block->failed)
		return -ENOMEM;
	memcpy(block->bytes, &stacks_bytes, sizeof(stacks_bytes));
	*end += block->size_bytes;
	/* Going over a limit on file size would raise SIGXFSZ. */
	if (!getrlimit(RLIMIT_FSIZE, &limit) && *end > limit.rlim_cur)
		return -EFBIG;
	return file_write(fd, block->bytes, block->size_bytes);
}

int stack_file_append(struct stack_file *file, struct profile_stack *const *stacks, size_t count,
		      struct sonde_error *error)
{
	uint64_t end = file->size_bytes;
	struct buffer block = { 0 };
	int result = 0;

	for (size_t i = 0; i < count && !result;) {
		block.size_bytes = 0;
		buffer_add_u64(&block, 0);
		for (; i < count && block.size_bytes < BLOCK_BYTES; i++)
			buffer_add(&block, stacks[i], stack_bytes(stacks[i]));
		result = write_block(file->fd, &block, &end);
	}
	buffer_free(&block);
	if (!result) {
		file->size_bytes = end;
		file->stack_count += count;
		return 0;
	}
	/* The output may need the room. Nothing past the old end is read in any case. */
	(void)!ftruncate(file->fd, (off_t)file->size_bytes);
	return result == -ENOMEM ? fail_memory(error)
				 : fail_system(error, result, "cannot write to %s", file->folder);
}

static int read_next(struct stack_file *file, void *bytes, size_t size_bytes, uint64_t *offset)
{
	ssize_t got = file_read_at(file->fd, bytes, size_bytes, *offset);

	if (got != (ssize_t)size_bytes)
		file->read_failure = got < 0 ? (int)got : -EIO;
	*offset += size_bytes;
	return file->read_failure;
}

int stack_file_each(struct stack_file *file, stack_visit_fn *visit, void *context)
{
	ARRAY(uint64_t) words = { 0 };
	int result = 0;

	for (uint64_t offset = 0; offset < file->size_bytes && !result;) {
		uint64_t size_bytes = 0;
		size_t count;

		result = read_next(file, &size_bytes, sizeof(size_bytes), &offset);
		count = size_bytes / sizeof(*words.items);
		if (!result && !array_reserve(&words, count))
			result = -ENOMEM;
		result = result ?: read_next(file, words.items, size_bytes, &offset);
		for (size_t at = 0; at < count && !result;) {
			const struct profile_stack *stack = (const void *)&words.items[at];

			result = visit(context, stack);
			at += stack_bytes(stack) / sizeof(*words.items);
		}
	}
	array_free(&words);
	return result;
}
