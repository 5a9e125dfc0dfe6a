#include "profile/sort_keys.h"

#include <inttypes.h>
#include <stdio.h>

#define DEFAULT_ORDER "comm,dso,symbol"

static void describe_comm(const struct profile_context *context, struct buffer *text)
{
	buffer_printf(text, "%s", context->comm);
}

static void describe_thread(const struct profile_context *context, struct buffer *text)
{
	buffer_printf(text, "%7d:%s", (int)context->tid, context->comm);
}

static void describe_process(const struct profile_context *context, struct buffer *text)
{
	buffer_printf(text, "%7d", (int)context->pid);
}

static void describe_cpu(const struct profile_context *context, struct buffer *text)
{
	buffer_printf(text, "%.3d", (int)context->cpu);
}

static void add_text(struct buffer *text, const char *words)
{
	buffer_add(text, words, strlen(words));
}

static void describe_dso(const struct sites *sites, uint32_t site, struct buffer *text)
{
	add_text(text, site_module(sites, site)->name);
}

static void describe_symbol(const struct sites *sites, uint32_t site, struct buffer *text)
{
	static const char *const marks[] = {
		[PRIVILEGE_USER] = "[.] ",	 [PRIVILEGE_KERNEL] = "[k] ",
		[PRIVILEGE_GUEST_USER] = "[u] ", [PRIVILEGE_GUEST_KERNEL] = "[g] ",
		[PRIVILEGE_HYPERVISOR] = "[H] ",
	};
	const struct function *function = site_function(sites, site);

	add_text(text, marks[function->privilege]);
	if (function->name)
		add_text(text, function->name);
	else
		buffer_printf(text, "0x%016" PRIx64, function->offset);
	if (function->inlined)
		add_text(text, " (inlined)");
}

static void describe_symbol_offset(const struct sites *sites, uint32_t site, struct buffer *text)
{
	const struct function *function = site_function(sites, site);

	describe_symbol(sites, site, text);
	if (function->name && !function->inlined)
		buffer_printf(text, "+0x%" PRIx64,
			      sites->list.items[site].offset - function->offset);
}

static void describe_line(const struct sites *sites, uint32_t site, struct buffer *text)
{
	const struct site *place = &sites->list.items[site];
	const struct function *function = site_function(sites, site_outermost(sites, site));

	if (place->file)
		buffer_printf(text, "%s:%" PRIu32, basename(place->file), place->line);
	else if (function->name)
		buffer_printf(text, "%s+%" PRIu64, function->name,
			      place->offset - function->offset);
	else
		buffer_printf(text, "%s[%" PRIx64 "]", site_module(sites, site)->name,
			      place->offset);
}

static void describe_file(const struct sites *sites, uint32_t site, struct buffer *text)
{
	const char *file = sites->list.items[site].file;

	add_text(text, file ? basename(file) : "[unknown]");
}

static const struct sort_key keys[] = {
	{ "comm", "Command", .describe_context = describe_comm },
	{ "pid,tid", "    Pid:Command", .describe_context = describe_thread },
	{ "tgid", "   Tgid", .describe_context = describe_process },
	{ "cpu", "CPU", PROFILE_CPUS, .describe_context = describe_cpu },
	{ "dso", "Shared Object", .describe_site = describe_dso },
	{ "symbol,sym", "Symbol", .describe_site = describe_symbol, .per_function = true },
	{ "symoff", "Symbol Offset", PROFILE_ADDRESSES, .describe_site = describe_symbol_offset,
	  .per_function = true },
	{ "srcline", "Source:Line", PROFILE_LINES, .describe_site = describe_line },
	{ "srcfile", "Source File", PROFILE_LINES, .describe_site = describe_file },
};

int sort_order_add(struct sort_order *order, const char *name)
{
	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		if (!name_is_listed(keys[i].names, name))
			continue;
		for (size_t j = 0; j < order->count; j++) {
			if (order->keys[j] == &keys[i])
				return (int)j;
		}
		order->keys[order->count] = &keys[i];
		order->detail |= keys[i].detail;
		return (int)order->count++;
	}
	return -ENOENT;
}

static int add_key(struct sort_order *order, const char *name, struct sonde_error *error)
{
	int result;

	/* The shares always decide the order. */
	if (name_is_listed("overhead,overhead_children", name) || sort_order_add(order, name) >= 0)
		return 0;
	result = fail(error, EINVAL, "--sort key '%s' is not supported", name);
	error_remedy(error,
		     "the keys are comm, pid, tgid, cpu, dso, symbol, symoff, srcline and srcfile");
	return result;
}

static int add_keys(struct sort_order *order, const char *list, struct sonde_error *error)
{
	for (;; list++) {
		size_t length = strcspn(list, ", ");
		char name[32];
		int result;

		snprintf(name, sizeof(name), "%.*s", (int)MIN(length, sizeof(name)), list);
		result = length ? add_key(order, name, error) : 0;
		list += length;
		if (result || !*list)
			return result;
	}
}

int sort_order_parse(struct sort_order *order, const char *list, struct sonde_error *error)
{
	_Static_assert(COUNT_OF(keys) <= SORT_KEYS_MAX, "every key fits in an order");
	int result = 0;

	*order = (struct sort_order){ 0 };
	if (!list || list[0] == '+')
		result = add_keys(order, DEFAULT_ORDER, error);
	if (!result && list)
		result = add_keys(order, list + (list[0] == '+'), error);
	if (!result && !order->count)
		return fail(error, EINVAL, "--sort needs a key, such as symbol");
	return result;
}
