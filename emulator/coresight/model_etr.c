/* The trace memory controller as an embedded trace router, in circular-buffer mode. */
#include "base/cursor.h"
#include "emulator/coresight/soc.h"

enum {
	BUS_WIDTH_LOG = 3
};

static void reset(struct soc_model *model)
{
	uint32_t part = model->etr.soc600 ? TMC_PART_SOC600 : TMC_PART_SOC400;

	SOC_REGISTER(model, TMC_STS) = TMC_STS_TMCREADY;
	SOC_REGISTER(model, CS_DEVID) = cs_field(TMC_DEVID_MEMWIDTH, BUS_WIDTH_LOG) |
					(model->etr.scatter_gather ? 0 : TMC_DEVID_NOSCAT);
	SOC_REGISTER(model, CS_PIDR0) = cs_field(CS_PIDR0_PART_0, part);
	SOC_REGISTER(model, CS_PIDR1) = cs_field(CS_PIDR1_PART_1, part >> 8);
}

static uint64_t buffer_bytes(const struct soc_model *model)
{
	return (uint64_t)SOC_REGISTER(model, TMC_RSZ) * TMC_WORD_BYTES;
}

static uint64_t buffer_base(const struct soc_model *model)
{
	return soc_register_pair(model, TMC_DBALO, TMC_DBAHI);
}

static bool uses_tables(const struct soc_model *model)
{
	return SOC_REGISTER(model, TMC_AXICTL) & TMC_AXICTL_SCATTERGATHERMODE;
}

static void set_pointer(struct soc_model *model, uint32_t low, uint32_t high, uint64_t address)
{
	SOC_REGISTER(model, low) = (uint32_t)address;
	SOC_REGISTER(model, high) = (uint32_t)(address >> 32);
}

static void refresh(struct soc_model *model)
{
	bool full = SOC_REGISTER(model, TMC_STS) & TMC_STS_FULL;

	if (!SOC_REGISTER(model, TMC_CTL))
		return;
	set_pointer(model, TMC_RWP, TMC_RWPHI, model->etr.address);
	if (full)
		set_pointer(model, TMC_RRP, TMC_RRPHI, model->etr.address);
	SOC_REGISTER(model, TMC_CBUFLEVEL) =
		(uint32_t)((full ? buffer_bytes(model) : model->etr.offset) / TMC_WORD_BYTES);
}

static void halt(struct soc_model *model)
{
	model->etr.running = false;
	if (!model->stuck)
		SOC_REGISTER(model, TMC_STS) |= TMC_STS_TMCREADY;
}

static void fail_access(struct soc_model *model, const char *reason)
{
	soc_refuse(model, reason);
	SOC_REGISTER(model, TMC_STS) |= TMC_STS_MEMERR;
	halt(model);
}

/* Reads the entry at etr.entry, or the one that it links to, and moves to that page. */
static const char *enter_page(struct soc_model *model)
{
	bool last = model->etr.offset + CS_PAGE_BYTES >= buffer_bytes(model);

	for (bool linked = false;; linked = true) {
		const uint8_t *bytes = soc_memory_at(&model->soc->memory, model->etr.entry);
		uint32_t entry = bytes ? load_u32(bytes, SWAP_LITTLE_ENDIAN) : 0;
		uint32_t type = cs_field_of(entry, TMC_SG_TYPE);
		uint64_t page = (uint64_t)cs_field_of(entry, TMC_SG_PAGE) * CS_PAGE_BYTES;

		if (!bytes)
			return "a scatter-gather table is not in memory";
		if (!type || (type == TMC_SG_LINK && linked))
			return "a scatter-gather entry is not valid";
		if (type != TMC_SG_LINK) {
			model->etr.address = page;
			return last == (type == TMC_SG_LAST)
				       ? NULL
				       : "the scatter-gather tables do not end where RSZ does";
		}
		model->etr.entry = page;
	}
}

static const char *go_to_start(struct soc_model *model)
{
	model->etr.offset = 0;
	model->etr.address = model->etr.entry = buffer_base(model);
	return uses_tables(model) ? enter_page(model) : NULL;
}

static const char *advance(struct soc_model *model, size_t size_bytes)
{
	model->etr.offset += size_bytes;
	model->etr.address += size_bytes;
	if (model->etr.offset == buffer_bytes(model)) {
		SOC_REGISTER(model, TMC_STS) |= TMC_STS_FULL;
		return go_to_start(model);
	}
	if (!uses_tables(model) || model->etr.address % CS_PAGE_BYTES)
		return NULL;
	model->etr.entry += TMC_SG_ENTRY_BYTES;
	return enter_page(model);
}

/* Finds the memory at the write pointer, and how many frames fit there in a row. Returns NULL if
 * the sink does not capture, or no longer can. */
