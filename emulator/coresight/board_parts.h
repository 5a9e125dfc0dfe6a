/* The inside of a board, which tests reach into. */
#ifndef EMULATOR_CORESIGHT_BOARD_PARTS_H
#define EMULATOR_CORESIGHT_BOARD_PARTS_H

#include "drivers/coresight/pmu.h"
#include "emulator/coresight/soc.h"

#define CORESIGHT_BOARD_PMU_TYPE (PERF_TYPE_MAX + 2)

struct coresight_board {
	struct soc soc;
	struct cs_system system;
	struct cs_pmu pmu;
};

#endif
