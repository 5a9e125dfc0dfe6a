/* Which device sets each architecture's machine has. */
#ifndef EMULATOR_DEVICES_H
#define EMULATOR_DEVICES_H

#include "emulator/machine.h"

struct machine_fitting {
	enum arch arch;
	machine_devices_fn *make;
};

/* Ends with an entry that has no `make`. */
extern const struct machine_fitting machine_fittings[];

machine_devices_fn emulated_counters_new;

#endif
