#include "emulator/coresight/soc.h"

#include <stdio.h>

#define FIRST_BASE 0x20000000U

enum {
	SINK_COUNT = 3,
	/* The main funnel, the replicators, the sinks and the CATU. */
	SHARED_DEVICES = 1 + (SINK_COUNT - 1) + SINK_COUNT + 1,
	LEGACY_FIRST_TRACE_ID = 0x10,
	CLAIM_TAGS = 0xf,
};

void soc_refuse(struct soc_model *model, const char *reason)
{
	const char *parts[] = { model->name, ": ", reason };
	char *text = model->soc->refusal;

	if (*text)
		return;
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		strncat(text, parts[i], sizeof(model->soc->refusal) - strlen(text) - 1);
}

static void notify_encoder(const struct soc_model *source, enum etm_notice notice)
{
	const struct coresight_board_options *options = &source->soc->options;

	if (options->notice)
		options->notice(options->notice_context, source->etm.cpu, notice);
}

const char *soc_source_start(struct soc_model *model, struct etm_settings *settings)
{
	if (!settings->trace_id || settings->trace_id > CS_TRACE_ID_LAST)
		return "its trace ID is reserved";
	if (settings->return_stack && settings->branch_broadcast)
		return "the return stack and branch broadcasting are both on";
	settings->tracing = true;
	settings->user &= settings->include_all || settings->include_count;
	settings->filtered = !settings->include_all || settings->exclude_count ||
			     settings->stop_count || !settings->started;
	model->etm.settings = *settings;
	notify_encoder(model, ETM_ENABLED);
	return NULL;
}

void soc_source_stop(struct soc_model *model)
{
	notify_encoder(model, ETM_DISABLED);
	model->etm.settings.tracing = false;
}

/* Lists the sinks that the source's trace reaches as the links stand, and returns how many. */
static size_t route(const struct soc_model *source, struct soc_model **sinks)
{
	struct {
		const struct soc_model *from;
		unsigned int output;
	} pending[SINK_COUNT] = { { source, 0 } };
	size_t waiting = source->etm.settings.tracing ? 1 : 0, count = 0;

	while (waiting--) {
		const struct soc_model *from = pending[waiting].from;
		struct soc_model *to = from->outputs[pending[waiting].output].to;
		unsigned int input = from->outputs[pending[waiting].output].port;

		if (to && to->ops == &soc_etr_ops) {
			sinks[count++] = to;
			continue;
		}
		for (unsigned int output = 0; to && output < CS_OUTPUTS_MAX; output++) {
			if (to->outputs[output].to &&
			    soc_link_passes(to, input, output, source->etm.settings.trace_id)) {
				pending[waiting].from = to;
				pending[waiting++].output = output;
			}
		}
	}
	return count;
}

void soc_push(struct soc *soc, int cpu, const uint8_t *bytes, size_t size_bytes)
{
	const struct soc_model *source = &soc->models[cpu];
	struct formatter_input input = { source->etm.settings.trace_id, bytes, size_bytes };
	struct soc_model *sinks[SINK_COUNT];

	for (size_t i = route(source, sinks); i--;)
		soc_etr_receive(sinks[i], input);
}

void soc_flush_sources(struct soc_model *sink)
{
	struct soc *soc = sink->soc;
	struct soc_model *sinks[SINK_COUNT];

	for (int cpu = 0; cpu < soc->options.cpu_count; cpu++) {
		for (size_t i = route(&soc->models[cpu], sinks); i--;) {
			if (sinks[i] == sink)
				notify_encoder(&soc->models[cpu], ETM_FLUSHED);
		}
	}
}

static struct soc_model *model_at(struct cs_bus *bus, uint64_t address)
{
	struct soc *soc = (struct soc *)bus;
	uint64_t index = (address - FIRST_BASE) / CS_DEVICE_BYTES;

	return index < soc->count && address % sizeof(uint32_t) == 0 ? &soc->models[index] : NULL;
}

