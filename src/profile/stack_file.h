/* Stacks that do not fit in memory, in a file without a name. They can only be read in order. */
#ifndef PROFILE_STACK_FILE_H
#define PROFILE_STACK_FILE_H

#include "profile/profile.h"

struct stack_file {
	int fd;
	int read_failure; /* a negative errno, once a read has failed */
	uint64_t size_bytes;
	uint64_t stack_count;
	char folder[];
};

/* How much memory the stacks of a profile may take, with what views need for each: 256 MiB, or
 * SONDE_STACK_BYTES from the environment. */
size_t stack_budget_bytes(void);

/* Makes the file in TMPDIR, or else in /var/tmp or /tmp. Returns 0 or a negative errno. */
int stack_file_new(struct stack_file **file, struct sonde_error *error);
/* Accepts NULL. */
void stack_file_free(struct stack_file *file);

bool stack_file_is_in_memory(const struct stack_file *file);

/* Returns 0, -ENOMEM or the errno of a failed write. A failure adds none of the stacks, and the
 * file can then only be read. */
int stack_file_append(struct stack_file *file, struct profile_stack *const *stacks, size_t count,
		      struct sonde_error *error);
/* Returns 0, what a visit returned to stop it, -ENOMEM or the errno of a failed read. */
int stack_file_each(struct stack_file *file, stack_visit_fn *visit, void *context);

#endif
