#include "base/array.h"
#include "wire/bits.h"
#include "wire/sample.h"

/* With no bytes it only measures, so that sizes and contents cannot disagree. */
struct output {
	uint8_t *bytes;
	size_t size_bytes;
};

/* Writes zeros if there is no source. */
static void put(struct output *out, const void *source, size_t size_bytes)
{
	if (out->bytes && source)
		memcpy(out->bytes + out->size_bytes, source, size_bytes);
	else if (out->bytes)
		memset(out->bytes + out->size_bytes, 0, size_bytes);
	out->size_bytes += size_bytes;
}

static void put_u32(struct output *out, uint32_t value)
{
	put(out, &value, sizeof(value));
}

static void put_u64(struct output *out, uint64_t value)
{
	put(out, &value, sizeof(value));
}

static void put_if(struct output *out, uint64_t present, uint64_t value)
{
	if (present)
		put_u64(out, value);
}

static void put_padded(struct output *out, const void *source, size_t size_bytes, size_t room_bytes)
{
	put(out, source, size_bytes);
	put(out, NULL, room_bytes - size_bytes);
}

static void put_identity(struct output *out, uint64_t fields, const struct sonde_sample *sample)
{
	if (fields & PERF_SAMPLE_TID) {
		put_u32(out, sample->pid);
		put_u32(out, sample->tid);
	}
	put_if(out, fields & PERF_SAMPLE_TIME, sample->time_ns);
	put_if(out, fields & PERF_SAMPLE_ADDR, sample->addr);
	put_if(out, fields & PERF_SAMPLE_ID, sample->id);
	put_if(out, fields & PERF_SAMPLE_STREAM_ID, sample->stream_id);
	if (fields & PERF_SAMPLE_CPU) {
		put_u32(out, sample->cpu);
		put_u32(out, 0);
	}
}

static void put_values(struct output *out, uint64_t format, const struct sonde_sample *sample)
{
	static const struct sonde_sample_value none;
	const struct sonde_sample_value *values = sample->value_count ? sample->values : &none;
	bool group = format & PERF_FORMAT_GROUP;
	uint32_t count = group ? sample->value_count : 1;

	put_u64(out, group ? count : values->value);
	put_if(out, format & PERF_FORMAT_TOTAL_TIME_ENABLED, sample->time_enabled_ns);
	put_if(out, format & PERF_FORMAT_TOTAL_TIME_RUNNING, sample->time_running_ns);
	for (uint32_t at = 0; at < count; at++) {
		put_if(out, group, values[at].value);
		put_if(out, format & PERF_FORMAT_ID, values[at].id);
		put_if(out, format & PERF_FORMAT_LOST, values[at].lost);
	}
}

static void put_raw(struct output *out, const struct sonde_sample *sample)
{
	size_t room_bytes =
		ROUND_UP(sample->raw_size_bytes + sizeof(uint32_t), 8) - sizeof(uint32_t);

	put_u32(out, (uint32_t)room_bytes);
	put_padded(out, sample->raw, sample->raw_size_bytes, room_bytes);
}

static void put_branches(struct output *out, uint64_t type, const struct sonde_sample *sample)
{
	put_u64(out, sample->branch_count);
	put_if(out, type & PERF_SAMPLE_BRANCH_HW_INDEX, sample->branch_hw_index);
	for (uint32_t at = 0; at < sample->branch_count; at++) {
		const struct sonde_branch *branch = &sample->branches[at];

		put_u64(out, branch->from);
		put_u64(out, branch->to);
		put_u64(out, HOST_IS_BIG_ENDIAN ? branch_flags_mirror(branch->flags, true)
						: branch->flags);
	}
	if (type & PERF_SAMPLE_BRANCH_COUNTERS)
		put(out, NULL, sample->branch_count * sizeof(uint64_t));
}

/* Writes the registers of the mask, with zero for any that the sample lacks. */
static void put_registers(struct output *out, uint64_t mask,
			  const struct sonde_registers *registers)
{
	put_u64(out, registers->abi);
	if (registers->abi == PERF_SAMPLE_REGS_ABI_NONE)
		return;
	for (; mask; mask &= mask - 1) {
		uint64_t bit = mask & -mask;
		int index = __builtin_popcountll(registers->mask & (bit - 1));

		put_u64(out, registers->mask & bit ? registers->values[index] : 0);
	}
}

