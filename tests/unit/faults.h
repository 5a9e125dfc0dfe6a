/* Page faults, which the kernel counts exactly and without privilege. */
#ifndef TESTS_FAULTS_H
#define TESTS_FAULTS_H

#include "unit.h"

#include <sys/mman.h>
#include <unistd.h>

/* The first use of code, stack or a ring's page adds a few faults to those that a test makes. */
#define STRAY_FAULTS 90

/* A sanitizer's shadow memory would fault too. */
__attribute__((no_sanitize("address"))) static inline void make_faults(size_t count)
{
	size_t page_bytes = (size_t)getpagesize();
	volatile char *memory = mmap(NULL, count * page_bytes, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	require(memory != MAP_FAILED);
	madvise((void *)memory, count * page_bytes, MADV_NOHUGEPAGE);
	for (size_t page = 0; page < count; page++)
		memory[page * page_bytes] = 1;
	munmap((void *)memory, count * page_bytes);
}

#define skip_because(reason) (print_message("%s\n", reason), skip())

#endif
