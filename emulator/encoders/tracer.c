/* CoreSight as a device set of the machine: each CPU's blocks go through an encoder into its
 * source on the board. */
#include "base/array.h"
#include "emulator/devices.h"
#include "emulator/encoders/encoder.h"

enum {
	SLICE_BLOCKS = 4096,
	/* With less room than this the sink is drained. */
	WANTED_ROOM_BYTES = 2048,
};

struct tracer {
	struct machine_devices devices;
	struct core *core;
	struct coresight_board *board;
	ARRAY(struct encoder_block) blocks;
	struct encoder *encoders; /* one for each CPU */
	uint8_t bytes[SLICE_BLOCKS * ENCODER_STEP_BYTES_MAX + ENCODER_SLACK_BYTES];
};

static struct tracer *tracer_of(struct machine_devices *devices)
{
	return (struct tracer *)devices;
}

static bool is_watching(const struct encoder *encoder)
{
	return encoder->settings->tracing && encoder->settings->user;
}

static void push(struct tracer *tracer, int cpu, size_t size_bytes)
{
	if (size_bytes)
		coresight_board_push(tracer->board, cpu, tracer->bytes, size_bytes);
}

static int describe(struct machine_devices *devices, uint32_t number,
		    const struct machine_block *block)
{
	struct tracer *tracer = tracer_of(devices);

	if (!array_extend(&tracer->blocks, (size_t)number + 1))
		return -ENOMEM;
	tracer->blocks.items[number] = encoder_describe(block);
	return 0;
}

static void allow(struct machine_devices *devices, int cpu, struct machine_allowance *allowance)
{
	struct tracer *tracer = tracer_of(devices);
	size_t room_bytes = coresight_board_room(tracer->board, cpu, WANTED_ROOM_BYTES);
	size_t blocks = encoder_blocks_within(&tracer->encoders[cpu], room_bytes);

	allowance->blocks = MIN(allowance->blocks, blocks);
}

static void run(struct machine_devices *devices, const struct machine_batch *batch)
{
	struct tracer *tracer = tracer_of(devices);
	struct encoder *encoder = &tracer->encoders[batch->cpu];

	if (!is_watching(encoder))
		return;
	encoder->now = core_now_ns(tracer->core);
	encoder->context_id = (uint32_t)batch->task->tid;
	for (size_t done = 0; done < batch->count; done += SLICE_BLOCKS)
		push(tracer, batch->cpu,
		     encoder_run(encoder, tracer->blocks.items, batch, done,
				 MIN(batch->count - done, SLICE_BLOCKS), tracer->bytes));
}

static void take_exception(struct machine_devices *devices,
			   const struct machine_exception *exception)
{
	struct tracer *tracer = tracer_of(devices);

	push(tracer, exception->cpu,
	     encoder_interrupt(&tracer->encoders[exception->cpu], exception->kind, tracer->bytes));
}

/* A real driver runs in the kernel, so its thread has been interrupted by then. That also tells a
 * decoder of the instructions since the last waypoint. */
static void on_notice(void *context, int cpu, enum etm_notice notice)
{
	struct tracer *tracer = context;
	struct encoder *encoder = &tracer->encoders[cpu];

	if (notice != ETM_ENABLED)
		push(tracer, cpu, encoder_interrupt(encoder, MACHINE_INTERRUPT, tracer->bytes));
	encoder_start(encoder);
}

static void tell(struct machine_devices *devices, const struct notifier *notifier)
{
	struct sonde_error error;

	if (coresight_board_fault(tracer_of(devices)->board, &error))
		notify(notifier, "trace is missing: %s%s%s", error.message,
		       *error.remedy ? "; " : "", error.remedy);
}

static void free_tracer(struct machine_devices *devices)
{
	struct tracer *tracer = tracer_of(devices);

	if (tracer->board)
		coresight_board_free(tracer->board);
	array_free(&tracer->blocks);
	free(tracer->encoders);
	free(tracer);
}

static const struct machine_devices_ops tracer_ops = {
	.describe = describe,
	.allow = allow,
	.run = run,
	.exception = take_exception,
	.tell = tell,
	.free = free_tracer,
};

static int choose_protocol(const struct machine_board *machine, enum trace_protocol *protocol,
			   struct sonde_error *error)
{
	bool wide = machine->arch == ARCH_ARM64;
	const char *usual = wide ? "etm4" : "etm3";
	char name[16];

	*protocol = wide ? TRACE_ETM4 : TRACE_ETM3;
	if (!machine_setting(machine, "source", name, sizeof(name)) || !strcmp(name, usual))
		return 0;
	*protocol = TRACE_PTM;
	if (!wide && !strcmp(name, "ptm"))
		return 0;
	error_set(error, EINVAL, "the emulated %s machine has no trace source '%s'",
		  arch_name(machine->arch), name);
	error_remedy(error, "an arm64 program is traced by etm4, and a 32-bit one by etm3 or ptm");
	return -EINVAL;
}

int emulated_coresight_new(const struct machine_board *machine, struct machine_devices **devices,
			   struct sonde_error *error)
{
	struct coresight_board_options options = { .core = machine->core,
						   .cpu_count = machine->cpu_count,
						   .notice = on_notice };
	int result = choose_protocol(machine, &options.protocol, error);
	struct tracer *tracer;

	if (result)
		return result;
	tracer = calloc(1, sizeof(*tracer));
	if (!tracer)
		return fail_memory(error);
	tracer->devices.ops = &tracer_ops;
	tracer->core = machine->core;
	tracer->encoders = calloc((size_t)machine->cpu_count, sizeof(*tracer->encoders));
	options.notice_context = tracer;
	result = tracer->encoders ? coresight_board_new(&options, &tracer->board, error)
				  : fail_memory(error);
	if (result) {
		free_tracer(&tracer->devices);
		return result;
	}
	for (int cpu = 0; cpu < machine->cpu_count; cpu++)
		encoder_init(&tracer->encoders[cpu], options.protocol,
			     coresight_board_source(tracer->board, cpu));
	*devices = &tracer->devices;
	return 0;
}