static uint8_t *window(struct soc_model *model, size_t *count)
{
	struct soc_model *catu = model->outputs[0].to;
	uint64_t address = model->etr.address;
	uint64_t left_bytes = buffer_bytes(model) - model->etr.offset;
	const char *refusal;
	uint8_t *bytes;

	if (!model->etr.running)
		return NULL;
	refusal = catu ? soc_catu_translate(catu, &address) : NULL;
	bytes = refusal ? NULL : soc_memory_at(&model->soc->memory, address);
	if (!bytes)
		fail_access(model, refusal ? refusal : "its buffer is not in memory");
	*count = MIN(left_bytes, CS_PAGE_BYTES - address % CS_PAGE_BYTES) / FRAME_BYTES;
	return bytes;
}

static void commit(struct soc_model *model, size_t frame_count)
{
	const char *refusal = frame_count ? advance(model, frame_count * FRAME_BYTES) : NULL;

	if (refusal)
		fail_access(model, refusal);
}

void soc_etr_receive(struct soc_model *model, struct formatter_input input)
{
	uint8_t *frames;
	size_t count;

	while (input.size_bytes && (frames = window(model, &count)))
		commit(model, formatter_run(&model->etr.formatter, &input, frames, count));
}

static const char *check_buffer(const struct soc_model *model)
{
	uint64_t base = buffer_base(model), size_bytes = buffer_bytes(model);
	unsigned int unit_bytes = uses_tables(model) ? CS_PAGE_BYTES : FRAME_BYTES;

	if (SOC_REGISTER(model, TMC_MODE) != TMC_MODE_CIRCULAR ||
	    !(SOC_REGISTER(model, TMC_FFCR) & TMC_FFCR_ENFT))
		return "only a circular buffer of formatted trace is modelled";
	if (uses_tables(model) && !model->etr.scatter_gather)
		return "it has no scatter-gather mode";
	if (!base || !size_bytes)
		return "its buffer is unset";
	if (base % unit_bytes || size_bytes % unit_bytes)
		return "its buffer is misaligned";
	if (model->etr.soc600 && (soc_register_pair(model, TMC_RWP, TMC_RWPHI) != base ||
				  soc_register_pair(model, TMC_RRP, TMC_RRPHI) != base))
		return "its pointers are not at the start of its buffer";
	return NULL;
}

static const char *write_control(struct soc_model *model, bool enabled)
{
	if (enabled && !SOC_REGISTER(model, TMC_CTL)) {
		const char *refusal = check_buffer(model);

		if (!refusal)
			refusal = go_to_start(model);
		if (refusal)
			return refusal;
		set_pointer(model, TMC_RRP, TMC_RRPHI, model->etr.address);
		SOC_REGISTER(model, TMC_STS) &= model->etr.soc600 ? TMC_STS_FULL : 0;
		model->etr.formatter = (struct formatter){ 0 };
		model->etr.running = true;
	} else if (!enabled) {
		refresh(model);
		halt(model);
		SOC_REGISTER(model, TMC_CBUFLEVEL) = 0;
	}
	SOC_REGISTER(model, TMC_CTL) = enabled;
	return NULL;
}

static void write_flush_control(struct soc_model *model, uint32_t value)
{
	bool stops = SOC_REGISTER(model, TMC_FFCR) & value & TMC_FFCR_STOPONFL;
	uint8_t *frame;
	size_t count;

	SOC_REGISTER(model, TMC_FFCR) = value;
	if (!(value & TMC_FFCR_FLUSHMAN) || model->stuck)
		return;
	if (model->etr.running)
		soc_flush_sources(model);
	while ((frame = window(model, &count)) && formatter_flush(&model->etr.formatter, frame))
		commit(model, 1);
	if (stops)
		halt(model);
	SOC_REGISTER(model, TMC_FFCR) &= ~TMC_FFCR_FLUSHMAN;
}

static const char *write_register(struct soc_model *model, uint32_t offset, uint32_t value)
{
	if (offset == TMC_CTL)
		return write_control(model, value & TMC_CTL_TRACECAPTEN);
	if (offset == TMC_FFCR)
		write_flush_control(model, value);
	else if (SOC_REGISTER(model, TMC_CTL) || !(SOC_REGISTER(model, TMC_STS) & TMC_STS_TMCREADY))
		return "it was programmed while it ran";
	else if (offset == TMC_CBUFLEVEL || (offset == TMC_STS && !model->etr.soc600))
		return "a read-only register was written";
	else if (offset == TMC_STS)
		soc_set_bits(model, TMC_STS, TMC_STS_FULL, value & TMC_STS_FULL);
	else
		SOC_REGISTER(model, offset) = value;
	return NULL;
}

const struct soc_model_ops soc_etr_ops = { reset, write_register, refresh };
