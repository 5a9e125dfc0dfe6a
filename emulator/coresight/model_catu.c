/* The CoreSight address translation unit. */
#include "base/cursor.h"
#include "emulator/coresight/soc.h"

static void reset(struct soc_model *model)
{
	SOC_REGISTER(model, CATU_STATUS) = CATU_STATUS_READY;
}

static const char *write_control(struct soc_model *model, bool enabled)
{
	if (enabled && SOC_REGISTER(model, CATU_MODE) & CATU_MODE_TRANSLATE) {
		model->catu.table = soc_register_pair(model, CATU_SLADDRLO, CATU_SLADDRHI);
		model->catu.table_input = soc_register_pair(model, CATU_INADDRLO, CATU_INADDRHI);
		if (!model->catu.table || model->catu.table % CS_PAGE_BYTES)
			return "its table's address is unset or misaligned";
		if (model->catu.table_input % CATU_TABLE_SPAN_BYTES)
			return "its input address is misaligned";
	}
	soc_set_bits(model, CATU_CONTROL, CATU_CONTROL_ENABLE, enabled);
	if (!model->stuck)
		SOC_REGISTER(model, CATU_STATUS) = enabled ? 0 : CATU_STATUS_READY;
	return NULL;
}

static const char *write_register(struct soc_model *model, uint32_t offset, uint32_t value)
{
	if (offset == CATU_CONTROL)
		return write_control(model, value & CATU_CONTROL_ENABLE);
	if (offset == CATU_STATUS)
		return "a read-only register was written";
	if (SOC_REGISTER(model, CATU_CONTROL) & CATU_CONTROL_ENABLE)
		return "it was programmed while it ran";
	SOC_REGISTER(model, offset) = value;
	return NULL;
}

const struct soc_model_ops soc_catu_ops = { .reset = reset, .write = write_register };

static const char *read_entry(struct soc_model *model, uint64_t slot, uint64_t *page)
{
	const uint8_t *bytes =
		soc_memory_at(&model->soc->memory, model->catu.table + slot * CATU_ENTRY_BYTES);
	uint64_t entry = bytes ? load_u64(bytes, SWAP_LITTLE_ENDIAN) : 0;

	if (!(entry & CATU_ENTRY_VALID)) {
		SOC_REGISTER(model, CATU_STATUS) |=
			bytes ? CATU_STATUS_ADDRERR : CATU_STATUS_AXIERR;
		return bytes ? "an entry of the CATU's tables is not valid"
			     : "a table of the CATU is not in memory";
	}
	*page = entry - entry % CS_PAGE_BYTES;
	return NULL;
}

const char *soc_catu_translate(struct soc_model *model, uint64_t *address)
{
	const char *refusal = NULL;
	uint64_t page = 0;

	if (!(SOC_REGISTER(model, CATU_CONTROL) & CATU_CONTROL_ENABLE))
		return "its CATU is not enabled";
	if (!(SOC_REGISTER(model, CATU_MODE) & CATU_MODE_TRANSLATE))
		return NULL;
	while (*address - model->catu.table_input >= CATU_TABLE_SPAN_BYTES) {
		bool back = *address < model->catu.table_input;

		refusal = read_entry(model, back ? CATU_LINK_PREVIOUS : CATU_LINK_NEXT,
				     &model->catu.table);
		if (refusal)
			return refusal;
		model->catu.table_input +=
			back ? -(uint64_t)CATU_TABLE_SPAN_BYTES : CATU_TABLE_SPAN_BYTES;
	}
	refusal = read_entry(model, (*address - model->catu.table_input) / CS_PAGE_BYTES, &page);
	*address = page + *address % CS_PAGE_BYTES;
	return refusal;
}
