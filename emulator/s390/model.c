#include "emulator/s390/model.h"

#include <errno.h>

enum {
	CYCLES_PER_US = 1000,
	MIN_INTERVAL_CYCLES = 10000,
	MAX_INTERVAL_CYCLES = 1000000000,
	DIAGNOSTIC_BYTES = 112,
	FIRST_TYPE_WITH_SIZES = 2964,
};

/* The TOD clock counts from 1900. This is the start of 2000. */
#define TOD_AT_BOOT 0xb361183f48000000U

static uint32_t pair_bytes(const struct sf_model *model, const struct sf_controls *controls)
{
	return SF_BASIC_BYTES + (controls->diagnostic_enabled ? model->traits.diagnostic_bytes : 0);
}

/* Returns the block that a table entry lists, or NULL if it lists none. */
static uint8_t *block_at(const uint8_t *table_entry)
{
	uint64_t address = sf_table_load(table_entry);

	return address % SF_BLOCK_BYTES ? NULL : (uint8_t *)(uintptr_t)address;
}

static bool has_valid_addresses(const struct sf_model *model, const struct sf_controls *controls)
{
	uint32_t step_bytes = pair_bytes(model, controls);
	const uint8_t *block;
	uintptr_t offset;

	if (!controls->table_entry || (uintptr_t)controls->table_entry % SF_TABLE_ENTRY_BYTES)
		return false;
	block = block_at(controls->table_entry);
	offset = (uintptr_t)controls->data_entry - (uintptr_t)block;
	return block && offset <= SF_ENTRIES_BYTES - step_bytes && offset % step_bytes == 0;
}

static int check(const struct sf_model *model, const struct sf_controls *controls)
{
	const struct sf_information *traits = &model->traits;

	if ((controls->basic_enabled && !traits->basic_authorized) ||
	    (controls->diagnostic_enabled && !traits->diagnostic_authorized))
		return -EPERM;
	/* A diagnostic entry only ever follows a basic one. */
	if ((controls->basic_active && !controls->basic_enabled) ||
	    (controls->diagnostic_enabled && !controls->basic_enabled) ||
	    controls->diagnostic_active != (controls->diagnostic_enabled && controls->basic_active))
		return -EINVAL;
	if (controls->basic_enabled && (controls->interval_cycles < traits->min_interval_cycles ||
					controls->interval_cycles > traits->max_interval_cycles ||
					!has_valid_addresses(model, controls)))
		return -EINVAL;
	return 0;
}

static int load(struct sf_facility *facility, int number, const struct sf_controls *controls)
{
	struct sf_model *model = (struct sf_model *)facility;
	struct sf_model_cpu *cpu = &model->cpus[number];
	int result = check(model, controls);

	if (result)
		return result;
	cpu->controls = controls->basic_enabled ? *controls : (struct sf_controls){ 0 };
	if (controls->basic_enabled && controls->interval_cycles != cpu->interval_cycles)
		cpu->cycles_left = cpu->interval_cycles = controls->interval_cycles;
	return 0;
}

static void query(struct sf_facility *facility, int number, struct sf_information *information)
{
	const struct sf_model *model = (struct sf_model *)facility;

	*information = model->traits;
	information->controls = model->cpus[number].controls;
}

void sf_model_init(struct sf_model *model, unsigned int machine_type)
{
	static const struct sf_facility_ops ops = { .query = query, .load = load };
	uint16_t old_bytes = sf_old_diagnostic_bytes(machine_type);

	*model = (struct sf_model){
		.facility = { &ops, TOD_AT_BOOT },
		.traits = { .basic_authorized = true,
			    .diagnostic_authorized = true,
			    .diagnostic_bytes = old_bytes ? old_bytes : DIAGNOSTIC_BYTES,
			    .cycles_per_us = CYCLES_PER_US,
			    .min_interval_cycles = MIN_INTERVAL_CYCLES,
			    .max_interval_cycles = MAX_INTERVAL_CYCLES },
		.omits_sizes = old_bytes && machine_type < FIRST_TYPE_WITH_SIZES,
	};
}

void sf_model_pass(struct sf_model *model, int cpu, uint64_t cycles)
{
	if (model->cpus[cpu].controls.basic_active)
		model->cpus[cpu].cycles_left -= cycles;
}

/* Returns false at an invalid entry. A link to a link is one. */
static bool move_to_next_block(struct sf_controls *controls)
{
	uint8_t *next = controls->table_entry + SF_TABLE_ENTRY_BYTES;
	uint64_t entry;

	if ((uintptr_t)next % SF_BLOCK_BYTES == 0)
		return false;
	entry = sf_table_load(next);
	if (entry & SF_TABLE_LINK)
		next = (uint8_t *)(uintptr_t)(entry - SF_TABLE_LINK);
	if (!next || (uintptr_t)next % SF_TABLE_ENTRY_BYTES)
		return false;
	controls->table_entry = next;
	controls->data_entry = block_at(next);
	return controls->data_entry;
}

static unsigned int close_block(const struct sf_model *model, struct sf_controls *controls,
				uint8_t *block, uint64_t now_ns)
{
	struct sf_trailer trailer = sf_load_trailer(block);
	unsigned int alerts = trailer.alert ? SF_ALERT_REQUESTED : 0;

	trailer.full = trailer.extended_clock = true;
	trailer.tod = model->facility.tod_base + sf_tod_from_ns(now_ns);
	if (!model->omits_sizes) {
		trailer.basic_bytes = SF_BASIC_BYTES;
		trailer.diagnostic_bytes = (uint16_t)(pair_bytes(model, controls) - SF_BASIC_BYTES);
	}
	sf_store_trailer(block, &trailer);
	if (move_to_next_block(controls))
		return alerts;
	*controls = (struct sf_controls){ 0 };
	return alerts | SF_ALERT_INVALID_ENTRY;
}

unsigned int sf_model_sample(struct sf_model *model, int cpu, struct sf_basic state,
			     uint64_t now_ns)
{
	struct sf_controls *controls = &model->cpus[cpu].controls;
	uint8_t *block = controls->data_entry - (uintptr_t)controls->data_entry % SF_BLOCK_BYTES;
	uint32_t step_bytes = pair_bytes(model, controls);
	struct sf_trailer trailer = sf_load_trailer(block);

	model->cpus[cpu].cycles_left = controls->interval_cycles;
	if (trailer.full) {
		trailer.lost++;
		sf_store_trailer(block, &trailer);
		return SF_ALERT_LOSS;
	}
	state.format = SF_FORMAT_BASIC;
	sf_store_basic(controls->data_entry, &state);
	if (controls->diagnostic_active)
		sf_store_diagnostic(controls->data_entry + SF_BASIC_BYTES,
				    model->traits.diagnostic_bytes,
				    (struct sf_diagnostic){ SF_FORMAT_DIAGNOSTIC, state.invalid });
	controls->data_entry += step_bytes;
	if (controls->data_entry + step_bytes <= block + SF_ENTRIES_BYTES)
		return 0;
	return close_block(model, controls, block, now_ns);
}
