#include "emulator/devices.h"

const struct machine_fitting machine_fittings[] = {
	{ ARCH_ARM64, emulated_counters_new },
	{ ARCH_ARM, emulated_counters_new },
	{ ARCH_S390X, emulated_counters_new },
	{ ARCH_ARM64, emulated_coresight_new },
	{ ARCH_ARM, emulated_coresight_new },
	{ ARCH_S390X, emulated_cpum_sf_new },
	{ ARCH_UNKNOWN, NULL },
};