static uint32_t read_register(struct cs_bus *bus, uint64_t address)
{
	struct soc_model *model = model_at(bus, address);

	if (!model)
		return 0;
	if (model->ops->refresh)
		model->ops->refresh(model);
	return SOC_REGISTER(model, address % CS_DEVICE_BYTES);
}

static void write_register(struct cs_bus *bus, uint64_t address, uint32_t value)
{
	struct soc_model *model = model_at(bus, address);
	uint32_t offset = address % CS_DEVICE_BYTES;
	const char *refusal = NULL;

	if (!model)
		return;
	if (offset == CS_LAR)
		soc_set_bits(model, CS_LSR, CS_LSR_SLK, value != CS_LAR_KEY);
	else if (SOC_REGISTER(model, CS_LSR) & CS_LSR_SLK)
		refusal = "it was written while it was locked";
	else if (offset == CS_CLAIMSET || offset == CS_CLAIMCLR)
		soc_set_bits(model, CS_CLAIMCLR, value & CLAIM_TAGS, offset == CS_CLAIMSET);
	else if (offset > CS_CLAIMCLR)
		refusal = "a read-only register was written";
	else
		refusal = model->ops->write(model, offset, value);
	if (refusal)
		soc_refuse(model, refusal);
}

static uint64_t now_ns(struct cs_bus *bus)
{
	return ((struct soc *)bus)->waited_ns;
}

static void delay(struct cs_bus *bus, uint64_t time_ns)
{
	((struct soc *)bus)->waited_ns += time_ns;
}

static int allocate(struct cs_bus *bus, size_t size_bytes, bool contiguous,
		    struct cs_memory *memory)
{
	return soc_memory_allocate(&((struct soc *)bus)->memory, size_bytes, contiguous, memory);
}

static void release(struct cs_bus *bus, struct cs_memory *memory)
{
	soc_memory_release(&((struct soc *)bus)->memory, memory);
}

static uint64_t address_of(struct cs_bus *bus, const struct cs_memory *memory, size_t offset)
{
	(void)bus;
	return soc_memory_address(memory, offset);
}

/* Returns its index. */
static size_t add_device(struct soc *soc, enum cs_kind kind, int number)
{
	static const struct {
		const char *prefix;
		const struct soc_model_ops *ops;
	} kinds[] = {
		[CS_ETM3] = { "etm", &soc_etm3_ops },
		[CS_ETM4] = { "etm", &soc_etm4_ops },
		[CS_FUNNEL] = { "funnel", &soc_funnel_ops },
		[CS_REPLICATOR] = { "replicator", &soc_replicator_ops },
		[CS_ETR] = { "tmc_etr", &soc_etr_ops },
		[CS_CATU] = { "catu", &soc_catu_ops },
	};
	struct cs_description *description = &soc->descriptions[soc->count];
	struct soc_model *model = &soc->models[soc->count];

	snprintf(description->name, sizeof(description->name), "%s%d", kinds[kind].prefix, number);
	description->kind = kind;
	description->base = FIRST_BASE + soc->count * CS_DEVICE_BYTES;
	model->ops = kinds[kind].ops;
	model->soc = soc;
	model->name = description->name;
	SOC_REGISTER(model, CS_LSR) = CS_LSR_SLI | CS_LSR_SLK;
	SOC_REGISTER(model, CS_CLAIMSET) = CLAIM_TAGS;
	return soc->count++;
}

static void wire(struct soc *soc, size_t from, unsigned int output, size_t to, int port)
{
	soc->descriptions[from].outputs[output] =
		(struct cs_wire){ &soc->descriptions[to], (unsigned int)port };
	soc->models[from].outputs[output].to = &soc->models[to];
	soc->models[from].outputs[output].port = (unsigned int)port;
}

