/* For LD_PRELOAD. Makes allocation number FAIL_ALLOCATION or write number FAIL_WRITE fail, counting
 * from one. At exit it writes to the file FAIL_REPORT how many of each there were, and how many
 * blocks were never freed. Child processes are left alone. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Calls the function that this one stands in front of. */
#define NEXT(name, ...)                                 \
	({                                              \
		static __typeof__(name) *next;          \
		next = next ?: dlsym(RTLD_NEXT, #name); \
		next(__VA_ARGS__);                      \
	})

struct series {
	atomic_long count;
	long failing;
};

static struct series allocations, writes;
static atomic_long blocks;
static pid_t owner;

__attribute__((constructor)) static void start(void)
{
	allocations.failing = strtol(getenv("FAIL_ALLOCATION") ?: "0", NULL, 10);
	writes.failing = strtol(getenv("FAIL_WRITE") ?: "0", NULL, 10);
	unsetenv("LD_PRELOAD");
	owner = getpid();
}

__attribute__((destructor)) static void report(void)
{
	const char *path = getenv("FAIL_REPORT");
	int fd = path && owner == getpid() ? open(path, O_WRONLY | O_CREAT | O_EXCL, 0600) : -1;

	owner = 0;
	if (fd >= 0)
		dprintf(fd, "%ld %ld %ld\n", allocations.count, writes.count, blocks);
}

static bool fails(struct series *series, int code)
{
	if (!owner || owner != getpid() || ++series->count != series->failing)
		return false;
	errno = code;
	return true;
}

static void *counted(void *block)
{
	/* dlsym() frees its last message, so the next free() must be known before there is one. */
	void *volatile nothing = NULL;

	free(nothing);
	blocks += !!block;
	return block;
}

void *malloc(size_t size)
{
	return fails(&allocations, ENOMEM) ? NULL : counted(NEXT(malloc, size));
}

void *calloc(size_t nmemb, size_t size)
{
	return fails(&allocations, ENOMEM) ? NULL : counted(NEXT(calloc, nmemb, size));
}

void *aligned_alloc(size_t alignment, size_t size)
{
	return fails(&allocations, ENOMEM) ? NULL : counted(NEXT(aligned_alloc, alignment, size));
}

int posix_memalign(void **memptr, size_t alignment, size_t size)
{
	*memptr = aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
	return *memptr ? 0 : ENOMEM;
}

void *realloc(void *ptr, size_t size)
{
	if (!ptr)
		return malloc(size);
	return fails(&allocations, ENOMEM) ? NULL : NEXT(realloc, ptr, size);
}

void *reallocarray(void *ptr, size_t nmemb, size_t size)
{
	return __builtin_mul_overflow(nmemb, size, &size) ? NULL : realloc(ptr, size);
}

void free(void *ptr)
{
	blocks -= !!ptr;
	NEXT(free, ptr);
}

/* Only a file can be on a full disk. */
static bool write_fails(int fd)
{
	struct stat status;

	return !fstat(fd, &status) && S_ISREG(status.st_mode) && fails(&writes, ENOSPC);
}

ssize_t write(int fd, const void *buf, size_t n)
{
	return write_fails(fd) ? -1 : NEXT(write, fd, buf, n);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset)
{
	return write_fails(fd) ? -1 : NEXT(pwrite64, fd, buf, n, offset);
}

int rename(const char *old, const char *new)
{
	return fails(&writes, ENOSPC) ? -1 : NEXT(rename, old, new);
}
