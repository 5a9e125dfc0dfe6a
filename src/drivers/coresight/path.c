#include "drivers/coresight/path.h"

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than a path is long, even in a loop of links */
static void search(struct cs_connection to, const struct cs_etr *sink, struct cs_path *tried,
		   struct cs_path *best)
{
	struct cs_device *device = to.device;
	size_t depth = tried->link_count;

	if (!device || (best->sink && best->link_count <= depth))
		return;
	if (device->kind == CS_ETR && (!sink || device == &sink->device)) {
		*best = *tried;
		best->sink = (struct cs_etr *)device;
	}
	if ((device->kind != CS_FUNNEL && device->kind != CS_REPLICATOR) ||
	    depth == CS_PATH_LINKS_MAX)
		return;
	for (unsigned int output = 0; output < CS_OUTPUTS_MAX; output++) {
		tried->steps[depth].link = (struct cs_link *)device;
		tried->steps[depth].port = device->kind == CS_FUNNEL ? to.port : output;
		tried->link_count = depth + 1;
		search(device->outputs[output], sink, tried, best);
	}
}

bool cs_path_find(struct cs_source *source, const struct cs_etr *sink, struct cs_path *path)
{
	struct cs_path tried = { .source = source };

	*path = tried;
	search(source->device.outputs[0], sink, &tried, path);
	return path->sink;
}

/* Opens the ports that have users, and closes the others. */
static void program_link(const struct cs_link *link)
{
	const struct cs_device *device = &link->device;
	uint32_t inputs = 0;

	if (device->kind == CS_REPLICATOR) {
		for (unsigned int port = 0; port < REPLICATOR_OUTPUTS; port++)
			cs_write(device, REPLICATOR_IDFILTER(port),
				 link->users[port] ? 0 : REPLICATOR_DISCARD_ALL);
		return;
	}
	for (unsigned int port = 0; port < FUNNEL_INPUTS_MAX; port++)
		inputs |= link->users[port] ? CS_BIT(port) : 0;
	/* Priorities may change only while every input is off. */
	if (!(cs_read(device, FUNNEL_CTRL) & FUNNEL_CTRL_ENS))
		cs_write(device, FUNNEL_PRIORITY, 0);
	cs_write(device, FUNNEL_CTRL,
		 cs_field(FUNNEL_CTRL_ENS, inputs) | cs_field(FUNNEL_CTRL_HT, FUNNEL_HOLD_TIME));
}

static int enable_step(const struct cs_step *step, struct cs_fault *fault)
{
	struct cs_link *link = step->link;
	int result;

	cs_unlock(&link->device);
	result = link->total_users ? 0 : cs_claim(&link->device, fault);
	if (!result) {
		link->total_users++;
		if (!link->users[step->port]++)
			program_link(link);
	}
	cs_lock(&link->device);
	return result;
}

static void disable_step(const struct cs_step *step)
{
	struct cs_link *link = step->link;

	cs_unlock(&link->device);
	if (!--link->users[step->port])
		program_link(link);
	if (!--link->total_users)
		cs_disclaim(&link->device);
	cs_lock(&link->device);
}

static void disable_from(const struct cs_path *path, size_t first)
{
	for (size_t i = first; i < path->link_count; i++)
		disable_step(&path->steps[i]);
	cs_etr_disable(path->sink);
}

int cs_path_enable(const struct cs_path *path, enum cs_owner owner, struct cs_buffer *buffer,
		   const struct cs_config *config, struct cs_fault *fault)
{
	int result = cs_etr_enable(path->sink, owner, buffer, fault);
	size_t first = path->link_count;

	if (result)
		return result;
	while (first && !result) {
		result = enable_step(&path->steps[first - 1], fault);
		first -= !result;
	}
	if (!result)
		result = cs_source_enable(path->source, owner, path->source->cpu, config, fault);
	if (result)
		disable_from(path, first);
	return result;
}

int cs_path_disable(const struct cs_path *path, enum cs_owner owner, struct cs_capture *capture,
		    struct cs_fault *fault)
{
	int result = cs_source_disable(path->source, owner, path->source->cpu, fault);

	*capture = (struct cs_capture){ 0 };
	if (result == -EINVAL)
		return result;
	if (path->sink->users == 1) {
		int stopped = cs_etr_stop(path->sink, capture, fault);

		result = stopped ? stopped : result;
	}
	disable_from(path, 0);
	return result;
}
