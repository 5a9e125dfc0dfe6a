#include "drivers/coresight/system.h"

#include "base/array.h"
#include "drivers/coresight/manual.h"

static bool is_source(enum cs_kind kind)
{
	return kind == CS_ETM3 || kind == CS_ETM4;
}

static int add_source(struct cs_system *system, struct cs_source *source,
		      const struct cs_description *description, struct cs_fault *fault)
{
	const struct cs_device *device = &source->device;

	if (description->cpu < 0 || system->cpus[description->cpu].source)
		return cs_fail(fault, EINVAL, device, "it needs a CPU of its own", NULL);
	if (!description->trace_id || description->trace_id > CS_TRACE_ID_LAST)
		return cs_fail(fault, EINVAL, device, "its trace ID is reserved", NULL);
	for (int cpu = 0; cpu < system->cpu_count; cpu++) {
		const struct cs_source *other = system->cpus[cpu].source;

		if (other && other->trace_id == description->trace_id)
			return cs_fail(fault, EINVAL, device, "its trace ID is taken", NULL);
	}
	source->ops = description->kind == CS_ETM4 ? &cs_etm4_ops : &cs_etm3_ops;
	source->cpu = description->cpu;
	source->trace_id = description->trace_id;
	system->cpus[source->cpu].source = source;
	return source->ops->probe(source, fault);
}

static int add_sink(struct cs_system *system, struct cs_etr *etr,
		    const struct cs_description *description, struct cs_fault *fault)
{
	if (description->buffer_bytes > CS_ETR_MAX_BYTES)
		return cs_fail(fault, EINVAL, &etr->device, "its buffer is too large",
			       "ask for at most 2 GiB");
	etr->core = system->core;
	etr->catu = etr->device.outputs[0].device;
	etr->preferred = description->preferred;
	etr->behind_iommu = description->behind_iommu;
	etr->buffer_bytes =
		description->buffer_bytes ? description->buffer_bytes : CS_ETR_DEFAULT_BYTES;
	return cs_etr_probe(etr, fault);
}

static bool is_sound(const struct cs_description *from, unsigned int output)
{
	const struct cs_wire *wire = &from->outputs[output];

	return !is_source(wire->to->kind) && (!output || from->kind == CS_REPLICATOR) &&
	       (from->kind == CS_ETR) == (wire->to->kind == CS_CATU) &&
	       wire->port < (wire->to->kind == CS_FUNNEL ? FUNNEL_INPUTS_MAX : 1);
}

static int add_device(struct cs_system *system, struct cs_bus *bus,
		      const struct cs_description *descriptions, size_t index,
		      struct cs_fault *fault)
{
	const struct cs_description *description = &descriptions[index];
	union cs_driver *driver = &system->drivers[index];
	struct cs_device *device = &driver->device;

	memcpy(device->name, description->name, sizeof(device->name) - 1);
	device->kind = description->kind;
	device->bus = bus;
	device->base = description->base;
	for (unsigned int output = 0; output < CS_OUTPUTS_MAX; output++) {
		const struct cs_wire *wire = &description->outputs[output];

		if (!wire->to)
			continue;
		if (!is_sound(description, output))
			return cs_fail(fault, EINVAL, device, "its output cannot go there", NULL);
		device->outputs[output].device = &system->drivers[wire->to - descriptions].device;
		device->outputs[output].port = wire->port;
	}
	if (is_source(device->kind))
		return add_source(system, &driver->source, description, fault);
	return device->kind == CS_ETR ? add_sink(system, &driver->etr, description, fault) : 0;
}

static void free_arrays(struct cs_system *system)
{
	free(system->drivers);
	free(system->cpus);
	*system = (struct cs_system){ 0 };
}

int cs_system_init(struct cs_system *system, struct core *core, struct cs_bus *bus,
		   const struct cs_description *descriptions, size_t count,
		   struct sonde_error *error)
{
	struct cs_fault fault;
	int result = 0;

	*system = (struct cs_system){ .core = core, .count = count };
	for (size_t i = 0; i < count; i++) {
		if (is_source(descriptions[i].kind))
			system->cpu_count = MAX(system->cpu_count, descriptions[i].cpu + 1);
	}
	if (!system->cpu_count)
		return fail(error, EINVAL, "no CPU has a trace source");
	system->drivers = calloc(count, sizeof(*system->drivers));
	system->cpus = calloc((size_t)system->cpu_count, sizeof(*system->cpus));
	if (!system->drivers || !system->cpus)
		result = fail_memory(error);
	for (size_t i = 0; i < count && !result; i++) {
		if (add_device(system, bus, descriptions, i, &fault))
			result = cs_fault_explain(&fault, error);
	}
	if (result)
		free_arrays(system);
	return result;
}

void cs_system_release(struct cs_system *system)
{
	if (system->drivers)
		cs_manual_end(system);
	free_arrays(system);
}

struct cs_source *cs_system_source(const struct cs_system *system, int cpu)
{
	return cpu >= 0 && cpu < system->cpu_count ? system->cpus[cpu].source : NULL;
}

struct cs_etr *cs_system_next_sink(const struct cs_system *system, const struct cs_etr *sink)
{
	size_t index = sink ? (size_t)((const union cs_driver *)sink - system->drivers) + 1 : 0;

	while (index < system->count && system->drivers[index].device.kind != CS_ETR)
		index++;
	return index < system->count ? &system->drivers[index].etr : NULL;
}

struct cs_etr *cs_system_sink(const struct cs_system *system, const char *name)
{
	struct cs_etr *sink = cs_system_next_sink(system, NULL);

	while (sink && strcmp(sink->device.name, name) != 0)
		sink = cs_system_next_sink(system, sink);
	return sink;
}
