/* Building the emulated machine, and what its devices may ask of it. */
#include <stdio.h>
#include <sys/mman.h>

#include "base/options.h"
#include "emulator/devices.h"
#include "emulator/internal.h"
#include "events/diagnosis.h"
#include "events/target.h"

#define NS_PER_SECOND 1000000000ULL

enum {
	DEFAULT_CPUS = 4,
	DEFAULT_PERIOD = 100003, /* a prime, so as not to keep step with a loop */
	SETTINGS_MAX = 64,
};

static const struct backend_guest guest_description = {
	.cpu_description = "emulated by QEMU",
	.sampled_events = "instructions",
	.period = DEFAULT_PERIOD,
	.counted_events = "instructions,branches",
	.chain_frames = SHADOW_CHAIN_FRAMES,
};

uint64_t emulator_real_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

void machine_reach(struct emulator *emulator, uint64_t instructions)
{
	emulator->clock_ns = MAX(emulator->clock_ns, emulator->batch_start_ns + instructions);
}

void machine_want_call_chains(struct emulator *emulator)
{
	emulator->wants_chains = true;
}

void machine_sample(struct emulator *emulator, const struct machine_batch *batch,
		    uint64_t instruction, struct sonde_sample *sample)
{
	const struct machine_block *last = &batch->blocks[batch->numbers[batch->count - 1]];
	const struct guest_thread *thread = batch->task->host_data;
	uint64_t after = MIN(batch->instructions - instruction, last->instructions - 1U);

	sample->misc = PERF_RECORD_MISC_USER | PERF_RECORD_MISC_EXACT_IP;
	sample->ip =
		machine_instruction_address(last, last->instructions - 1U - (unsigned int)after);
	sample->callchain = emulator->chain;
	sample->callchain_count = shadow_chain(&thread->stack, sample->ip, emulator->chain);
}

/* Returns the setting with that index, or NULL. */
static const char *setting_at(const char *settings, unsigned int index)
{
	for (; settings && index; index--) {
		settings = strchr(settings, ',');
		settings = settings ? settings + 1 : NULL;
	}
	return settings && *settings ? settings : NULL;
}

bool machine_setting(const struct machine_board *board, const char *name, char *value,
		     size_t size_bytes)
{
	size_t length = strlen(name);
	const char *at;
	bool found = false;

	for (unsigned int i = 0; i < SETTINGS_MAX && (at = setting_at(board->settings, i)); i++) {
		if (strncmp(at, name, length) != 0 || at[length] != '=')
			continue;
		at += length + 1;
		snprintf(value, size_bytes, "%.*s", (int)strcspn(at, ","), at);
		board->emulator->settings_read |= UINT64_C(1) << i;
		found = true;
	}
	return found;
}

static int refuse_unread_settings(const struct emulator *emulator, struct sonde_error *error)
{
	const char *at;

	for (unsigned int i = 0; (at = setting_at(emulator->settings, i)); i++) {
		if (i < SETTINGS_MAX && emulator->settings_read >> i & 1)
			continue;
		error_set(error, EINVAL, "the emulated %s machine has no setting '%.*s'",
			  arch_name(emulator->board.arch), (int)strcspn(at, ","), at);
		error_remedy(error, "write NAME=VALUE, with a name from docs/emulation.md");
		return -EINVAL;
	}
	return 0;
}

static uint64_t read_clock_ns(void *context)
{
	return ((const struct emulator *)context)->clock_ns;
}

static uint64_t task_time_ns(struct core_host *host, struct core_task *task)
{
	const struct guest_thread *thread = task->host_data;

	(void)host;
	return thread ? thread->instructions : 0;
}

/* A machine that only describes its PMUs lets events be tried on any thread. */
static int attach(struct core_host *host, pid_t tid)
{
	if (((struct emulator *)host)->program.path[0])
		return -ESRCH;
	return core_task_new(host->core, tid, tid, "") ? 0 : -ENOMEM;
}

static void explain(struct core_host *host, const struct backend_failure *failure,
		    struct sonde_error *error)
{
	const struct attr *attr = failure->attr;
	int code = failure->code;

	(void)host;
	if (failure->mapping_bytes || !code_means_unsupported(code))
		return;
	if (code == ENOENT) {
		error_set(error, code, "the emulator has no such event, as it models no timing");
		error_remedy(
			error,
			"use instructions or branches; sonde list --emulate ARCH has the rest");
	} else if (attr->sample_type & EMULATED_UNKNOWN_REGISTERS) {
		error_set(error, code, "the emulator cannot read a program's registers or stack");
		error_remedy(error, "use -g, which follows every call and return");
	} else if (attr->sample_type & EMULATED_UNKNOWN_DATA) {
		error_set(error, code, "the emulator sees no data addresses or latencies");
		error_remedy(error, "leave out -d and -W");
	} else if (attr->flags & ATTR_EXCLUDE_USER) {
		error_set(error, code, "the emulator runs no kernel");
		error_remedy(error, "watch user code");
	} else if (attr->flags & ATTR_USE_CLOCKID) {
		error_set(error, code, "the emulator has only its own clock");
		error_remedy(error, "leave out -k");
	} else if (attr->sample_type & PERF_SAMPLE_CALLCHAIN) {
		error_set(error, code, "this event's samples have no call chains");
		error_remedy(error, "record it without -g, or use instructions");
	}
}

