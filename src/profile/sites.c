#include "profile/sites.h"

#include "profile/filter.h"

#define NOT_FOUND UINT32_MAX

/* Where C libraries, loaders and run-time systems start a thread. A frame-pointer chain stops at
 * the first of these that keeps no frame, so the functions that they call directly count too. */
static const char entry_functions[] =
	"main,_start,_start_c,__libc_start_main,__libc_start_main_impl,__libc_start_call_main,"
	"libc_start_main_stage2,__libc_init,start_thread,thread_start,__start_thread,"
	"__pthread_start,clone,clone3,__clone,__clone3,__GI___clone,__GI___clone3,__start_context,"
	"_dl_start,_dl_start_user,_dl_sysdep_start,runtime.goexit,runtime.goexit.abi0,runtime.main,"
	"runtime.mstart.abi0,runtime.rt0_go.abi0";

static const char *intern(struct sites *sites, const char *text)
{
	return strpool_add(&sites->names, text, strlen(text));
}

int sites_init(struct sites *sites, unsigned int detail)
{
	struct function truncated = { .module = MODULE_UNKNOWN };
	struct module unknown = { 0 };

	*sites = (struct sites){ .detail = detail, .lines = detail & SITES_LINES };
	sites->cache = array_new_dense(SITE_CACHE_SLOTS, sizeof(*sites->cache));
	unknown.path = unknown.name = intern(sites, "[unknown]");
	truncated.name = truncated.linkage_name = intern(sites, "[truncated]");
	if (!sites->cache || !unknown.name || !truncated.name ||
	    !array_push(&sites->modules, unknown) || !array_push(&sites->functions, truncated) ||
	    !array_push(&sites->list, (struct site){ .function = FUNCTION_TRUNCATED }))
		return -ENOMEM;
	return 0;
}

void sites_free(struct sites *sites)
{
	array_free(&sites->modules);
	array_free(&sites->functions);
	array_free(&sites->list);
	strpool_free(&sites->names);
	table_free(&sites->module_of_image);
	table_free(&sites->module_index);
	table_free(&sites->function_index);
	table_free(&sites->site_index);
	free(sites->cache);
}

void sites_change_machine(struct sites *sites, bool has_stacks)
{
	sites->inlines = has_stacks && (sites->detail & SITES_INLINES);
	if (sites->site_index.count)
		memset(sites->cache, 0, SITE_CACHE_SLOTS * sizeof(*sites->cache));
}

static uint32_t find_module(struct sites *sites, struct image *image)
{
	uint64_t index = table_get(&sites->module_of_image, (uintptr_t)image, 0), build;
	struct module module = { .image = image };
	const struct image_info *info;

	if (index || !image)
		return (uint32_t)index;
	info = image_info(image);
	module.path = intern(sites, info->path);
	module.name = intern(sites, info->name);
	if (!module.path || !module.name)
		return NOT_FOUND;
	/* Without a build ID, nothing says that two images are the same. */
	build = info->build_id.size_bytes
			? hash_bytes(info->build_id.bytes, info->build_id.size_bytes)
			: (uintptr_t)image;
	index = table_get(&sites->module_index, (uintptr_t)module.path, build);
	if (!index) {
		index = sites->modules.count;
		if (!array_push(&sites->modules, module) ||
		    !table_put(&sites->module_index, (uintptr_t)module.path, build, index))
			return NOT_FOUND;
	}
	return table_put(&sites->module_of_image, (uintptr_t)image, 0, index) ? (uint32_t)index
									      : NOT_FOUND;
}

static uint32_t find_function(struct sites *sites, struct function function)
{
	uint64_t scope =
		(uint64_t)function.module << 8 | function.privilege << 1 | function.inlined;
	uint64_t index, identity;

	if (function.name) {
		function.name = intern(sites, function.name);
		if (!function.name)
			return NOT_FOUND;
	}
	identity = hash_pair((uintptr_t)function.name, function.offset);
	for (; (index = table_get(&sites->function_index, scope, identity)); identity++) {
		const struct function *known = &sites->functions.items[index];

		if (known->name == function.name && known->offset == function.offset)
			return (uint32_t)index;
	}
	index = sites->functions.count;
	function.is_entry = function.name && name_is_listed(entry_functions, function.name);
	if (!array_push(&sites->functions, function) ||
	    !table_put(&sites->function_index, scope, identity, index))
		return NOT_FOUND;
	return (uint32_t)index;
}

