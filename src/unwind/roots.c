#include "unwind/roots.h"

#include "unwind/layout.h"

/* The dynamic loader's _start and _dl_start_user together are shorter than this everywhere. */
#define ENTRY_CODE_MAX_BYTES 160
#define ENTRY_PROBE_BYTES 4
#define THREAD_START_MAX_BYTES 2048

/* Nothing but other start-up code ever calls these. */
static const char *const root_names[] = {
	"_start",
	"_dl_start_user",
	"__libc_start_main",
	"__libc_start_main_impl",
	"__libc_start_call_main",
	"libc_start_main_stage2",
	"thread_start",
	"__start_context",
	"__startcontext",
	"__makecontext_ret",
	"runtime.goexit",
	"runtime.goexit.abi0",
	"runtime.mstart",
	"runtime.mstart.abi0",
	"runtime.rt0_go",
	"runtime.rt0_go.abi0",
};
/* These call the first function of a thread, but a program may use the names too. */
static const char *const libc_root_names[] = { "start_thread", "__clone", "clone" };

static bool is_among(const struct symbol *symbol, const char *const *names, size_t count)
{
	for (size_t i = 0; symbol && i < count; i++) {
		size_t length = strcspn(symbol->linkage_name, "@");

		if (length == strlen(names[i]) && !memcmp(symbol->linkage_name, names[i], length))
			return true;
	}
	return false;
}

/* Code without rules that runs on from the entry point, as in the dynamic loader. */
static bool is_entry_code(struct cfi *cfi, const struct abi *abi, const struct site *site,
			  const struct symbol *symbol)
{
	uint64_t address, distance;
	GElf_Ehdr header;

	if (!gelf_getehdr(image_elf(site->image), &header) || !header.e_entry ||
	    !image_link_address(site->image, site->offset, &address))
		return false;
	distance = address - (header.e_entry & abi->address_mask);
	if (distance > ENTRY_CODE_MAX_BYTES || (symbol && site->offset - symbol->offset < distance))
		return false;
	for (uint64_t back = !site->exact; back <= distance; back += ENTRY_PROBE_BYTES)
		if (cfi_extent(cfi, &(struct site){ site->image, site->offset - back, true }))
			return false;
	return true;
}

/* A stripped glibc has no names for the functions that call main() and a thread's function. They
 * alone go on to end the thread, in the same stretch of code. */
static bool goes_on_to_end_thread(struct cfi *cfi, const struct abi *abi, const struct site *site)
{
	uint8_t code[THREAD_START_MAX_BYTES];
	uint64_t extent_bytes = cfi_extent(cfi, site);

	return abi->ends_thread &&
	       abi->ends_thread(code, image_read(site->image, site->offset, code,
						 MIN(extent_bytes, sizeof(code))));
}

static bool is_in_libc(const struct site *site)
{
	const char *name = image_info(site->image)->name;
	GElf_Phdr segment;

	return !strncmp(name, "libc.so", strlen("libc.so")) ||
	       !strncmp(name, "libc-", strlen("libc-")) ||
	       !strncmp(name, "libpthread", strlen("libpthread")) ||
	       !strncmp(name, "ld-musl", strlen("ld-musl")) ||
	       !layout_segment(image_elf(site->image), PT_DYNAMIC, &segment);
}

enum root root_judge(struct cfi *cfi, const struct abi *abi, const struct site *site)
{
	Elf *elf = image_elf(site->image);
	const struct symbol *symbol;
	GElf_Shdr header;

	if (layout_arch(elf) != abi->arch)
		return ROOT_NO;
	symbol = image_symbol(site->image, site_lookup_offset(site), 0);
	if (is_among(symbol, root_names, COUNT_OF(root_names)) ||
	    is_entry_code(cfi, abi, site, symbol))
		return ROOT_YES;
	/* makecontext() plants the address of a function's first instruction. */
	if (is_among(image_symbol(site->image, site->offset, 0), root_names,
		     COUNT_OF(root_names)) &&
	    !abi->follows_call(site))
		return ROOT_YES;
	if (!site->exact && is_in_libc(site) &&
	    (is_among(symbol, libc_root_names, COUNT_OF(libc_root_names)) ||
	     goes_on_to_end_thread(cfi, abi, site)))
		return ROOT_YES;
	return !site->exact && layout_section(elf, ".go.buildinfo", &header) ? ROOT_IF_FP_ZERO
									     : ROOT_NO;
}
