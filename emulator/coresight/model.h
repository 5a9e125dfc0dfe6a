/* Register-level models of CoreSight devices.
 *
 * Where hardware would ignore a write, or do something unpredictable, a model refuses: the write
 * has no effect, and the reason is kept. What a model does follows from its registers alone. */
#ifndef EMULATOR_CORESIGHT_MODEL_H
#define EMULATOR_CORESIGHT_MODEL_H

#include "drivers/coresight/device.h"
#include "emulator/coresight/board.h"
#include "emulator/coresight/formatter.h"

struct soc;
struct soc_model;

struct soc_model_ops {
	/* Gives the registers their values after reset. */
	void (*reset)(struct soc_model *model);
	/* A write below the management registers, with the software lock open. Returns NULL, or why
	 * it is refused. */
	const char *(*write)(struct soc_model *model, uint32_t offset, uint32_t value);
	/* Brings registers up to date before one is read. May be NULL. */
	void (*refresh)(struct soc_model *model);
};

struct soc_model {
	const struct soc_model_ops *ops;
	struct soc *soc;
	const char *name;
	struct {
		struct soc_model *to; /* or NULL */
		unsigned int port;
	} outputs[CS_OUTPUTS_MAX];
	uint32_t registers[CS_DEVICE_BYTES / sizeof(uint32_t)];
	/* A broken device, for tests: its status no longer follows its controls. */
	bool stuck;

	union {
		struct {
			int cpu;
			bool ptm;
			struct etm_settings settings;
		} etm;
		struct {
			bool soc600, scatter_gather; /* what it was built as */
			bool running;
			struct formatter formatter;
			uint64_t offset;  /* in the buffer, of the next frame */
			uint64_t address; /* of that frame */
			uint64_t entry;	  /* the address of its page's scatter-gather entry */
		} etr;
		struct {
			uint64_t table;	      /* that it read last */
			uint64_t table_input; /* the first address that this table maps */
		} catu;
	};
};

extern const struct soc_model_ops soc_etm3_ops, soc_etm4_ops, soc_funnel_ops, soc_replicator_ops,
	soc_etr_ops, soc_catu_ops;

#define SOC_REGISTER(model, offset) ((model)->registers[(offset) / sizeof(uint32_t)])

static inline uint64_t soc_register_pair(const struct soc_model *model, uint32_t low, uint32_t high)
{
	return SOC_REGISTER(model, low) | (uint64_t)SOC_REGISTER(model, high) << 32;
}

static inline void soc_set_bits(struct soc_model *model, uint32_t offset, uint32_t mask, bool set)
{
	SOC_REGISTER(model, offset) = (SOC_REGISTER(model, offset) & ~mask) | (set ? mask : 0);
}

void soc_refuse(struct soc_model *model, const char *reason);

/* For the models of sources. Starting returns NULL, or why those settings are refused. */
const char *soc_source_start(struct soc_model *model, struct etm_settings *settings);
void soc_source_stop(struct soc_model *model);
/* Has every source whose trace reaches the sink send what it holds. */
void soc_flush_sources(struct soc_model *sink);

/* Whether trace that enters a funnel or replicator at `input` leaves it at `output`. */
bool soc_link_passes(const struct soc_model *link, unsigned int input, unsigned int output,
		     uint8_t id);
void soc_etr_receive(struct soc_model *model, struct formatter_input input);
/* Turns a sink's address into one of memory. Returns NULL, or why it cannot. */
const char *soc_catu_translate(struct soc_model *model, uint64_t *address);

#endif