static bool add_site(struct sites *sites, struct site site, struct function function,
		     const struct source_frame *source)
{
	site.function = find_function(sites, function);
	if (source && source->file) {
		site.file = intern(sites, source->file);
		site.line = source->line;
		if (!site.file)
			return false;
	}
	return site.function != NOT_FOUND && sites->list.count < INT32_MAX &&
	       array_push(&sites->list, site);
}

static bool add_sites(struct sites *sites, struct image *image, uint64_t offset,
		      const struct symbol *symbol, struct function function)
{
	struct source_frame frames[SOURCE_FRAMES_MAX];
	size_t count = 0, inlined_count;

	if (image && (sites->lines || (sites->inlines && symbol)))
		count = image_source(image, offset, sites->lines, frames);
	inlined_count = sites->inlines && count ? count - 1 : 0;
	for (size_t i = 0; i < inlined_count; i++) {
		struct site site = { .offset = offset,
				     .outer_count = (uint32_t)(inlined_count - i) };
		struct function inlined = function;

		inlined.inlined = true;
		inlined.name = frames[i].function ? frames[i].function : "[unknown]";
		inlined.linkage_name =
			frames[i].linkage_name ? frames[i].linkage_name : inlined.name;
		if (!add_site(sites, site, inlined, &frames[i]))
			return false;
	}
	function.name = symbol ? symbol->name : NULL;
	function.linkage_name = symbol ? symbol->linkage_name : NULL;
	function.offset = symbol ? symbol->offset : offset;
	return add_site(sites, (struct site){ .offset = offset }, function,
			count ? &frames[inlined_count] : NULL);
}

uint32_t sites_marker(struct sites *sites, const char *name)
{
	/* No image has this address, and the name stands in for an offset. */
	uint64_t owner = UINT64_MAX, key = (uintptr_t)intern(sites, name);
	uint64_t site = table_get(&sites->site_index, owner, key);

	if (site)
		return (uint32_t)site;
	site = sites->list.count;
	if (!key || !add_site(sites, (struct site){ 0 }, (struct function){ .name = name }, NULL) ||
	    !table_put(&sites->site_index, owner, key, site))
		return SITE_TRUNCATED;
	return (uint32_t)site;
}

struct site_range sites_in_image(struct sites *sites, struct image *image, uint64_t offset,
				 enum privilege privilege, uint64_t time_ns)
{
	bool by_function = !sites->inlines && !sites->lines && !(sites->detail & SITES_ADDRESSES);
	bool symbol_decides = image && (by_function || image_varies(image));
	const struct symbol *symbol = symbol_decides ? image_symbol(image, offset, time_ns) : NULL;
	/* Both pointers are aligned, which leaves room for the privilege. */
	uint64_t owner = (symbol ? (uintptr_t)symbol : (uintptr_t)image) * 2 + privilege, first;

	if (symbol && by_function)
		offset = symbol->offset;
	first = table_get(&sites->site_index, owner, offset);
	if (!first) {
		struct function function = { .module = find_module(sites, image),
					     .privilege = (uint8_t)privilege };

		if (image && !symbol_decides)
			symbol = image_symbol(image, offset, time_ns);
		first = sites->list.count;
		if (function.module == NOT_FOUND ||
		    !add_sites(sites, image, offset, symbol, function) ||
		    !table_put(&sites->site_index, owner, offset, first))
			return (struct site_range){ 0 };
	}
	return (struct site_range){ .first = (uint32_t)first,
				    .count = sites->list.items[first].outer_count + 1 };
}

struct site_range sites_search(struct sites *sites, struct space *space, uint64_t address,
			       enum privilege privilege, uint64_t time_ns)
{
	const struct mapping *mapping = space ? space_find(space, address) : NULL;
	struct site_range range;

	if (!mapping)
		return sites_in_image(sites, NULL, address, privilege, time_ns);
	range = sites_in_image(sites, mapping->image, mapping_offset(mapping, address), privilege,
			       time_ns);
	if (range.count && mapping->executable && !image_varies(mapping->image))
		*site_cache_slot(sites, space, address) = (struct site_cache_slot){
			.address = address, .space_version = space->version, .range = range
		};
	return range;
}

bool site_is_listed(const struct sites *sites, uint32_t site, const char *dsos, const char *symbols)
{
	const struct module *module = site_module(sites, site);
	const char *name = site_function(sites, site)->name;

	if (dsos && !name_is_listed(dsos, module->name) && !name_is_listed(dsos, module->path))
		return false;
	return !symbols || (name && name_is_listed(symbols, name));
}
