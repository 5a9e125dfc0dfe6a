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

/* Fields of a sample that QEMU does not show to a plugin. */
#define EMULATED_UNKNOWN_REGISTERS \
	(PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR | PERF_SAMPLE_STACK_USER)
#define EMULATED_UNKNOWN_DATA (PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_WEIGHT)

machine_devices_fn emulated_counters_new;
machine_devices_fn emulated_coresight_new;
machine_devices_fn emulated_cpum_sf_new;

#endif
