/* A funnel with 8 inputs, and a replicator that filters by trace ID. */
#include "emulator/coresight/model.h"

static void reset_funnel(struct soc_model *model)
{
	SOC_REGISTER(model, CS_DEVID) = cs_field(FUNNEL_DEVID_PORTCOUNT, FUNNEL_INPUTS_MAX);
}

static const char *write_funnel(struct soc_model *model, uint32_t offset, uint32_t value)
{
	if (offset != FUNNEL_CTRL && offset != FUNNEL_PRIORITY)
		return "it has no such register";
	if (offset == FUNNEL_PRIORITY && SOC_REGISTER(model, FUNNEL_CTRL) & FUNNEL_CTRL_ENS)
		return "its priorities were changed while an input was enabled";
	if (offset == FUNNEL_CTRL && (value & FUNNEL_CTRL_HT) == FUNNEL_CTRL_HT)
		return "the hold time is reserved";
	SOC_REGISTER(model, offset) = value;
	return NULL;
}

/* After reset it passes everything to both outputs. */
static void reset_replicator(struct soc_model *model)
{
	SOC_REGISTER(model, CS_DEVID) = REPLICATOR_OUTPUTS;
}

static const char *write_replicator(struct soc_model *model, uint32_t offset, uint32_t value)
{
	if (offset >= REPLICATOR_IDFILTER(REPLICATOR_OUTPUTS))
		return "it has no such register";
	SOC_REGISTER(model, offset) = value & REPLICATOR_DISCARD_ALL;
	return NULL;
}

const struct soc_model_ops soc_funnel_ops = { .reset = reset_funnel, .write = write_funnel };
const struct soc_model_ops soc_replicator_ops = { .reset = reset_replicator,
						  .write = write_replicator };

bool soc_link_passes(const struct soc_model *link, unsigned int input, unsigned int output,
		     uint8_t id)
{
	if (link->ops == &soc_funnel_ops)
		return SOC_REGISTER(link, FUNNEL_CTRL) & CS_BIT(input);
	return !(SOC_REGISTER(link, REPLICATOR_IDFILTER(output)) &
		 CS_BIT(id / REPLICATOR_IDS_PER_BIT));
}
