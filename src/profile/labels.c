#include "profile/labels.h"

static size_t stem_length(const char *name)
{
	static const char *const suffixes[] = {
		".constprop.", ".isra.", ".part.",   ".cold",
		".lto_priv.",  ".llvm.", ".__uniq.", " [clone ",
	};
	size_t length = strlen(name);

	for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
		const char *found = strstr(name, suffixes[i]);

		if (found && found > name)
			length = MIN(length, (size_t)(found - name));
	}
	return length;
}

uint32_t labels_add(struct labels *labels, const char *name, const char *module,
		    enum label_kind kind)
{
	bool by_stem = labels->match == LABELS_BY_STEM;
	struct label label = {
		.name = strpool_add(&labels->names, name,
				    by_stem ? stem_length(name) : strlen(name)),
		.module = strpool_add(&labels->names, module, strlen(module)),
		.kind = kind,
	};
	uint64_t scope = labels->match == LABELS_BY_MODULE ? (uintptr_t)label.module : 0, number;

	if (!label.name || !label.module)
		return LABEL_NONE;
	number = table_get(&labels->index, (uintptr_t)label.name, scope);
	if (number)
		return (uint32_t)number - 1;
	if (!array_push(&labels->list, label) ||
	    !table_put(&labels->index, (uintptr_t)label.name, scope, labels->list.count))
		return LABEL_NONE;
	return (uint32_t)labels->list.count - 1;
}

static uint32_t label_unnamed(struct labels *labels, const char *module)
{
	struct buffer *name = &labels->text;

	name->size_bytes = 0;
	buffer_printf(name, module[0] == '[' ? "%s" : "[%s]", module);
	return name->failed ? LABEL_NONE
			    : labels_add(labels, (const char *)name->bytes, module, LABEL_UNNAMED);
}

static uint32_t label_function(struct labels *labels, const struct sites *sites,
			       const struct function *function)
{
	const char *module = sites->modules.items[function->module].name;

	if (!function->name)
		return label_unnamed(labels, module);
	if (function->module == MODULE_UNKNOWN)
		return labels_add(labels, function->name, "", LABEL_MARKER);
	if (function->privilege == PRIVILEGE_KERNEL)
		return labels_add(labels, function->name, module, LABEL_KERNEL);
	return labels_add(labels, function->name, module,
			  function->inlined ? LABEL_INLINED : LABEL_USER);
}

int labels_of_sites(struct labels *labels, const struct sites *sites)
{
	uint32_t *of_function = calloc(sites->functions.count, sizeof(*of_function));
	bool done = of_function;

	labels->of_site.count = 0;
	for (size_t i = 0; done && i < sites->functions.count; i++) {
		of_function[i] = label_function(labels, sites, &sites->functions.items[i]);
		done = of_function[i] != LABEL_NONE;
	}
	for (size_t i = 0; done && i < sites->list.count; i++)
		done = array_push(&labels->of_site, of_function[sites->list.items[i].function]);
	free(of_function);
	return done ? 0 : -ENOMEM;
}

void labels_free(struct labels *labels)
{
	array_free(&labels->list);
	array_free(&labels->of_site);
	strpool_free(&labels->names);
	table_free(&labels->index);
	buffer_free(&labels->text);
}