static void put_stack(struct output *out, const struct sonde_sample *sample)
{
	size_t room_bytes = ROUND_UP(MAX(sample->stack_room_bytes, sample->stack_size_bytes), 8);

	put_u64(out, room_bytes);
	put_padded(out, sample->stack, sample->stack_size_bytes, room_bytes);
	put_if(out, room_bytes, sample->stack_size_bytes);
}

static uint64_t weight_word(uint64_t fields, const struct sonde_sample *sample)
{
	if (!(fields & PERF_SAMPLE_WEIGHT_STRUCT))
		return sample->weight;
	return (uint32_t)sample->weight | (uint64_t)sample->weight2 << 32 |
	       (uint64_t)sample->weight3 << 48;
}

static void put_body(struct output *out, const struct attr *attr, const struct sonde_sample *sample)
{
	uint64_t fields = attr->sample_type;

	put_if(out, fields & PERF_SAMPLE_IDENTIFIER, sample->id);
	put_if(out, fields & PERF_SAMPLE_IP, sample->ip);
	put_identity(out, fields, sample);
	put_if(out, fields & PERF_SAMPLE_PERIOD, sample->period);
	if (fields & PERF_SAMPLE_READ)
		put_values(out, attr->read_format, sample);
	if (fields & PERF_SAMPLE_CALLCHAIN) {
		put_u64(out, sample->callchain_count);
		put(out, sample->callchain, sample->callchain_count * sizeof(uint64_t));
	}
	if (fields & PERF_SAMPLE_RAW)
		put_raw(out, sample);
	if (fields & PERF_SAMPLE_BRANCH_STACK)
		put_branches(out, attr->branch_sample_type, sample);
	if (fields & PERF_SAMPLE_REGS_USER)
		put_registers(out, attr->sample_regs_user, &sample->user_registers);
	if (fields & PERF_SAMPLE_STACK_USER)
		put_stack(out, sample);
	put_if(out, fields & PERF_SAMPLE_WEIGHT_TYPE, weight_word(fields, sample));
	put_if(out, fields & PERF_SAMPLE_DATA_SRC, sample->data_source);
	put_if(out, fields & PERF_SAMPLE_TRANSACTION, sample->transaction);
	if (fields & PERF_SAMPLE_REGS_INTR)
		put_registers(out, attr->sample_regs_intr, &sample->interrupt_registers);
	put_if(out, fields & PERF_SAMPLE_PHYS_ADDR, sample->physical_addr);
	put_if(out, fields & PERF_SAMPLE_CGROUP, sample->cgroup);
	put_if(out, fields & PERF_SAMPLE_DATA_PAGE_SIZE, sample->data_page_size_bytes);
	put_if(out, fields & PERF_SAMPLE_CODE_PAGE_SIZE, sample->code_page_size_bytes);
	if (fields & PERF_SAMPLE_AUX) {
		size_t room_bytes = ROUND_UP(sample->aux_size_bytes, 8);

		put_u64(out, room_bytes);
		put_padded(out, sample->aux, sample->aux_size_bytes, room_bytes);
	}
}

size_t sample_encoded_bytes(const struct attr *attr, const struct sonde_sample *sample)
{
	struct output out = { NULL, RECORD_HEADER_BYTES };

	put_body(&out, attr, sample);
	return out.size_bytes;
}

void sample_encode(const struct attr *attr, const struct sonde_sample *sample, uint8_t *bytes)
{
	struct output out = { bytes, RECORD_HEADER_BYTES };

	put_body(&out, attr, sample);
	record_put_header(bytes, PERF_RECORD_SAMPLE, sample->misc, (uint16_t)out.size_bytes);
}

void sample_encode_trailer(const struct attr *attr, const struct sonde_sample *sample,
			   uint8_t *bytes)
{
	struct output out = { 0 };

	if (!(attr->flags & ATTR_SAMPLE_ID_ALL))
		return;
	out.bytes = bytes;
	put_identity(&out, attr->sample_type & ~(uint64_t)PERF_SAMPLE_ADDR, sample);
	put_if(&out, attr->sample_type & PERF_SAMPLE_IDENTIFIER, sample->id);
}
