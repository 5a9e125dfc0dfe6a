/* The hardware of an emulated board: its models, their wiring, and the bus that reaches them. */
#ifndef EMULATOR_CORESIGHT_SOC_H
#define EMULATOR_CORESIGHT_SOC_H

#include "drivers/coresight/system.h"
#include "emulator/coresight/memory.h"
#include "emulator/coresight/model.h"

struct soc {
	struct cs_bus bus;
	struct coresight_board_options options;
	struct soc_memory memory;
	/* Both start with the sources, by CPU. */
	struct soc_model *models;
	struct cs_description *descriptions;
	size_t count;
	uint64_t waited_ns; /* the bus's clock, which only delays move */
	char refusal[128];  /* the first, or empty */
};

/* Returns 0 or -ENOMEM. The options have been checked. */
int soc_init(struct soc *soc, const struct coresight_board_options *options);
void soc_release(struct soc *soc);

/* As coresight_board_push(). */
void soc_push(struct soc *soc, int cpu, const uint8_t *bytes, size_t size_bytes);

#endif