static void free_emulator(struct core_host *host)
{
	struct emulator *emulator = (struct emulator *)host;

	emulator_free_command(&emulator->command);
	for (size_t i = emulator->devices.count; i--;) {
		if (emulator->devices.items[i]->ops->free)
			emulator->devices.items[i]->ops->free(emulator->devices.items[i]);
	}
	if (host->core) {
		core_lock(host->core);
		for (struct guest_thread *thread = emulator->threads; thread; thread = thread->next)
			shadow_free(&thread->stack, host->core);
		core_unlock(host->core);
	}
	array_free(&emulator->devices);
	guest_blocks_free(&emulator->known);
	if (emulator->link)
		munmap(emulator->link, sizeof(*emulator->link));
	if (emulator->command.poll_fd >= 0)
		close(emulator->command.poll_fd);
	free(emulator->settings);
	free(emulator);
}

static struct emulator *new_emulator(const char *settings)
{
	static const struct core_host_ops ops = { .attach = attach,
						  .task_time_ns = task_time_ns,
						  .launch = emulator_launch,
						  .start_command = emulator_start,
						  .wait_command = emulator_wait,
						  .signal_command = emulator_signal,
						  .free_command = emulator_free_command,
						  .explain = explain,
						  .free = free_emulator };
	struct emulator *emulator = calloc(1, sizeof(*emulator));

	if (!emulator)
		return NULL;
	emulator->host.ops = &ops;
	emulator->host.abilities = CORE_HOST_FORKS | CORE_HOST_SWITCHES | CORE_HOST_CPUS;
	emulator->command.poll_fd = -1;
	/* To readers of recordings, a time of zero means none. */
	emulator->clock_ns = NS_PER_SECOND;
	emulator->settings = strdup(settings ? settings : "");
	if (emulator->settings)
		return emulator;
	free(emulator);
	return NULL;
}

static int fit_devices(struct emulator *emulator, struct sonde_error *error)
{
	for (const struct machine_fitting *fitting = machine_fittings; fitting->make; fitting++) {
		size_t count = emulator->devices.count;
		int result;

		if (fitting->arch != emulator->board.arch)
			continue;
		if (!array_reserve(&emulator->devices, count + 1))
			return fail_memory(error);
		result = fitting->make(&emulator->board, &emulator->devices.items[count], error);
		if (result)
			return result;
		emulator->devices.count++;
	}
	if (!emulator->devices.count)
		return fail(error, EINVAL, "sonde emulates arm64, arm and s390x");
	return refuse_unread_settings(emulator, error);
}

/* Takes over the emulator, even if it fails. */
static int assemble(struct emulator *emulator, enum arch arch, int cpu_count,
		    struct backend **backend, struct sonde_error *error)
{
	const struct core_options options = { .host = &emulator->host,
					      .name = EMULATOR_BACKEND_NAME,
					      .arch = arch,
					      .cpu_count = cpu_count,
					      .clock_ns = read_clock_ns,
					      .clock_context = emulator };
	struct core *core;
	int result;

	if (core_new(&options, &core)) {
		free_emulator(&emulator->host);
		return fail_memory(error);
	}
	core_backend(core)->user_samples_only = true;
	core_backend(core)->guest = &guest_description;
	emulator->board = (struct machine_board){ .emulator = emulator,
						  .core = core,
						  .arch = arch,
						  .cpu_count = cpu_count,
						  .settings = emulator->settings };
	result = fit_devices(emulator, error);
	if (result)
		backend_free(core_backend(core));
	else
		*backend = core_backend(core);
	return result;
}

static int check_request(const struct emulator_request *request, uint64_t cpu_count,
			 struct sonde_error *error)
{
	if (target_is_chosen(request->target) || !request->command || !request->command[0]) {
		error_set(error, EINVAL, "the emulator watches only a command that it starts");
		error_remedy(error, "name one after --, and leave out -p, -t, -a, -C and -G");
		return -EINVAL;
	}
	if (request->backend && strcmp(request->backend, "auto") != 0) {
		error_set(error, EINVAL, "the emulator is a backend of its own");
		error_remedy(error, "leave out --backend");
		return -EINVAL;
	}
	if (cpu_count > MACHINE_CPUS_MAX)
		return fail(error, EINVAL, "the emulator has at most %d CPUs", MACHINE_CPUS_MAX);
	return 0;
}

int emulator_backend_new(const struct emulator_request *request, struct backend **backend,
			 struct sonde_error *error)
{
	struct sonde_emulation options;
	struct emulator *emulator;
	int result = options_copy(&options, sizeof(options), request->emulation, error)
			     ?: check_request(request, options.cpu_count, error);

	if (result)
		return result;
	emulator = new_emulator(options.settings);
	if (!emulator)
		return fail_memory(error);
	if (request->notifier)
		emulator->notifier = *request->notifier;
	result = guest_program_find(&emulator->program, request->command[0], options.sysroot, error)
			 ?: qemu_find(&emulator->qemu, emulator->program.arch, error);
	if (result) {
		free_emulator(&emulator->host);
		return result;
	}
	return assemble(emulator, emulator->program.arch,
			options.cpu_count ? (int)options.cpu_count : DEFAULT_CPUS, backend, error);
}

int emulator_backend_describe(enum arch arch, struct backend **backend, struct sonde_error *error)
{
	struct emulator *emulator = new_emulator(NULL);

	return emulator ? assemble(emulator, arch, DEFAULT_CPUS, backend, error)
			: fail_memory(error);
}
