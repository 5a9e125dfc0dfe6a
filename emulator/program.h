/* The program that is to be emulated. */
#ifndef EMULATOR_PROGRAM_H
#define EMULATOR_PROGRAM_H

#include <limits.h>
#include <stdbool.h>

#include "base/arch.h"
#include "base/error.h"

struct guest_program {
	enum arch arch;
	char path[PATH_MAX];
	char sysroot[PATH_MAX]; /* empty if it needs none */
};

/* Finds a command as the shell would, checks that QEMU can run it, and finds its loader.
 * `sysroot` may be NULL. Returns 0, -ENOEXEC, or the errno of finding or reading a file. */
int guest_program_find(struct guest_program *program, const char *name, const char *sysroot,
		       struct sonde_error *error);

/* Finds an executable regular file in PATH. */
bool guest_search_path(const char *name, char path[PATH_MAX]);

#endif
