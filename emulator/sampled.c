/* The public handle of an emulated command with a sampler. */
#include "base/options.h"
#include "emulator/emulator.h"
#include "events/sampler.h"

struct sonde_emulated {
	struct sonde_sampler *sampler; /* it owns the backend, which owns the command */
	struct backend_command *command;
	bool tried;
};

static int open_sampler(struct sonde_emulated *emulated, struct emulator_request request,
			const char *events, struct sonde_sampler_options *options,
			struct sonde_error *error)
{
	const struct launch_options launch = { .argv = request.command };
	const struct notifier notifier = { options->notice, options->notice_context };
	struct backend *backend;
	int result;

	if (!events)
		return fail(error, EINVAL, "no events are named");
	if (options->scope != SONDE_SCOPE_THREAD || options->id)
		return fail(error, EINVAL,
			    "the sampler of an emulated command takes no scope or ID");
	request.backend = options->backend;
	request.notifier = &notifier;
	result = emulator_backend_new(&request, &backend, error);
	if (result)
		return result;
	result = backend->ops->launch(backend, &launch, &emulated->command, error);
	if (result) {
		backend_free(backend);
		return result;
	}
	options->id = emulated->command->pid;
	return sampler_open(backend, events, options, &emulated->sampler, error);
}

int sonde_emulated_new(char *const *command, const struct sonde_emulation *emulation,
		       const char *events, const struct sonde_sampler_options *options,
		       struct sonde_emulated **emulated, struct sonde_error *error)
{
	const struct emulator_request request = { .emulation = emulation, .command = command };
	struct sonde_emulated *made = calloc(1, sizeof(*made));
	struct sonde_sampler_options ours;
	int result;

	*emulated = NULL;
	if (!made)
		return fail_memory(error);
	result = options_copy(&ours, sizeof(ours), options, error)
			 ?: open_sampler(made, request, events, &ours, error);
	if (result)
		free(made);
	else
		*emulated = made;
	return result;
}

struct sonde_sampler *sonde_emulated_sampler(struct sonde_emulated *emulated)
{
	return emulated->sampler;
}

int sonde_emulated_start(struct sonde_emulated *emulated, struct sonde_error *error)
{
	if (emulated->tried)
		return fail(error, EALREADY, "a command runs only once");
	emulated->tried = true;
	return emulated->sampler->backend->ops->start_command(emulated->command, error);
}

int sonde_emulated_wait(struct sonde_emulated *emulated, int block, int *status)
{
	int result = emulated->sampler->backend->ops->wait_command(emulated->command, block);

	if (result)
		return result;
	if (emulated->command->ended && status)
		*status = emulated->command->wait_status;
	return emulated->command->ended;
}

void sonde_emulated_free(struct sonde_emulated *emulated)
{
	if (!emulated)
		return;
	sonde_sampler_free(emulated->sampler);
	free(emulated);
}
