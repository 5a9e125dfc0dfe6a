/* Sets of CPUs. All zero is an empty set. */
#ifndef EVENTS_CPUS_H
#define EVENTS_CPUS_H

#include "base/array.h"

/* Ascending, without repeats. Freed with array_free(). */
struct cpu_list {
	int *items;
	size_t count;
	size_t capacity;
};

/* Fills an empty list from a text such as "0-3,8". Returns 0, -EINVAL or -ENOMEM. */
int cpu_list_parse(struct cpu_list *cpus, const char *text);
bool cpu_list_has(const struct cpu_list *cpus, int cpu);
/* Writes it in that form, cut to fit. */
void cpu_list_print(const struct cpu_list *cpus, char *text, size_t size_bytes);

#endif
