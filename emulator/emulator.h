/* The emulator as a backend. */
#ifndef EMULATOR_EMULATOR_H
#define EMULATOR_EMULATOR_H

#include <sonde/emulation.h>
#include <sonde/target.h>

#include "events/backend.h"

#define EMULATOR_BACKEND_NAME "emulator"

/* What the user asked for. All but `emulation` may be NULL. */
struct emulator_request {
	const struct sonde_emulation *emulation;
	char *const *command;
	/* These two are only refused. */
	const char *backend;
	const struct sonde_target *target;
	/* Told, on the thread that finds the command ended, of what could not be followed. */
	const struct notifier *notifier;
};

/* Makes a backend that can launch the command once. Returns what sonde_emulated_new() does. */
int emulator_backend_new(const struct emulator_request *request, struct backend **backend,
			 struct sonde_error *error);

/* Makes one that only describes its PMUs and opens events on its CPUs, and needs no QEMU.
 * Returns 0, -ENOMEM, or -EINVAL for an architecture that is not emulated. */
int emulator_backend_describe(enum arch arch, struct backend **backend, struct sonde_error *error);

#endif
