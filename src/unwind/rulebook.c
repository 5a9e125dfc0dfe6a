#include "unwind/rulebook.h"

#include "unwind/layout.h"

void rulebook_free(struct rulebook *book)
{
	for (size_t i = 0; i < book->images.count; i++)
		cfi_close(&book->images.items[i]);
	array_free(&book->images);
	array_free(&book->expressions.list);
	arena_free(&book->arena);
	table_free(&book->by_contents);
	table_free(&book->by_site);
	table_free(&book->roots);
}

bool site_find(struct space *space, uint64_t pc, bool exact, struct site *site)
{
	const struct mapping *mapping = space_find(space, pc - !exact);

	/* A signal trampoline may be the first thing in its mapping. */
	if (!exact && (!mapping || !mapping->executable))
		mapping = space_find(space, pc);
	if (!mapping || !mapping->executable)
		return false;
	*site = (struct site){ mapping->image, mapping_offset(mapping, pc), exact };
	return true;
}

static uint64_t site_subkey(const struct abi *abi, const struct site *site)
{
	return (uint64_t)image_info(site->image)->index << 32 | abi->arch << 1 | site->exact;
}

static struct cfi *cfi_of(struct rulebook *book, const struct site *site)
{
	size_t index = image_info(site->image)->index;

	return array_extend(&book->images, index + 1) ? &book->images.items[index] : NULL;
}

static bool is_plain(const struct rule *rule)
{
	for (unsigned int i = 0; i < rule->save_count; i++)
		if (rule->saves[i].kind != LOCATION_AT_CFA)
			return false;
	return !rule->signal && rule->cfa.kind == LOCATION_REGISTER &&
	       rule->return_address.kind == LOCATION_AT_CFA;
}

static bool has_record(const struct abi *abi, const struct site *site, const struct rule *rule)
{
	const struct location *fp = rule_saved(rule, abi->fp);

	if (!fp || rule->signal)
		return false;
	/* GCC's frames with a realigned stack, which hold a copy of the return address. */
	if (fp->kind == LOCATION_AT_REGISTER)
		return fp->base == abi->fp && !fp->offset;
	if (fp->kind != LOCATION_AT_CFA || rule->return_address.kind != LOCATION_AT_CFA ||
	    rule->return_address.offset != (int64_t)fp->offset + abi->word_bytes)
		return false;
	/* There the rules go by the stack pointer even when a frame pointer is kept. */
	if (abi->floating_record)
		return !site->exact || !abi->before_record(site);
	return rule->cfa.kind == LOCATION_REGISTER && rule->cfa.base == abi->fp &&
	       rule->cfa.offset == -(int64_t)fp->offset;
}

static bool is_in_plt(const struct site *site)
{
	static const char *const names[] = { ".plt", ".iplt", ".plt.sec", ".plt.got" };
	GElf_Shdr header;

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (layout_section(image_elf(site->image), names[i], &header) &&
		    site->offset - header.sh_offset < header.sh_size)
			return true;
	return false;
}

/* Runtimes keep frame pointers in their code, wherever they map it from. Of a binary that is gone
 * nothing is known, and following its frame pointers could skip callers. */
static bool is_missing_binary(const struct site *site)
{
	const struct image_info *info = image_info(site->image);

	return info->kind == IMAGE_FILE && !strstr(info->path, "memfd:") &&
	       strncmp(info->path, "/dev/", strlen("/dev/")) != 0 && !strstr(info->name, ".dll");
}

static int compile(struct rulebook *book, const struct abi *abi, const struct site *site,
		   struct rule *rule)
{
	struct cfi *cfi = cfi_of(book, site);
	int found;

	if (!cfi)
		return -ENOMEM;
	/* Looking at the code takes three system calls, which would be half the cost of a rule. */
	found = abi->marks_trampolines ? cfi_inner_rule(cfi, abi, site, &book->expressions, rule)
				       : 0;
	if (found) {
		rule->has_record = has_record(abi, site, rule);
		return MIN(found, 0);
	}
	cfi->arch = layout_arch(image_elf(site->image));
	if (cfi->arch != abi->arch) {
		bool is_vdso = image_info(site->image)->kind == IMAGE_VDSO;

		if (!(is_vdso && abi->derive && abi->derive(site, rule)) &&
		    !is_missing_binary(site))
			*rule = abi->by_frame_pointer;
		return 0;
	}
	if (abi->recognize(site, rule))
		return 0;
	found = cfi_rule(cfi, abi, site, &book->expressions, rule);
	if (found) {
		rule->has_record = has_record(abi, site, rule);
		return MIN(found, 0);
	}
	if (site->exact && abi->link != NO_REGISTER && is_in_plt(site))
		*rule = abi->at_entry;
	else if (!abi->derive || !abi->derive(site, rule))
		*rule = abi->by_frame_pointer;
	return 0;
}

static const struct rule *intern(struct rulebook *book, const struct rule *rule)
{
	size_t used_bytes = offsetof(struct rule, saves) + rule->save_count * sizeof(*rule->saves);
	uint64_t hash = hash_bytes(rule, used_bytes);
	const struct rule *kept = table_get_pointer(&book->by_contents, hash, used_bytes);

	if (kept && !memcmp(kept, rule, used_bytes))
		return kept;
	kept = arena_copy(&book->arena, rule, sizeof(*rule));
	return kept && table_put_pointer(&book->by_contents, hash, used_bytes, kept) ? kept : NULL;
}

static const struct rule *add_rule(struct rulebook *book, const struct abi *abi,
				   const struct site *site)
{
	struct rule draft = { 0 };
	const struct rule *rule;

	if (compile(book, abi, site, &draft))
		return NULL;
	draft.plain = is_plain(&draft);
	rule = intern(book, &draft);
	if (!rule || !table_put_pointer(&book->by_site, site->offset, site_subkey(abi, site), rule))
		return NULL;
	return rule;
}

const struct rule *rulebook_at_site(struct rulebook *book, const struct abi *abi,
				    const struct site *site)
{
	const struct rule *rule;

	if (image_info(site->image)->kind == IMAGE_JIT)
		return &abi->by_frame_pointer;
	rule = table_get_pointer(&book->by_site, site->offset, site_subkey(abi, site));
	if (!rule)
		rule = add_rule(book, abi, site);
	book->out_of_memory |= !rule;
	return rule;
}

enum root rulebook_root(struct rulebook *book, const struct abi *abi, const struct site *site)
{
	enum root root = table_get(&book->roots, site->offset, site_subkey(abi, site));
	struct cfi *cfi;

	if (root)
		return root;
	cfi = cfi_of(book, site);
	root = cfi ? root_judge(cfi, abi, site) : ROOT_NO;
	if (!cfi || !table_put(&book->roots, site->offset, site_subkey(abi, site), root))
		book->out_of_memory = true;
	return root;
}
