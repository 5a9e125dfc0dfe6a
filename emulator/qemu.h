/* Finding a qemu-user that loads plugins, and the plugin that fits it. */
#ifndef EMULATOR_QEMU_H
#define EMULATOR_QEMU_H

#include <limits.h>

#include "base/arch.h"
#include "base/error.h"

struct qemu {
	char path[PATH_MAX];
	char plugin[PATH_MAX];
	unsigned int major, minor; /* its version */
};

/* Returns 0, -ENOENT if QEMU or the plugin is missing, or -ENOTSUP if QEMU loads no plugins. */
int qemu_find(struct qemu *qemu, enum arch arch, struct sonde_error *error);

#endif
