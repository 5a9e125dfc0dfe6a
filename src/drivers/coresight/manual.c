#include "drivers/coresight/manual.h"

#include <string.h>

static int fail_source(int cpu, struct sonde_error *error)
{
	return fail(error, ENODEV, "CPU %d has no trace source", cpu);
}

static int fail_sink(const struct cs_system *system, const char *name, struct sonde_error *error)
{
	const struct cs_etr *first = cs_system_next_sink(system, NULL);
	int result = fail(error, ENODEV, "there is no sink named '%s'", name);

	if (first)
		error_remedy(error, "choose another, such as %s", first->device.name);
	return result;
}

static int enable_path(const struct cs_path *path, const struct cs_config *config,
		       struct cs_fault *fault)
{
	struct cs_etr *sink = path->sink;
	int result = 0;

	if (!sink->manual_buffer)
		result = cs_etr_get_buffer(sink, 0, false, 0, &sink->manual_buffer, fault);
	if (!result)
		result = cs_path_enable(path, CS_MANUAL, sink->manual_buffer, config, fault);
	if (!result)
		sink->unread = (struct cs_capture){ 0 };
	return result;
}

int cs_manual_enable(struct cs_system *system, int cpu, const char *sink_name,
		     const struct cs_config *config, struct sonde_error *error)
{
	struct cs_source *source = cs_system_source(system, cpu);
	struct cs_etr *sink = sink_name ? cs_system_sink(system, sink_name) : NULL;
	struct cs_fault fault;
	struct cs_path path;
	int result;

	if (!source)
		return fail_source(cpu, error);
	if (sink_name && !sink)
		return fail_sink(system, sink_name, error);
	if (!cs_path_find(source, sink, &path))
		return fail(error, ENODEV, "CPU %d has no path to %s", cpu,
			    sink ? sink_name : "a sink");
	core_lock(system->core);
	result = enable_path(&path, config, &fault);
	if (!result)
		system->cpus[cpu].manual_path = path;
	core_unlock(system->core);
	return result ? cs_fault_explain(&fault, error) : 0;
}

static int disable_path(struct cs_path *path, struct cs_fault *fault)
{
	int result = cs_path_disable(path, CS_MANUAL, &path->sink->unread, fault);

	path->sink = NULL;
	return result;
}

int cs_manual_disable(struct cs_system *system, int cpu, struct sonde_error *error)
{
	struct cs_source *source = cs_system_source(system, cpu);
	struct cs_fault fault;
	int result;

	if (!source)
		return fail_source(cpu, error);
	core_lock(system->core);
	if (system->cpus[cpu].manual_path.sink)
		result = disable_path(&system->cpus[cpu].manual_path, &fault);
	else
		result = cs_fail(&fault, EINVAL, &source->device, "it is not under manual control",
				 NULL);
	core_unlock(system->core);
	return result ? cs_fault_explain(&fault, error) : 0;
}

int cs_manual_register(struct cs_system *system, int cpu, uint32_t offset, uint32_t *value,
		       struct sonde_error *error)
{
	const struct cs_source *source = cs_system_source(system, cpu);

	if (!source)
		return fail_source(cpu, error);
	if (offset >= CS_DEVICE_BYTES || offset % sizeof(*value))
		return fail(error, EINVAL, "a source has no register at offset %#x", offset);
	core_lock(system->core);
	*value = cs_read(&source->device, offset);
	core_unlock(system->core);
	return 0;
}

static void copy_out(void *context, size_t offset, const void *bytes, size_t size_bytes)
{
	memcpy((uint8_t *)context + offset, bytes, size_bytes);
}

static int read_sink(struct cs_etr *sink, struct cs_reading *reading, struct cs_fault *fault)
{
	struct cs_capture *unread = &sink->unread;
	int result = 0, restarted = 0;

	if (sink->owner == CS_EVENT)
		return cs_fail(fault, EBUSY, &sink->device, "an event is using it",
			       "stop the other trace first");
	if (sink->owner == CS_MANUAL)
		result = cs_etr_stop(sink, unread, fault);
	if (unread->buffer)
		cs_etr_copy(sink, unread, reading->room_bytes, copy_out, reading->bytes);
	reading->size_bytes = unread->size_bytes;
	reading->lost = unread->lost;
	*unread = (struct cs_capture){ 0 };
	if (sink->owner == CS_MANUAL)
		restarted = cs_etr_restart(sink, fault);
	return restarted ? restarted : result;
}

static struct cs_etr *first_used_sink(const struct cs_system *system)
{
	struct cs_etr *sink = cs_system_next_sink(system, NULL);

	while (sink && !sink->manual_buffer)
		sink = cs_system_next_sink(system, sink);
	return sink;
}

int cs_manual_read(struct cs_system *system, const char *sink_name, struct cs_reading *reading,
		   struct sonde_error *error)
{
	struct cs_etr *sink = sink_name ? cs_system_sink(system, sink_name) : NULL;
	struct cs_fault fault;
	int result;

	reading->size_bytes = 0;
	reading->lost = false;
	if (sink_name && !sink)
		return fail_sink(system, sink_name, error);
	core_lock(system->core);
	if (!sink)
		sink = first_used_sink(system);
	result = sink ? read_sink(sink, reading, &fault) : 0;
	core_unlock(system->core);
	return result ? cs_fault_explain(&fault, error) : 0;
}

void cs_manual_end(struct cs_system *system)
{
	struct cs_fault ignored;

	core_lock(system->core);
	for (int cpu = 0; cpu < system->cpu_count; cpu++) {
		if (system->cpus[cpu].manual_path.sink)
			disable_path(&system->cpus[cpu].manual_path, &ignored);
	}
	for (struct cs_etr *sink; (sink = first_used_sink(system));) {
		cs_etr_put_buffer(sink, sink->manual_buffer);
		sink->manual_buffer = NULL;
		sink->unread = (struct cs_capture){ 0 };
	}
	core_unlock(system->core);
}
