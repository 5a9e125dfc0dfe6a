/* Interned places in code: modules, their functions, and sites within those.
 *
 * A site is one source-level frame at one instruction. An instruction in inlined code has several,
 * with consecutive numbers, innermost first; the last is in the function that the binary has.
 */
#ifndef PROFILE_SITES_H
#define PROFILE_SITES_H

#include "base/array.h"
#include "base/strpool.h"
#include "symbols/machine.h"

enum privilege {
	PRIVILEGE_USER,
	PRIVILEGE_KERNEL,
	PRIVILEGE_GUEST_USER,
	PRIVILEGE_GUEST_KERNEL,
	PRIVILEGE_HYPERVISOR,
};

/* The same build at the same path is one module, whichever recording it comes from. */
struct module {
	const char *path;
	const char *name;
	struct image *image; /* NULL for MODULE_UNKNOWN */
};

/* An address without a symbol is a function of its own, with no name. */
struct function {
	const char *name; /* interned in `names`, or NULL */
	const char *linkage_name;
	uint64_t offset; /* of its symbol; zero if inlined */
	uint32_t module;
	uint8_t privilege;
	bool inlined;
	bool is_entry; /* a thread's stack starts here, or just outside it */
};

struct site {
	uint64_t offset; /* in the module; for a caller, within the call instruction */
	const char *file;
	uint32_t line;
	uint32_t function;
	uint32_t outer_count; /* how many sites after this one are at the same instruction */
};

enum {
	MODULE_UNKNOWN = 0,
	FUNCTION_TRUNCATED = 0,
	SITE_TRUNCATED = 0, /* the root of every cut stack */
	SITE_CACHE_SLOTS = 1 << 15,
};

struct site_range {
	uint32_t first;
	uint32_t count; /* zero when out of memory */
};

struct site_cache_slot {
	uint64_t address;
	uint64_t space_version;
	struct site_range range;
};

/* How finely sites are told apart. Without any of these, a function has one site. */
enum site_detail {
	SITES_ADDRESSES = 1 << 0,
	SITES_INLINES = 1 << 1, /* in recordings with stacks */
	SITES_LINES = 1 << 2,
};

struct sites {
	ARRAY(struct module) modules;
	ARRAY(struct function) functions;
	ARRAY(struct site) list;
	struct strpool names;
	unsigned int detail;
	bool inlines, lines; /* for the present machine */

	struct table module_of_image, module_index, function_index, site_index;
	struct site_cache_slot *cache;
};

/* Returns 0 or -ENOMEM. Free the sites in every case. */
int sites_init(struct sites *sites, unsigned int detail);
void sites_free(struct sites *sites);
/* Forgets what was cached about address spaces. Call it before using another machine. */
void sites_change_machine(struct sites *sites, bool has_stacks);

/* Returns the site of a frame that stands for no code, such as "[blocked]", or SITE_TRUNCATED when
 * out of memory. */
uint32_t sites_marker(struct sites *sites, const char *name);

/* Returns the sites at an offset of an image, or at an address that is in none if that is NULL. */
struct site_range sites_in_image(struct sites *sites, struct image *image, uint64_t offset,
				 enum privilege privilege, uint64_t time_ns);
struct site_range sites_search(struct sites *sites, struct space *space, uint64_t address,
			       enum privilege privilege, uint64_t time_ns);

static inline struct site_cache_slot *site_cache_slot(const struct sites *sites,
						      const struct space *space, uint64_t address)
{
	uint64_t mixed = (address + (space->version << 24)) * 0x9e3779b97f4a7c15U;

	return &sites->cache[(mixed >> 40) % SITE_CACHE_SLOTS];
}

/* Returns the sites at an address. The space may be NULL. */
static inline struct site_range sites_find(struct sites *sites, struct space *space,
					   uint64_t address, enum privilege privilege,
					   uint64_t time_ns)
{
	if (space) {
		const struct site_cache_slot *slot = site_cache_slot(sites, space, address);

		if (slot->address == address && slot->space_version == space->version)
			return slot->range;
	}
	return sites_search(sites, space, address, privilege, time_ns);
}

/* Whether a site's module and function are in lists with commas. NULL admits any. */
bool site_is_listed(const struct sites *sites, uint32_t site, const char *dsos,
		    const char *symbols);

/* The site at the same instruction that is not inlined. */
static inline uint32_t site_outermost(const struct sites *sites, uint32_t site)
{
	return site + sites->list.items[site].outer_count;
}

static inline const struct function *site_function(const struct sites *sites, uint32_t site)
{
	return &sites->functions.items[sites->list.items[site].function];
}

static inline const struct module *site_module(const struct sites *sites, uint32_t site)
{
	return &sites->modules.items[site_function(sites, site)->module];
}

#endif
