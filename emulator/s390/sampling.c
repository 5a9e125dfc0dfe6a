/* The device set of an s390x machine: the sampling facility and its driver. An instruction is a
 * cycle. */
#include <stdio.h>

#include "drivers/cpum_sf/driver.h"
#include "emulator/devices.h"
#include "emulator/s390/model.h"

enum {
	DEFAULT_MACHINE_TYPE = 2964,
	BLOCKS_PER_CPU = 4,
	HOST_ASN = 0xffff,
};

/* Linux sets this bit of the program parameter, above the thread's ID. */
#define PARAMETER_OF_LINUX (1ULL << 63)

_Static_assert(SF_MODEL_CPUS_MAX >= MACHINE_CPUS_MAX, "every CPU has a facility");

struct sampling {
	struct machine_devices devices;
	const struct machine_board *board;
	struct sf_model model;
	struct sf_driver *driver;
	char cpu_id[32];
};

static void allow(struct machine_devices *devices, int cpu, struct machine_allowance *allowance)
{
	struct sampling *sampling = (struct sampling *)devices;

	allowance->instructions =
		MIN(allowance->instructions, sf_model_cycles_left(&sampling->model, cpu));
	if (sf_driver_lacks_room(sampling->driver, cpu))
		allowance->blocks = 0;
}

static void take_sample(struct sampling *sampling, const struct machine_batch *batch,
			uint64_t instruction)
{
	struct sf_basic state = { .unique_instructions = 1,
				  .dat = true,
				  .problem_state = true,
				  .level = SF_LEVEL_PARTITION,
				  .asn = HOST_ASN,
				  .host_parameter =
					  PARAMETER_OF_LINUX | (uint32_t)batch->task->tid };
	struct sonde_sample place = { 0 };
	unsigned int alerts;

	machine_reach(sampling->board->emulator, instruction);
	machine_sample(sampling->board->emulator, batch, instruction, &place);
	state.address = place.ip;
	alerts = sf_model_sample(&sampling->model, batch->cpu, state,
				 core_now_ns(sampling->board->core));
	if (alerts)
		sf_driver_alert(sampling->driver, batch->cpu, alerts);
	sf_driver_poll(sampling->driver, batch->cpu);
}

static void run(struct machine_devices *devices, const struct machine_batch *batch)
{
	struct sampling *sampling = (struct sampling *)devices;
	uint64_t done = 0;

	while (sf_model_cycles_left(&sampling->model, batch->cpu) <= batch->instructions - done) {
		done += sf_model_cycles_left(&sampling->model, batch->cpu);
		take_sample(sampling, batch, done);
	}
	sf_model_pass(&sampling->model, batch->cpu, batch->instructions - done);
}

static void free_sampling(struct machine_devices *devices)
{
	sf_driver_free(((struct sampling *)devices)->driver);
	free(devices);
}

/* Returns the machine type, or -EINVAL. */
static int choose_machine(const struct machine_board *board, struct sonde_error *error)
{
	char text[32], *end;
	unsigned long type;
	int result;

	if (!machine_setting(board, "machine", text, sizeof(text)))
		return DEFAULT_MACHINE_TYPE;
	type = strtoul(text, &end, 10);
	if (!*end && type <= UINT16_MAX && sf_old_diagnostic_bytes((unsigned int)type))
		return (int)type;
	result = fail(error, EINVAL, "there is no model of the machine type '%s'", text);
	error_remedy(error, "choose 2097, 2817, 2827 or 2964");
	return result;
}

int emulated_cpum_sf_new(const struct machine_board *board, struct machine_devices **devices,
			 struct sonde_error *error)
{
	static const struct machine_devices_ops ops = { .allow = allow,
							.run = run,
							.free = free_sampling };
	struct sf_driver_options options = { .cpu_count = board->cpu_count,
					     .blocks_per_cpu = BLOCKS_PER_CPU };
	int type = choose_machine(board, error);
	struct sampling *sampling;

	if (type < 0)
		return type;
	sampling = calloc(1, sizeof(*sampling));
	if (!sampling)
		return fail_memory(error);
	sampling->devices.ops = &ops;
	sampling->board = board;
	sf_model_init(&sampling->model, (unsigned int)type);
	snprintf(sampling->cpu_id, sizeof(sampling->cpu_id), "IBM,%d,0,emulated", type);
	options.facility = &sampling->model.facility;
	options.cpu_id = sampling->cpu_id;
	if (sf_driver_new(board->core, &options, &sampling->driver)) {
		free(sampling);
		return fail_memory(error);
	}
	*devices = &sampling->devices;
	return 0;
}