/* Returns the funnel that they all lead to. */
static size_t add_sources(struct soc *soc)
{
	const struct coresight_board_options *options = &soc->options;
	bool legacy_ids = LEGACY_FIRST_TRACE_ID + 2 * (options->cpu_count - 1) <= CS_TRACE_ID_LAST;
	size_t main_funnel, cluster = 0;

	for (int cpu = 0; cpu < options->cpu_count; cpu++) {
		add_device(soc, options->protocol == TRACE_ETM4 ? CS_ETM4 : CS_ETM3, cpu);
		soc->descriptions[cpu].cpu = soc->models[cpu].etm.cpu = cpu;
		soc->descriptions[cpu].trace_id =
			(uint8_t)(legacy_ids ? LEGACY_FIRST_TRACE_ID + 2 * cpu : 1 + cpu);
		soc->models[cpu].etm.ptm = options->protocol == TRACE_PTM;
	}
	main_funnel = add_device(soc, CS_FUNNEL, 0);
	for (int cpu = 0; cpu < options->cpu_count; cpu++) {
		if (cpu % FUNNEL_INPUTS_MAX == 0) {
			cluster = add_device(soc, CS_FUNNEL, 1 + cpu / FUNNEL_INPUTS_MAX);
			wire(soc, cluster, 0, main_funnel, cpu / FUNNEL_INPUTS_MAX);
		}
		if (!(options->unwired_cpus >> cpu & 1))
			wire(soc, (size_t)cpu, 0, cluster, cpu % FUNNEL_INPUTS_MAX);
	}
	return main_funnel;
}

static size_t add_sink(struct soc *soc, int number, enum cs_buffer_kind kind)
{
	size_t sink = add_device(soc, CS_ETR, number);

	soc->descriptions[sink].preferred = kind;
	soc->descriptions[sink].buffer_bytes = soc->options.buffer_bytes;
	soc->models[sink].etr.scatter_gather = kind == CS_BUFFER_SCATTER_GATHER;
	soc->models[sink].etr.soc600 = kind == CS_BUFFER_CATU;
	if (kind == CS_BUFFER_CATU)
		wire(soc, sink, 0, add_device(soc, CS_CATU, 0), 0);
	return sink;
}

static void add_sinks(struct soc *soc, size_t funnel)
{
	size_t near = add_device(soc, CS_REPLICATOR, 0), far = add_device(soc, CS_REPLICATOR, 1);

	wire(soc, funnel, 0, near, 0);
	wire(soc, near, 0, add_sink(soc, 0, CS_BUFFER_FLAT), 0);
	wire(soc, near, 1, far, 0);
	wire(soc, far, 0, add_sink(soc, 1, CS_BUFFER_SCATTER_GATHER), 0);
	wire(soc, far, 1, add_sink(soc, 2, CS_BUFFER_CATU), 0);
}

int soc_init(struct soc *soc, const struct coresight_board_options *options)
{
	static const struct cs_bus_ops ops = { read_register, write_register, now_ns,	 delay,
					       allocate,      release,	      address_of };
	size_t cpus = (size_t)options->cpu_count;
	size_t count =
		cpus + ROUND_UP(cpus, FUNNEL_INPUTS_MAX) / FUNNEL_INPUTS_MAX + SHARED_DEVICES;

	*soc = (struct soc){
		.bus = { &ops },
		.options = *options,
		.memory = { .core = options->core, .contiguous_max_bytes = SIZE_MAX },
		.models = calloc(count, sizeof(*soc->models)),
		.descriptions = calloc(count, sizeof(*soc->descriptions)),
	};
	if (!soc->models || !soc->descriptions) {
		soc_release(soc);
		return -ENOMEM;
	}
	add_sinks(soc, add_sources(soc));
	for (size_t i = 0; i < soc->count; i++)
		soc->models[i].ops->reset(&soc->models[i]);
	return 0;
}

void soc_release(struct soc *soc)
{
	free(soc->models);
	free(soc->descriptions);
	*soc = (struct soc){ 0 };
}
